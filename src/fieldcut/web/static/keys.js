// What each key does, and where the focus goes.

import { byId } from "./dom.js";

export function listen(page) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.defaultPrevented || target.closest("select, dialog")) return;
    // The picker keeps letters. While it is empty, the other keys do what they always do.
    if (target.matches("input") && (target.value || event.isComposing || /^\p{L}$/u.test(key))) return;
    if (target.closest("button, summary") && (key === "Enter" || key === " ")) return;
    const action = meaning(event, page);
    if (!action) return;
    event.preventDefault();
    if (!page.isBusy()) action();
  });
  // A clicked button does not take the focus, so that Enter still accepts the row.
  addEventListener(
    "mousedown",
    (event) => event.target.closest("main button, header button") && event.preventDefault(),
  );
  addEventListener(
    "pointerdown",
    (event) => event.target.closest("#record, #picker, #fields") || page.fields.closePicker(),
  );
}

/** What a key does, if anything. */
function meaning(
  { key, code, shiftKey, altKey, ctrlKey, metaKey, repeat },
  { commands, editor, fields, table, choose, editField },
) {
  if (ctrlKey || metaKey) return key === "z" && commands.undo;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key] * (editor.backwards ? -1 : 1);
  const edge = altKey ? "first" : shiftKey && "last";
  if (step) return editor.draft && (() => (edge ? editor.moveEdge(edge, step) : editor.moveByToken(step)));
  if (altKey) return null;
  // By position, since some layouts need Shift for the digits.
  const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
  const name = digit && fields.names["1234567890".indexOf(digit)];
  if (name) return () => choose(name);
  const editing = editor.draft && {
    " ": () => editor.growPhrase(),
    arrowup: () => editor.moveByField(-1),
    arrowdown: () => editor.moveByField(1),
    delete: () => choose(null),
    backspace: () => choose(null),
    n: () => choose(undefined),
  };
  const keys = {
    ...editing,
    enter: () => repeat || commands.accept(),
    escape: () => editor.select(null) ?? byId("record").focus(),
    s: commands.skip,
    b: commands.back,
    u: commands.undo,
    m: commands.newer,
    t: () => table.focus(),
    r: () => (editor.span ? editField(editor.span.label) : byId("fields").querySelector(".edit")?.focus()),
  };
  return keys[key.toLowerCase()];
}
