// A group of fields. They are rebuilt only when their kinds change, so that typing keeps its focus.

import { make, set } from "../widgets/dom.js";

// A text box is as wide as its text. Few letters are much wider than the average that `size` counts in.
function fit(input) {
  if (input.type === "text") input.size = Math.max(6, Math.ceil((input.value || input.placeholder).length * 1.15) + 1);
}

function offer(select, choices) {
  const texts = [...select.options].map((option) => option.textContent);
  if (JSON.stringify(texts) !== JSON.stringify(choices)) select.replaceChildren(...choices.map((text, value) => make("option", { value }, text)));
}

export class Fields {
  constructor(group, enter) {
    const title = group[0].toUpperCase() + group.slice(1);
    Object.assign(this, { group, enter, list: make("div"), inputs: [] });
    this.element = make("div", { class: "btlab-shelf", role: "group", "aria-label": title, "data-group": group }, make("b", {}, title), this.list);
  }

  // `field` is the key of the one to mark. What was `refused` stays in its box, to be put right.
  // While Python `isBehind` the entries, its values would undo the latest choice in a menu.
  show({ inspected, field, refused, [this.group]: fields }, isBehind) {
    const layout = JSON.stringify([inspected, fields.map(({ key, form }) => [key, form])]);
    if (layout !== this.layout) this.rebuild(inspected, fields);
    this.layout = layout;
    this.element.hidden = !fields.length;
    fields.forEach(({ key, form, value, choices, text, placeholder, about }, i) => {
      const input = this.inputs[i];
      const isRefused = form === "text" && refused?.[0] === this.group && refused[1] === key;
      if (form === "choice" && isBehind && input === document.activeElement && input.length) return;
      if (form === "choice") offer(input, choices);
      if (form === "button") set(input, { "aria-disabled": value }).textContent = text;
      else if (form === "check") input.checked = value;
      else if (!input.typing) input.value = isRefused ? refused[2] : value;
      if (form === "text") set(input, { placeholder, "aria-invalid": isRefused });
      input.title = [form === "text" && value, about].filter(Boolean).join("\n") || key;
      input.classList.toggle("btlab-meant", key === field);
      fit(input);
    });
  }

  rebuild(path, fields) {
    const before = this.inputs;
    const focused = before.find((input) => input === document.activeElement);
    const kept = path === this.path ? before : [];
    this.path = path;
    this.inputs = fields.map((field) => kept.find(({ name, dataset }) => name === field.key && dataset.form === field.form) ?? this.input(path, field));
    const boxes = fields.map(({ form, text }, i) => (form === "button" ? this.inputs[i] : this.inputs[i].parentElement ?? make("label", {}, make("span", { title: text }, text), this.inputs[i])));
    // A box that stays is not touched, since someone may be typing in it.
    for (const box of [...this.list.children]) if (!boxes.includes(box)) box.remove();
    for (const [i, box] of boxes.entries()) if (this.list.children[i] !== box) this.list.insertBefore(box, this.list.children[i] ?? null);
    if (focused) (this.inputs.find((input) => input.name === focused.name) ?? (kept.length ? this.inputs.at(-1) : null))?.focus();
  }

  input(path, { key, form }) {
    const named = { name: key, "aria-label": key, "data-form": form };
    if (form === "button") return make("button", { class: "jupyter-button", onclick: () => this.enter({ path, key, value: true }), ...named });
    const input = form === "choice" ? make("select") : make("input", { type: form === "check" ? "checkbox" : "text", spellcheck: false, autocomplete: "off" });
    const commit = () => {
      if (form === "text" && !input.typing) return;
      input.typing = false;
      this.enter({ path, key, value: form === "check" ? input.checked : input.value });
    };
    input.addEventListener("input", () => {
      input.typing = form === "text";
      fit(input);
    });
    input.addEventListener("change", commit);
    if (form === "text") input.addEventListener("blur", commit);
    return set(input, named);
  }
}
