// Shift+Enter scrolls to the next cell before the output comes, which can leave a verdict or a
// view's controls outside the window. This holds them in view until the user does something.

const SETTLES_IN = 1000;
const GIVE_UP_AFTER = 30_000;
const cell = document.currentScript?.closest(".jp-Notebook .jp-Cell");

function wasJustRun() {
  const active = cell.closest(".jp-Notebook")?.querySelector(".jp-Cell.jp-mod-active");
  return active === cell || active === cell.nextElementSibling;
}

function holdInView(outputs) {
  const over = new AbortController();
  let until = 0;
  const hold = () => {
    if (over.signal.aborted || performance.now() > until || !wasJustRun()) return;
    outputs.scrollIntoView({ block: "nearest" });
    // A warning from loading a large tree may leave too little room for it.
    outputs.querySelector(".btlab-compact")?.scrollIntoView({ block: "nearest" });
    outputs.querySelector(".btlab-check, .btlab-controls, .btlab-question")?.scrollIntoView({ block: "nearest" });
    requestAnimationFrame(hold);
  };
  // Widgets arrive piece by piece, and Jupyter scrolls back to the next cell after each.
  const sizes = new ResizeObserver(() => {
    const holding = performance.now() <= until;
    until = performance.now() + SETTLES_IN;
    if (!holding) hold();
  });
  sizes.observe(outputs);
  over.signal.addEventListener("abort", () => sizes.disconnect());
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    document.addEventListener(type, () => over.abort(), { capture: true, passive: true, signal: over.signal });
  }
  setTimeout(() => over.abort(), GIVE_UP_AFTER);
}

if (cell && wasJustRun()) holdInView(cell.querySelector(".jp-Cell-outputArea"));
