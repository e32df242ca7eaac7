// A TreeView that follows a widget's model.

import { tellKernel } from "../widgets/dom.js";
import { evenIfLate } from "../widgets/late.js";
import { TreeView } from "./tree.js";

function render({ model, el }) {
  const tell = (type) => (path) => tellKernel(model, { type, path });
  const tree = new TreeView(el, model.get("marks"), { click: tell("click"), fold: tell("fold"), switch: tell("switch") });
  const update = () => {
    tree.setSvg(model.get("svg"));
    tree.paint(model.get("paint"));
  };
  for (const trait of ["svg", "paint"]) model.on(`change:${trait}`, update);
  update();
}

export default evenIfLate(render);
