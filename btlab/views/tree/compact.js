// The compact layout: from left to right, with leaves one under another in the order of a tick.
// It is made from the usual layout's nodes, so it needs no kernel and follows the room that it has.

import { make, parentOf } from "../widgets/dom.js";

const GROUP = 20;
const FONT = "Helvetica, Arial, sans-serif";
const [MARGIN, GAP, INDENT, PORT_LINE] = [4, 18, 20, 13];
// The top node's number and breakpoint hang over its left end.
const LEFT = 13;
const [TIGHTEST, LOOSEST] = [16, 25];
// The same as in diagram.py.
const LABEL_WIDTH = 68;
const ruler = make("canvas").getContext("2d");

function measure(text, font) {
  ruler.font = `${font} ${FONT}`;
  return Math.ceil(ruler.measureText(text).width);
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const most = (items, value) => Math.max(0, ...items.map(value));

function boxesOf(nodes, ports, nextWidth) {
  const boxes = new Map();
  for (const [path, { dataset: data }] of nodes) {
    const name = data.label + (data.hidden ? ` +${data.hidden} hidden` : "");
    const lines = ports && data.detail ? data.detail.split("\n") : [];
    const symbol = data.symbol ? measure(`${data.symbol} `, "bold 12px") : 0;
    const width = 17 + Math.max(symbol + measure(name, "12px"), most(lines, (line) => measure(line, "11px")));
    const lead = (data.role ? measure(data.role, "10px") + 14 : 0) + (data.labelled ? LABEL_WIDTH + (data.role ? 6 : 14) : 0);
    const trail = data.hidden ? 19 : data.roomy ? nextWidth(path) : 8;
    // A robot's decorator has both a switch and a child.
    const reach = width + (data.roomy && !data.hidden ? trail - 4 : 0);
    boxes.set(path, { path, data, name, lines, width, reach, lead, trail, children: [], plans: new Map() });
  }
  // The paths are in the order of a tick, so each parent comes before its children.
  const all = [...boxes.values()];
  for (const box of all.slice(1)) (box.parent = boxes.get(parentOf(box.path))).children.push(box);
  for (const box of [...all].reverse()) {
    const { lead, width, reach, trail, children } = box;
    box.narrowest = lead + Math.max(width + trail, INDENT + most(children, (child) => child.narrowest));
    box.widest = lead + Math.max(width + trail, children.length && reach + GAP + most(children, (child) => child.widest));
  }
  return all;
}

// Children stand beside their parent, which takes width, or indented under it, which takes a row.
// Returns the way that needs the fewest rows in this much width.
function plan(box, given) {
  const room = Math.min(given, box.widest);
  if (room < box.narrowest) return { rows: Infinity };
  if (!box.children.length) return { rows: 1 };
  if (!box.plans.has(room)) {
    const [under, beside] = [INDENT, box.reach + GAP].map((step) => {
      const left = room - box.lead - step;
      return { step, left, under: step === INDENT, rows: (step === INDENT) + sum(box.children, (child) => plan(child, left).rows) };
    });
    box.plans.set(room, beside.rows < under.rows ? beside : under);
  }
  return box.plans.get(room);
}

// Returns where the next row begins.
function place(box, x, y, room, pitch) {
  const { step, left, under } = plan(box, room);
  const end = y + pitch + box.lines.length * PORT_LINE;
  const gap = pitch > 20 ? 4 : 2;
  Object.assign(box, { x: x + box.lead, y, under, middle: y + (pitch - gap) / 2, height: end - y - gap });
  const below = box.children.reduce((next, child) => place(child, box.x + step, next, left, pitch), under ? end : y);
  return Math.max(end, below);
}

function outlineOf({ data, x, y, width, height, middle }) {
  if (data.subtree) return make("path", { class: "outline", d: `M${x},${y + 4}l4,-4H${x + width}v${height}H${x}Z` });
  return make("rect", { class: "outline", x, y, width, height, rx: { condition: middle - y, action: 0 }[data.shape] ?? 4 });
}

function nodeOf(box) {
  const { data, x, y, width, height, middle } = box;
  const symbol = data.symbol ? [make("tspan", { "font-weight": "bold" }, `${data.symbol} `)] : [];
  const line = (text, i) => make("text", { class: "detail", x: x + 8, y: middle + 4 + (i + 1) * PORT_LINE, "font-size": 11 }, text);
  const node = make("g", { class: "node" }, outlineOf(box), make("text", { x: x + 8, y: middle + 4 }, ...symbol, box.name), ...box.lines.map(line));
  Object.assign(node.dataset, data, { left: x, right: x + width, top: y, bottom: y + height, middle });
  return node;
}

function lineTo({ parent, x, lead, middle }) {
  const start = parent.under ? `M${parent.x + 7},${parent.y + parent.height}` : `M${parent.x + parent.width},${parent.middle}H${parent.x + parent.reach + GAP / 2}`;
  // The line stops on each side of a role.
  return `${start}V${middle}${lead ? `H${x - lead - 2}M${x - 12},${middle}` : ""}H${x}`;
}

function edgeOf(box) {
  const { path, data, x, lead, middle } = box;
  const role = data.role ? [make("text", { x: x - lead, y: middle + 3, "font-size": 10 }, data.role)] : [];
  const label = data.labelled ? [make("text", { class: "label", x: x - 14, y: middle + 3.5, "text-anchor": "end", "font-weight": "bold" })] : [];
  return make("g", { class: "edge", "data-edge": path }, make("path", { d: lineTo(box), "stroke-dasharray": data.spawned && "4 3" }), ...role, ...label);
}

// Siblings share a line. So the grey lines lie under all the edges, which show only when coloured.
function wiresOf(boxes) {
  const wires = (spawned) => boxes.filter(({ data }) => data.spawned === spawned).map(lineTo).join("");
  return [make("path", { class: "wires", d: wires(undefined) }), make("path", { class: "wires", d: wires("1"), "stroke-dasharray": "4 3" })];
}

// A browser passes over a whole group in which nothing has changed, or nothing shows.
const grouped = (parts) => Array.from({ length: Math.ceil(parts.length / GROUP) }, (_, i) => make("g", {}, ...parts.slice(i * GROUP, (i + 1) * GROUP)));

// `corner` is the size of what covers the top right of the room, and `nextWidth(path)` the room for a next answer.
export function compactSvg(nodes, { width, height, corner, ports, nextWidth }) {
  const boxes = boxesOf(nodes, ports, nextWidth);
  const [top] = boxes;
  const room = Math.max(top.narrowest, Math.floor(width) - LEFT - MARGIN);
  const lay = (first) => {
    const spare = height - first - MARGIN - PORT_LINE * sum(boxes, (box) => box.lines.length);
    const fitting = Math.floor((2 * spare) / plan(top, room).rows) / 2;
    // A tree that must scroll anyway may as well be easy to touch.
    return place(top, LEFT, first, room, fitting < TIGHTEST ? LOOSEST : Math.min(LOOSEST, fitting));
  };
  const end = (box) => box.x + box.width + box.trail;
  let bottom = lay(MARGIN);
  if (boxes.some((box) => box.y < corner.height && end(box) > width - corner.width)) bottom = lay(corner.height);
  const size = { width: most(boxes, end) + MARGIN, height: bottom + MARGIN };
  const edges = [...wiresOf(boxes.slice(1)), ...grouped(boxes.slice(1).map(edgeOf))];
  const svg = make("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONT, "font-size": 12 }, ...edges, ...grouped(boxes.map(nodeOf)));
  return { svg, narrowest: top.narrowest + LEFT + MARGIN };
}
