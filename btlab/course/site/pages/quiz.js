// <btlab-quiz> takes a guess, and shows the verdict that quiz.py worked out for it.

import { TreeView } from "../../../views/tree/tree.js";
import { make, sentence } from "../../../views/widgets/dom.js";

class Quiz extends HTMLElement {
  states = {};

  connectedCallback() {
    this.data = JSON.parse(this.dataset.quiz);
    this.options = [...this.querySelectorAll("[name=option]")];
    for (const [index, option] of this.options.entries()) option.onclick = () => this.choose(index);
    this.querySelector("[name=again]").onclick = () => this.reopen();
    this.setAnswered("");
    if (!this.data.svg) return;
    this.tree = new TreeView(this.querySelector(".btlab-marking"), this.data.marks, { click: (path) => this.mark(path) });
    this.tree.setSvg(this.data.svg);
    this.querySelector("[name=reveal]").onclick = () => this.reveal();
    this.paint();
  }

  choose(index) {
    this.options[index].ariaPressed = true;
    this.judge(index === this.data.right, this.data.verdicts[index], []);
  }

  mark(path) {
    if (this.dataset.verdict) return;
    const { order } = this.data;
    this.states = { ...this.states, [path]: order[(order.indexOf(this.markOf(path)) + 1) % order.length] };
    this.paint();
  }

  markOf(path) {
    return this.states[path] ?? "idle";
  }

  paint() {
    this.tree.paint({ states: this.states, tick: 0 });
    const waiting = Object.entries(this.data.required).filter(([path]) => this.markOf(path) === "idle");
    const names = waiting.map(([, title]) => `\`${title}\``).join(" and ");
    this.querySelector(".btlab-how span span").replaceChildren(...sentence(names && `Mark ${names} too.`));
    this.querySelector("[name=reveal]").disabled = waiting.length > 0;
  }

  // This is `Prediction.reveal` in prediction.py.
  reveal() {
    const remarks = this.data.remarks.map(([path, byMark]) => byMark[this.markOf(path)]).filter(Boolean);
    const misses = remarks.filter(([, isMiss]) => isMiss);
    const kind = misses.length ? "wrong" : remarks.length ? "partly" : "right";
    this.judge(kind !== "wrong", this.data.verdicts[kind], (misses.length ? misses : remarks).map(([text]) => text));
  }

  judge(isRight, verdict, remarks) {
    this.setAnswered(isRight ? "success" : "failure");
    const items = remarks.map((text) => make("li", {}, ...sentence(text)));
    this.querySelector("[role=status]").replaceChildren(make("b", {}, ...sentence(verdict)), make("ul", {}, ...items));
    this.querySelector("[name=again]").focus({ preventScroll: true });
  }

  reopen() {
    this.setAnswered("");
    for (const option of this.options) option.ariaPressed = false;
    this.states = {};
    if (this.tree) this.paint();
    this.querySelector("[name=option], .node")?.focus({ preventScroll: true });
  }

  setAnswered(verdict) {
    this.dataset.verdict = verdict;
    for (const option of this.options) option.disabled = Boolean(verdict);
    for (const part of this.querySelectorAll(".btlab-verdict, .btlab-outcome")) part.hidden = !verdict;
  }
}

customElements.define("btlab-quiz", Quiz);
