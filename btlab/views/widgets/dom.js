// Helpers that the scripts share. Text only ever goes in as text.

const SVG_TAGS = new Set(["svg", "g", "circle", "ellipse", "path", "rect", "text", "tspan", "line", "title"]);

export function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  set(element, attributes).append(...children);
  return element;
}

// An attribute whose name begins with "on" is a listener.
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return element;
}

// Splitting on a pattern with one group puts what matched at the odd places.
export const marked = (text, pattern, mark) => text.split(pattern).map((part, i) => (i % 2 ? mark(part) : part));
export const sentence = (text) => marked(text, /`([^`]+)`/, (name) => make("code", {}, name));

export const parentOf = (path) => path.replace(/\.?\d+$/, "");

// A widget is rendered before it is on the page, and so before it has any ancestors.
export function whenAttached(element, action) {
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return;
    observer.disconnect();
    action();
  });
  observer.observe(element);
}

// Notebooks name their themes in many ways, but all of them write light text on a dark page.
export function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

// Once its kernel has gone, a widget throws on every message. There is no one left to tell.
export function tellKernel(model, message) {
  try {
    model.send(message);
  } catch (error) {
    if (!String(error).includes("Cannot send")) throw error;
  }
}
