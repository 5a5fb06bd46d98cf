// What the page says about the open row, the answers file and the input.

import { Unreachable } from "./api.js";
import { byId, count, counted, element, percent, setText } from "./dom.js";

export function showAlert(message) {
  byId("alert").hidden = !message;
  setText(byId("alert"), message ?? "");
}

/** The header's status, the row's heading and the buttons. `trouble` is the last error, if there is one. */
export function showControls(about, work, trouble) {
  const { draft, state } = work;
  const isOffline = trouble instanceof Unreachable;
  const isKept = isOffline && work.outbox.changes().length;
  const kept = isKept ? " Your answer is kept in this browser, and will be sent then." : "";
  showAlert(trouble ? trouble.message + kept : state?.problem);
  if (!state) return;
  const [kind, status] = isOffline ? ["offline", "Not connected"] : saving(about, work);
  byId("status").className = kind;
  setText(byId("status"), status);
  setText(
    byId("row-number"),
    !draft ? "No rows left" : draft.row.number ? `Row ${count(draft.row.number)}` : "Example",
  );
  setText(byId("row-note"), draft ? rowNote(about, work) : "");
  setText(byId("accept").firstChild, work.isCorrected ? "Save" : "Accept");
  setText(byId("skip").firstChild, work.isDrawn ? "Pause check" : "Skip");
  byId("save").disabled = byId("export").disabled = !state.fields.length;
  byId("accept").disabled = byId("skip").disabled = !draft;
  byId("back").disabled = !work.canGoBack;
  byId("undo").disabled = !work.canUndo;
}

function saving(about, { state, isCorrected }) {
  if (isCorrected) return ["unsaved", "Your correction is not saved yet"];
  const where = `${state.fields.length || state.answered ? "Saved in" : "Answers will go to"} ${about.answers}`;
  return state.learning ? ["learning", `${where} · learning`] : ["", where];
}

function rowNote(about, { draft: { row }, state, isEdited, isDrawn, isOutdated }) {
  if (isEdited) return "edited";
  if (isOutdated && state.learning) return "a proposal with the new fields is on its way…";
  if (isDrawn) return "drawn at random, proposed by the model";
  if (row.asked) return `proposed by ${about.asker ?? "a language model"}`;
  const part = row.answer ? "partly filled in, the rest " : "";
  if (row.proposed) return `${part}proposed, ${percent(row.confidence)} sure`;
  if (row.answer) return row.answer.known ? "as filled in" : "your answer";
  return (state.fields.length || state.asking) && !state.problem ? "a proposal is on its way…" : "";
}

/** Show `message` under the row, or else what can be done next. */
export function showHint(message, editor, picker, fields) {
  byId("hint").classList.toggle("warning", Boolean(message));
  setText(byId("hint"), message ?? hint(editor, picker, fields));
}

function hint({ draft, selection, span }, picker, fields) {
  if (!draft) return "Every row is answered or skipped. Save the model, or export the file.";
  if (picker.name && selection) return "Enter gives the selection this name.";
  if (span) return "Drag an edge, or type another field's name or number.";
  if (selection) return fields.names.length ? "Type a field's name or number." : "Type a name for this field.";
  return draft.spans.length ? "Correct what is wrong, then accept." : "Drag over some words, or press Space.";
}

/** Say what was taken from the input, until it is dismissed. `decline(names)` leaves those columns out. */
export function showNotice(about, { columns, filled, updated }, decline) {
  const shown = JSON.stringify([columns, updated]);
  const key = `fieldcut:${about.key}:dismissed`;
  byId("notice").hidden = !(columns.length || updated) || sessionStorage.getItem(key) === shown;
  if (byId("notice").dataset.shown === shown) return;
  byId("notice").dataset.shown = shown;
  const sentences = [
    updated && `${counted(updated, "answer")} took the changes made outside this page.`,
    filled && `${counted(filled, "filled-in row")} of ${about.name} became examples, for these columns only:`,
    !filled && columns.length && "No filled-in column is used as a field:",
  ];
  byId("notice-text").textContent = sentences.filter(Boolean).join(" ");
  const boxes = columns.map(([name, checked]) => element("input", { type: "checkbox", name, checked }));
  byId("taken").replaceChildren(...boxes.map((box) => element("label", {}, box, element("bdi", {}, box.name))));
  byId("taken").onchange = () => decline(boxes.filter((box) => !box.checked).map((box) => box.name));
  byId("dismiss").onclick = () => {
    sessionStorage.setItem(key, shown);
    byId("notice").hidden = true;
  };
}
