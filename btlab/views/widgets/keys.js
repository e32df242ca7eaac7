// Who gets a key that is pressed in a view. Jupyter gets those that save, run and leave. It gets no
// bare key, since a letter would delete, cut or change the cell.

const PLAYBACK = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " "]);
const USES_KEYS = "input, select, textarea, [contenteditable=true], [data-own-keys]";

const isBare = (event) => !(event.ctrlKey || event.metaKey || event.altKey);
const runs = (event) => event.key === "Enter" && (event.shiftKey || !isBare(event));
const saves = (event) => (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";

export function routeKeys(root, play) {
  const leave = () => (root.closest(".jp-Cell, .code_cell") ?? root).focus({ preventScroll: true });
  // Notebook 7 hears a key before the view does. So Jupyter is told to ignore them all, and is sent copies.
  // The mark must be on the very element that has the focus, since that is where shortcuts are matched first.
  root.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  const passOn = (event) => {
    if (!root.parentElement.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  };

  // On the way down, since buttons and text boxes would keep these keys for themselves.
  const toJupyter = (event) => {
    // A part of the view may have a use for Escape, such as ending a drag.
    if (event.key === "Escape") setTimeout(() => event.defaultPrevented || leave());
    if (!runs(event) && !saves(event)) return;
    event.stopPropagation();
    if (runs(event)) leave();
    // Saving leaves the focus in a text box, and must not miss what was typed there.
    else if (event.target.matches("input[type=text]")) event.target.dispatchEvent(new Event("change"));
    passOn(event);
  };
  root.addEventListener("keydown", toJupyter, { capture: true });

  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (!isBare(event)) return passOn(event);
    const pressesButton = event.key === " " && event.target.closest("button");
    if (event.shiftKey || !PLAYBACK.has(event.key) || pressesButton || event.target.closest(USES_KEYS)) return;
    event.preventDefault();
    play(event.key);
  });
}

export function keepFocus(root) {
  const rescue = () => root.focus({ preventScroll: true });
  // Jupyter gives the focus to a cell when it is clicked, and not all parts of a view take it back.
  root.addEventListener("pointerup", () => root.contains(document.activeElement) || rescue());

  // What has the focus may be removed or disabled.
  let focused = null;
  root.addEventListener("focusin", ({ target }) => (focused = target));
  root.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && (focused = null));
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.disabled)) return;
    if ([focused, document.body].includes(document.activeElement)) rescue();
    root.querySelector(".btlab-question")?.scrollIntoView({ block: "nearest" });
  }).observe(root, { childList: true, subtree: true, attributeFilter: ["disabled"] });
}
