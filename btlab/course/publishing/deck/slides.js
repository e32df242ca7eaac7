// Shows the slides one at a time, scaled to the window, and turns them.

import { layOut } from "./layout.js";

const [main, header, body, place] = ["main", "main > header", "main > section", "main > nav output"].map((name) => document.querySelector(name));
const source = document.querySelector("#blocks");

function fill({ heading, blocks }) {
  header.replaceChildren(...(heading ? [heading] : []));
  // A block that stays is not moved, so that a replay keeps its focus and its place.
  for (const block of [...body.children]) if (!blocks.includes(block)) source.append(block);
  blocks.forEach((block, index) => {
    if (body.children[index] !== block) body.insertBefore(block, body.children[index] ?? null);
  });
}

// Pictures have no size until they are decoded. A broken one has none afterwards either.
await Promise.allSettled([...document.images].map((image) => image.decode()));
// Each press of a key shows one more step of a slide, or the next slide.
const pages = layOut([...source.children], body, fill).flatMap((slide) => {
  const stops = slide.blocks.flatMap((block, index) => ("step" in block.dataset && index > slide.carried ? [index] : []));
  return [...stops, slide.blocks.length].map((shown) => ({ slide, shown }));
});

let at = 0;
function show(index) {
  at = Math.max(0, Math.min(pages.length - 1, index));
  const { slide, shown } = pages[at] ?? { slide: { blocks: [] } };
  fill(slide);
  for (const [order, block] of slide.blocks.entries()) block.classList.toggle("waiting", order >= shown);
  for (const player of document.querySelectorAll(":is(#blocks, .waiting) btlab-player")) player.setPlaying(false);
  place.value = `${at + 1} / ${pages.length || 1}`;
  history.replaceState(null, "", `#${at + 1}`);
}

const [next, previous] = [() => show(at + 1), () => show(at - 1)];
const keys = {
  ...{ PageDown: next, ArrowRight: next, ArrowDown: next, PageUp: previous, ArrowLeft: previous, ArrowUp: previous },
  " ": (event) => (event.shiftKey ? previous() : next()),
  Home: () => show(0),
  End: () => show(pages.length),
  p: () => body.querySelector(":scope > :not(.waiting) btlab-player")?.toggle(),
};
// These keys come here first, whichever control has the focus. Space would press a button as it rises.
for (const type of ["keydown", "keyup"]) {
  addEventListener(type, (event) => {
    const action = keys[event.key === "P" ? "p" : event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "keydown") action(event);
  }, { capture: true });
}
[place.previousElementSibling.onclick, place.nextElementSibling.onclick] = [previous, next];

const scale = () => main.style.setProperty("scale", Math.min(innerWidth / main.offsetWidth, innerHeight / main.offsetHeight));
const follow = () => show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
addEventListener("resize", scale);
addEventListener("hashchange", follow);
scale();
follow();
