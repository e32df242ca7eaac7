// Paints a scene's shapes on a plain canvas. A shape with text is a label, and one with a width a line.
// One with art is copies of that art, which it names by its number in `shared`. One with a
// layer names a repaint there: some boxes to clear, the shapes for them, and the repaint that it is `after`.

// Gives each image file in `shared` its picture. One that the browser cannot decode gets none.
export function loadImages(shared) {
  const load = async (file) => {
    const picture = Object.assign(new Image(), { src: file.address });
    await picture.decode();
    file.picture = picture;
  };
  return Promise.allSettled(shared.filter((each) => each?.address).map(load));
}

export function paintScene(canvas, [width, height], shapes, font, shared) {
  if (canvas.width !== Math.round(width * 2)) [canvas.width, canvas.height] = [width * 2, height * 2].map(Math.round);
  const pen = canvas.getContext("2d");
  pen.setTransform(2, 0, 0, 2, 0, 0);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  paintShapes(pen, shapes, font, shared);
}

// Returns a picture of a layer. It is kept with the stage's canvas, and only mended from frame to frame.
function pictureOf(layer, stage, shared) {
  stage.kept ??= document.createElement("canvas");
  const { kept } = stage;
  const repaints = [];
  for (let at = layer; at !== null && at !== kept.layer; at = shared[at].after) repaints.push(shared[at]);
  const pen = kept.getContext("2d");
  for (const { boxes, shapes } of repaints.reverse()) {
    if (!boxes) Object.assign(kept, { width: stage.width, height: stage.height });
    pen.save();
    pen.scale(2, 2);
    pen.beginPath();
    for (const [left, top, right, bottom] of boxes ?? []) pen.rect(left, top, right - left, bottom - top);
    if (boxes) pen.clip();
    pen.clearRect(0, 0, kept.width, kept.height);
    Object.assign(pen, { lineCap: "round", lineJoin: "round" });
    paintShapes(pen, shapes, "", shared);
    pen.restore();
  }
  kept.layer = layer;
  return kept;
}

function paintShapes(pen, shapes, font, shared) {
  for (const shape of shapes) {
    Object.assign(pen, { globalAlpha: shape.alpha ?? 1, fillStyle: shape.color });
    Object.assign(pen, { strokeStyle: shape.halo ?? shape.color, lineWidth: shape.width ?? 3.2 });
    if ("layer" in shape) pen.drawImage(pictureOf(shape.layer, pen.canvas, shared), 0, 0, pen.canvas.width / 2, pen.canvas.height / 2);
    if ("text" in shape) {
      pen.font = `bold ${shape.size}px ${font}`;
      pen.strokeText(shape.text, shape.x, shape.y);
      pen.fillText(shape.text, shape.x, shape.y);
    }
    for (const placing of shape.placings ?? []) {
      const art = shared[shape.art];
      const picture = shared[art.image]?.picture;
      pen.save();
      pen.transform(...placing);
      Object.assign(pen, { imageSmoothingEnabled: !art.blocky, imageSmoothingQuality: "high" });
      if (picture) pen.drawImage(picture, ...art.box);
      paintShapes(pen, art.shapes);
      pen.restore();
    }
    for (const points of shape.points ?? []) {
      pen.beginPath();
      for (let i = 0; i < points.length; i += 2) pen.lineTo(points[i], points[i + 1]);
      if ("width" in shape) pen.stroke();
      else pen.fill();
    }
  }
}
