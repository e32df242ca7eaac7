// A TreeView that follows a widget's model.

import { tellKernel } from "../widgets/dom.js";
import { TreeView } from "./tree.js";

function render({ model, el }) {
  const tell = (type) => (path) => tellKernel(model, { type, path });
  const tree = new TreeView(el, model.get("marks"), { click: tell("click"), fold: tell("fold") });
  let shown = "";
  const update = () => {
    if (model.get("svg") !== shown) tree.setSvg((shown = model.get("svg")));
    tree.paint(model.get("paint"));
  };
  model.on("change:svg", update);
  model.on("change:paint", update);
  update();
}

export default { render };
