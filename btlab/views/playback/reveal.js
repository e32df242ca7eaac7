// A drawer opens under the view, which is often below the window. This scrolls to it.

// A drawer's widgets arrive one by one, and each makes it taller.
const GROWS_FOR = 2000;

export function revealDrawers(root) {
  let waiting = null;
  for (const type of ["pointerdown", "wheel", "keydown"]) root.addEventListener(type, () => waiting?.abort(), { capture: true, passive: true });

  root.addEventListener("click", ({ target }) => {
    if (!target.closest(".btlab-tabs button")) return;
    waiting?.abort();
    const over = (waiting = new AbortController());
    const drawers = () => [...root.querySelectorAll(".btlab-drawer, .btlab-tree")];
    const old = new Set(drawers());
    let timer;
    const sizes = new ResizeObserver(() => {
      const opened = drawers().find((drawer) => !old.has(drawer));
      if (!opened) return;
      opened.scrollIntoView({ block: "nearest" });
      clearTimeout(timer);
      timer = setTimeout(() => over.abort(), GROWS_FOR);
    });
    sizes.observe(root);
    over.signal.addEventListener("abort", () => sizes.disconnect());
  }, { capture: true });
}
