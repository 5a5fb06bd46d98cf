// One tab's work: the open row, the unsaved edits, and the steps that can be undone.

import { call, Conflict, Outbox, Unreachable } from "./api.js";
import { bare, Draft, newName, renamed, same } from "./draft.js";
import { Visited } from "./visited.js";

// Steps to undo. More would fill the tab's storage.
const REMEMBERED = 100;

export class Work {
  draft = null;
  state = null;
  checking = null; // The number of the spot check that this tab is doing
  #visited = new Visited();
  #drawn = new Map(); // Text -> the number of the spot check that drew it
  #edits = new Map(); // Text -> spans that the person has changed but not accepted
  #steps = []; // To undo one, reverse its `changes` or its `rename` on the server, and show `text` with `spans`.
  #renames = null; // How many of the server's renames the spans in this tab have followed

  /** `shown(draft)` is called when the row or its spans change, and `told(state)` with each state of the server. */
  constructor(key, fields, { shown, told }) {
    Object.assign(this, { fields, shown, told, outbox: new Outbox(key), storageKey: `fieldcut:${key}` });
  }

  get canUndo() {
    return this.#steps.length > 0 || this.isCorrected;
  }

  get canGoBack() {
    return Boolean(this.#visited.at(-1));
  }

  get isEdited() {
    return this.#edits.has(this.draft?.row.text);
  }

  /** Whether the open row has an answer in the file, and has been changed since. */
  get isCorrected() {
    return this.isEdited && Boolean(this.draft.row.answer);
  }

  /** Whether the open row is one that the spot check is waiting for. */
  get isDrawn() {
    return this.checking !== null && this.#drawn.has(this.draft?.row.text) && this.draft.row.proposed;
  }

  /** Whether fields have been added or removed since the model that proposed the open row's cut. */
  get isOutdated() {
    const { proposed, asked, learned } = this.draft.row;
    const saved = this.state.fields.map(([name]) => name);
    return proposed && !asked && (saved.length !== learned.length || saved.some((name) => !learned.includes(name)));
  }

  /** Carry on from before a reload, or else start on the next row. */
  async start() {
    const saved = JSON.parse(sessionStorage.getItem(this.storageKey));
    if (saved) {
      [this.#visited, this.#edits, this.#drawn] = [
        new Visited(saved.visited),
        new Map(saved.edits),
        new Map(saved.drawn),
      ];
      [this.#steps, this.#renames, this.checking] = [saved.steps, saved.renames, saved.checking];
      this.fields.update(saved.names);
    }
    await this.refresh();
    if (this.draft) return;
    if (this.#visited.at(0)) await this.#revisit(0);
    else await this.#next();
  }

  /** Keep this tab's work for a reload. */
  remember() {
    const saved = { visited: this.#visited, edits: [...this.#edits], renames: this.#renames };
    Object.assign(saved, { names: this.fields.names, checking: this.checking, drawn: [...this.#drawn] });
    // The steps may not fit, and the edits matter more.
    sessionStorage.setItem(this.storageKey, JSON.stringify({ ...saved, steps: [] }));
    sessionStorage.setItem(this.storageKey, JSON.stringify({ ...saved, steps: this.#steps }));
  }

  /** Send what is unsent, and get the server's state. */
  async refresh() {
    for (const change of this.outbox.changes()) {
      if (change.after.text === this.draft?.row.text && same(change.after.spans, this.draft.spans)) await this.accept();
      else await this.#send(change);
    }
    await this.#call("state");
  }

  /** Returns whether `spans` differ from the open row's. */
  edit(spans) {
    if (same(spans, this.draft.spans)) return false;
    this.#show(this.#undoable(), spans);
    return true;
  }

  /** Undo the edit that was just made. */
  takeBack() {
    const step = this.#steps.pop();
    if (step) this.#show(this.draft.row, step.spans);
  }

  /**
   * Fetch the open row again. A newer model's cut of it is returned, to be offered. A first proposal, one for a
   * different set of fields, a language model's answer or a changed answer is shown at once, unless the row is edited
   * or `inUse()`.
   */
  async newerCut(inUse) {
    const latest = await this.#fetch(this.draft.row.text);
    const { row, spans } = this.draft;
    const isFirst = !row.proposed || this.isOutdated || (latest.asked && !row.asked);
    if (same(latest.spans, row.spans) && latest.proposed === row.proposed && latest.asked === row.asked) {
      row.learned = latest.learned;
    } else if (isFirst && !this.isEdited && !inUse()) this.#show(latest);
    else if (latest.proposed && !same(latest.spans, spans) && !this.isDrawn) return latest;
    return null;
  }

  useCut(row) {
    this.#undoable();
    this.#show(row, row.spans);
  }

  /** Save the open row's answer, and move on. */
  async accept() {
    const isLast = !this.#visited.at(1);
    const next = await this.#save(isLast ? { check: this.checking } : null);
    if (isLast) this.#append(next);
    else await this.#revisit(1);
  }

  async saveCorrection() {
    await this.#save(null);
    await this.#revisit(0);
  }

  async skip() {
    const { row, spans } = this.draft;
    if (this.#visited.at(1)) await this.#revisit(1);
    else await this.#next(row.answer && !row.proposed ? null : row.text);
    this.#did({ text: row.text, spans });
  }

  async back() {
    if (this.canGoBack) await this.#revisit(-1);
  }

  /** Start the spot check with this number, or stop checking if it is null. */
  async check(number) {
    this.checking = number;
    if (number !== null) await this.#next();
  }

  /** Open a row out of turn. Accepting it comes back to the row that was open. */
  async open(text, spans) {
    const seen = this.#renames;
    const row = await this.#fetch(text);
    this.#visited.insert(text);
    this.#show(row, spans && renamed(spans, this.state.renames.slice(seen)));
  }

  async undo() {
    const step = this.#steps.at(-1);
    const isHere = step?.text === this.draft?.row.text;
    if (this.isCorrected && !isHere && !step?.rename) return this.#show(this.draft.row, this.draft.row.spans);
    if (!step) return;
    if (step.rename) await this.#undoRename(step);
    else if (step.changes) await this.#reverse(step);
    if (step.changes && step.text) await this.open(step.text, step.spans);
    else if (isHere && this.draft) this.#show(this.draft.row, step.spans);
    else if (step.text) await this.open(step.text, step.spans);
    this.#steps.pop();
  }

  /** Rename a field everywhere, or delete it if `name` is null. */
  async rename(old, name) {
    const [edits, names, before] = [[...this.#edits], this.fields.names, this.draft];
    const { changes, state } = await this.#call("rename", { old, new: name }, 1);
    const step = { rename: [old, name], text: before?.row.text, spans: before?.spans };
    // Renaming back undoes a plain rename. A merge or a deletion needs the spans as they were.
    if (name === null || names.includes(name))
      Object.assign(step, { changes, edits, names, at: state.renames.length - 1 });
    this.#did(step);
  }

  async #undoRename(step) {
    const [old, name] = step.rename;
    if (!step.changes) return this.#call("rename", { old: name, new: old }, 1);
    await this.#reverse(step);
    this.#edits = new Map(step.edits);
    this.#updateFields(step.names, step.spans);
  }

  async #reverse({ changes, at }) {
    const reversed = changes.map(({ before, after }) => ({ before: after, after: before }));
    await this.#call("change", { changes: reversed, renames: this.#renames, cancel: at }).catch((error) => {
      if (error instanceof Conflict) this.#steps.pop();
      throw error;
    });
  }

  /** Save the open row's answer. Returns the `next` row, if one is asked for. */
  async #save(next) {
    const { row, spans } = this.draft;
    const unchanged = same(spans, row.spans);
    const accepted = row.proposed ? unchanged : row.answer?.accepted && unchanged;
    const check = row.answer?.check ?? this.#drawn.get(row.text);
    const after = { text: row.text, spans: bare(spans), accepted, check };
    const change = { before: row.answer, after, renames: this.#renames };
    const reply = await this.#send(change, next);
    this.#did({
      text: row.text,
      spans: renamed(spans, reply.state.renames.slice(change.renames)),
      changes: reply.changes,
    });
    return reply.row;
  }

  async #send(change, next = null) {
    const { text } = change.after;
    this.outbox.put(change);
    const reply = await this.#call("change", { changes: [change], renames: change.renames, next }).catch((error) => {
      if (error instanceof Unreachable) throw error;
      this.outbox.drop(text);
      return this.#reopen(change, error);
    });
    this.outbox.drop(text);
    this.#edits.delete(text);
    return reply;
  }

  /** Show a refused answer again, and throw. After a conflict, undo shows the other answer. */
  async #reopen({ after: { text, spans }, renames }, error) {
    await this.#call("state");
    await this.open(text, renamed(spans, this.state.renames.slice(renames)));
    if (!(error instanceof Conflict)) throw error;
    this.#did({ text, spans: this.draft.row.spans });
    throw new Conflict(`${error.message} Save again to keep yours, or undo to see the other.`);
  }

  async #fetch(text) {
    return (await this.#call("row", { text, drawn: this.#drawn.has(text) })).row;
  }

  async #next(skip = null) {
    this.#append((await this.#call("next", { skip, check: this.checking })).row);
  }

  async #revisit(step) {
    const row = await this.#fetch(this.#visited.at(step));
    this.#visited.place += step;
    this.#show(row);
  }

  #append(row) {
    if (row?.drawn) this.#drawn.set(row.text, this.checking);
    else this.checking = null;
    this.#visited.append(row?.text);
    this.#show(row);
  }

  #show(row, spans) {
    spans ??= this.#edits.get(row?.text) ?? row?.spans;
    if (row && same(spans, row.spans)) this.#edits.delete(row.text);
    else if (row) this.#edits.set(row.text, spans);
    this.draft = row && new Draft(row, spans);
    this.#updateFields();
    this.shown(this.draft);
  }

  /** Call the server, and take the state that comes with its reply. This tab makes `own` renames in the call. */
  async #call(action, body, own = 0) {
    const reply = await call(action, body);
    this.state = reply.state;
    const renames = reply.state.renames.slice(this.#renames ?? Infinity);
    this.#renames = reply.state.renames.length;
    if (renames.length > own) this.#steps = []; // They hold names that another tab has changed.
    if (renames.length) this.#follow(renames);
    else this.#updateFields();
    this.told(this.state);
    return reply;
  }

  /** Make `renames` in everything that this tab has not saved. */
  #follow(renames) {
    const { row, spans } = this.draft ?? {};
    const follow = (record) => record && { ...record, spans: renamed(record.spans, renames) };
    this.#edits = new Map([...this.#edits].map(([text, edits]) => [text, renamed(edits, renames)]));
    const order = this.fields.names.map((name) => newName(name, renames));
    this.#updateFields(order, spans && renamed(spans, renames));
    if (!row) return;
    const learned = [...new Set(row.learned.map((name) => newName(name, renames)))].filter(Boolean);
    this.#show({ ...follow(row), answer: follow(row.answer), learned }, renamed(spans, renames));
  }

  /** A field is shown for as long as an answer, an edit or the open row has it. */
  #updateFields(order, open = this.draft?.spans ?? []) {
    const unsaved = [open, ...this.#edits.values()].flat().map((span) => span.label);
    this.fields.update([...this.state.fields.map(([name]) => name), ...unsaved], order);
  }

  /** Make the open row's spans a step to come back to. Returns the row. */
  #undoable() {
    const { row, spans } = this.draft;
    this.#did({ text: row.text, spans });
    return row;
  }

  #did(step) {
    this.#steps = [...this.#steps.slice(-REMEMBERED), step];
  }
}
