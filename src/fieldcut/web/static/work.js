// One tab's work: the rows that it has visited, their unsaved edits, and the steps that can be undone.

import { call, Conflict, Outbox, Unreachable } from "./api.js";
import { bare, Draft, same } from "./draft.js";

// Rows to go back through and steps to undo. More would fill the tab's storage.
const REMEMBERED = 100;

export class Work {
  draft = null;
  state = null;
  #trail = []; // The texts visited, in order
  #place = -1;
  #edits = new Map(); // Text -> spans that the person has changed but not accepted
  #steps = []; // To undo one, reverse its `changes` on the server, restore its `names`, and show `text` with `spans`.

  /** `shown(draft)` is called when the row or its spans change, and `told(state)` with each state of the server. */
  constructor(key, fields, { shown, told }) {
    Object.assign(this, { fields, shown, told, outbox: new Outbox(key), storageKey: `fieldcut:${key}` });
    addEventListener("pagehide", () => this.#remember());
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  get canGoBack() {
    return this.#place > 0;
  }

  get edited() {
    return this.#edits.has(this.draft?.row.text);
  }

  /** Carry on from before a reload, or else start on the next row. */
  async start() {
    const saved = JSON.parse(sessionStorage.getItem(this.storageKey));
    if (saved) {
      [this.#trail, this.#place, this.#edits, this.#steps] = [
        saved.trail,
        saved.place,
        new Map(saved.edits),
        saved.steps,
      ];
      this.fields.set(saved.names);
    }
    await this.refresh();
    if (this.draft) return;
    if (this.#place in this.#trail) await this.#revisit(this.#place);
    else this.#append(await call("next"));
  }

  /** Send what is unsent, and hear how the server is doing. */
  async refresh() {
    for (const change of this.outbox.changes()) {
      if (change.after.text === this.draft?.row.text && same(change.after.spans, this.draft.spans)) await this.accept();
      else await this.#send(change, false).catch((error) => this.#reopen(change.after, error));
    }
    this.#hear(await call("state"));
  }

  edit(spans) {
    const { row } = this.draft;
    if (same(spans, this.draft.spans)) return;
    this.#did({ text: row.text, spans: this.draft.spans });
    this.#show(row, spans);
  }

  /** Take the latest model's cut if the row had none, is unedited and is not `inUse()`. Else return it if it is news. */
  async newerCut(inUse) {
    const { row } = this.draft;
    const latest = await call("row", { text: row.text });
    if (this.draft?.row !== row || row.answer || latest.confidence === null) return null;
    if (row.confidence === null && !this.edited && !inUse()) this.#show(latest);
    return same(latest.spans, this.draft.row.spans) || same(latest.spans, this.draft.spans) ? null : latest;
  }

  useCut(row) {
    this.#did({ text: row.text, spans: this.draft.spans });
    this.#show(row, row.spans);
  }

  async accept() {
    const { row, spans } = this.draft;
    const proposed = row.confidence === null ? null : same(spans, row.spans);
    const accepted = row.answer ? row.answer.accepted && same(spans, row.answer.spans) : proposed;
    const change = { before: row.answer, after: { text: row.text, spans: bare(spans), accepted } };
    const atEnd = this.#place === this.#trail.length - 1;
    const next = await this.#send(change, atEnd).catch((error) => this.#reopen(change.after, error));
    this.#did({ text: row.text, spans, changes: [change] });
    if (atEnd) this.#append(next);
    else await this.#revisit(this.#place + 1);
  }

  async skip() {
    const { row, spans } = this.draft;
    if (this.#place < this.#trail.length - 1) await this.#revisit(this.#place + 1);
    else this.#append(await call("next", { skip: row.text }));
    this.#did({ text: row.text, spans });
  }

  async back() {
    if (this.canGoBack) await this.#revisit(this.#place - 1);
  }

  /** Open a row out of turn. Accepting it comes back to the row that was open. */
  async open(text, spans) {
    const row = await call("row", { text });
    if (this.#trail[this.#place] !== text) {
      const [earlier, later] = [this.#trail.slice(0, this.#place), this.#trail.slice(this.#place)];
      const others = (texts) => texts.filter((other) => other !== text);
      this.#trail = [...others(earlier), text, ...others(later)];
      this.#place = others(earlier).length;
    }
    this.#show(row, spans);
  }

  async undo() {
    const step = this.#steps.at(-1);
    if (!step) return;
    if (step.changes) {
      const changes = step.changes.map(({ before, after }) => ({ before: after, after: before }));
      const { state } = await call("change", { changes }).catch((error) => {
        if (error instanceof Conflict) this.#steps.pop();
        throw error;
      });
      if (step.names) this.fields.set(step.names);
      if (step.edits) this.#edits = new Map(step.edits);
      this.#hear(state);
    }
    if (!step.changes && step.text === this.draft?.row.text) this.#show(this.draft.row, step.spans);
    else if (step.text) await this.open(step.text, step.spans);
    this.#steps.pop();
  }

  /** Rename a field everywhere, or delete it if `name` is null. */
  async rename(old, name) {
    const { changes, state } = await call("rename", { old, new: name });
    const [text, spans, names] = [this.draft?.row.text, this.draft?.spans, this.fields.names];
    this.#did({ text, spans, changes, names, edits: [...this.#edits] });
    const named = (label) => (label === old ? name : label);
    const renamed = (some) => some.map((span) => ({ ...span, label: named(span.label) })).filter((span) => span.label);
    this.#edits = new Map([...this.#edits].map(([other, edits]) => [other, renamed(edits)]));
    this.fields.set(names.map(named).filter(Boolean));
    if (text) {
      const { row } = this.draft;
      const answer = row.answer && { ...row.answer, spans: renamed(row.answer.spans) };
      this.#show({ ...row, answer, spans: renamed(row.spans) }, renamed(spans));
    }
    this.#hear(state);
  }

  async #send(change, next) {
    this.outbox.put(change);
    const { row, state } = await call("change", { changes: [change], next }).catch((error) => {
      if (!(error instanceof Unreachable)) this.outbox.drop(change.after.text);
      throw error;
    });
    this.outbox.drop(change.after.text);
    this.#edits.delete(change.after.text);
    this.#hear(state);
    return row;
  }

  /** A refused answer goes back in front of the person. After a conflict, undo shows the other answer. */
  async #reopen({ text, spans }, error) {
    if (error instanceof Unreachable) throw error;
    this.#edits.set(text, spans);
    await this.open(text, spans);
    if (!(error instanceof Conflict)) throw error;
    this.#did({ text, spans: this.draft.row.answer?.spans ?? [] });
    throw new Conflict(`${error.message} Accept again to keep yours, or undo to see the other.`);
  }

  async #revisit(place) {
    const row = await call("row", { text: this.#trail[place] });
    this.#place = place;
    this.#show(row);
  }

  #append(row) {
    this.#trail = [...this.#trail.slice(-REMEMBERED), ...(row ? [row.text] : [])];
    this.#place = this.#trail.length - (row ? 1 : 0);
    this.#show(row);
  }

  #show(row, spans) {
    const given = row && (row.answer ?? row).spans;
    spans ??= this.#edits.get(row?.text) ?? given;
    if (row && same(spans, given)) this.#edits.delete(row.text);
    else if (row) this.#edits.set(row.text, spans);
    this.draft = row && new Draft(row, spans);
    this.fields.set([...this.fields.names, ...(spans ?? []).map((span) => span.label)]);
    this.shown(this.draft);
  }

  #hear(state) {
    this.state = state;
    this.fields.update(state.fields, this.draft?.spans.map((span) => span.label) ?? []);
    this.told(state);
  }

  #did(step) {
    this.#steps = [...this.#steps.slice(-REMEMBERED), step];
  }

  #remember() {
    const saved = { trail: this.#trail, place: this.#place, edits: [...this.#edits], names: this.fields.names };
    // The steps may not fit, and the edits matter more.
    sessionStorage.setItem(this.storageKey, JSON.stringify({ ...saved, steps: [] }));
    sessionStorage.setItem(this.storageKey, JSON.stringify({ ...saved, steps: this.#steps }));
  }
}
