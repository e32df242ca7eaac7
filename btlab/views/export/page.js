// The keys of the exported page.

const player = document.querySelector("btlab-player");
const keys = { ArrowLeft: () => player.stepBy(-1), ArrowRight: () => player.stepBy(1), " ": () => player.toggle() };
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target.closest(event.key === " " ? "button, summary, select" : "input, select")) return;
  event.preventDefault();
  keys[event.key]();
});
