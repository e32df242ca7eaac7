// A TreeView that follows a widget's model.

import { tellKernel } from "../widgets/dom.js";
import { evenIfLate } from "../widgets/late.js";
import { TreeView } from "./tree.js";

// Of a long mapping, a paint holds only what differs from the base.
function whole(paint, base) {
  const merged = (usual, changes = {}) => (Object.keys(changes).length ? { ...usual, ...changes } : usual);
  const mappings = Object.entries(base).map(([key, usual]) => [key, merged(usual, paint[key])]);
  return { ...paint, ...Object.fromEntries(mappings) };
}

function render({ model, el }) {
  const tell = (type, key = "path") => [type, (value) => tellKernel(model, { type, [key]: value })];
  const on = [tell("click"), tell("fold"), tell("switch"), tell("reveal"), tell("find", "text"), tell("follow", "on")];
  const tree = new TreeView(el, model.get("marks"), Object.fromEntries(on));
  tree.following = model.get("following");
  const update = () => {
    tree.setSvg(model.get("svg"));
    tree.paint(whole(model.get("paint"), model.get("base")));
  };
  for (const trait of ["svg", "paint", "base"]) model.on(`change:${trait}`, update);
  model.on("change:found", () => tree.search.hear(model.get("found")));
  update();
}

export default evenIfLate(render);
