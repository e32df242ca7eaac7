// Ties a whole view to the page: it echoes frames, passes on keys, and says when it has gone.

import { set, tellKernel, whenAttached } from "./dom.js";

const KEYS = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " "]);
const USES_KEYS = "input, select, textarea, [role=slider], [contenteditable=true], [data-own-keys]";

function render({ model, el }) {
  el.classList.add("btlab-unseen");
  const echo = ({ ping }) => requestAnimationFrame(() => tellKernel(model, { type: "echo", frame: ping }));
  model.on("msg:custom", echo);

  whenAttached(el, () => {
    const root = el.closest(".btlab");
    set(root, { tabindex: 0, role: "group", "aria-label": "btlab view", "data-lm-suppress-shortcuts": true });
    root.addEventListener("keydown", (event) => {
      const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
      const pressesButton = event.key === " " && event.target.closest("button");
      if (!plain || !KEYS.has(event.key) || pressesButton) return;
      event.stopPropagation();
      if (event.target.closest(USES_KEYS)) return;
      event.preventDefault();
      tellKernel(model, { type: "key", key: event.key });
    });
    // ipywidgets leaves a slider's handle without a name.
    const nameSliders = () => {
      for (const handle of root.querySelectorAll("[role=slider]:not([aria-label])")) {
        const label = handle.closest(".widget-slider")?.querySelector("label");
        if (label) handle.setAttribute("aria-label", label.textContent);
      }
    };
    nameSliders();
    root.addEventListener("focusin", nameSliders);
  });

  return () => {
    model.off("msg:custom", echo);
    tellKernel(model, { type: "gone" });
  };
}

export default { render };
