// A lane per leaf and per state machine, and a chart per plotted value. A click goes to that tick.

import { make, set, tellKernel } from "../widgets/dom.js";
import { evenIfLate } from "../widgets/late.js";

const [LABELS, LANE, STATE, CHART, AXIS] = [132, 19, 15, 76, 18];
// The first four of HUES in theme.py. None of them is the colour of a status.
const SERIES = ["#8f5cf7", "#9a7a00", "#ec2f62", "#008b96"];
const DASHES = ["", "6 3", "2 3", "8 3 2 3"];

const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const round = (number) => Number(number.toPrecision(4));
const label = (text, y, kind = "row-name") =>
  make("text", { x: LABELS - 8, y, class: kind }, make("title", {}, text), shorten(text, 20));
const rule = (y) => make("line", { x1: LABELS, x2: "100%", y1: y, y2: y, class: "rule" });
const ends = (first, last, x) => [x(first - 0.5), Math.max(1.5, x(last + 0.5) - x(first - 0.5) - 1)];
const tip = (name, [first, last, state]) =>
  make("title", {}, `${name}: ${state}, ${first === last ? `tick ${first}` : `ticks ${first} to ${last}`}`);
const statesOf = (lane) => (lane.is_machine ? [...new Set(lane.spans.map((span) => span[2]))] : []);

// Colours mean statuses, so a machine's states are in plain ink, each on a row that has its name.
function drawMachine(lane, top, x) {
  const rows = new Map(statesOf(lane).map((state, index) => {
    const y = top + LANE + (index + 0.5) * STATE;
    return [state, { y, group: make("g", { class: "mode" }, label(state, y + 3.5, "row-name state"), rule(y)) }];
  }));
  for (const span of lane.spans) {
    const [[left, width], { y, group }] = [ends(span[0], span[1], x), rows.get(span[2])];
    group.append(make("rect", { x: left, y: y - 2.5, width, height: 5, rx: 1 }, tip(lane.name, span)));
  }
  const heading = [label(lane.name, top + 13), make("text", { x: LABELS - 4, y: top + 13 }, "is in the state")];
  return make("g", { "data-lane": lane.name }, ...heading, ...[...rows.values()].map((row) => row.group));
}

function drawLane({ name, spans }, top, x, marks) {
  const group = make("g", { "data-lane": name }, label(name, top + 13), rule(top + 9.5));
  for (const [first, last, state] of spans) {
    const [left, width] = ends(first, last, x);
    const height = state === "running" ? 15 : state === "halted" ? 17 : 9;
    const span = make("g", { class: "span", "data-is": state }, tip(name, [first, last, state]));
    span.append(make("rect", { x: left, y: top + 9.5 - height / 2, width, height, rx: 2 }));
    // A halt lasts one tick, and is what people look for, so it has its mark however narrow it is.
    if (width >= 12 || state === "halted") {
      const at = { class: "btlab-badge", transform: `translate(${left + Math.min(7, width / 2)} ${top + 9.5}) scale(0.8)` };
      span.append(make("g", at, make("circle", { r: 8 }), make("path", { d: marks[state] })));
    }
    group.append(span);
  }
  return group;
}

function drawChart({ name, series }, top, x, first) {
  const numbers = series.flatMap(([, values]) => values.filter((value) => value !== null));
  const [low, high] = [Math.min, Math.max].map((pick) => numbers.reduce((a, b) => pick(a, b), numbers[0] ?? 0));
  const y = (value) => top + CHART - 10 - ((value - low) / (high - low || 1)) * (CHART - 20);
  const group = make("g", { "data-chart": name }, label(name, top + CHART / 2 + 4));
  for (const value of new Set([low, high])) {
    group.append(label(`${round(value)}`, y(value) + 3, "scale"));
    group.append(rule(y(value)));
  }
  series.forEach(([, values], index) => {
    const pen = (value, i) => (value === null ? "" : `${values[i - 1] == null ? "M" : "L"}${x(first + i)},${y(value)}`);
    const style = { class: "series", stroke: SERIES[index], "stroke-dasharray": DASHES[index] };
    group.append(make("path", { d: values.map(pen).join(""), ...style }));
  });
  return group;
}

// Fills `el` with a timeline, which calls `seekTo(tick)` when it is clicked.
export function makeTimeline(el, marks, seekTo) {
  const svg = make("svg", { width: "100%", role: "img", "aria-label": "Timeline" });
  const cursor = make("line", { y1: 0, y2: "100%", class: "cursor" });
  const key = make("div", { class: "btlab-legend" });
  el.classList.add("btlab-timeline");
  el.append(svg, key);
  let [data, at, midway, x] = [{}, 0, null, () => 0];

  const showCursor = () => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(midway ? at - 0.5 : at));
    const rows = (data.charts ?? []).map(({ name, series }, chart) => {
      const readings = series.map(([recording, values], index) => {
        const line = make("line", { x2: 22, y1: 4, y2: 4, class: "series", stroke: SERIES[index], "stroke-dasharray": DASHES[index] });
        const value = midway ? midway[chart] : values[at - data.first];
        return make("span", {}, make("svg", { width: 22, height: 8 }, line), `${recording || name}: ${value == null ? "none" : round(value)}`);
      });
      return series[0]?.[0] ? make("span", { class: "btlab-readings" }, make("b", {}, name), ...readings) : readings[0];
    });
    key.replaceChildren(...rows);
  };
  const draw = () => {
    const { first, last, lanes, charts } = data;
    if (!lanes || !el.clientWidth) return;
    const ticks = Math.max(last - first, 20) + 1;
    x = (tick) => LABELS + ((tick - first + 0.5) / ticks) * (el.clientWidth - LABELS - 10);
    const rows = [];
    let [top, heading] = [AXIS, ""];
    const power = 10 ** Math.floor(Math.log10(ticks / 4));
    const every = power * (ticks / power > 20 ? 5 : ticks / power > 10 ? 2 : 1);
    for (let tick = Math.ceil(first / every) * every; tick < first + ticks; tick += every) {
      rows.push(make("text", { x: x(tick), y: 11, class: "tick" }, `${tick}`));
    }
    for (const chart of charts) rows.push(drawChart(chart, (top += CHART) - CHART, x, first));
    for (const lane of lanes) {
      const title = [lane.group, lane.tree].filter(Boolean).join(" · ");
      if (title !== heading) rows.push(label((heading = title), (top += LANE) - 5, "row-name heading"));
      rows.push((lane.is_machine ? drawMachine : drawLane)(lane, top, x, marks));
      top += LANE + statesOf(lane).length * STATE;
    }
    svg.setAttribute("height", top + 2);
    svg.replaceChildren(...rows, cursor);
    showCursor();
  };
  const seek = (event) => {
    const { first, last } = data;
    // A slide is scaled to its window, so the pointer's pixels may not be ours.
    const box = svg.getBoundingClientRect();
    const offset = ((event.clientX - box.left) * el.clientWidth) / box.width;
    const tick = Math.min(last, Math.max(first, Math.round(first + (offset - x(first)) / (x(first + 1) - x(first)))));
    if (event.buttons === 1 && offset > LABELS && tick !== at) seekTo(tick);
  };
  set(svg, { onpointerdown: seek, onpointermove: seek });
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(el);
  return {
    setData(value) {
      data = value;
      draw();
    },
    // `values` are the charts' own, if only a part of the tick is shown.
    moveTo(tick, values = null) {
      [at, midway] = [tick, values];
      showCursor();
    },
    close: () => resizing.disconnect(),
  };
}

function render({ model, el }) {
  const timeline = makeTimeline(el, model.get("marks"), (tick) => tellKernel(model, { type: "seek", tick }));
  const [setData, moveCursor] = [() => timeline.setData(model.get("data")), () => timeline.moveTo(model.get("at"), model.get("midway"))];
  model.on("change:data", setData);
  for (const trait of ["at", "midway"]) model.on(`change:${trait}`, moveCursor);
  moveCursor();
  setData();
  return timeline.close;
}

export default evenIfLate(render);
