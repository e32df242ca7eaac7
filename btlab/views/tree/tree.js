// A laid-out tree that can be recoloured, zoomed, panned and folded.

import { make, parentOf, set } from "../widgets/dom.js";
import { decorate } from "./marks.js";

const SMALLEST_FIT = 0.55;
const LARGEST_FIT = 1.3;

export class TreeView {
  // `on` may have click(path), fold(path) and switch(path).
  constructor(element, marks, on) {
    Object.assign(this, { element, marks, on, nodes: new Map(), edges: new Map() });
    Object.assign(this, { zoom: null, following: true, painted: {}, decorated: new Set() });
    this.title = make("div", { class: "btlab-tree-title" });
    this.scroller = make("div", { class: "btlab-scroller" });
    element.classList.add("btlab-tree");
    element.append(this.title, this.scroller, this.tools());
    this.listen();
    new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(element);
  }

  tools() {
    const tool = (label, text, onclick) => make("button", { "aria-label": label, title: label, onclick }, text);
    const follow = tool("Follow the running node", "◎", () => {
      follow.setAttribute("aria-pressed", (this.following = !this.following));
      this.follow();
    });
    return make("div", { class: "btlab-tree-tools" },
      tool("Zoom in", "+", () => this.zoomBy(1.25)),
      tool("Zoom out", "−", () => this.zoomBy(0.8)),
      tool("Fit the tree", "□", () => this.zoomBy(this.fit() / this.scale)),
      set(follow, { "aria-pressed": true }));
  }

  listen() {
    const { scroller, on } = this;
    const switchOf = (event) => event.target.closest(".switch")?.dataset.switch;
    const pathOf = (event) => switchOf(event) ?? event.target.closest("[data-path]")?.dataset.path;
    let panned = 0;
    scroller.addEventListener("pointerdown", () => (panned = 0));
    scroller.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1 || event.pointerType === "touch") return;
      panned += Math.hypot(event.movementX, event.movementY);
      scroller.scrollBy(-event.movementX, -event.movementY);
    });
    scroller.addEventListener("click", (event) => {
      const path = pathOf(event);
      if (path === undefined || (panned > 5 && event.isTrusted)) return;
      (switchOf(event) !== undefined ? on.switch : event.target.closest(".fold") ? on.fold : on.click)?.(path);
    });
    scroller.addEventListener("keydown", (event) => {
      const onNode = { Enter: on.click, "-": on.fold, "+": on.fold };
      const action = (switchOf(event) === undefined ? onNode : { Enter: on.switch, " ": on.switch })[event.key];
      if (!action || event.shiftKey && event.key === "Enter" || pathOf(event) === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      action(pathOf(event));
    });
    scroller.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400));
    }, { passive: false });
  }

  setSvg(text) {
    if (text === this.text) return;
    this.text = text;
    if (!text) return this.scroller.replaceChildren();
    const focused = this.scroller.querySelector(":focus")?.dataset.path;
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    this.svg = set(document.adoptNode(parsed), { role: "group" });
    [this.width, this.height] = ["width", "height"].map((side) => Number(this.svg.getAttribute(side)));
    const index = (key) => new Map([...this.svg.querySelectorAll(`[data-${key}]`)].map((g) => [g.dataset[key], g]));
    [this.nodes, this.edges] = [index("path"), index("edge")];
    for (const [path, node] of this.nodes) {
      set(node, { tabindex: 0, role: "button", "aria-label": `${node.dataset.name}, idle` });
      const { left, right, bottom, hidden } = node.dataset;
      if (this.on.fold && (hidden || this.nodes.has(path ? `${path}.0` : "0"))) {
        const at = { class: "fold", transform: `translate(${(+left + +right) / 2} ${+bottom + 2})` };
        node.append(make("g", at, make("circle", { r: 6 }), make("path", { d: `M-3,0H3${hidden ? "M0,-3V3" : ""}` })));
      }
    }
    this.decorated.clear();
    this.scroller.replaceChildren(this.svg);
    this.element.style.setProperty("--natural-width", `${this.width}px`);
    this.nodes.get(focused)?.focus({ preventScroll: true });
    this.resize();
  }

  // Only the nodes that are coloured now, or were before, are touched.
  paint(paint) {
    const { states = {}, tags = {}, numbers = {}, rings = {}, breakpoints = {}, switches = {}, title = "" } = (this.painted = paint);
    if (this.title.textContent !== title) this.title.textContent = title;
    this.element.dataset.tick = paint.tick;
    const marked = new Set([states, tags, numbers, rings, breakpoints, switches].flatMap(Object.keys));
    for (const path of new Set([...this.decorated, ...marked])) {
      const node = this.nodes.get(path);
      const look = { state: states[path] ?? "idle", number: numbers[path], ring: rings[path], breakpoint: breakpoints[path], tag: tags[path], next: switches[path] };
      if (!node || node.look === JSON.stringify(look)) continue;
      node.look = JSON.stringify(look);
      decorate(node, this.marks, look);
      this.edges.get(path)?.setAttribute("data-is", look.state);
    }
    this.decorated = marked;
    this.follow();
  }

  fit() {
    const tallest = parseFloat(getComputedStyle(this.scroller).maxHeight);
    return Math.min(LARGEST_FIT, (this.element.clientWidth - 2) / this.width, (tallest - 2) / this.height);
  }

  resize() {
    if (!this.svg || !this.element.clientWidth) return;
    const first = this.scale === undefined;
    this.scale = this.zoom ?? Math.max(SMALLEST_FIT, this.fit());
    this.svg.style.width = `${this.width * this.scale}px`;
    this.svg.style.height = `${this.height * this.scale}px`;
    this.element.classList.toggle("btlab-large", this.zoom !== null || this.scale > this.fit());
    if (first) this.centre(this.nodes.get(""));
    if (first) this.follow();
  }

  zoomBy(factor) {
    const { scroller } = this;
    const [x, y] = [scroller.clientWidth / 2, scroller.clientHeight / 2];
    const middle = [(scroller.scrollLeft + x) / this.scale, (scroller.scrollTop + y) / this.scale];
    this.zoom = Math.min(3, Math.max(Math.min(this.fit(), 0.2), this.scale * factor));
    this.resize();
    scroller.scrollTo(middle[0] * this.scale - x, middle[1] * this.scale - y);
  }

  follow() {
    let path = this.painted.follow;
    if (!this.following || path == null || !this.element.classList.contains("btlab-large")) return;
    while (path && !this.nodes.has(path)) path = parentOf(path);
    if (path !== this.followed) this.centre(this.nodes.get((this.followed = path)));
  }

  centre(node) {
    if (!node) return;
    const [box, frame] = [node, this.scroller].map((element) => element.getBoundingClientRect());
    if (box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom) return;
    this.scroller.scrollBy((box.left + box.right - frame.left - frame.right) / 2, (box.top + box.bottom - frame.top - frame.bottom) / 2);
  }
}
