// Ties a whole view to the page: it echoes frames, passes on keys, and says when it has gone.

import { revealDrawers } from "../playback/reveal.js";
import { make, set, tellKernel, whenAttached } from "./dom.js";
import { keepFocus, routeKeys } from "./keys.js";
import { evenIfLate } from "./late.js";

// The view stands in for its still only until the kernel goes.
function hideStill(model, el) {
  const still = `.${model.get("still")}`;
  const hiding = make("style", {}, `${still}, .jp-OutputArea-child:has(> * > ${still}) { display: none !important; }`);
  el.append(hiding);
  const giveWay = () => {
    hiding.remove();
    el.closest(".btlab")?.classList.add("jupyter-widgets-disconnected");
  };
  // ipywidgets tells of a restart, but not of a kernel that is shut down.
  const shutDown = model.widget_manager?.kernel?.disposed;
  model.on("comm_live_update", giveWay);
  shutDown?.connect(giveWay);
  return () => shutDown?.disconnect(giveWay);
}

function render({ model, el }) {
  el.classList.add("btlab-unseen");
  const gone = () => tellKernel(model, { type: "gone" });
  const echo = ({ ping }) => {
    if (el.checkVisibility?.() === false) gone();
    else requestAnimationFrame(() => tellKernel(model, { type: "echo", frame: ping }));
  };
  model.on("msg:custom", echo);
  const forgetStill = hideStill(model, el);

  whenAttached(el, () => {
    const root = set(el.closest(".btlab"), { tabindex: 0, role: "group", "aria-label": "btlab view" });
    routeKeys(root, (key) => tellKernel(model, { type: "key", key }));
    keepFocus(root);
    revealDrawers(root);
  });

  return () => {
    model.off("msg:custom", echo);
    forgetStill();
    gone();
  };
}

export default evenIfLate(render);
