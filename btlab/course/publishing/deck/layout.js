// Shares blocks out among slides, by trying them on the real one. blocks.py describes the blocks.
//
// A heading begins a slide. What belongs together moves on together. Text that runs on to another
// slide takes its picture along. A block that is too big is split, and failing that it is scaled.

import { breaksIn, shrink, splitAt } from "./fitting.js";

const ASKS_FOR_REPLAY = /\b(Play|Pause|Step)\b|\b[Ss]tep (back|through)\b|\b[Cc]lick\b/;
const INTRODUCES = /^\s*Here (is|are|it is)\b/;

const is = (block, ...kinds) => kinds.includes(block?.dataset.kind);
const isReplay = (block) => block.querySelector("btlab-player") !== null;
const needsReplay = (block) => is(block, "text") && ASKS_FOR_REPLAY.test(block.textContent);
const isParagraph = (block) => !block.querySelector("table, ul, ol, pre, .display");
const isStep = (block) => "step" in block.dataset;
// Text straight after a picture is about that picture, unless it brings in the next one or asks for
// what the picture cannot do.
const isAbout = (text, picture) =>
  is(picture, "output") && !INTRODUCES.test(text.textContent) && (isReplay(picture) || !needsReplay(text));

// Says whether a block leads up to the next.
function leadsTo(before, block, next) {
  if (!next || is(next, "heading") || "break" in next.dataset || isStep(next)) return false;
  if (is(block, "code")) return is(next, "output", "question");
  if (is(block, "answer")) return is(next, "output", "text");
  if (is(block, "output")) return is(next, "output") || (is(next, "text") && isAbout(next, block));
  if (!is(block, "text") || !isParagraph(block) || isAbout(block, before) || isStep(block)) return false;
  return !is(next, "text") || !isParagraph(next);
}

// Returns slides, each with its heading, its blocks, and how many of those were carried over to it.
export function layOut(blocks, body, fill) {
  const slides = [];
  let [slide, heading, picture, replay, before] = [{ blocks: [], carried: 0 }, null, null, null, null];

  function fits(trial) {
    fill({ heading, blocks: trial });
    const besides = trial.filter((block) => block.classList.contains("beside"));
    if (besides.length && trial.some((block) => block !== besides[0] && block.querySelector("img, btlab-player"))) return false;
    return trial.filter(isReplay).length < 2 && body.scrollHeight <= body.clientHeight && trial.every((block) => block.scrollWidth <= block.clientWidth);
  }

  function begin(carried = []) {
    if (slide.blocks.length > slide.carried) slides.push(slide);
    slide = { heading, blocks: [...carried], carried: carried.length };
  }

  // Takes the longest run of blocks that belong together and fit on one slide.
  function takeRun(carried) {
    let length = 1;
    while (leadsTo(blocks[length - 2] ?? before, blocks[length - 1], blocks[length])) length++;
    const whole = blocks.slice(0, length);
    const strandsText = () => is(blocks[length - 1], "output") && length < whole.length && !is(blocks[0], "output", "answer");
    while (length > 1 && (strandsText() || !fits([...carried, ...whole.slice(0, length)]))) length--;
    return blocks.splice(0, length);
  }

  // Cuts off as little as lets the block fit under others, and puts that back to be laid out next.
  function split(block, above) {
    const { length } = breaksIn(block);
    let [low, high] = [0, length];
    while (low < high) {
      const [middle, trial] = [Math.ceil((low + high) / 2), block.cloneNode(true)];
      splitAt(trial, middle - 1);
      [low, high] = fits([...above, trial]) ? [middle, high] : [low, middle - 1];
      trial.remove();
    }
    if (low) blocks.unshift(splitAt(block, low - 1));
    return low > 0;
  }

  // Returns the picture that the first block is about, in a list, or nothing.
  function pictureFor([block, ...rest]) {
    if (!is(block, "text")) return [];
    const leads = leadsTo(before, block, rest[0]) && !is(rest[0], "text");
    if (!needsReplay(block)) return picture && !leads ? [picture] : [];
    const next = rest.find((other) => !is(other, "code"));
    return replay && !(leads && next && isReplay(next)) ? [replay] : [];
  }

  function place(run, carried) {
    const [block] = run;
    const hasPicture = !needsReplay(block) || carried.every((other) => slide.blocks.includes(other));
    if (!hasPicture || "break" in block.dataset || is(block, "answer") || !fits([...slide.blocks, ...run])) {
      // A picture with nothing under it yet takes as much of the text as it can.
      const bare = carried.length && slide.blocks.at(-1) === carried[0] && !isStep(block);
      if (bare && !fits([...carried, ...run]) && !block.querySelector("table") && split(block, slide.blocks)) return;
      begin(carried);
      if (fits([...carried, ...run])) return;
      if (carried.length && !block.querySelector("table") && split(block, carried)) return;
      begin();
      if (!fits(run)) split(block, []);
      shrink(block, () => fits(run));
    }
  }

  for (const block of blocks) sizeUp(block, body, fits);
  while (blocks.length) {
    if (is(blocks[0], "heading")) {
      [heading, picture, before] = [blocks.shift(), null, null];
      begin();
      continue;
    }
    const carried = pictureFor(blocks);
    const run = takeRun(carried);
    if (needsReplay(run[0]) && !carried.length && !run.some(isReplay) && !("moved" in run[0].dataset)) {
      // Its replay is on a later slide, so it goes after that.
      const index = blocks.findIndex((block) => !is(block, "code"));
      if (index >= 0 && isReplay(blocks[index])) {
        run[0].dataset.moved = "";
        blocks.splice(index + 1, 0, run.shift());
        blocks.unshift(...run);
        continue;
      }
    }
    place(run, carried);
    slide.blocks.push(...run);
    for (const block of run) {
      if (!is(block, "text")) picture = is(block, "output") ? block : null;
      if (isReplay(block)) replay = block;
      before = block;
    }
  }
  begin();
  return slides;
}

// Pictures grow to suit a slide, and a tall one stands beside the text. What is too wide shrinks.
function sizeUp(block, body, fits) {
  fits([block]);
  const image = is(block, "output", "question") && block.querySelector("img");
  if (image) {
    const { width, height } = image;
    image.style.width = `${width * 1.5}px`;
    block.classList.toggle("beside", is(block, "output") && !block.textContent.trim() && height > 170 && width < 1.8 * height);
  }
  if (block.scrollWidth > body.clientWidth) shrink(block, () => block.scrollWidth <= block.clientWidth);
}
