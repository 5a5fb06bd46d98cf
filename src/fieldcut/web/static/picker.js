// The box that takes the selection's field. It has the focus even while it is out of sight, so that whatever is typed,
// with an input method too, is a name and never a command.

import { byId, element } from "./dom.js";

// Pixels between the picker and the word that it is for.
const GAP = 10;
// With this many pixels under the word, it opens there and scrolls, which hides less than opening upwards would.
const ROOM = 150;

export class Picker {
  #input = byId("new-field");
  #node = byId("picker");
  #beside = null; // The token that it opens at, if not the selection's last
  #markedByNumber = false; // Whether the number in the box has changed the row
  wasTypedIn = false; // Since it was last cleared

  /** `takeBack()` undoes the last edit, and `changed()` is called when the picker opens or closes. */
  constructor(fields, editor, { takeBack, changed }) {
    Object.assign(this, { fields, editor, takeBack, changed });
    this.#input.oninput = () => this.#typed();
  }

  get isOpen() {
    return this.#node.classList.contains("open");
  }

  /** The name in the box, or "" if it is empty or holds a number. */
  get name() {
    return this.#digits ? "" : this.fields.spelled(this.#input.value);
  }

  /** The first field that starts with the name in the box. */
  get completion() {
    return this.name && this.fields.starting(this.name)[0];
  }

  /** Whether the name in the box is only the start of a field's. */
  get isUnfinished() {
    return Boolean(this.editor.selection && this.completion) && !this.fields.names.includes(this.name);
  }

  get #digits() {
    return this.#input.value.match(/^\d+$/)?.[0];
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  open(beside = this.#beside) {
    this.#beside = beside;
    this.#showChoices();
    this.#node.classList.add("open");
    this.#place();
    this.focus();
    this.changed();
  }

  /** Close, and drop what was typed. */
  clear() {
    [this.#input.value, this.#beside, this.#markedByNumber, this.wasTypedIn] = ["", null, false, false];
    this.#hide();
  }

  /** Give the selection the name in the box, and close. A name that has no selection yet stays, and waits for one. */
  commit() {
    const { name } = this;
    if (name && !this.editor.selection) return;
    this.clear();
    if (name) this.editor.mark(name);
  }

  /** A number marks the selection at once. If more is typed, the number was the start of a name, and is taken back. */
  #typed() {
    this.wasTypedIn = true;
    if (this.#markedByNumber) this.takeBack();
    const field = this.editor.selection && this.#digits && this.fields.numbered(this.#digits);
    this.#markedByNumber = Boolean(field) && this.editor.mark(field);
    if (field) this.#hide();
    else this.open();
  }

  #hide() {
    this.#node.classList.remove("open");
    byId("choices").replaceChildren();
    this.changed();
  }

  #showChoices() {
    const { fields, editor, name } = this;
    if (!editor.selection) {
      return byId("choices").replaceChildren(element("span", { className: "muted" }, "Select the field's words."));
    }
    const key = (text) => element("kbd", {}, text);
    const button = (text, field) => element("button", { onclick: () => fields.choose(field) }, ...text);
    const choices = fields.starting(name).map((field) => fields.chip(field));
    const exact = fields.starting(name).indexOf(name);
    if (name && choices.length) choices[Math.max(exact, 0)].firstChild.append(key(exact < 0 ? "Tab" : "Enter"));
    if (name && exact < 0) choices.push(button([`New field “${name}”`, key("Enter")], name));
    if (!name && editor.touchesField) choices.unshift(button(["Unmark", key("Del")], null));
    byId("choices").replaceChildren(...choices);
  }

  /** Under the word if it fits above the buttons, or else on the side that has more room. */
  #place() {
    const { style } = this.#node;
    const [card, record] = ["card", "record"].map((id) => byId(id).getBoundingClientRect());
    const { selection } = this.editor;
    const word = selection ? this.editor.box(this.#beside ?? selection.last) : new DOMRect(card.left, card.top + 30);
    const below = Math.min(record.bottom, innerHeight) - word.bottom - GAP;
    const above = word.top - 3 * GAP; // It also clears the field's name, which is drawn over the word.
    Object.assign(style, { maxHeight: "", left: 0 });
    const opensUp = Math.min(this.#node.offsetHeight, ROOM) > below && above > below;
    style.maxHeight = `${opensUp ? above : below}px`;
    const top = opensUp ? word.top - 2 * GAP - this.#node.offsetHeight : word.bottom + GAP;
    const left = Math.min(word.left - card.left - 24, card.width - this.#node.offsetWidth - 12);
    Object.assign(style, { top: `${top - card.top}px`, left: `${Math.max(12, left)}px` });
  }
}
