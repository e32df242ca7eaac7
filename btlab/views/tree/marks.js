// What is drawn on and round a node: its status, number, breakpoint, fold handle, next answer and ≈.

import { make, set } from "../widgets/dom.js";

// The same as NEXT_WIDTH in diagram.py, which keeps this much room under the node.
const NEXT_WIDTH = 96;
const SHORT_NEXT_WIDTH = 44;
// The same as LABEL_LETTERS in diagram.py.
const LABEL_LETTERS = 12;
const FLAG = "M-10,-6L4,-6L10,0L4,6L-10,6Z";
const CYCLE = "M-3,-1.5L0,-4.5L3,-1.5M-3,1.5L0,4.5L3,1.5";

// The room that a next answer needs beside its node in the compact layout.
export const nextWidth = (isTag) => 9 + (isTag ? 78 : SHORT_NEXT_WIDTH);

// Marks are drawn where they stand. A transform on each would make a large tree slow to paint.
const at = (x, y, scale = 1) => ({ x, y, scale });
const disc = ({ x, y, scale }, radius = 8) => make("circle", { cx: x, cy: y, r: radius * scale });
const moved = (shape, { x, y, scale }) => shape.replace(/(-?[\d.]+),(-?[\d.]+)/g, (_, dx, dy) => `${x + dx * scale},${y + dy * scale}`);

// Only a node of the compact layout has a `middle`. Rows are close there, so its marks go on its ends.
function placesOn(node) {
  const [left, right, top, bottom, middle] = ["left", "right", "top", "bottom", "middle"].map((side) => Number(node.dataset[side]));
  const centre = (left + right) / 2;
  if (Number.isNaN(middle)) {
    return { badge: at(right, top), assumed: at(left, top, 0.9), number: at(left, bottom - 2), breakpoint: at(left + 7, top - 1), fold: at(centre, bottom + 2), next: at(centre, bottom + 13) };
  }
  const ends = { badge: at(right, middle, 0.8), assumed: at(left - 2, middle, 0.8), number: at(left - 2, middle, 0.85), breakpoint: at(left - 3, middle, 1.05) };
  return { ...ends, fold: at(right + 12, middle, 0.9), next: at(right + 9, middle), answer: at(right + SHORT_NEXT_WIDTH - 1, middle, 0.9), half: middle - top };
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Adding and removing elements makes a notebook check all its styles, so each mark is made once.
function mark(node, kind, value, create, update) {
  const [made, was] = node.marks[kind] ?? [];
  if ((value || null) === (was || null)) return;
  const element = made ?? create(node.places);
  node.marks[kind] = [element, value];
  if (made && !(value && was)) element.setAttribute("display", value ? "inline" : "none");
  if (value) update?.(element, `${value}`);
}

// It is beside the node and not in it, since one button cannot hold another.
function makeSwitch(node, { next: { x: start, y }, half }) {
  const [x, width, height] = half ? [start, SHORT_NEXT_WIDTH, 2 * half] : [start - NEXT_WIDTH / 2, NEXT_WIDTH, 19];
  const parts = half
    ? [make("path"), make("text", { x: x + 16, y: y + 3.3 }, "next")]
    : [make("path", { d: moved(CYCLE, at(x + width - 9, y)) }), make("text", { x: start - 4, y: y + 3.5 })];
  const reach = half ? [] : [make("rect", { class: "reach", x, y: y - 12, width, height: 26 })];
  const button = make("g", { class: "switch", role: "button", tabindex: 0, "data-switch": node.dataset.path },
    make("title"), ...reach, make("rect", { x, y: y - height / 2, width, height, rx: height / 2 }), ...parts);
  node.after(button);
  return button;
}

export function addFoldHandle(node) {
  const { fold } = placesOn(node);
  const sign = make("path", { d: moved(`M-3,0L3,0${node.dataset.hidden ? "M0,-3L0,3" : ""}`, fold) });
  // The ellipse keeps the node hovered on the way to its handle.
  const reach = make("ellipse", { class: "reach", cx: fold.x, cy: fold.y, rx: 13, ry: 7 });
  node.append(make("g", { class: "fold" }, reach, disc(fold, 6), sign));
}

// The room on an edge is fixed, so a long label is written smaller.
export function writeLabel(edge, text = "") {
  const label = edge?.querySelector(".label");
  if (!label || label.textContent === text) return;
  label.textContent = text;
  set(label, { "font-size": 11 * Math.min(1, LABEL_LETTERS / text.length) });
}

// `badges` has each status's mark, as path data.
export function decorate(node, badges, { state, number, ring, breakpoint, tag, next, isForced, edgeLabel, assumed }) {
  const { name, detail, middle, caveat } = node.dataset;
  const label = [name, edgeLabel, state, tag, caveat, assumed, breakpoint && `breakpoint: ${breakpoint}`].filter(Boolean).join(", ");
  for (const [key, value] of Object.entries({ "data-state": state, "aria-label": label, "data-ring": ring, "data-breakpoint": breakpoint })) {
    if (!value) node.removeAttribute(key);
    else if (node.getAttribute(key) !== value) node.setAttribute(key, value);
  }
  // The colour goes on the two parts that have it. On the node, it would restyle every part.
  set((node.outline ??= node.querySelector(".outline")), { "data-is": state });
  const group = (kind, ...parts) => node.appendChild(make("g", { class: kind }, ...parts));
  const text = ({ x, y }) => make("text", { x, y: y + 3.5 });
  const rewrite = (made, words) => write(made.lastChild, words);

  node.places ??= placesOn(node);
  // Any tick may need the badge, so it is made with the tree and waits unseen.
  node.marks ??= { badge: [set(group("btlab-badge", disc(node.places.badge), make("path")), { display: "none" })] };
  mark(node, "badge", badges[state], null, (made, shape) => {
    set(made.firstChild, { "data-is": state });
    set(made.lastChild, { d: moved(shape, node.places.badge) });
  });
  mark(node, "breakpoint", breakpoint, (places) => {
    const flag = make("g", { class: "breakpoint" }, make("path", { d: moved(FLAG, places.breakpoint) }));
    return node.insertBefore(flag, node.querySelector(".number"));
  });
  mark(node, "number", number, (places) => group("number", disc(places.number), text(places.number)), rewrite);
  mark(node, "assumed", assumed, (places) => group("assumed", disc(places.assumed), make("text", { x: places.assumed.x, y: places.assumed.y + 4 }, "≈")));
  mark(node, "tag", !next && tag, (places) => group("tag", text(places.next)), rewrite);
  mark(node, "switch", next, (places) => makeSwitch(node, places), (made) => {
    const answer = next === "own" ? "its own" : next.toUpperCase();
    const tip = `Next answer: ${answer}. Click to change it`;
    set(made, { "aria-label": `${name}. ${tip}`, "data-next": next });
    write(made.firstChild, tip);
    if (middle) made.querySelector("path").setAttribute("d", moved(badges[next] ?? CYCLE, node.places.answer));
    else rewrite(made, `next: ${answer}`);
  });
  node.marks.switch?.[0].toggleAttribute("data-forced", Boolean(isForced));
  const tip = [middle && detail && `${name}\n${detail}`, caveat, assumed, breakpoint && `Breakpoint: ${breakpoint}`].filter(Boolean).join("\n");
  if (tip || node.tip) write((node.tip ??= node.appendChild(make("title"))), tip);
}
