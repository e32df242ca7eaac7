// Measurements that must be made inside the page.

const nextFrame = () => new Promise(requestAnimationFrame);
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let [redrawn, painted] = [false, 0];
// ipycanvas copies each finished frame on to the visible canvas with drawImage.
const { drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  if (this.canvas.isConnected) [redrawn, painted] = [true, painted + 1];
  return drawImage.apply(this, given);
};

// A frame counts only if the browser had a chance to show it.
export async function countFrames(ms) {
  await wait(1000);
  let frames = 0;
  for (const end = performance.now() + ms; performance.now() < end; redrawn = false) {
    await nextFrame();
    frames += redrawn;
  }
  return frames;
}

export async function framesAfterPause() {
  const button = document.querySelector(".btlab-play");
  const overloadedFrame = async () => {
    await nextFrame();
    for (const end = performance.now() + 200; performance.now() < end; );
  };
  for (let i = 0; i < 20; i++) await overloadedFrame();
  const before = painted;
  button.click();
  while (button.textContent.trim() !== "Play") await overloadedFrame();
  await wait(1000);
  return painted - before;
}

export async function clickToPaint(button, pane) {
  await wait(200);
  const { promise: changed, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(resolve);
  observer.observe(document.querySelector(pane), { subtree: true, childList: true, attributes: true });
  const start = performance.now();
  document.querySelector(button).click();
  await changed;
  // An observer that stayed would be told of every later change, and so slow down every later click.
  observer.disconnect();
  await nextFrame();
  await wait(0);
  return performance.now() - start;
}
