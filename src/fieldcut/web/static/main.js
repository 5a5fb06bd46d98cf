// The page: its parts wired together, its buttons, and what it says.

import { call, download, Unreachable } from "./api.js";
import { byId, element, percent } from "./dom.js";
import { Editor } from "./editor.js";
import { Fields } from "./fields.js";
import { listen } from "./keys.js";
import { showProgress } from "./progress.js";
import { Table } from "./table.js";
import { Work } from "./work.js";

// Milliseconds between looks at the server, while it is working and while it is not.
const [EAGER, IDLE] = [150, 1000];

const about = await call("about").catch((error) => {
  showAlert(error.message);
  throw error;
});
const fields = new Fields({ choose, edit: editField });
const editor = new Editor(fields, { edit: (spans) => work.edit(spans), selected: showHint });
const table = new Table(fields, { open: (text) => act(() => work.open(text)), failed });
const work = new Work(about.key, fields, { shown: showRow, told: showState });
let queue = Promise.resolve();
let acting = false;
let trouble = null; // The last error, until something succeeds
let newer = null; // The open row as a later model cuts it
let checked = null; // The model and row that `newer` was looked for with
let emptyWarned = null;
let timer;

/** Run what the person asked for. Keys pressed meanwhile are dropped: they were meant for a row not yet seen. */
async function act(action) {
  if (acting) return;
  byId("card").ariaBusy = acting = true;
  await inTurn(async () => {
    await action();
    trouble = null;
  });
  byId("card").ariaBusy = acting = false;
  showControls();
  byId("record").focus({ preventScroll: true });
  pollIn(EAGER);
}

/** The same, unless the row or its cut changes while the action waits its turn. */
function actOnRow(action) {
  const { draft } = work;
  return draft && act(() => work.draft === draft && action());
}

/** One exchange with the server at a time, so that an old state never follows a new one. */
function inTurn(exchange) {
  queue = queue.then(exchange).catch(failed).then(showControls);
  return queue;
}

function failed(error) {
  trouble = error;
  showControls();
}

function pollIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    await inTurn(poll);
    const { learning, model, ranked, rows } = work.state ?? {};
    pollIn(!trouble && (learning || (model && ranked < rows)) ? EAGER : IDLE);
  }, delay);
}

async function poll() {
  await work.refresh();
  if (trouble instanceof Unreachable) trouble = null;
  const now = `${work.state.model} ${work.draft?.row.text}`;
  if (!work.draft || !work.state.model || checked === now) return;
  newer = await work.newerCut(() => editor.selection);
  checked = now;
}

function accept() {
  const { draft } = work;
  if (!draft) return;
  if (draft.spans.length || draft.row.confidence !== null || emptyWarned === draft)
    return actOnRow(() => work.accept());
  emptyWarned = draft;
  showHint();
}

/** Give the selection the field `name`: null unmarks it, and undefined asks for a name. */
function choose(name) {
  if (!work.draft || acting) return;
  if (name === undefined) return editor.pick();
  editor.mark(name);
  byId("record").focus({ preventScroll: true });
}

async function editField(old) {
  const name = await fields.ask(old);
  if (name !== undefined && name !== old) await act(() => work.rename(old, name));
}

async function save(button, action, body, suffix) {
  button.ariaBusy = true;
  try {
    await download(action, body, about.name.replace(/(?<=.)\.\w+$/, "") + suffix);
  } catch (error) {
    failed(error);
  }
  button.ariaBusy = false;
}

function showRow(draft) {
  if (draft?.row.text !== editor.draft?.row.text) {
    byId("record").scrollTop = 0;
    checked = null;
  }
  if (newer?.text !== draft?.row.text || newer === draft?.row) newer = null;
  editor.show(draft);
  makeRoom();
  table.point(draft?.row.text);
  showControls();
}

/** A row that does not fit folds the keys away, and a long one widens the column. Both stay, to keep the page still. */
function makeRoom() {
  const record = byId("record");
  if (record.scrollHeight <= record.clientHeight + 30) return; // So much is only padding and leading.
  if (!byId("keys").dataset.folded) byId("keys").open = false;
  byId("keys").dataset.folded = "once";
  if (record.matches(".long")) document.querySelector("main").classList.add("roomy");
}

function showState(state) {
  showProgress(state);
  table.update(state);
}

function showControls() {
  const { draft, state } = work;
  if (state && (draft || !acting)) {
    const row = draft?.row;
    byId("row-number").textContent = !row
      ? "No rows left"
      : row.number
        ? `Row ${row.number.toLocaleString("en")}`
        : "Example";
    byId("row-note").textContent = row ? rowNote(row, state) : "";
    byId("save").disabled = byId("export").disabled = !state.fields.length;
  }
  byId("accept").disabled = byId("skip").disabled = !draft;
  byId("back").disabled = !work.canGoBack;
  byId("undo").disabled = !work.canUndo;
  byId("newer").hidden = !newer;
  const offline = trouble instanceof Unreachable;
  const kept =
    offline && work.outbox.changes().length ? " Your answer is kept in this browser, and will be sent then." : "";
  showAlert(trouble ? trouble.message + kept : state?.problem);
  byId("status").className = offline ? "offline" : state?.learning ? "learning" : "";
  const saved = `${state?.answered ? "Saved in" : "Answers will go to"} ${about.answers}`;
  byId("status").textContent = offline ? "Not connected" : state?.learning ? `${saved} · learning` : saved;
  showHint();
}

function rowNote(row, state) {
  if (work.edited) return "edited";
  if (row.answer) return "your answer";
  if (row.confidence !== null) return `proposed, ${percent(row.confidence)} sure`;
  return state.learning && state.fields.length ? "a proposal is on its way…" : "";
}

function showAlert(message) {
  byId("alert").hidden = !message;
  if (byId("alert").textContent !== message) byId("alert").textContent = message ?? "";
}

function showHint() {
  const text = hint(editor);
  if (byId("hint").textContent !== text) byId("hint").textContent = text;
}

function hint({ draft, selection, span }) {
  if (!draft) return "Every row is answered or skipped. Save the model, or export the file.";
  if (emptyWarned === draft) return "Nothing is marked. Accept again if this row has no fields.";
  if (span) return `${span.label}: drag an edge, or press another field's number.`;
  if (selection) return fields.names.length ? "Press a field's number, or N to name one." : "Name this field (N).";
  return draft.spans.length ? "Correct what is wrong, then accept." : "Drag over some words, or press Space.";
}

const commands = {
  accept,
  skip: () => actOnRow(() => work.skip()),
  back: () => act(() => work.back()),
  undo: () => act(() => work.undo()),
  newer: () => newer && work.useCut(newer),
  save: () => save(byId("save"), "model", {}, ".fieldcut"),
  export: () => save(byId("export"), "export", { suffix: byId("format").value }, `.cut${byId("format").value}`),
};
for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;

listen({ commands, editor, fields, table, choose, editField, isBusy: () => acting });

document.title = `${about.name} · fieldcut`;
byId("name").textContent = about.name;
byId("format").append(...about.exports.map((suffix) => element("option", {}, suffix)));
await act(() => work.start());
