// <btlab-replay src="..."> fetches its player when it comes near the window.

import { Player } from "../../../views/export/player.js";

const whenSeen = (element, rootMargin, action) => {
  const observer = new IntersectionObserver((entries) => action(entries.at(-1).isIntersecting, observer), { rootMargin });
  observer.observe(element);
};

// A page's opening is the same replay as its first cell's, and is fetched once.
const fetched = new Map();

function playerAt(src) {
  const load = (resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onload: () => resolve(script.html), onerror: reject });
    document.head.append(script);
  };
  if (!fetched.has(src)) fetched.set(src, new Promise(load));
  return fetched.get(src);
}

class Replay extends HTMLElement {
  connectedCallback() {
    whenSeen(this, "200px", (isNear, observer) => {
      if (!isNear) return;
      observer.disconnect();
      this.fetch();
    });
  }

  async fetch() {
    // On a slow line, the picture at the top of the page comes first.
    await document.querySelector(".btlab-opening > img")?.decode().catch(() => null);
    try {
      this.innerHTML = await playerAt(this.getAttribute("src"));
    } catch {
      this.textContent = "This replay did not arrive. Check your connection, and reload the page.";
    }
    if (this.firstChild instanceof Player) this.firstChild.addEventListener("ready", () => this.follow(this.firstChild));
  }

  follow(player) {
    this.setAttribute("ready", "");
    new MutationObserver(() => player.show(player.at)).observe(document.body, { attributeFilter: ["data-theme"] });
    const isOpening = this.closest(".btlab-opening") !== null;
    if (isOpening) player.loops = true;
    // A replay rests while it is off the screen. An opening one begins by itself.
    let resumes = isOpening && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    whenSeen(this, "0px", (isSeen) => {
      if (isSeen && resumes) player.setPlaying(true);
      resumes = !isSeen && (resumes || player.timer !== null);
      if (!isSeen) player.setPlaying(false);
    });
    // A sentence about a node could not be read while the ticks go by.
    if (isOpening) player.addEventListener("pointerdown", ({ target }) => target.closest(".node") && player.setPlaying(false));
  }
}

customElements.define("btlab-replay", Replay);
