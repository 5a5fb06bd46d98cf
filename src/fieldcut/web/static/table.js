// The live table of the file. Any row of it opens for correction.

import { call } from "./api.js";
import { byId, count, element, percent } from "./dom.js";

// Rows added as the table is scrolled: more scroll further unbroken, fewer redraw sooner after each answer.
const PAGE = 30;

export class Table {
  #answered = false;
  #length = PAGE;
  #asked = 0;

  constructor(fields, { open, failed }) {
    Object.assign(this, { fields, open, failed });
    byId("show-unsure").onclick = () => this.#switchTo(false);
    byId("show-answered").onclick = () => this.#switchTo(true);
    byId("scroller").onscroll = ({ target }) => {
      const nearEnd = target.scrollTop + 1.5 * target.clientHeight > target.scrollHeight;
      if (!nearEnd || byId("rows").rows.length < this.#length) return;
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

  focus() {
    byId("rows").rows[0]?.focus();
  }

  /** Point out the row that is open. */
  point(text) {
    this.current = text;
    for (const line of byId("rows").rows) line.classList.toggle("current", line.record === text);
  }

  /** Redraw, if `state` or the view has changed in a way that could show. */
  async update(state) {
    this.state = state;
    const partly = !this.#answered && state.ranked && state.ranked < state.rows;
    byId("coverage").textContent =
      `${partly ? `ranked ${count(state.ranked)} of ` : ""}${count(state.rows)} distinct rows`;
    const view = { rows: this.#length, answered: this.#answered };
    const shown = JSON.stringify([view, state.model, state.ranked, state.right, state.answered, this.fields.shown]);
    if (shown === this.shown) return;
    this.shown = shown;
    const asked = ++this.#asked;
    try {
      const rows = await call("table", view);
      if (asked === this.#asked) this.#render(rows);
    } catch (error) {
      this.shown = null;
      this.failed(error);
    }
  }

  #switchTo(answered) {
    [this.#answered, this.#length] = [answered, PAGE];
    byId("show-unsure").ariaPressed = !answered;
    byId("show-answered").ariaPressed = answered;
    byId("scroller").scrollTop = 0;
    this.update(this.state);
  }

  #render(rows) {
    const names = rows.some((row) => row.spans.length) ? this.fields.names : [];
    const heads = this.#heads(
      names,
      rows.flatMap((row) => row.spans),
    );
    const rated = rows.some((row) => row.confidence !== null);
    const leading = [element("th", { className: "number" }, "Row"), ...(rated ? [element("th", {}, "Sure")] : [])];
    byId("columns").replaceChildren(
      element("tr", {}, ...leading, ...(names.length ? heads : [element("th", {}, "Text")])),
    );
    const focused = [...byId("rows").rows].indexOf(document.activeElement);
    byId("rows").replaceChildren(...rows.map((row) => this.#line(row, names)));
    const lines = byId("rows").rows;
    if (lines.length) lines[0].tabIndex = 0;
    lines[focused]?.focus({ preventScroll: true });
    this.point(this.current);
  }

  /** Columns share the width by the length of their values, and scroll once there is too little to read. */
  #heads(names, spans) {
    const longest = (name) => spans.reduce((most, s) => (s.label === name ? Math.max(most, s.end - s.start) : most), 0);
    const widths = names.map((name) => Math.min(longest(name), 24) + 3);
    const total = widths.reduce((sum, width) => sum + width, 0);
    return names.map((name, column) => {
      const head = element("th", { className: "field" }, element("bdi", {}, name));
      Object.assign(head.style, {
        width: `${(90 * widths[column]) / total}%`,
        minWidth: `${Math.min(widths[column], 10)}ch`,
      });
      return this.fields.tint(head, name);
    });
  }

  #line({ text, number, spans, confidence }, names) {
    const characters = Array.from(text);
    const values = (name) =>
      spans.filter((s) => s.label === name).map((s) => characters.slice(s.start, s.end).join(""));
    const cells = [element("td", { className: "number" }, number === null ? "" : count(number))];
    if (confidence !== null) {
      cells.push(element("td", { className: "sure" }, percent(confidence)));
      cells[1].style.setProperty("--share", percent(confidence));
    }
    if (spans.length) cells.push(...names.map((name) => element("td", { dir: "auto" }, values(name).join(" | "))));
    else cells.push(element("td", { className: "whole", dir: "auto", colSpan: names.length || 1 }, text));
    return element(
      "tr",
      { record: text, title: text.slice(0, 600), tabIndex: -1, onclick: () => this.open(text) },
      ...cells,
    );
  }
}
