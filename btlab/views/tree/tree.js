// A laid-out tree that can be recoloured, zoomed, panned, folded and searched.

import { make, parentOf, set } from "../widgets/dom.js";
import { compactSvg } from "./compact.js";
import { listen } from "./gestures.js";
import { addFoldHandle, decorate, nextWidth, writeLabel } from "./marks.js";
import { Search } from "./search.js";
import { Tools } from "./tools.js";

const SMALLEST_FIT = 0.55;
const READABLE_FIT = 0.75;
const LARGEST_FIT = 1.3;
// A picture of up to about fifteen plain nodes, whose shape says more than large names would.
const SMALL_AREA = 300_000;
const SCROLLBAR = 18;
const LATER_MS = 100;
// This share of a tall tree's pane is painted above and below it, ready for scrolling.
const MARGIN = 0.25;
const CORNER = { width: 216, height: 30 };
const LOOKS = { states: "state", numbers: "number", rings: "ring", breakpoints: "breakpoint", tags: "tag", switches: "next", forced: "isForced", labels: "edgeLabel", assumed: "assumed" };

const indexOf = (svg, key) => new Map([...svg.querySelectorAll(`[data-${key}]`)].map((g) => [g.dataset[key], g]));
const sizeOf = (svg) => ["width", "height"].map((side) => Number(svg.getAttribute(side)));

export class TreeView {
  // `on` may have click, fold, switch and reveal, which take a path, find(text) and follow(isOn).
  // A `fixed` tree keeps to the usual layout and to its place on the page.
  constructor(element, marks, on, { fixed = false } = {}) {
    Object.assign(this, { element, marks, on, fixed, nodes: new Map(), edges: new Map(), painted: {}, stale: new Set() });
    Object.assign(this, { zoom: null, following: true, ports: false, isCompact: false, isLarge: false, chosen: false });
    this.title = make("div", { class: "btlab-tree-title" });
    this.scroller = make("div", { class: "btlab-scroller" });
    this.search = new Search(this);
    this.tools = new Tools(this);
    element.classList.add("btlab-tree");
    element.append(this.title, this.tools.element, this.scroller);
    listen(this);
    this.scroller.addEventListener("scroll", () => this.scroller.scrollTop === this.clippedAt || this.colour());
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.arrange()));
    // A short tree keeps its size when the window gets taller, but this takes the height of its room.
    observer.observe(element.appendChild(make("div", { class: "btlab-tree-gauge" })));
    observer.observe(element);
  }

  // `text` is the usual layout. It is shown by the paint that follows.
  setSvg(text) {
    if (text === this.text) return;
    [this.text, this.drawn] = [text, null];
    this.usual = text && new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    if (!text) return this.scroller.replaceChildren();
    [this.width, this.height] = sizeOf(this.usual);
    this.hasHidden = this.usual.querySelector("[data-hidden]") !== null;
  }

  paint(paint) {
    const before = this.painted;
    this.painted = paint;
    if (this.title.textContent !== (paint.title ?? "")) this.title.textContent = paint.title ?? "";
    this.element.dataset.tick = paint.tick;
    const wasPlaying = this.isPlaying;
    this.isPlaying = paint.playing ?? paint.tick === null;
    for (const key of Object.keys(LOOKS)) {
      const [old, now] = [before[key] ?? {}, paint[key] ?? {}];
      if (old === now) continue;
      for (const path in old) if (old[path] !== now[path]) this.stale.add(path);
      for (const path in now) if (!(path in old)) this.stale.add(path);
    }
    // Arranging measures the page, which is too slow for every tick.
    if (!this.drawn || wasPlaying !== this.isPlaying || this.tagged !== Object.keys(paint.tags ?? {}).join()) this.arrange();
    // Measuring comes before colouring, so that the browser lays the page out only once.
    this.follow();
    this.colour(0);
  }

  // What shows is coloured at once. The rest of a tall tree can wait until that has been painted.
  colour(margin = MARGIN) {
    const band = this.clip(margin);
    const [top, bottom] = band && this.isCompact ? band.map((y) => y / this.scale) : [-Infinity, Infinity];
    const boxOf = (path) => this.nodes.get(path)?.dataset ?? {};
    for (const path of this.stale) {
      if (boxOf(path).bottom < top || boxOf(parentOf(path)).top > bottom) continue;
      // The line to a node further down passes through what shows.
      if (boxOf(path).top > bottom) this.colourEdge(path);
      else this.decorate(path);
    }
    clearTimeout(this.later);
    if (band || this.stale.size) this.later = setTimeout(() => this.colourTheRest(), LATER_MS);
  }

  colourTheRest() {
    this.clip(MARGIN);
    this.stale.forEach(this.decorate, this);
  }

  decorate(path) {
    this.stale.delete(path);
    const look = Object.fromEntries(Object.entries(LOOKS).map(([key, name]) => [name, this.painted[key]?.[path]]));
    look.state ??= "idle";
    if (this.nodes.has(path)) decorate(this.nodes.get(path), this.marks, look);
    writeLabel(this.edges.get(path), look.edgeLabel);
    this.colourEdge(path);
  }

  colourEdge(path) {
    this.edges.get(path)?.querySelector("path").setAttribute("data-is", this.painted.states?.[path] ?? "idle");
  }

  room() {
    return [this.element.clientWidth - 2, parseFloat(getComputedStyle(this.scroller).maxHeight) - 2];
  }

  fit([width, height] = sizeOf(this.svg)) {
    const room = this.room();
    return Math.min(LARGEST_FIT, room[0] / width, room[1] / height);
  }

  useCompact(isCompact) {
    this.isCompact = isCompact;
    this.element.classList.toggle("btlab-compact", isCompact);
    this.element.style.setProperty("--natural-width", `${(isCompact && this.narrowest) || this.width}px`);
  }

  // A tree that grows and shrinks must not flip between layouts. So it turns compact only while it
  // is not playing, and turns back only when the page gives it other room.
  pickLayout() {
    const { clientWidth = 0, childElementCount } = this.element.parentElement ?? {};
    const page = `${childElementCount} ${innerHeight} ${Boolean(document.fullscreenElement)}`;
    const isNewRoom = page !== this.page || Math.abs(clientWidth - this.pageWidth) > 2 * SCROLLBAR;
    const mayChange = !this.chosen && !this.fixed && (isNewRoom || !this.isPlaying);
    this.useCompact(this.isCompact && !(mayChange && isNewRoom));
    if (!this.room().every((side) => side > 0)) return;
    if (isNewRoom) [this.page, this.pageWidth] = [page, clientWidth];
    const least = this.width * this.height < SMALL_AREA ? SMALLEST_FIT : READABLE_FIT;
    if (mayChange && !this.isCompact) this.useCompact(this.fit([this.width, this.height]) < least);
  }

  arrange() {
    if (!this.usual) return;
    const wasCompact = this.isCompact;
    this.pickLayout();
    this.tagged = Object.keys(this.painted.tags ?? {}).join();
    const [width, height] = this.room();
    if (this.isCompact && this.drawn && !(width > 0)) return;
    const wanted = this.isCompact ? [width, height, this.ports, this.tagged].join() : "usual";
    if (wanted !== this.drawn) this.draw(this.isCompact ? this.compact(width, height) : document.importNode(this.usual, true), wanted);
    if (wasCompact !== this.isCompact) [this.zoom, this.scale] = [null, undefined];
    this.resize();
  }

  compact(width, height) {
    const options = { width, height, corner: CORNER, ports: this.ports, nextWidth: (path) => nextWidth(this.painted.tags?.[path]) };
    const lay = (changes) => compactSvg(indexOf(this.usual, "path"), { ...options, ...changes });
    const whole = lay();
    const { svg, narrowest } = sizeOf(whole.svg)[1] > height ? lay({ width: width - SCROLLBAR }) : whole;
    // The widest so far, or a stage beside the tree would change its size with each spawn.
    this.narrowest = Math.max(this.narrowest ?? 0, narrowest + SCROLLBAR);
    this.useCompact(true);
    return svg;
  }

  draw(svg, drawn) {
    const focused = this.scroller.querySelector(":focus")?.dataset;
    Object.assign(this, { drawn, svg: set(svg, { role: "group" }), nodes: indexOf(svg, "path"), edges: indexOf(svg, "edge") });
    for (const [path, node] of this.nodes) {
      set(node, { tabindex: this.fixed ? -1 : 0, role: "button" });
      if (this.on.fold && (node.dataset.hidden || node.dataset.parent)) addFoldHandle(node);
      this.decorate(path);
    }
    this.setScale(this.scale ?? 1);
    this.scroller.replaceChildren(svg);
    (indexOf(svg, "switch").get(focused?.switch) ?? this.nodes.get(focused?.path))?.focus({ preventScroll: true });
    this.isFresh = true;
  }

  setScale(scale) {
    const [width, height] = sizeOf(this.svg).map((side) => `${side * scale}px`);
    Object.assign(this.svg.style, { width, height });
  }

  resize() {
    const fit = this.fit();
    if (!(fit > 0)) return;
    const first = this.scale === undefined;
    this.setScale((this.scale = this.zoom ?? Math.max(this.isCompact ? 1 : SMALLEST_FIT, fit)));
    this.isLarge = this.element.classList.toggle("btlab-large", this.zoom !== null || this.scale > fit);
    this.colour();
    this.tools.update();
    if (first) this.bringIntoView(this.search.current ?? "");
    if (first) this.follow(true);
    if (this.isFresh) this.search.update();
    this.isFresh = false;
  }

  // A browser paints thousands of pixels beyond what shows, which is slow for a tall tree.
  // This returns the top and bottom of what is left, if it cuts anything off.
  clip(margin) {
    if (!this.svg) return;
    // A tree that fits has nothing to cut off, and measuring it on every tick would slow down Play.
    if (!this.isLarge) {
      this.svg.style.clipPath = "";
      return;
    }
    const { scrollTop, clientHeight: height, scrollHeight } = this.scroller;
    this.clippedAt = scrollTop;
    const band = scrollHeight > 4 * height && [scrollTop - margin * height, scrollTop + (1 + margin) * height];
    this.svg.style.clipPath = band ? `inset(${band[0]}px -100% ${scrollHeight - band[1]}px)` : "";
    return band;
  }

  choose(isCompact) {
    Object.assign(this, { chosen: true, zoom: null, scale: undefined });
    this.useCompact(isCompact);
    this.arrange();
  }

  showPorts(ports) {
    Object.assign(this, { ports, scale: undefined });
    this.arrange();
  }

  setFollowing(following) {
    this.following = following;
    this.on.follow?.(following);
    this.tools.update();
    this.follow(true);
  }

  zoomBy(factor) {
    if (!this.scale) return;
    const { scroller } = this;
    const [x, y] = [scroller.clientWidth / 2, scroller.clientHeight / 2];
    const middle = [(scroller.scrollLeft + x) / this.scale, (scroller.scrollTop + y) / this.scale];
    this.zoom = Math.min(3, Math.max(Math.min(this.fit(), 0.2), this.scale * factor));
    this.resize();
    scroller.scrollTo(middle[0] * this.scale - x, middle[1] * this.scale - y);
  }

  // It moves only when the node changes, so that a person can look elsewhere meanwhile.
  follow(evenIfSame = false) {
    let path = this.painted.follow;
    if (!this.following || path == null || !this.isLarge || this.search.text) return;
    while (path && !this.nodes.has(path)) path = parentOf(path);
    if (evenIfSame || path !== this.followed) this.bringIntoView((this.followed = path));
  }

  // With the node come as many of its ancestors as there is room for.
  bringIntoView(path) {
    if (!this.nodes.has(path) || !this.isLarge) return;
    const frame = this.scroller.getBoundingClientRect();
    const boxOf = (each) => this.nodes.get(each).getBoundingClientRect();
    let { left, top, right, bottom } = boxOf(path);
    if (left >= frame.left && right <= frame.right - SCROLLBAR && top >= frame.top && bottom <= frame.bottom - SCROLLBAR) return;
    for (let above = path; above; ) {
      const box = boxOf((above = parentOf(above)));
      const both = [Math.min(left, box.left), Math.min(top, box.top), Math.max(right, box.right), Math.max(bottom, box.bottom)];
      if (both[2] - both[0] > frame.width - 3 * SCROLLBAR || both[3] - both[1] > frame.height - 3 * SCROLLBAR) break;
      [left, top, right, bottom] = both;
    }
    this.scroller.scrollBy((left + right - frame.left - frame.right) / 2, (top + bottom - frame.top - frame.bottom) / 2);
  }
}
