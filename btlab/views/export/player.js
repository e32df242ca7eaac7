// <btlab-player> shows what player.py worked out: one recording, or several under one set of controls.

import { loadImages, paintScene } from "../stage/painter.js";
import { makeTimeline } from "../timeline/timeline.js";
import { TreeView } from "../tree/tree.js";
import { isDark, make, sentence, whenAttached } from "../widgets/dom.js";

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Returns a clicked node's path in a tree, or undefined. This is `Trace.follow` in trace.py.
function follow({ node, path: clicked }, nodes) {
  const steps = clicked.split(".");
  const nearness = (path) => [...path.split("."), null].findIndex((step, depth) => step !== steps[depth]);
  const paths = nodes.filter(([number]) => number === node).map(([, path]) => path);
  return paths.reduce((best, path) => (nearness(path) >= nearness(best) ? path : best), paths[0]);
}

export class Player extends HTMLElement {
  timer = null;
  loops = false;
  // The node that was clicked: its column, its number, and the path that it had then.
  chosen = null;

  constructor() {
    super();
    // A deck has many players, so each unpacks its frames only when it is first seen.
    whenAttached(this, async () => {
      const data = await unpack(this.dataset.packed);
      await loadImages(data.shared);
      this.start(data);
    });
  }

  control(name) {
    return this.querySelector(`[name="${name}"]`);
  }

  start(data) {
    const { first, last } = data.timeline;
    Object.assign(this, { data, first, last, columns: data.columns.map((column) => this.addColumn(column, data.marks)) });
    this.timeline = makeTimeline(this.querySelector(".btlab-timeline"), data.marks, (tick) => this.go(tick));
    this.showLanes(this.control("lanes").ariaPressed === "true");
    const flip = ({ target }) => (target.ariaPressed = target.ariaPressed !== "true");
    const clicks = {
      reset: () => this.go(first),
      back: () => this.stepBy(-1),
      step: () => this.stepBy(1),
      play: () => this.toggle(),
      jump: () => this.go(data.difference[0], null),
      trees: flip,
      machines: flip,
      lanes: () => this.showLanes(this.control("lanes").ariaPressed !== "true"),
    };
    for (const [name, click] of Object.entries(clicks)) this.control(name).onclick = click;
    Object.assign(this.control("tick"), { min: first, max: last, oninput: (event) => this.go(Number(event.target.value)) });
    const speeds = [...new Set([1, 2, 5, 10, 15, 30, 60, data.pace])].sort((a, b) => a - b);
    this.control("speed").append(...speeds.map((value) => new Option(`${value} / s`, value, false, value === data.pace)));
    this.control("speed").onchange = () => this.setPlaying(this.timer !== null);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.show(this.at));
    this.show(data.opensAt);
    this.querySelector(".btlab-controls").disabled = false;
    this.dispatchEvent(new Event("ready"));
  }

  addColumn(data, marks) {
    const canvas = make("canvas", { role: "img", "aria-label": "Stage" });
    const column = { ...data, canvas, stage: make("div", { class: "btlab-stage" }, canvas) };
    const click = (path) => this.choose(column, path);
    column.tree = new TreeView(make("div"), marks, { click });
    const heading = data.label ? [make("div", { class: "btlab-label" }, ...sentence(data.label))] : [];
    this.querySelector(".btlab-columns").append(make("div", { class: "btlab-panes" }, ...heading, column.stage, column.tree.element));
    return column;
  }

  // A second click on the same node lets go of it.
  choose(column, path) {
    const { shared } = this.data;
    const [node] = shared[shared[this.frameOf(column).tree].nodes].find(([, at]) => at === path);
    this.show(this.at, column.ringed === path ? null : { column, node, path });
  }

  showLanes(open) {
    const { timeline } = this.data;
    this.control("lanes").ariaPressed = open;
    this.querySelector(".btlab-timeline").hidden = !open && !timeline.charts.length;
    this.timeline.setData(open ? timeline : { ...timeline, lanes: [] });
  }

  show(tick, chosen = this.chosen) {
    [this.at, this.chosen] = [Math.min(this.last, Math.max(this.first, tick)), chosen];
    this.control("tick").value = this.control("readout").value = this.at;
    this.timeline.moveTo(this.at);
    const reason = this.columns.map((column) => this.paint(column)).find(Boolean);
    this.querySelector(".btlab-caption").replaceChildren(...sentence(reason ?? this.summary()));
    const row = ([key, value]) => make("tr", {}, make("th", {}, key), make("td", {}, value));
    const { values, machines, warnings } = this.frameOf(this.columns[0]);
    const warned = this.columns.length > 1 ? [] : this.data.shared[warnings];
    this.querySelector(".btlab-warnings").replaceChildren(...warned.map((text) => make("p", {}, ...sentence(text))));
    this.querySelector("table").replaceChildren(...this.data.shared[values].map(row));
    // This markup is the debugger's own, in which a user's text has been escaped.
    if (machines !== this.machines) this.querySelector(".btlab-machines").innerHTML = this.data.shared[(this.machines = machines)];
  }

  frameOf(column) {
    return column.frames[this.at - this.first];
  }

  // Returns why the clicked node answered as it did, or why it is absent, if it belongs to this column.
  paint(column) {
    const [{ shared, font }, frame] = [this.data, this.frameOf(column)];
    column.stage.hidden = !frame.size;
    column.tree.element.hidden = frame.tree === null;
    const scene = frame.scenes.at(this.isConnected && isDark(this) ? -1 : 0);
    if (scene) paintScene(column.canvas, frame.size, scene.map((shape) => shared[shape]), font, shared);
    const chosen = this.chosen?.column === column ? this.chosen : null;
    if (frame.tree === null) return chosen && `\`${column.agent}\` has no tree on tick ${this.at}.`;
    const { svg, paint, nodes, why } = shared[frame.tree];
    column.ringed = chosen ? follow(chosen, shared[nodes]) : undefined;
    const asked = column.ringed !== undefined && why[column.ringed];
    column.tree.setSvg(shared[svg]);
    // A slide shares its room between the stage and the biggest tree so far.
    for (const side of ["width", "height"]) {
      if (column.tree[side] > this.style.getPropertyValue(`--tree-${side}`)) this.style.setProperty(`--tree-${side}`, column.tree[side]);
    }
    column.tree.paint({ ...paint, tick: this.at, playing: this.timer !== null, rings: asked ? { [asked[1]]: "blamed", [column.ringed]: "chosen" } : {} });
    return chosen && shared[asked ? asked[0] : column.absent[chosen.node].findLast(([from]) => from <= this.at)[1]];
  }

  summary() {
    const { shared, difference } = this.data;
    if (difference) return difference[this.at < difference[0] ? 2 : 1];
    if (this.at === 0) return "No tick has run yet. Press Step or Play.";
    const { tree } = this.frameOf(this.columns[0]);
    return tree === null ? "" : `${shared[shared[tree].why[""][0]]} Click any node to ask why.`;
  }

  setPlaying(playing) {
    clearInterval(this.timer);
    if (playing && this.at === this.last) this.show(this.first);
    this.timer = playing ? setInterval(() => this.advance(), 1000 / this.control("speed").value) : null;
    this.control("play").textContent = playing ? "Pause" : "Play";
  }

  // As in a notebook, a comparison stops at its first difference.
  advance() {
    if (this.loops) return this.show(this.at === this.last ? this.first : this.at + 1);
    this.show(this.at + 1);
    if (this.at === this.last || this.at === this.data.difference?.[0]) this.setPlaying(false);
  }

  go(tick, chosen) {
    this.setPlaying(false);
    this.show(tick, chosen);
  }

  stepBy(ticks) {
    if (this.data) this.go(this.at + ticks);
  }

  toggle() {
    if (this.data) this.setPlaying(this.timer === null);
  }
}

customElements.define("btlab-player", Player);
