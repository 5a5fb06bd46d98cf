// The spans of a row that is being edited. Offsets are code points, as in Python; a range is {first, last} tokens.

export const WORD = /[\p{L}\p{N}\p{S}]/u;

export const bare = (spans) => spans.map(({ start, end, label }) => ({ start, end, label }));
export const same = (some, others) => JSON.stringify(bare(some)) === JSON.stringify(bare(others));
export const between = (one, other) => ({ first: Math.min(one, other), last: Math.max(one, other) });

export class Draft {
  constructor(row, spans) {
    this.row = row;
    this.spans = spans;
    this.characters = Array.from(row.text);
    // The edges that the row came with count too, so that no edit renumbers the tokens.
    const edges = [...spans, ...row.spans].flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
    this.tokens = splitAt(row.tokens, edges);
  }

  text(start, end) {
    return this.characters.slice(start, end).join("");
  }

  isWord(token) {
    return WORD.test(this.text(...this.tokens[token]));
  }

  offsets({ first, last }) {
    return { start: this.tokens[first][0], end: this.tokens[last][1] };
  }

  range({ start, end }) {
    return {
      first: this.tokens.findIndex((token) => token[1] > start),
      last: this.tokens.findLastIndex((token) => token[0] < end),
    };
  }

  spanAt(token) {
    const [start, end] = this.tokens[token];
    return this.spans.find((span) => span.start < end && start < span.end);
  }

  /** The spans once `range` is marked as `label`, or unmarked if that is null. Spans that it overlaps are shortened. */
  marked(range, label, without = null) {
    const { start, end } = this.offsets(range);
    const kept = this.spans.flatMap((span) => {
      if (span === without) return [];
      if (span.end <= start || end <= span.start) return [span];
      const { first, last } = this.range(span);
      return [this.#remnant(span, first, range.first - 1, -1), this.#remnant(span, range.last + 1, last, 1)].flat();
    });
    return [...kept, ...(label === null ? [] : [{ start, end, label }])].sort((a, b) => a.start - b.start);
  }

  /** What is left of a span on one side of a cut, less the separator that the cut would leave dangling. */
  #remnant(span, first, last, side) {
    if (side > 0) while (first <= last && this.#separates(first)) first++;
    else if (!this.#keepsSeparators(span)) while (first <= last && this.#separates(last)) last--;
    const words = first <= last && WORD.test(this.text(this.tokens[first][0], this.tokens[last][1]));
    return words ? [{ ...this.offsets({ first, last }), label: span.label }] : [];
  }

  #keepsSeparators(span) {
    return this.#separates(this.range(span).last);
  }

  #separates(token) {
    return /^[,;:|–—、，；،-]$/.test(this.text(...this.tokens[token]));
  }

  /** The first word after `token`, or null. */
  nextWord(token) {
    for (let next = token + 1; next < this.tokens.length; next++) if (this.isWord(next)) return next;
    return null;
  }

  /** The first word after `token` that is in no field, or null. */
  nextUnmarked(token) {
    do token = this.nextWord(token);
    while (token !== null && this.spanAt(token));
    return token;
  }

  /** The last token of the phrase that starts at `token`: before spaced punctuation, a new line or a field's edge. */
  phraseEnd(token) {
    const gap = (after) => this.text(this.tokens[after][1], this.tokens[after + 1]?.[0]);
    for (let last = token; ; last++) {
      if (last + 1 === this.tokens.length || gap(last).includes("\n")) return last;
      if (this.spanAt(last + 1) !== this.spanAt(token)) return last;
      if (this.isWord(last + 1)) continue;
      const inWord = !gap(last) && !gap(last + 1) && last + 2 < this.tokens.length && this.isWord(last + 2);
      if (!inWord || /[,;:(、，。]/.test(this.text(...this.tokens[last + 1]))) return last;
    }
  }
}

/** `spans`, once each of `renames` is made in turn. One is [old, new], and a new name of null deletes the field. */
export function renamed(spans, renames) {
  return spans.map((span) => ({ ...span, label: newName(span.label, renames) })).filter((span) => span.label);
}

export const newName = (name, renames) => renames.reduce((now, [old, next]) => (now === old ? next : now), name);

/** An imported example may cut inside a token. Splitting the token there keeps its span as it was. */
function splitAt(tokens, edges) {
  return tokens.flatMap(([start, end]) => {
    const cuts = [start, ...new Set(edges.filter((edge) => start < edge && edge < end)), end];
    return cuts.slice(1).map((cut, index) => [cuts[index], cut]);
  });
}
