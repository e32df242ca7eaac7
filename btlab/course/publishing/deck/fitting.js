// The two ways to make a block smaller: splitting it, and scaling it.

const SMALLEST = 0.7;

// Returns where a block may be cut, as a node and an offset: between charts, rows, items, lines or sentences.
export function breaksIn(block) {
  if (block.querySelector("btlab-player, .btlab-question")) return [];
  const parts = [...block.querySelectorAll(".btlab-sweep img, table, tr:has(td) ~ tr, li, .line")].filter((part) => !part.parentElement.closest("tr, li"));
  if (parts.length > 1) return parts.slice(1).map((part) => [part.parentNode, [...part.parentNode.childNodes].indexOf(part)]);
  const texts = [...block.querySelectorAll("p:not(.label), li")].flatMap((part) => [...part.childNodes]).filter((node) => node instanceof Text);
  return texts.flatMap((text) => [...text.data.matchAll(/[.?!]\s+(?![a-z\s])/g)]
    .map((end) => [text, end.index + end[0].length])
    .filter(([, offset]) => offset < text.length || text.nextSibling));
}

// Cuts a block at one of its breaks, and returns the rest as a block of the same kind.
export function splitAt(block, index) {
  const [range, rest] = [new Range(), block.cloneNode(false)];
  range.selectNodeContents(block);
  range.setStart(...breaksIn(block)[index]);
  rest.append(range.extractContents());
  for (const mark of ["step", "break"]) delete rest.dataset[mark];
  const [head, list] = [block.querySelector("tr:not(:has(td))"), block.querySelector("ol")];
  if (head) rest.querySelector("tbody")?.prepend(head.cloneNode(true));
  if (list) rest.querySelector("ol")?.setAttribute("start", list.start + list.children.length);
  return rest;
}

// Scales a block until it fits. At the smallest size that can be read, it scrolls instead.
export function shrink(block, fits) {
  let zoom = Number(block.style.zoom || 1);
  while (!fits() && zoom > SMALLEST) {
    zoom = Math.round(zoom * 100 - 5) / 100;
    block.style.zoom = zoom;
  }
  if (!fits()) block.classList.add("scrolls");
}
