// Finding nodes by name or port. Only a kernel knows the nodes that are not drawn, and can draw them.

import { make } from "../widgets/dom.js";

function inTickOrder(one, other) {
  return one.localeCompare(other, "en", { numeric: true });
}

export class Search {
  constructor(tree) {
    Object.assign(this, { tree, text: "", paths: [], current: null, kernels: {} });
    this.input = make("input", { type: "text", role: "searchbox", "aria-label": "Find a node", placeholder: "Name or port", spellcheck: false });
    this.count = make("span", { "aria-live": "polite" });
    this.element = make("div", { class: "btlab-tree-search", hidden: "" }, this.input, this.count);
    this.input.addEventListener("input", () => this.seek(this.input.value));
    this.input.addEventListener("keydown", (event) => this.press(event));
  }

  get isOpen() {
    return !this.element.hidden;
  }

  open() {
    this.element.hidden = false;
    this.input.focus({ preventScroll: true });
    this.tree.tools.update();
  }

  // The focus goes to what was found, where Enter asks why.
  close() {
    (this.tree.nodes.get(this.current) ?? this.tree.nodes.get(""))?.focus({ preventScroll: true });
    this.element.hidden = true;
    this.seek((this.input.value = ""));
    this.tree.tools.update();
  }

  press(event) {
    event.stopPropagation();
    const action = { Enter: () => this.move(1), ArrowDown: () => this.move(1), ArrowUp: () => this.move(-1), Escape: () => this.close() }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }

  seek(text) {
    [this.text, this.current] = [text.trim().toLowerCase(), null];
    this.tree.on.find?.(this.text);
    this.update();
  }

  // `found` is the kernel's answer: {text, paths, count}.
  hear(found) {
    this.kernels = found;
    this.update();
  }

  // Called whenever the matches or the drawn nodes may have changed.
  update() {
    const { nodes } = this.tree;
    const { paths: told = [], count = 0 } = this.kernels.text === this.text ? this.kernels : {};
    const matches = ({ dataset: { name, detail = "" } }) => this.text && `${name}\n${detail}`.toLowerCase().includes(this.text);
    this.paths = [...new Set([...[...nodes.keys()].filter((path) => matches(nodes.get(path))), ...told])].sort(inTickOrder);
    this.total = Math.max(count, this.paths.length);
    // While someone types, a branch is opened only if nothing that is drawn matches.
    if (!this.paths.includes(this.current)) this.go(this.paths.find((path) => nodes.has(path)) ?? this.paths[0] ?? null);
    else this.show();
  }

  move(by) {
    if (this.paths.length) this.go(this.paths.at((this.paths.indexOf(this.current) + by) % this.paths.length));
  }

  go(path) {
    [this.current, this.arrived] = [path, false];
    if (path !== null && !this.tree.nodes.has(path)) this.tree.on.reveal(path);
    this.show();
  }

  show() {
    const [{ nodes }, found] = [this.tree, new Set(this.paths)];
    for (const [path, node] of nodes) {
      if (found.has(path)) node.dataset.found = path === this.current ? "current" : "other";
      else delete node.dataset.found;
    }
    this.tree.element.classList.toggle("btlab-searching", found.size > 0);
    this.count.textContent = found.size ? `${this.paths.indexOf(this.current) + 1} of ${this.total}` : this.text && "none";
    if (this.arrived || !nodes.has(this.current)) return;
    this.arrived = true;
    this.tree.bringIntoView(this.current);
  }
}
