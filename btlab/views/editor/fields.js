// A row of fields. They are rebuilt only when their kinds change, so that typing keeps its focus.

import { make, set } from "../widgets/dom.js";

// A text box is as wide as its text. Few letters are much wider than the average that `size` counts in.
function fit(input) {
  if (input.type === "text") input.size = Math.max(6, Math.ceil(input.value.length * 1.15) + 1);
}

export class Fields {
  constructor(title, enter) {
    this.enter = enter;
    this.list = make("div");
    this.element = make("div", { class: "btlab-shelf", role: "group", "aria-label": title }, make("b", {}, title), this.list);
  }

  show(path, fields) {
    const layout = JSON.stringify([path, fields.map(({ key, form, choices }) => [key, form, choices])]);
    const focused = this.list.querySelector(":focus");
    if (layout !== this.layout) {
      this.layout = layout;
      this.inputs = fields.map((field) => this.input(path, field));
      this.list.replaceChildren(...fields.map(({ key }, i) => make("label", {}, make("span", {}, key), this.inputs[i])));
      this.inputs.find((input) => input.name === focused?.name)?.focus();
    }
    fields.forEach(({ form, value }, i) => {
      const input = this.inputs[i];
      if (form === "check") input.checked = value;
      else if (!input.typing) input.value = value;
      fit(input);
    });
  }

  input(path, { key, form, choices }) {
    const options = choices.map((text, value) => make("option", { value }, text));
    const input = form === "choice"
      ? make("select", {}, ...options)
      : make("input", { type: form === "check" ? "checkbox" : "text", spellcheck: false, autocomplete: "off" });
    const commit = () => {
      if (form === "text" && !input.typing) return;
      input.typing = false;
      this.enter({ path, key, value: form === "check" ? input.checked : input.value });
    };
    input.addEventListener("input", () => {
      input.typing = true;
      fit(input);
    });
    input.addEventListener("change", commit);
    if (form === "text") input.addEventListener("blur", commit);
    return set(input, { name: key, "aria-label": key });
  }
}
