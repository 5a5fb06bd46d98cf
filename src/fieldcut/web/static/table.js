// The panel that shows the file: which rows or values it lists, and moving about in it. Any row opens for correction.

import { call } from "./api.js";
import { byId, count, counted, element } from "./dom.js";
import { asColumns, asText, asValues } from "./lines.js";

// Lines added as the table is scrolled: more scroll further unbroken, fewer redraw sooner after each answer.
const PAGE = 30;

export class Table {
  #view = "unsure";
  #field; // In the view of values: a field's name, or null for the words in no field
  #value = null; // The value whose rows are listed
  #length = PAGE;
  #shown = null; // What was last asked for
  #drawn = Promise.resolve();

  constructor(fields, { open, failed }) {
    Object.assign(this, { fields, open, failed });
    for (const tab of byId("views").children) tab.onclick = () => this.#switchTo(tab.value, this.#field);
    byId("all-values").onclick = () => this.#switchTo("values", this.#field);
    byId("search").oninput = () => this.#restart();
    byId("search").onkeydown = (event) => this.#searchKey(event);
    byId("in-columns").onchange = () => this.#restart();
    byId("scroller").onscroll = ({ target }) => {
      const isNearEnd = target.scrollTop + 1.5 * target.clientHeight > target.scrollHeight;
      if (!isNearEnd || byId("rows").rows.length < this.#length) return;
      this.#length += PAGE;
      this.update(this.state);
    };
    byId("rows").onkeydown = (event) => {
      const moves = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" };
      if (event.key in moves) event.target[moves[event.key]]?.focus();
      else if (event.key === "Enter") event.target.click();
      else return;
      event.preventDefault();
    };
  }

  /** Point out the row that is open. */
  point(text) {
    this.current = text;
    for (const line of byId("rows").rows) line.classList.toggle("current", text !== undefined && line.record === text);
  }

  /** Redraw, if `state` or the view has changed in a way that could show. */
  update(state) {
    this.state = state;
    if (this.#field !== null && !this.fields.names.includes(this.#field)) {
      [this.#field, this.#value] = [this.fields.names[0], null];
    }
    const request = { view: this.#view, search: byId("search").value.trim(), length: this.#length };
    if (this.#view === "values") Object.assign(request, { field: this.#field ?? null, value: this.#value });
    // Counting values takes a pass over the file, so that view waits until the model has cut all of it.
    const ranked = this.#view === "values" ? state.ranked === state.rows : state.ranked;
    const shown = JSON.stringify([request, state.version, ranked, this.fields.names, byId("in-columns").checked]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    byId("file").ariaBusy = true;
    // One request at a time, so that a slow one is never drawn over a later one, and typing sends few.
    this.#drawn = this.#drawn.then(() => shown === this.#shown && this.#fetch(request, shown));
  }

  async #fetch(request, shown) {
    try {
      this.#draw(await call("table", request));
      byId("file").ariaBusy = shown !== this.#shown;
    } catch (error) {
      this.#shown = null;
      this.failed(error);
    }
  }

  #switchTo(view, field, value = null) {
    [this.#view, this.#field, this.#value] = [view, field, value];
    byId("search").value = "";
    this.#restart();
  }

  #restart() {
    this.#length = PAGE;
    byId("scroller").scrollTop = 0;
    this.update(this.state);
  }

  async #searchKey(event) {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    if (event.key === "Escape") return byId("new-field").focus({ preventScroll: true });
    event.preventDefault();
    await this.#drawn;
    byId("rows").rows[0]?.[event.key === "Enter" ? "click" : "focus"]();
  }

  #draw({ rows, values, total }) {
    const inColumns = byId("in-columns").checked && !values;
    const { head, lines } = values ? asValues(values) : (inColumns ? asColumns : asText)(rows, this.fields);
    lines.forEach((line, at) => {
      const onclick = () => (rows ? this.open(rows[at].text) : this.#switchTo("values", this.#field, values[at].value));
      Object.assign(line, { record: rows?.[at].text, tabIndex: at ? -1 : 0, onclick });
    });
    const focused = [...byId("rows").rows].indexOf(document.activeElement);
    byId("columns").replaceChildren(head);
    byId("rows").replaceChildren(...lines);
    lines[Math.min(focused, lines.length - 1)]?.focus({ preventScroll: true });
    document.querySelector("main").classList.toggle("wide-table", byId("in-columns").checked);
    this.point(this.current);
    this.#drawControls(total, Boolean(values));
  }

  #drawControls(total, areValues) {
    const { ranked, rows, asked } = this.state;
    for (const tab of byId("views").children) tab.ariaPressed = tab.value === this.#view;
    byId("show-asked").hidden = !asked && this.#view !== "asked";
    byId("layout").hidden = areValues;
    byId("all-values").hidden = this.#value === null;
    const which = this.#value === null ? "" : ` with “${this.#value}”`;
    const partly = ranked && ranked < rows ? `; ${count(ranked)} of ${count(rows)} cut so far` : "";
    byId("coverage").textContent = counted(total, `distinct ${areValues ? "value" : "row"}`) + which + partly;
    byId("value-fields").hidden = this.#view !== "values";
    const choices = [...this.fields.names, null].map((name) => {
      const button = element("button", { ariaPressed: name === (this.#field ?? null) }, name ?? "In no field");
      button.onclick = () => this.#switchTo("values", name);
      const chip = element("span", { className: name === null ? "chip plain" : "chip" }, button);
      return this.fields.tint(chip, name);
    });
    const focused = [...byId("value-fields").children].indexOf(document.activeElement.parentNode);
    byId("value-fields").replaceChildren(...choices);
    choices[focused]?.firstChild.focus();
  }
}
