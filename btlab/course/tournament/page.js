// Shows one section at a time. Page Up and Page Down, which a presenter's remote sends, move between them.

const links = [...document.querySelectorAll("nav a")];
const sectionOf = (link) => document.querySelector(link.getAttribute("href"));
let at = 0;

function show(index) {
  const leaving = player();
  if (leaving?.data) leaving.setPlaying(false);
  at = Math.min(links.length - 1, Math.max(0, index));
  for (const link of links) {
    link.ariaCurrent = link === links[at];
    sectionOf(link).hidden = link !== links[at];
  }
}

function player() {
  return sectionOf(links[at]).querySelector("btlab-player");
}

const keys = {
  PageDown: () => show(at + 1),
  PageUp: () => show(at - 1),
  ArrowLeft: () => player()?.stepBy(-1),
  ArrowRight: () => player()?.stepBy(1),
  " ": () => player()?.toggle(),
};
addEventListener("keydown", (event) => {
  const owners = event.key === " " ? "button, select" : "input, select";
  if (!keys[event.key] || (!event.key.startsWith("Page") && event.target.closest(owners))) return;
  event.preventDefault();
  keys[event.key]();
});
for (const [index, link] of links.entries()) {
  link.onclick = (event) => {
    event.preventDefault();
    show(index);
  };
}
show(0);
