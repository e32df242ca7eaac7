// A slider beside a box that shows the true value, which may lie between two notches or past the ends.

import { make, set, tellKernel } from "./dom.js";
import { evenIfLate } from "./late.js";

function render({ model, el }) {
  const name = model.get("description");
  const slider = make("input", { type: "range", "aria-label": name });
  const box = make("input", { type: "text", inputmode: "decimal", "aria-label": `Value of ${name}` });
  el.classList.add("btlab-slider");
  el.append(make("span", {}, name), slider, box);

  // One move is sent at a time, so that a slow kernel is never left with a queue of old ones.
  let [asked, waiting, held, typing] = [null, null, false, false];
  const show = () => {
    const [min, max, step] = model.get("span");
    // Without a little slack, a step that was rounded up would lose the last notch.
    set(slider, { min, max: max + step / 1e6, step });
    if (!typing) slider.ariaValueText = box.value = model.get("text");
    if (!held && !asked && model.get("value") !== null) slider.value = model.get("value");
  };
  const flush = () => {
    if (asked || !waiting) return;
    tellKernel(model, { ...waiting, id: (asked = `${Math.random()}`) });
    waiting = null;
  };
  const ask = (message) => {
    waiting = message;
    flush();
  };
  model.on("change:answered", () => {
    if (model.get("answered") === asked) asked = null;
    flush();
    show();
  });
  for (const trait of ["span", "value", "text"]) model.on(`change:${trait}`, show);

  slider.oninput = () => ask({ type: "slide", to: slider.valueAsNumber });
  slider.onpointerdown = () => (held = true);
  slider.onpointerup = slider.onpointercancel = () => {
    held = false;
    show();
  };
  box.oninput = () => (typing = true);
  box.onchange = () => {
    if (typing) ask({ type: "type", text: box.value });
    typing = false;
  };
  box.onblur = () => {
    typing = false;
    if (!asked) show();
  };
  show();
}

export default evenIfLate(render);
