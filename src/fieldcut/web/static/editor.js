// The row on the page: drawing it, and selecting and marking its tokens by pointer or key.

import { byId, counted, element } from "./dom.js";
import { between } from "./draft.js";

// A proposed field less likely than this is flagged: higher catches more mistakes, lower flags fewer right fields.
const UNSURE = 0.6;
// A row of more characters is set smaller.
const LONG = 220;

export class Editor {
  draft = null;
  selection = null; // A range of tokens
  #stepped = null; // The selection, if it is a single word that was stepped onto
  #marked = null; // The selection, if it has just been given its field
  #tokens = [];
  #node = byId("record");

  /**
   * `edit(spans)` is called with each change, and `selected()` whenever the selection moves.
   * `pressed()` is called before the pointer starts a selection, and `offer(token)` where it ends one.
   */
  constructor(fields, { edit, selected, pressed, offer }) {
    Object.assign(this, { fields, edit, selected, pressed, offer });
    this.#node.onpointerdown = (event) => this.#press(event);
    this.#node.ondblclick = (event) => {
      const token = this.#tokenAt(event);
      if (token !== null) this.#offer(between(token, token));
    };
    this.#node.onscroll = () => this.#countHidden();
    byId("above").onclick = () => this.#scrollPage(-1);
    byId("below").onclick = () => this.#scrollPage(1);
    new ResizeObserver(() => requestAnimationFrame(() => this.#layOut())).observe(this.#node);
  }

  /** The span that the selection covers exactly, if there is one. */
  get span() {
    const span = this.selection && this.draft.spanAt(this.selection.first);
    const range = span && this.draft.range(span);
    return range && range.first === this.selection.first && range.last === this.selection.last ? span : null;
  }

  get backwards() {
    return getComputedStyle(this.#node).direction === "rtl";
  }

  /** Whether something is selected, or is being selected. */
  get isInUse() {
    return Boolean(this.selection || this.#node.onpointerup);
  }

  get touchesField() {
    const { start, end } = this.draft.offsets(this.selection);
    return this.draft.spans.some((span) => span.start < end && start < span.end);
  }

  /** Where a token is on the screen. */
  box(token) {
    return this.#tokens[token].getBoundingClientRect();
  }

  /** Draw `draft`. The selection stays if the tokens do. */
  show(draft) {
    const isSameRow = draft?.row.text === this.draft?.row.text;
    const selection = isSameRow && draft?.tokens.length === this.#tokens.length ? this.selection : null;
    this.#release();
    this.draft = draft;
    this.#tokens = [];
    const pieces = [];
    let done = 0;
    for (const span of draft?.spans ?? []) {
      pieces.push(...this.#run(done, span.start), this.#mark(span));
      done = span.end;
    }
    this.#node.replaceChildren(...pieces, ...(draft ? this.#run(done, draft.characters.length) : []));
    this.#node.classList.toggle("long", draft?.characters.length > LONG);
    if (!isSameRow) this.#node.scrollTop = 0;
    this.#layOut();
    this.select(selection);
  }

  /** Select `range`, or nothing, and scroll to the token `seen`. */
  select(range, seen = range?.last) {
    if (!this.#tokens.length) range = null;
    this.selection = range;
    const span = this.span;
    for (const node of this.#node.querySelectorAll(".selected")) node.classList.remove("selected");
    if (span) this.#tokens[range.first].parentNode.classList.add("selected");
    else if (range) this.#highlight(range);
    if (range) this.#tokens[seen].scrollIntoView({ block: "nearest" });
    this.selected();
  }

  /** Give the selection a field, or none if `label` is null. Returns whether that changed the row. */
  mark(label) {
    this.#marked = label === null ? null : this.selection;
    return this.edit(this.draft.marked(this.selection, label));
  }

  /** Select the next word, if it is in no field. */
  advance() {
    const next = this.draft.nextWord(this.selection.last);
    if (next !== null && !this.draft.spanAt(next)) this.#stepTo(next);
  }

  moveByToken(step) {
    const range = this.selection;
    if (!range) return this.#stepTo(step > 0 ? 0 : Infinity);
    if (range === this.#marked && step > 0) return this.#stepTo(this.draft.nextWord(range.last) ?? Infinity);
    // From a whole field, the arrows step onto its own ends, so that it can be split.
    if (this.span && range.first < range.last) return this.#stepTo(step > 0 ? range.first : range.last);
    this.#stepTo(step > 0 ? range.last + 1 : range.first - 1);
  }

  moveByField(step) {
    const ranges = this.draft.spans
      .map((span) => this.draft.range(span))
      .filter(({ first, last }) => first >= 0 && first <= last);
    const here = this.selection;
    const own = here && !this.span && this.draft.spanAt(here.first);
    const after = ranges.find((range) => here && range.first > here.first) ?? ranges[0];
    const before = ranges.findLast((range) => here && range.first < here.first) ?? ranges.at(-1);
    this.select((own ? this.draft.range(own) : step > 0 ? after : before) ?? here);
  }

  /** Move the "first" or "last" edge of the selection, and with it that of the selected field. */
  moveEdge(edge, step) {
    if (!this.selection) return this.moveByToken(1);
    const range = { ...this.selection, [edge]: this.#clamp(this.selection[edge] + step) };
    if (range.first <= range.last) this.#resize(this.span, range, range[edge]);
  }

  /** Select the next unmarked phrase, or extend the selection by one. It never crosses a field's edge. */
  growPhrase() {
    const { draft, selection } = this;
    if (!selection || this.span) {
      const first = draft.nextUnmarked(selection?.last ?? -1);
      if (first !== null) this.select({ first, last: draft.phraseEnd(first) });
      return;
    }
    const end = draft.phraseEnd(selection.last);
    const next = draft.nextWord(end) ?? this.#clamp(Infinity);
    // A word that was stepped onto may be a whole phrase, so the first press takes no more than its phrase.
    const stays = end > selection.last || selection === this.#stepped || draft.spanAt(next) !== draft.spanAt(end);
    this.select({ first: selection.first, last: stays ? end : draft.phraseEnd(next) });
  }

  #stepTo(token) {
    this.#stepped = between(this.#clamp(token), this.#clamp(token));
    this.select(this.#stepped);
  }

  #resize(span, range, seen) {
    if (span) this.edit(this.draft.marked(range, span.label, span));
    this.select(range, seen);
  }

  #clamp(token) {
    return Math.max(0, Math.min(token, this.draft.tokens.length - 1));
  }

  #offer(range, beside = range.last) {
    this.select(range, beside);
    this.offer(beside);
  }

  #press(event) {
    if (event.button || !this.#tokens.length) return;
    const pressed = this.#tokenAt(event);
    const mark = event.target.closest("mark");
    const own = mark && this.draft.range(mark.span);
    if (own && !(own.first >= 0 && own.first <= own.last)) return; // An imported span may hold only spaces.
    const edge = event.target.dataset.edge;
    const isOnTag = event.target.closest(".tag");
    this.pressed(); // It may redraw the row, so the event's target is read first.
    if (isOnTag) return this.#offer(own, own.first);
    if (pressed === null && !edge) return this.select(null);
    const extending = event.shiftKey && this.selection;
    const anchor = edge ? own[edge === "first" ? "last" : "first"] : extending ? this.selection.first : pressed;
    let reached = edge ? own[edge] : pressed;
    let dragged = extending;
    this.#node.setPointerCapture(event.pointerId);
    this.#node.onpointermove = (move) => {
      const far = Math.hypot(move.clientX - event.clientX, move.clientY - event.clientY) > 5;
      if (!far && !dragged) return;
      dragged = true;
      reached = this.#tokenAt(move, Infinity);
      this.select(between(anchor, reached), reached);
    };
    this.#node.onpointerup = this.#node.onpointercancel = () => {
      this.#release();
      if (edge && dragged) this.#resize(this.draft.spanAt(own.first), between(anchor, reached), reached);
      else this.#offer(own && !dragged ? own : between(anchor, reached), reached);
    };
  }

  #release() {
    this.#node.onpointermove = this.#node.onpointerup = this.#node.onpointercancel = null;
  }

  /** The token nearest to the pointer, on its line if one is, or null if none is within `reach` pixels. */
  #tokenAt({ clientX: x, clientY: y }, reach = 40) {
    let nearest = null;
    this.#tokens.forEach((node, token) => {
      for (const box of node.getClientRects()) {
        const distance = Math.max(box.left - x, 0, x - box.right) + 4 * Math.max(box.top - y, 0, y - box.bottom);
        if (distance < reach) [nearest, reach] = [token, distance];
      }
    });
    return nearest;
  }

  #highlight({ first, last }) {
    const extent = document.createRange();
    extent.setStart(this.#tokens[first].firstChild, 0);
    extent.setEnd(this.#tokens[last].firstChild, 1);
    for (const node of this.#node.querySelectorAll(".token, .space")) {
      if (extent.intersectsNode(node)) node.classList.add("selected");
    }
  }

  /** The tokens and spaces from `start` to `end`. */
  #run(start, end) {
    const { draft } = this;
    const pieces = [];
    const space = (stop) =>
      start < stop && pieces.push(element("span", { className: "space" }, draft.text(start, stop)));
    while (draft.tokens[this.#tokens.length]?.[0] < end) {
      const token = draft.tokens[this.#tokens.length];
      space(token[0]);
      this.#tokens.push(element("span", { className: "token" }, draft.text(...token)));
      pieces.push(this.#tokens.at(-1));
      start = token[1];
    }
    space(end);
    return pieces;
  }

  #mark(span) {
    const unsure = (span.confidence ?? 1) < UNSURE;
    const tag = element("span", { className: "tag" }, element("bdi", {}, span.label), unsure ? " ?" : "");
    const [first, last] = ["first", "last"].map((edge) => {
      const handle = element("span", { className: "handle" });
      handle.dataset.edge = edge;
      return handle;
    });
    const mark = element("mark", { span, className: unsure ? "unsure" : "" });
    mark.append(tag, first, ...this.#run(span.start, span.end), last);
    return this.fields.tint(mark, span.label);
  }

  #layOut() {
    this.#spaceTags();
    this.#countHidden();
  }

  /** Say how many fields start above or below the part of the row that is in view. */
  #countHidden() {
    const { top, bottom } = this.#node.getBoundingClientRect();
    const starts = [...this.#node.querySelectorAll("mark")].map((mark) => mark.getClientRects()[0]);
    const hidden = {
      above: starts.filter((box) => box.top < top).length,
      below: starts.filter((box) => box.bottom > bottom).length,
    };
    for (const [side, fields] of Object.entries(hidden)) {
      byId(side).hidden = !fields;
      byId(side).textContent = `${counted(fields, "more field")} ${side}`;
    }
  }

  #scrollPage(step) {
    this.#node.scrollBy(0, 0.8 * step * this.#node.clientHeight);
  }

  /**
   * Tags float above the text. Where one would run into the next, the field under it is given room. Where one would
   * run off the side, its field starts a new line.
   */
  #spaceTags() {
    const marks = [...this.#node.querySelectorAll("mark")];
    for (const mark of marks) mark.style.marginInlineEnd = "";
    for (const lineBreak of this.#node.querySelectorAll("br")) lineBreak.remove();
    const tagOf = (mark) => mark.firstChild.getBoundingClientRect();
    marks.forEach((mark, index) => {
      if (index) {
        const [one, other] = [marks[index - 1], mark].map(tagOf);
        const [toRight, toLeft] = [one.right - other.left + 6, other.right - one.left + 6];
        const touches = Math.abs(one.top - other.top) < 4 && toRight > 0 && toLeft > 0;
        if (touches) marks[index - 1].style.marginInlineEnd = `${(this.backwards ? toLeft : toRight) + 1}px`;
      }
      const left = tagOf(mark).left - this.#node.getBoundingClientRect().left - this.#node.clientLeft;
      if (left < 0 || left + tagOf(mark).width > this.#node.clientWidth) mark.before(element("br"));
    });
  }
}
