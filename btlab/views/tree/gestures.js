// What the pointer and the keys do on a tree.

const DRAG_AFTER = 5;

export function listen(tree) {
  const { scroller, on } = tree;
  const switchOf = (event) => event.target.closest(".switch")?.dataset.switch;
  const pathOf = (event) => switchOf(event) ?? event.target.closest("[data-path]")?.dataset.path;
  let panned = 0;
  scroller.addEventListener("pointerdown", () => (panned = 0));
  scroller.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1 || event.pointerType === "touch") return;
    panned += Math.hypot(event.movementX, event.movementY);
    scroller.scrollBy(-event.movementX, -event.movementY);
  });
  scroller.addEventListener("click", (event) => {
    const path = pathOf(event);
    if (path === undefined || (panned > DRAG_AFTER && event.isTrusted)) return;
    (switchOf(event) !== undefined ? on.switch : event.target.closest(".fold") ? on.fold : on.click)?.(path);
  });
  scroller.addEventListener("keydown", (event) => {
    const onNode = { Enter: on.click, "-": on.fold, "+": on.fold, "/": () => tree.search.open() };
    const action = (switchOf(event) === undefined ? onNode : { Enter: on.switch, " ": on.switch })[event.key];
    const isTheBrowsers = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    if (!action || isTheBrowsers || pathOf(event) === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    action(pathOf(event));
  });
  scroller.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    tree.zoomBy(Math.exp(-event.deltaY / 400));
  }, { passive: false });
}
