// What is drawn on and round a node for one tick: its status, number, breakpoint, and next answer.

import { make, set } from "../widgets/dom.js";

// The same as NEXT_WIDTH in diagram.py, which keeps this much room under the node.
const NEXT_WIDTH = 96;
const CYCLE = "M-3,-1.5L0,-4.5L3,-1.5M-3,1.5L0,4.5L3,1.5";

const at = (x, y) => ({ transform: `translate(${x} ${y})` });

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Adding and removing elements makes a notebook check all its styles, so each mark is made once.
function mark(node, kind, value, create, update) {
  node.marks ??= {};
  if (value) node.marks[kind] ??= create();
  node.marks[kind]?.setAttribute("display", value ? "inline" : "none");
  if (value) update(node.marks[kind], `${value}`);
}

// It is beside the node and not in it, since one button cannot hold another.
function makeSwitch(node, place) {
  const left = -NEXT_WIDTH / 2;
  const button = make("g", { class: "switch", role: "button", tabindex: 0, "data-switch": node.dataset.path, ...place },
    make("title"),
    make("rect", { class: "reach", x: left, y: -12, width: NEXT_WIDTH, height: 26 }),
    make("rect", { x: left, y: -9, width: NEXT_WIDTH, height: 19, rx: 9.5 }),
    make("path", { d: CYCLE, ...at(-left - 9, 0.5) }),
    make("text", { x: -4, y: 4 }));
  node.after(button);
  return button;
}

// `badges` has each status's mark, as path data.
export function decorate(node, badges, { state, number, ring, breakpoint, tag, next }) {
  const [left, right, top, bottom] = ["left", "right", "top", "bottom"].map((side) => Number(node.dataset[side]));
  const under = at((left + right) / 2, bottom + 13);
  const label = [node.dataset.name, state, tag, breakpoint && `breakpoint: ${breakpoint}`];
  set(node, { "data-state": state, "aria-label": label.filter(Boolean).join(", ") });
  for (const [key, value] of Object.entries({ ring, breakpoint })) {
    if (value) node.dataset[key] = value;
    else delete node.dataset[key];
  }
  const group = (name, place, ...parts) => node.appendChild(make("g", { class: name, ...place }, ...parts));
  const disc = () => make("circle", { r: 8 });
  const rewrite = (made, text) => write(made.lastChild, text);

  mark(node, "badge", badges[state], () => group("btlab-badge", at(right, top), disc(), make("path")),
    (made, shape) => made.lastChild.setAttribute("d", shape));
  mark(node, "number", number, () => group("number", at(left, bottom - 2), disc(), make("text", { y: 3.5 })), rewrite);
  mark(node, "tag", !next && tag, () => group("tag", under, make("text", { y: 2 })), rewrite);
  mark(node, "breakpoint", breakpoint, () => group("breakpoint", at(left, top), make("path", { d: "M-3,-7H10L16,-1L10,5H-3Z" })), () => {});
  if (breakpoint) write((node.tip ??= node.appendChild(make("title"))), `Breakpoint: ${breakpoint}`);
  else if (node.tip) write(node.tip, "");
  mark(node, "switch", next?.toUpperCase(), () => makeSwitch(node, under), (made, answer) => {
    const tip = `Next answer: ${answer}. Click to change it`;
    set(made, { "aria-label": `${node.dataset.name}. ${tip}`, "data-next": next });
    write(made.firstChild, tip);
    rewrite(made, `next: ${answer}`);
  });
}
