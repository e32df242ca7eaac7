// Who gets a key that is pressed in a view. Jupyter gets those that save, run and leave. It gets no
// others, since a bare letter would delete, cut or change the cell.

import { set } from "./dom.js";

const PLAYBACK = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " "]);
const USES_KEYS = "input, select, textarea, [role=slider], [contenteditable=true], [data-own-keys]";

const isPlain = (event) => !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
const runs = (event) => event.key === "Enter" && !isPlain(event);
const saves = (event) => (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
const leave = (root) => (root.closest(".jp-Cell") ?? root).focus({ preventScroll: true });

export function routeKeys(root, play) {
  set(root, { tabindex: 0, "data-lm-suppress-shortcuts": true });
  // On the way down, since buttons and text boxes would keep these keys for themselves.
  const toJupyter = (event) => {
    if (!runs(event) && !saves(event)) return;
    event.stopPropagation();
    if (runs(event)) leave(root);
    if (!root.parentElement.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  };
  root.addEventListener("keydown", toJupyter, { capture: true });
  // Afterwards, unless a part of the view has a use for it.
  const toLeave = (event) => event.key === "Escape" && setTimeout(() => event.defaultPrevented || leave(root));
  root.addEventListener("keydown", toLeave, { capture: true });

  root.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.closest("button");
    if (!isPlain(event) || !PLAYBACK.has(event.key) || pressesButton) return;
    event.stopPropagation();
    if (event.target.closest(USES_KEYS)) return;
    event.preventDefault();
    play(event.key);
  });
}

// When what has the focus is removed or disabled, the keys would go astray.
export function keepFocus(root) {
  let focused = null;
  root.addEventListener("focusin", ({ target }) => (focused = target));
  root.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && (focused = null));
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.disabled)) return;
    if ([focused, document.body].includes(document.activeElement)) root.focus({ preventScroll: true });
    root.querySelector(".btlab-question")?.scrollIntoView({ block: "nearest" });
  }).observe(root, { childList: true, subtree: true, attributeFilter: ["disabled"] });
}
