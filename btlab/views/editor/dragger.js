// Dragging a palette entry or a node, with a mark that shows where it would land.

import { make, parentOf } from "../widgets/dom.js";

const DRAG_AFTER = 6;
const REACH = 90;

export class Dragger {
  // `drop(what, place)` is given {entry} or {path}, and {target, side}.
  constructor(root, canvas, tree, drop) {
    Object.assign(this, { root, canvas, tree, drop, roomy: new Set(), outer: {} });
    root.addEventListener("pointerdown", (event) => this.press(event));
  }

  press(down) {
    const source = down.target.closest("[data-entry], [data-path]");
    if (!source || down.button !== 0) return;
    const { entry, path, name, shape } = source.dataset;
    const what = entry === undefined ? { path } : { entry: Number(entry) };
    const ghost = make("div", { class: "btlab-chip btlab-ghost", "data-shape": shape }, name);
    const mark = make("div", { class: "btlab-drop" });
    const listening = new AbortController();
    const on = (type, action) => addEventListener(type, action, { signal: listening.signal, capture: true });
    let place = null;
    const end = () => {
      listening.abort();
      source.classList.remove("btlab-lifted");
      ghost.remove();
      mark.remove();
    };
    on("pointermove", (event) => {
      const [x, y] = [event.clientX, event.clientY];
      // Or the tree would pan under the node that is being dragged.
      event.stopPropagation();
      if (!ghost.isConnected && Math.hypot(x - down.clientX, y - down.clientY) < DRAG_AFTER) return;
      source.classList.add("btlab-lifted");
      this.root.append(mark, ghost);
      this.put(ghost, { x: x + 14, y: y + 22 });
      place = this.placeAt(x, y, this.outer[path] ?? path, entry !== undefined && shape === "control");
      mark.hidden = !place;
      if (place) this.put(mark, place.box);
    });
    on("pointerup", () => {
      end();
      if (place) this.drop(what, { target: place.target, side: place.side });
    });
    on("pointercancel", end);
    on("keydown", (event) => event.key === "Escape" && end());
  }

  put(element, { x, y, width, height }) {
    const origin = this.root.getBoundingClientRect();
    Object.assign(element.style, { left: `${x - origin.x}px`, top: `${y - origin.y}px` });
    if (width) Object.assign(element.style, { width: `${width}px`, height: `${height}px` });
  }

  placeAt(x, y, moving, mayWrap) {
    const frame = this.canvas.getBoundingClientRect();
    if (x < frame.left || x > frame.right || y < frame.top || y > frame.bottom) return null;
    if (this.canvas.classList.contains("btlab-empty")) return { target: "", side: "inside", box: frame };
    const [nearest] = [...this.tree.nodes]
      .map(([target, node]) => {
        const box = node.querySelector(".outline").getBoundingClientRect();
        const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
        return { target, box, gap };
      })
      .sort((one, other) => one.gap - other.gap);
    const { target, box, gap } = nearest;
    const withinItself = moving !== undefined && (moving === "" || `${target}.`.startsWith(`${moving}.`));
    if (gap > REACH || withinItself) return null;
    const takes = (path) => this.roomy.has(path) || (moving !== undefined && parentOf(moving) === path);
    const isSlot = this.tree.nodes.get(target).classList.contains("btlab-slot");
    // A node from XML goes nowhere without the gates of its conditions.
    const whole = this.outer[target] ?? target;
    const beside = whole !== "" && !isSlot && takes(parentOf(whole));
    const along = (x - box.left) / box.width;
    const central = along > 0.2 && along < 0.8;
    const at = (side, x, y, width, height) => ({ target, side, box: { x, y, width, height } });
    if (mayWrap && !isSlot && ((central && y < box.top + 4) || (!beside && !takes(target)))) {
      return at("above", box.left, box.top - 10, box.width, 5);
    }
    if (takes(target) && (central || !beside || y > box.bottom)) {
      return at("inside", box.left - 4, box.top - 4, box.width + 8, box.height + 8);
    }
    if (!beside) return null;
    return at(along < 0.5 ? "before" : "after", along < 0.5 ? box.left - 8 : box.right + 3, box.top - 6, 5, box.height + 12);
  }
}
