// The buttons in a tree's corner. A small tree shows only those that are of use to it.

import { make } from "../widgets/dom.js";

const MANY_NODES = 15;

// The whole view fills the screen, so that its controls and caption come too.
function toggleFullScreen(element) {
  if (document.fullscreenElement?.contains(element)) return document.exitFullscreen();
  const root = element.closest(".btlab");
  // Keys must not go to a notebook that cannot be seen.
  const leave = ({ target }) => document.fullscreenElement === root && !root.contains(target) && document.exitFullscreen();
  const over = new AbortController();
  document.addEventListener("focusin", leave, { signal: over.signal });
  root.addEventListener("fullscreenchange", () => document.fullscreenElement || over.abort(), { signal: over.signal });
  return root.requestFullscreen().catch(() => over.abort());
}

export class Tools {
  constructor(tree) {
    const { search, element } = tree;
    const isBig = () => tree.isLarge || tree.isCompact || tree.nodes.size > MANY_NODES || tree.hasHidden;
    const hasPorts = () => tree.isCompact && [...tree.nodes.values()].some((node) => node.dataset.detail);
    const always = () => true;
    // The name, the icon, what it does, when it is offered, and when it is on.
    const tools = [
      ["Search the tree", "M7,2a4,4 0 1 0 0.01,0M10,9l4,5", () => (search.isOpen ? search.close() : search.open()), () => isBig() || search.isOpen, () => search.isOpen],
      ["Show ports and settings", "M6,2Q4,2 4,5T2,8Q4,8 4,11T6,14M10,2Q12,2 12,5T14,8Q12,8 12,11T10,14", () => tree.showPorts(!tree.ports), hasPorts, () => tree.ports],
      ["Follow the running node", "M8,2a6,6 0 1 0 0.01,0M8,6.5a1.5,1.5 0 1 0 0.01,0", () => tree.setFollowing(!tree.following), () => !tree.fixed && (tree.isLarge || tree.hasHidden), () => tree.following],
      ["Fit the tree", "M3,3H13V13H3Z", () => tree.zoomBy(tree.fit() / tree.scale), () => tree.isLarge],
      ["Zoom in", "M3,8H13M8,3V13", () => tree.zoomBy(1.25), always],
      ["Zoom out", "M3,8H13", () => tree.zoomBy(0.8), always],
      ["Compact layout", "M2,3H9M4,3V13H14M4,8H14", () => tree.choose(!tree.isCompact), () => !tree.fixed, () => tree.isCompact],
      ["Full screen", "M2,6V2H6M10,2H14V6M14,10V14H10M6,14H2V10", () => toggleFullScreen(element), () => !tree.fixed && document.fullscreenEnabled, () => Boolean(document.fullscreenElement?.contains(element))],
    ];
    this.buttons = tools.map(([label, d, onclick, isOffered, isOn]) => {
      const button = make("button", { "aria-label": label, title: label, onclick }, make("svg", { viewBox: "0 0 16 16" }, make("path", { d })));
      return { button, isOffered, isOn };
    });
    this.element = make("div", { class: "btlab-tree-tools" }, search.element, ...this.buttons.map(({ button }) => button));
    this.update();
  }

  update() {
    for (const { button, isOffered, isOn } of this.buttons) {
      button.hidden = !isOffered();
      if (isOn) button.setAttribute("aria-pressed", isOn());
    }
  }
}
