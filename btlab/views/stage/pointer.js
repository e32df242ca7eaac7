// Mouse, touch and keys on a stage. It also asks for a repaint on appearing, or in a new theme.

import { isDark, set, tellKernel, whenAttached } from "../widgets/dom.js";
import { evenIfLate } from "../widgets/late.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// ipycanvas would send every one of these to the kernel, and stop the page from scrolling.
const KEPT_FROM_CANVAS = "mousemove mousedown mouseup mouseout wheel touchstart touchmove touchend";
const WAIT_FOR_KERNEL = 500;
const HELP = "Stage. Drag things, or choose one with Enter and move it with Shift and the arrow keys.";

function followPointer(stage, canvas, send) {
  let held = null;
  let waiting = null;
  const where = (event) => {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  };
  const flush = () => {
    if (waiting) send({ type: "move", at: waiting });
    waiting = null;
  };
  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || held !== null) return;
    held = event.pointerId;
    stage.setPointerCapture(held);
    stage.focus({ preventScroll: true });
    send({ type: "press", at: where(event) });
  });
  stage.addEventListener("pointermove", (event) => {
    if (event.pointerId !== held) return;
    if (!waiting) setTimeout(flush, 40);
    waiting = where(event);
  });
  stage.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== held) return;
    held = null;
    flush();
    send({ type: "release" });
  });
}

// A swipe scrolls the page unless it began on something to drag, which only the kernel knows.
function holdPageWhileDragging(stage, model) {
  let holdUntil = 0;
  stage.addEventListener("pointerdown", () => (holdUntil = performance.now() + WAIT_FOR_KERNEL));
  model.on("msg:custom", ({ grabbed }) => (holdUntil = grabbed ? Infinity : 0));
  const hold = (event) => event.cancelable && performance.now() < holdUntil && event.preventDefault();
  stage.addEventListener("touchmove", hold, { capture: true, passive: false });
}

function followKeys(stage, send) {
  stage.addEventListener("keydown", (event) => {
    if (event.key === "Enter") send({ type: "next" });
    else if (event.shiftKey && NUDGES[event.key]) send({ type: "nudge", by: NUDGES[event.key] });
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}

function render({ model, el }) {
  el.classList.add("btlab-unseen");
  const send = (message) => tellKernel(model, message);
  let dark = null;
  const watchTheme = setInterval(() => el.isConnected && appear(), 400);
  const appear = () => {
    if (dark !== isDark(el)) send({ type: "appear", dark: (dark = isDark(el)) });
  };
  whenAttached(el, () => {
    const stage = el.closest(".btlab-stage");
    const canvas = stage.querySelector("canvas");
    canvas.removeAttribute("tabindex");
    set(stage, { tabindex: 0, role: "application", "aria-label": HELP });
    for (const type of KEPT_FROM_CANVAS.split(" ")) {
      stage.addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
    }
    // A browser may drop the pixels of every canvas, as when the computer sleeps.
    canvas.addEventListener("contextrestored", () => send({ type: "appear", dark }));
    followPointer(stage, canvas, send);
    holdPageWhileDragging(stage, model);
    followKeys(stage, send);
    appear();
  });
  send({ type: "count", by: 1 });
  return () => {
    clearInterval(watchTheme);
    send({ type: "count", by: -1 });
  };
}

export default evenIfLate(render);
