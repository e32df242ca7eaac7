// Groups a notebook's cells into slides: one begins at each heading, and one ends after each view.

import { make } from "../../views/widgets/dom.js";

const slides = [];
let ended = true;
for (const cell of document.querySelectorAll(".jp-Cell")) {
  const isText = cell.classList.contains("jp-MarkdownCell");
  if (ended || (isText && cell.querySelector("h1, h2, h3"))) slides.push(make("section", { class: "btlab-slide" }));
  const view = cell.querySelector(".jp-Cell-outputWrapper:has(iframe, img)");
  // A long cell would push its view off the screen.
  if (view && slides.at(-1).childElementCount) slides.push(make("section", { class: "btlab-slide" }));
  slides.at(-1).append(cell);
  ended = view !== null;
}

const place = make("output");
let at = 0;
function show(index) {
  at = Math.min(slides.length - 1, Math.max(0, index));
  for (const slide of slides) slide.hidden = slide !== slides[at];
  place.value = `${at + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${at + 1}`);
  scrollTo(0, 0);
}

const turn = (label, text, by) => make("button", { "aria-label": label, onclick: () => show(at + by) }, text);
const bar = make("nav", { class: "btlab-slide-bar" }, turn("Previous slide", "‹", -1), place, turn("Next slide", "›", 1));
document.querySelector("main").replaceChildren(...slides, bar);
addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  show(at + by);
});
show((Number(location.hash.slice(1)) || 1) - 1);
