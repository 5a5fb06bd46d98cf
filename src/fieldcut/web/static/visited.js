// The rows that a tab has shown, in order, and its place among them.

// Rows to go back through. More would fill the tab's storage.
const REMEMBERED = 100;

export class Visited {
  /** `place` is one past the end when no row is left to show. */
  constructor({ texts = [], place = -1 } = {}) {
    Object.assign(this, { texts, place });
  }

  /** The text that is `step` places on from the open one, or undefined. */
  at(step) {
    return this.texts[this.place + step];
  }

  /** Go to `text`, at the end. With no text, go past the end. */
  append(text) {
    const earlier = this.texts.filter((other) => other !== text).slice(-REMEMBERED);
    this.texts = text === undefined ? earlier : [...earlier, text];
    this.place = earlier.length;
  }

  /** Go to `text`, just before the open row, so that moving on comes back to that row. */
  insert(text) {
    if (this.at(0) === text) return;
    const others = (start, end) => this.texts.slice(start, end).filter((other) => other !== text);
    const [earlier, later] = [others(0, this.place), others(this.place)];
    this.texts = [...earlier, text, ...later];
    this.place = earlier.length;
  }
}
