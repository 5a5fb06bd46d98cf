// The page: its parts wired together, and what its buttons and keys do.

import { call, download, Unreachable } from "./api.js";
import { askAboutCorrection, askAboutExport, askForName } from "./dialogs.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Fields } from "./fields.js";
import { listen } from "./keys.js";
import { showAlert, showControls, showHint, showNotice } from "./messages.js";
import { Picker } from "./picker.js";
import { showProgress } from "./progress.js";
import { Table } from "./table.js";
import { Work } from "./work.js";

// Milliseconds between requests for the server's state, while it is working and while it is not.
const [EAGER, IDLE] = [150, 1000];
// Milliseconds for which a new row must be in view before it can be accepted unedited, or skipped. A double click is
// shorter, and nobody checks a row so fast.
const GLANCE = 500;

const about = await call("about").catch((error) => {
  showAlert(error.message);
  throw error;
});
const fields = new Fields({ choose, edit: editField, add: addField });
const editor = new Editor(fields, {
  edit: (spans) => work.edit(spans),
  selected: () => say(null),
  pressed: () => picker.commit(),
  offer: (token) => picker.open(token),
});
const picker = new Picker(fields, editor, { takeBack: () => work.takeBack(), changed: () => say(null) });
const table = new Table(fields, { open: (text) => leave(() => work.open(text)), failed });
const work = new Work(about.key, fields, { shown: showRow, told: showState });
let acting = false;
let trouble = null; // The last error, until something succeeds
let newer = null; // The open row as a later model cuts it
let fetched = null; // The version and row that `newer` was looked for with
let shownAt = 0;
let emptyWarned = null;
let timer;

/** Run what the person asked for. Commands given meanwhile are dropped: they were meant for a row not yet seen. */
async function act(action) {
  if (acting) return;
  byId("card").ariaBusy = acting = true;
  await inTurn(async () => {
    await action();
    trouble = null;
  });
  byId("card").ariaBusy = acting = false;
  picker.focus();
  pollIn(EAGER);
}

/** The same, for an action that leaves the open row behind. A correction to its answer is saved or discarded first. */
async function leave(action) {
  if (acting) return;
  picker.commit();
  const choice = work.isCorrected ? await askAboutCorrection() : "none";
  if (choice === "discard") work.edit(work.draft.row.spans);
  if (!choice) return;
  await act(async () => {
    if (choice === "save") await work.saveCorrection();
    await action();
  });
}

/**
 * One exchange with the server at a time, among all of this file's tabs. So an old state never follows a new one,
 * and no tab resends an answer that another is still sending.
 */
function inTurn(exchange) {
  return navigator.locks
    .request(about.key, () => exchange())
    .catch(failed)
    .then(refreshControls);
}

function failed(error) {
  trouble = error;
  refreshControls();
}

function pollIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    await inTurn(poll);
    pollIn(!trouble && work.state?.working ? EAGER : IDLE);
  }, delay);
}

async function poll() {
  await work.refresh();
  if (trouble instanceof Unreachable) trouble = null;
  const now = `${work.state.version} ${work.draft?.row.text}`;
  if (!work.draft || fetched === now) return;
  newer = await work.newerCut(() => editor.isInUse || picker.isOpen);
  fetched = now;
}

/** Whether the open row has been looked at. If not, the key or click is the second of a pair. */
function hasBeenSeen(event) {
  if (work.isEdited || (performance.now() - shownAt >= GLANCE && !(event?.detail > 1))) return true;
  say("This row has only just appeared. Check it first.");
  return false;
}

function accept(event) {
  if (!work.draft || acting) return;
  if (picker.isUnfinished) return say(`Press Tab for “${picker.completion}”, or Enter for a new field.`);
  picker.commit();
  if (picker.name) return say(`Select the words for “${picker.name}”, or press Esc.`);
  if (!hasBeenSeen(event)) return;
  const { draft } = work;
  if (draft.spans.length || draft.row.proposed || emptyWarned === draft) {
    const seen = shownAt; // Another row or cut may be shown while the action waits its turn.
    return act(() => shownAt === seen && work.accept());
  }
  emptyWarned = draft;
  say("Nothing is marked. Accept again if this row has no fields.");
}

function skip(event) {
  if (!work.draft || acting) return;
  // Skipping the hard rows of a spot check would flatter the model.
  if (work.isDrawn) return act(() => work.check(null));
  const { text } = work.draft.row;
  if (hasBeenSeen(event)) leave(() => work.draft?.row.text === text && work.skip());
}

function undo() {
  const wasNaming = picker.name;
  picker.clear();
  if (wasNaming) return;
  editor.select(null);
  act(() => work.undo());
}

/** Give the selection the field `name`, or unmark it if that is null. */
function choose(name) {
  if (!work.draft || acting) return;
  if (!editor.selection) return say(name ? `Select the words for “${name}” first.` : "Select what to unmark first.");
  picker.clear();
  editor.mark(name);
  if (name) editor.advance();
  picker.focus();
}

function addField() {
  if (!work.draft || acting) return;
  picker.commit();
  picker.open();
}

async function editField(old) {
  if (!old) return say("Select a field to rename first, or click its ⋯.");
  picker.commit();
  const typed = await askForName(old, new Map(work.state.fields).get(old) ?? 0);
  const name = typed && fields.spelled(typed, old);
  picker.focus();
  if (name !== undefined && name !== old) await act(() => work.rename(old, name));
}

/** Download a file, once any correction is settled. `settings()` resolves to the request, or to null. */
async function save(button, action, settings) {
  let isSettled = false;
  await leave(() => (isSettled = true));
  const body = isSettled && (await settings());
  picker.focus();
  if (!body) return;
  button.ariaBusy = true;
  const name = about.name.replace(/(?<=.)\.\w+$/, "") + (body.suffix ? `.cut${body.suffix}` : ".fieldcut");
  try {
    const notes = await download(action, body, name);
    if (notes.length) failed(new Error([`Saved ${name}.`, ...notes].join("\n")));
  } catch (error) {
    failed(error);
  }
  button.ariaBusy = false;
}

function showRow(draft) {
  const [row, before] = [draft?.row, editor.draft?.row];
  if (row?.text !== before?.text) picker.clear();
  if (row?.text !== before?.text || (row !== before && !work.isEdited)) shownAt = performance.now();
  if (row !== before) newer = fetched = null;
  editor.show(draft);
  table.point(row?.text);
  refreshControls();
}

function showState(state) {
  showNotice(about, state, (declined) => act(() => call("columns", { declined }).then(poll)));
  table.update(state);
}

function refreshControls() {
  showControls(about, work, trouble);
  if (work.state) showProgress(work.state, work.checking !== null);
  byId("newer").hidden = !newer;
}

/** Show `message` under the row, or else what can be done next. */
function say(message) {
  showHint(message, editor, picker, fields);
}

const savedFields = () => work.state.fields.map(([name]) => name);
const commands = {
  accept,
  skip,
  undo,
  back: () => work.canGoBack && leave(() => work.back()),
  newer: () => {
    if (!newer || acting) return;
    picker.clear();
    work.useCut(newer);
  },
  check: () => leave(() => work.check(work.state.check.next)),
  save: () => save(byId("save"), "model", () => ({})),
  export: () => save(byId("export"), "export", () => askAboutExport(savedFields(), about)),
};
for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;

listen({ commands, editor, picker, choose, editField, isBusy: () => acting });
addEventListener("beforeunload", (event) => work.isCorrected && event.preventDefault());
addEventListener("pagehide", () => {
  picker.commit();
  work.remember();
});

document.title = `${about.name} · fieldcut`;
byId("name").textContent = about.column ? `${about.name} › ${about.column}` : about.name;
await act(() => work.start());
