// Paints a scene's shapes on a plain canvas. A shape with text is a label, and one with a width a line.
// One with art is copies of that art, which it names by its number in `shared`.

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

function paintShapes(pen, shapes, font, shared) {
  for (const shape of shapes) {
    Object.assign(pen, { globalAlpha: shape.alpha ?? 1, fillStyle: shape.color });
    Object.assign(pen, { strokeStyle: shape.halo ?? shape.color, lineWidth: shape.width ?? 3.2 });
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
