// Drawing the table's lines: rows as marked-up text, rows in columns, and a field's distinct values.

import { count, element, percent } from "./dom.js";
import { WORD } from "./draft.js";

// A value of fewer characters stays on one line with its field's name.
const SHORT = 24;

const cell = (className, ...children) => element("td", { className }, ...children);
const text = (className, ...children) => element("td", { className, dir: "auto" }, ...children);
const heading = (className, ...children) => element("th", { className }, ...children);
const line = (...cells) => element("tr", {}, ...cells);
// A long name may wrap between its words, as in StreetName or street_name.
const breakable = (name) => name.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=_)/u).flatMap((word) => [word, element("wbr")]);

/** Each row as it is written, with its fields coloured and named, and its words in no field underlined. */
export function asText(rows, fields) {
  const drawn = ({ value, label }) => {
    if (label === null) return WORD.test(value) ? element("u", {}, value) : value;
    const mark = element("mark", { className: value.length < SHORT ? "short" : "" }, element("span", {}, value));
    mark.append(element("bdi", { className: "label" }, label));
    return fields.tint(mark, label);
  };
  return {
    head: line(...leadingHeadings(rows), heading("", "Text")),
    lines: rows.map((row) => line(...leadingCells(row, rows), text("marked", ...pieces(row).map(drawn)))),
  };
}

/** A column for each field that these rows have, and one for the words in no field. */
export function asColumns(rows, fields) {
  const parts = rows.map(pieces);
  const values = (own, name) => own.filter(({ label, value }) => label === name && (name !== null || WORD.test(value)));
  const names = [...fields.names, null].filter((name) => parts.some((own) => values(own, name).length));
  const heads = names.map((name) => {
    const head = name === null ? heading("", "In no field") : heading("field", element("bdi", {}, ...breakable(name)));
    // A column of long values is given room for a few words on each line.
    const longest = Math.max(...parts.flatMap((own) => values(own, name).map(({ value }) => value.length)));
    head.style.minWidth = `${Math.min(longest, 2 * Math.sqrt(longest), 20)}ch`;
    return fields.tint(head, name);
  });
  const cells = (own) =>
    names.map((name) => text(name ? "" : "muted", ...values(own, name).map(({ value }) => element("div", {}, value))));
  return {
    head: line(...leadingHeadings(rows), ...heads),
    lines: rows.map((row, at) => line(...leadingCells(row, rows), ...cells(parts[at]))),
  };
}

export function asValues(values) {
  return {
    head: line(heading("number", "Rows"), heading("", "Value, the oddest first")),
    lines: values.map(({ value, rows }) => line(cell("number", count(rows)), text("value", value))),
  };
}

/** The whole text, as each field's value and each stretch between fields, whose label is null. */
function pieces({ text, spans }) {
  const characters = Array.from(text);
  const piece = (start, end, label) => ({ value: characters.slice(start, end).join(""), label });
  const upToLast = spans.flatMap(({ start, end, label }, at) => [
    piece(spans[at - 1]?.end ?? 0, start, null),
    piece(start, end, label),
  ]);
  return [...upToLast, piece(spans.at(-1)?.end ?? 0, Infinity, null)].filter(({ value }) => value);
}

const areRated = (rows) => rows.some((row) => row.confidence !== null);

function leadingHeadings(rows) {
  return [heading("number", "Row"), ...(areRated(rows) ? [heading("", "Sure")] : [])];
}

function leadingCells({ number, confidence }, rows) {
  const first = cell("number", number === null ? "" : count(number));
  if (confidence === null) return [first, ...(areRated(rows) ? [cell("answered", "✓")] : [])];
  const sure = cell("sure", percent(confidence));
  sure.style.setProperty("--share", percent(confidence));
  return [first, sure];
}
