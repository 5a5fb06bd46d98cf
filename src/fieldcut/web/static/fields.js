// The fields in the order of their numbers, their colours, and the bar that shows them.

import { byId, element } from "./dom.js";

const folded = (name) => name.normalize().trim().toLowerCase();

export class Fields {
  names = [];
  #shown = null;

  /** `choose(name)` is called when a field is clicked, `edit(name)` for its ⋯, and `add()` for "New field". */
  constructor({ choose, edit, add }) {
    Object.assign(this, { choose, edit, add });
  }

  /** Show exactly the fields `used`. Those that are in `order` come first, so that they keep their numbers. */
  update(used, order = this.names) {
    this.names = [...new Set([...order.filter((name) => used.includes(name)), ...used])];
    if (this.#shown === JSON.stringify(this.names)) return;
    this.#shown = JSON.stringify(this.names);
    const chips = this.names.map((name) => {
      const edit = element("button", { className: "edit", ariaLabel: `Rename or delete ${name}` }, "⋯");
      edit.onclick = () => this.edit(name);
      return this.chip(name, edit);
    });
    byId("fields").replaceChildren(...chips, element("button", { id: "add-field", onclick: this.add }, "+ New field"));
  }

  /** A field's number and name, as a button that gives the selection that field. */
  chip(name, ...more) {
    const number = element("kbd", {}, this.names.indexOf(name) + 1);
    const button = element("button", { className: "choose", onclick: () => this.choose(name) });
    button.append(number, element("bdi", {}, name));
    return this.tint(element("span", { className: "chip" }, button, ...more), name);
  }

  /** Steps of the golden angle keep each hue far from those before it. */
  tint(node, name) {
    node.style.setProperty("--hue", 255 + 137.5 * this.names.indexOf(name));
    return node;
  }

  /** The field with this number. If there is none, the last digit is taken to correct the ones before it. */
  numbered(digits) {
    return this.names[digits - 1] ?? this.names[digits.at(-1) - 1];
  }

  /** `typed`, or the field that it names in another letter case. The field `except` is not considered. */
  spelled(typed, except) {
    return this.names.find((name) => name !== except && folded(name) === folded(typed)) ?? typed.normalize().trim();
  }

  starting(typed) {
    return this.names.filter((name) => folded(name).startsWith(folded(typed)));
  }
}
