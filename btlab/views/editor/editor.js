// The editor's page. It draws the state that Python sends, and reports what the user does.

import { TreeView } from "../tree/tree.js";
import { make, marked, sentence, set, tellKernel } from "../widgets/dom.js";
import { evenIfLate } from "../widgets/late.js";
import { Dragger } from "./dragger.js";
import { Fields } from "./fields.js";

const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const WITH_CONTROL = { z: "undo", y: "redo", x: "cut", c: "copy", v: "paste" };
const GROUPS = ["settings", "ports", "conditions", "modifiers", "states", "transitions"];
// A palette with more entries than this is set in smaller type, so that all of it stays in view.
const ROOMY_PALETTE = 80;
const HINTS = {
  tree: "`Arrows` select, `Shift`+`arrows` move, `Enter` inspects, `A` adds, `Delete` removes, `Ctrl`+`Z` undoes.",
  palette: "Click to add at the selected node, `Shift`+click to wrap it, or drag to any place.",
  inspector: "`Enter` keeps what you typed, and goes back to the tree. `Tab` goes to the next field.",
};
const FILE_COMMANDS = {
  start_again: ["Start again", "Go back to the tree that the cell gives. This one is kept as a copy."],
  save: ["Save this tree", "Other work that the file holds is kept as a copy."],
  load: ["Load the file", "Changes that were not saved are kept as a copy."],
};
const TOKENS = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|\b(?:from|import|lambda|True|False|None)\b|\b[A-Z]\w*(?=\()|\.\.\.)/;

const tokenKind = (token) => (/^["']/.test(token) ? "string" : /^[#.]/.test(token) ? "gap" : /^(True|False|None|[a-z]+)$/.test(token) ? "keyword" : "node");

function commandFor(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return key === "z" && event.shiftKey ? "redo" : WITH_CONTROL[key];
  if (key === "delete" || key === "backspace") return event.shiftKey ? "unwrap" : "delete";
  return ARROWS[event.key] && !event.altKey && `${event.shiftKey ? "move" : "go"} ${ARROWS[event.key]}`;
}

class EditorPage {
  constructor(model, el) {
    Object.assign(this, { model, el, chips: [], hint: "palette" });
    const tell = (this.tell = (type, details) => tellKernel(model, { type, ...details }));
    const button = (text, onclick, title) => make("button", { class: "jupyter-button", title, onclick }, text);
    const command = (text, title) => button(text, () => tell("command", { name: text.toLowerCase() }), title);
    this.buttons = { undo: command("Undo", "Ctrl+Z"), redo: command("Redo", "Ctrl+Shift+Z"), delete: command("Delete", "Delete; Shift+Delete keeps the children") };
    this.run = button("Run", () => tell("command", { name: this.state.running ? "stop" : "run" }));
    this.run.classList.add("mod-primary");
    this.message = make("div", { class: "btlab-message", role: "status" });
    this.kept = make("span", { "aria-live": "polite" });
    this.fileButtons = Object.entries(FILE_COMMANDS).map(([name, [text, title]]) => set(button(text, () => tell("command", { name }), title), { name }));
    this.keeping = make("div", { class: "btlab-keeping" }, this.kept, ...this.fileButtons);

    const drawing = make("div");
    this.tree = new TreeView(drawing, {}, { click: (path) => tell("select", { path }) }, { fixed: true });
    this.canvas = make("div", { class: "btlab-canvas", tabindex: 0, role: "application", "aria-label": "Tree" },
      drawing, make("p", {}, "Click a node above, or drag it here."));
    this.spoken = make("div", { class: "btlab-spoken", "aria-live": "polite" });
    this.source = make("pre", { tabindex: 0, role: "region", "aria-label": "Python source" });
    this.copy = button("Copy", () => this.copySource());
    this.python = button("Python", () => set(this.python, { "aria-pressed": el.classList.toggle("btlab-shows-source") }), "Show the source in place of the inspector");
    set(this.python, { "aria-pressed": false });
    this.fields = GROUPS.map((group) => new Fields(group, (field) => tell("enter", { group, ...field, token: (this.awaited = Math.random()) })));
    this.palette = make("div", { class: "btlab-palette", role: "toolbar", "aria-label": "Palette" });
    this.inspector = make("div", { class: "btlab-settings" }, ...this.fields.map(({ element }) => element));

    el.classList.add("btlab-editor");
    el.append(
      make("div", { class: "btlab-bar" }, this.run, ...Object.values(this.buttons), this.python, this.message),
      this.keeping,
      this.palette,
      this.canvas,
      make("div", { class: "btlab-source" }, this.source, this.copy),
      this.inspector,
      this.spoken);
    this.dragger = new Dragger(el, this.canvas, this.tree, (what, place) => tell("drop", { ...what, ...place }));
    el.addEventListener("keydown", (event) => this.press(event));
    el.addEventListener("focusin", ({ target }) => this.focused(target));
  }

  showPalette(shelves) {
    if (shelves === this.shelves) return;
    Object.assign(this, { shelves, chips: [] });
    this.palette.replaceChildren(...shelves.map((group) => this.shelf(...group)));
    this.palette.classList.toggle("btlab-crowded", this.chips.length > ROOMY_PALETTE);
    this.chips[0].tabIndex = 0;
  }

  shelf(title, entries) {
    const chips = entries.map(({ name, symbol, shape, about }) => {
      const entry = this.chips.length;
      const onclick = (event) => this.tell("pick", { entry, wrap: event.shiftKey });
      const data = { "data-entry": entry, "data-shape": shape, "data-name": name };
      this.chips.push(make("button", { class: "btlab-chip", tabindex: -1, title: about, "aria-label": name, onclick, ...data }, ...(symbol ? [make("b", {}, symbol)] : []), name));
      return this.chips[entry];
    });
    return make("div", { class: "btlab-shelf" }, make("b", {}, title), make("div", {}, ...chips));
  }

  focused(target) {
    // The nodes are drawn anew after each change, so the focus stays on what holds them.
    if (target.matches("[data-path], .btlab-scroller")) return this.canvas.focus({ preventScroll: true });
    if (this.chips.includes(target)) for (const chip of this.chips) chip.tabIndex = chip === target ? 0 : -1;
    this.hint = target === this.canvas ? "tree" : this.inspector.contains(target) ? "inspector" : "palette";
    this.say();
  }

  press(event) {
    const { target, key } = event;
    const action = this.actionFor(event, target, key);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  actionFor(event, target, key) {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey);
    const name = commandFor(event);
    const send = () => this.tell("command", { name });
    const chip = this.chips.indexOf(target);
    // Enter with any other key runs the cell, so it is Jupyter's.
    if (key === "Enter" && (event.shiftKey || !plain)) return null;
    if (key === "Enter" && this.inspector.contains(target) && !target.matches("button")) return () => this.leaveField();
    if (this.state.running || target.matches("input[type=text]")) return null;
    if (name === "undo" || name === "redo") return send;
    if (chip >= 0) {
      const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
      if (step) return () => this.chips.at((chip + step) % this.chips.length).focus();
      if (key === "Enter" || key === " ") return () => this.tell("pick", { entry: chip, wrap: event.shiftKey });
      const later = [...this.chips.slice(chip + 1), ...this.chips];
      if (plain && key.length === 1) return () => later.find((c) => c.dataset.name[0]?.toLowerCase() === key.toLowerCase())?.focus();
      return name && send;
    }
    if (target !== this.canvas) return null;
    // If the entry is refused, this Backspace was meant for its box.
    if (this.isLeaving && key === "Backspace") return () => {};
    if (plain && key === "Enter") return () => this.inspect();
    if (plain && key === "a") return () => this.chips.find((c) => c.tabIndex === 0).focus();
    return name && send;
  }

  leaveField() {
    this.canvas.focus();
    this.isLeaving = Boolean(this.awaited);
  }

  inspect() {
    if (this.el.classList.contains("btlab-shows-source")) this.python.click();
    const wanted = ['[aria-invalid="true"]', ".btlab-meant", "input, select"];
    wanted.map((selector) => this.inspector.querySelector(selector)).find(Boolean)?.focus();
  }

  async copySource() {
    // Where the clipboard is closed to pages, the text is at least selected.
    getSelection().selectAllChildren(this.source);
    await navigator.clipboard?.writeText(this.state.source).then(() => (this.copy.textContent = "Copied"), () => {});
  }

  showSource(text) {
    const [before, lines] = [this.source.textContent.split("\n"), text.split("\n")];
    const token = (word) => make("span", { class: `btlab-${tokenKind(word)}` }, word);
    this.source.replaceChildren(...lines.map((line, i) => make("span", {}, ...marked(line, TOKENS, token), i < lines.length - 1 ? "\n" : "")));
    this.copy.textContent = "Copy";
    // Counting from the end finds the change in the tree, and not the import that it needs.
    const changed = lines.findLastIndex((line, i) => line !== before[i + before.length - lines.length]);
    const top = this.source.children[changed]?.offsetTop ?? 0;
    const { scrollTop, clientHeight } = this.source;
    if (top < scrollTop || top > scrollTop + clientHeight - 24) this.source.scrollTop = top - clientHeight / 2;
  }

  say() {
    const { message, running } = this.state;
    this.message.classList.toggle("btlab-waiting", Boolean(message));
    this.message.replaceChildren(...sentence(running ? "" : message || HINTS[this.hint]));
  }

  // If the focus fell out of the editor, the next letter would be a command to the notebook.
  update() {
    const hadFocus = this.el.contains(document.activeElement);
    this.draw();
    const focused = document.activeElement;
    if (hadFocus && !(this.el.contains(focused) && focused.checkVisibility())) {
      (this.state.running ? this.run : this.canvas).focus({ preventScroll: true });
    }
  }

  showKeeping({ text, trouble, commands }) {
    if (text !== this.keptText) this.kept.replaceChildren(...sentence(text));
    this.keptText = text;
    this.keeping.classList.toggle("btlab-trouble", trouble);
    for (const button of this.fileButtons) button.hidden = !commands.includes(button.name);
  }

  draw() {
    const [svg, state] = [this.model.get("svg"), (this.state = this.model.get("state"))];
    this.el.classList.toggle("btlab-is-running", state.running);
    this.el.classList.toggle("btlab-xml", state.xml);
    this.python.hidden = !state.xml;
    this.showPalette(this.model.get("palette"));
    if (state.answered === this.awaited) this.awaited = null;
    for (const fields of this.fields) fields.show(state, Boolean(this.awaited));
    if (this.isLeaving && !this.awaited) {
      this.isLeaving = false;
      if (state.refused && document.activeElement === this.canvas) this.inspect();
    }
    this.canvas.classList.toggle("btlab-empty", !svg);
    this.tree.setSvg(svg);
    this.tree.paint({ rings: { [state.selected]: "chosen" }, follow: state.selected });
    for (const [path, node] of this.tree.nodes) {
      set(node, { "aria-label": `${node.dataset.name} in the tree` });
      node.classList.toggle("btlab-unfinished", state.unfinished.includes(path));
      node.classList.toggle("btlab-slot", state.gaps.includes(path));
    }
    this.spoken.textContent = svg ? `${this.tree.nodes.get(state.selected)?.dataset.name} is selected` : "";
    Object.assign(this.dragger, { roomy: new Set(state.roomy), outer: state.outer });
    if (state.source !== this.source.textContent) this.showSource(state.source);
    // A button that is really disabled would drop the keyboard's focus.
    for (const [name, button] of Object.entries(this.buttons)) button.setAttribute("aria-disabled", !state.can[name]);
    this.showKeeping(state.keeping);
    this.run.textContent = state.running ? "Back to the editor" : "Run";
    this.say();
  }
}

function render({ model, el }) {
  const page = new EditorPage(model, el);
  for (const trait of ["svg", "state", "palette"]) model.on(`change:${trait}`, () => page.update());
  page.update();
}

export default evenIfLate(render);
