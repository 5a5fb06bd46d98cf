// What each key does, and where the focus goes. No letter is a command.

import { byId } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
// While a name is being typed, these keys edit it.
const EDITING = [" ", "ArrowLeft", "ArrowRight", "Backspace", "Delete"];

export function listen(page) {
  const { picker } = page;
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    // Safari ends a composition before the Enter that ends it, and marks that key with the code 229.
    if (event.defaultPrevented || event.isComposing || event.keyCode === 229 || target.closest("dialog, #search"))
      return;
    if (target.matches("button, [type=checkbox]") && (key === "Enter" || key === " ")) return;
    const isInTable = target.closest("#rows") && key !== "Escape"; // There, Page Down scrolls and does not skip.
    const action = event.ctrlKey || event.metaKey ? shortcut(event, page) : !isInTable && meaning(event, page);
    if (action) {
      event.preventDefault();
      if (!page.isBusy()) action();
    } else if (key.length === 1 && !event.ctrlKey && !event.metaKey) picker.focus();
  });
  byId("new-field").onbeforeinput = () => !page.isBusy();
  // A click leaves the focus in the name box, so that typing and Enter go on working.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("dialog, input, #rows, #alert")) event.preventDefault();
    if (!event.target.closest("dialog, #search")) picker.focus();
  });
  addEventListener("click", (event) => {
    if (event.detail && event.target.closest("main label, #taken")) setTimeout(() => picker.focus());
  });
  addEventListener("pointerdown", (event) => {
    if (event.target.closest("#file") && !page.isBusy()) picker.commit();
  });
}

function shortcut({ key, shiftKey, altKey }, { commands }) {
  if (shiftKey || altKey) return null; // Windows reports AltGr, which types letters, as Ctrl+Alt.
  return { z: commands.undo, m: commands.newer, f: () => byId("search").select() }[key.toLowerCase()];
}

/** What a key does without Ctrl, or nothing if the name box should have it. */
function meaning({ key, shiftKey, altKey, repeat }, { commands, editor, picker, choose, editField }) {
  if (picker.name && EDITING.includes(key)) return null;
  if (key === "Backspace" && picker.wasTypedIn) return null; // One press too many must not unmark the selection.
  const moving = (move) => () => {
    picker.commit();
    if (editor.draft) move();
    if (picker.name) picker.open();
  };
  if (key in STEPS) {
    const step = STEPS[key] * (editor.backwards ? -1 : 1);
    const edge = altKey ? "first" : shiftKey && "last";
    return moving(() => (edge ? editor.moveEdge(edge, step) : editor.moveByToken(step)));
  }
  const enter = () => {
    if (picker.name) choose(picker.name);
    else if (picker.isOpen) picker.clear();
    else if (!repeat) commands.accept();
  };
  const escape = () => {
    if (!picker.name) editor.select(null);
    picker.clear();
    picker.focus();
  };
  return {
    " ": moving(() => editor.growPhrase()),
    ArrowUp: moving(() => editor.moveByField(-1)),
    ArrowDown: moving(() => editor.moveByField(1)),
    Delete: () => choose(null),
    Backspace: () => choose(null),
    Tab: !shiftKey && picker.completion && (() => choose(picker.completion)),
    Enter: enter,
    Escape: !byId("keys").matches(":popover-open") && escape,
    PageUp: commands.back,
    PageDown: commands.skip,
    F2: () => editField(editor.span?.label),
  }[key];
}
