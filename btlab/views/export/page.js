// The exported page. Every picture and sentence was worked out beforehand; this only shows them.

import { paintScene } from "../stage/painter.js";
import { TreeView } from "../tree/tree.js";
import { make, sentence } from "../widgets/dom.js";

const find = (selector) => document.querySelector(selector);

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { frames, shared, first, pace, marks, font, warnings, opensAt } = await unpack(find("#data").textContent);
const [slider, play, speed] = ["#tick", "#play", "#speed"].map(find);
let [at, chosen, timer] = [0, null, null];
const tree = new TreeView(find("#tree"), marks, { click: (path) => show(at, path === chosen ? null : path) });

function show(index, path = chosen) {
  [at, chosen] = [Math.min(frames.length - 1, Math.max(0, index)), path];
  const frame = frames[at];
  slider.value = find("#readout").value = first + at;
  find(".btlab-stage").hidden = !frame.size;
  find("#tree").hidden = frame.tree === null;
  if (frame.size) paintScene(find("canvas"), frame.size, frame.shapes.map((shape) => shared[shape]), font);
  if (frame.tree !== null) showTree(shared[frame.tree]);
  const row = ([key, value]) => make("tr", {}, make("th", {}, key), make("td", {}, value));
  find("table").replaceChildren(...shared[frame.values].map(row));
}

function showTree({ svg, paint, why }) {
  tree.setSvg(shared[svg]);
  const asked = chosen in why;
  const [text, blamed] = why[asked ? chosen : ""];
  tree.paint({ ...paint, tick: first + at, rings: asked ? { [blamed]: "blamed", [chosen]: "chosen" } : {} });
  find(".btlab-caption").replaceChildren(...sentence(shared[text] + (asked ? "" : " Click any node to ask why.")));
}

function setPlaying(playing) {
  clearInterval(timer);
  if (playing && at === frames.length - 1) show(0);
  timer = playing ? setInterval(() => (at === frames.length - 1 ? setPlaying(false) : show(at + 1)), 1000 / speed.value) : null;
  play.textContent = playing ? "Pause" : "Play";
}

function go(index) {
  setPlaying(false);
  show(index);
}

const toggle = () => setPlaying(timer === null);
const keys = { ArrowLeft: () => go(at - 1), ArrowRight: () => go(at + 1), " ": toggle };
[find("#reset").onclick, find("#back").onclick, find("#step").onclick] = [() => go(0), keys.ArrowLeft, keys.ArrowRight];
[play.onclick, speed.onchange] = [toggle, () => setPlaying(timer !== null)];
Object.assign(slider, { min: first, max: first + frames.length - 1, oninput: () => go(slider.value - first) });
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target.closest(event.key === " " ? "button, summary, select" : "input, select")) return;
  event.preventDefault();
  keys[event.key]();
});
const speeds = [...new Set([1, 2, 5, 10, 15, 30, 60, pace])].sort((a, b) => a - b);
speed.append(...speeds.map((value) => new Option(`${value} / s`, value, false, value === pace)));
find(".btlab-warnings").append(...warnings.map((text) => make("p", {}, ...sentence(text))));
show(opensAt - first);
