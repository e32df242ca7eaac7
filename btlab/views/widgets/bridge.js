// Ties a whole view to the page: it echoes frames, passes on keys, and says when it has gone.

import { make, set, tellKernel, whenAttached } from "./dom.js";
import { keepFocus, routeKeys } from "./keys.js";

// ipywidgets leaves a slider's handle without a name.
function nameSliders(root) {
  for (const handle of root.querySelectorAll("[role=slider]:not([aria-label])")) {
    const label = handle.closest(".widget-slider")?.querySelector("label");
    if (label) handle.setAttribute("aria-label", label.textContent);
  }
}

function render({ model, el }) {
  el.classList.add("btlab-unseen");
  const echo = ({ ping }) => requestAnimationFrame(() => tellKernel(model, { type: "echo", frame: ping }));
  model.on("msg:custom", echo);
  const gone = () => tellKernel(model, { type: "gone" });
  // A view in a hidden tab has no size.
  const sizes = new ResizeObserver(() => el.offsetWidth === 0 && gone());

  // The view stands in for its still only until the kernel goes.
  const still = `.${model.get("still")}`;
  const hiding = make("style", {}, `${still}, .jp-OutputArea-child:has(${still}) { display: none !important; }`);
  el.append(hiding);
  model.on("comm_live_update", () => hiding.remove());

  whenAttached(el, () => {
    const root = set(el.closest(".btlab"), { role: "group", "aria-label": "btlab view" });
    routeKeys(root, (key) => tellKernel(model, { type: "key", key }));
    keepFocus(root);
    sizes.observe(el);
    nameSliders(root);
    root.addEventListener("focusin", () => nameSliders(root));
  });

  return () => {
    model.off("msg:custom", echo);
    sizes.disconnect();
    gone();
  };
}

export default { render };
