// The fields in the order of their number keys, and the bar, picker and dialog that show them.

import { byId, count, element } from "./dom.js";

export class Fields {
  names = [];
  #counts = new Map();

  /** `choose(name)` is called when one is picked for the selection, and `edit(name)` to rename or delete one. */
  constructor({ choose, edit }) {
    Object.assign(this, { choose, edit });
    const input = byId("new-field");
    input.oninput = () => this.#renderChoices();
    input.onkeydown = (event) => {
      if (event.isComposing) return;
      const match = this.#matches()[0];
      if (event.key === "Escape" && input.value) this.closePicker();
      else if (event.key === "Enter" && input.value.trim()) choose(this.#typed());
      else if (event.key === "Tab" && !event.shiftKey && input.value && match) choose(match);
      else return;
      event.preventDefault();
    };
  }

  /** Take the server's counts. A field keeps its key for as long as an answer or one of `drafted` uses it. */
  update(counts, drafted) {
    const used = new Set([...counts.map(([name]) => name), ...drafted]);
    const kept = this.names.filter((name) => used.has(name) || !this.#counts.has(name));
    this.#counts = new Map(counts);
    this.set([...kept, ...used]);
  }

  set(names) {
    this.names = [...new Set(names)];
    const shown = JSON.stringify([this.names, [...this.#counts]]);
    if (shown === this.shown) return;
    this.shown = shown;
    const chips = this.names.map((name) => {
      const edit = element("button", { className: "edit", ariaLabel: `Rename or delete ${name}` }, "⋯");
      edit.onclick = () => this.edit(name);
      return this.tint(element("span", { className: "chip" }, this.#button(name), edit), name);
    });
    const add = element("button", { id: "add-field", onclick: () => this.choose(undefined) }, "+ New field");
    byId("fields").replaceChildren(...chips, add);
  }

  /** Steps of the golden angle keep each hue far from those before it. */
  tint(node, name) {
    node.style.setProperty("--hue", 255 + 137.5 * this.names.indexOf(name));
    return node;
  }

  key(name) {
    return "1234567890"[this.names.indexOf(name)] ?? "";
  }

  /** Show the picker under `anchor`, ready to be typed in. */
  openPicker(anchor, removable) {
    const [picker, card] = [byId("picker"), byId("card").getBoundingClientRect()];
    byId("new-field").value = "";
    this.removable = removable;
    this.#renderChoices();
    picker.hidden = false;
    const box = anchor.getBoundingClientRect();
    const left = Math.min(box.left - card.left - 24, card.width - picker.offsetWidth - 12);
    picker.style.left = `${Math.max(12, left)}px`;
    picker.style.top = `${box.bottom - card.top + 10}px`;
    byId("new-field").focus();
  }

  closePicker() {
    if (byId("picker").contains(document.activeElement)) byId("record").focus({ preventScroll: true });
    byId("picker").hidden = true;
  }

  /** Ask what to do with a field: resolves to its new name, null to delete it, or undefined to leave it. */
  ask(name) {
    const [dialog, input] = [byId("field-dialog"), byId("field-name")];
    const uses = this.#counts.get(name) ?? 0;
    byId("field-title").replaceChildren(
      element("bdi", {}, name),
      `, marked ${count(uses)} time${uses === 1 ? "" : "s"}`,
    );
    input.value = name;
    dialog.returnValue = "";
    dialog.showModal();
    input.select();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve({ rename: input.value.trim(), delete: null }[dialog.returnValue]);
    });
  }

  #button(name) {
    const key = this.key(name) ? [element("kbd", {}, this.key(name))] : [];
    return element(
      "button",
      { className: "choose", onclick: () => this.choose(name) },
      ...key,
      element("bdi", {}, name),
    );
  }

  /** What was typed, or the field that it names in another case. */
  #typed() {
    const typed = byId("new-field").value.trim();
    return this.names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;
  }

  #matches() {
    return this.names.filter((name) => name.toLowerCase().startsWith(this.#typed().toLowerCase()));
  }

  #renderChoices() {
    const typed = this.#typed();
    const choices = this.#matches().map((name) =>
      this.tint(element("span", { className: "chip" }, this.#button(name)), name),
    );
    const plain = (label, key, name) =>
      element("button", { onclick: () => this.choose(name) }, label, element("kbd", {}, key));
    if (typed && choices.length)
      choices[0].firstChild.append(element("kbd", {}, this.names.includes(typed) ? "Enter" : "Tab"));
    if (typed && !this.names.includes(typed)) choices.push(plain(`New field “${typed}”`, "Enter", typed));
    if (!typed && this.removable) choices.push(plain("Unmark", "Del", null));
    byId("choices").replaceChildren(...choices);
  }
}
