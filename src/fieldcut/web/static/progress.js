// How the work is going: the counts, and the plot of how often recent proposals needed no change.

import { byId, count, percent } from "./dom.js";

// Proposals in the running share: more steady the line, fewer show progress sooner.
const RECENT = 10;
// The page asks about the hardest rows, so when this share of them need no change, there is little left to teach.
const ENOUGH = 0.8;
// The model must also expect this share of all rows to be right, since ten proposals can miss whole kinds of row.
const RIGHT_ENOUGH = 0.9;
const PLOTTED = 40;

export function showProgress({ answered, right, accepted, model }) {
  byId("answered").textContent = count(answered);
  byId("right").textContent = right === null || model === null ? "–" : percent(right);
  const recent = (end) => accepted.slice(Math.max(0, end - RECENT), end);
  const share = (end) => recent(end).filter(Boolean).length / recent(end).length;
  const last = recent(accepted.length);
  const steady = last.length === RECENT && share(accepted.length) >= ENOUGH;
  const enough = steady && right >= RIGHT_ENOUGH;
  const advice = enough ? ". Stop if the table looks right." : steady ? ". Check the table's first rows." : "";
  byId("verdict").textContent = last.length
    ? `${last.filter(Boolean).length} of the last ${last.length} needed no change${advice}`
    : "No proposals answered yet";
  byId("progress").classList.toggle("enough", enough);
  const first = Math.max(0, accepted.length - PLOTTED);
  draw(accepted.slice(first).map((unchanged, index) => ({ unchanged, share: share(first + index + 1) })));
}

/** A line for the running share, over a tick for each proposal: tall if it was accepted as it stood. */
function draw(points) {
  const step = 292 / Math.max(points.length - 1, RECENT + 4);
  const x = (index) => 4 + index * step;
  const y = (share) => 42 - 38 * share;
  const line = points.map(({ share }, index) => `${x(index)},${y(share)}`).join(" ");
  const ticks = points.map(({ unchanged }, index) =>
    shape("path", unchanged ? "unchanged" : "corrected", { d: `M${x(index)},54v${unchanged ? -6 : -0.1}` }),
  );
  const marks = points.length && [
    shape("polygon", "area", { points: `${x(0)},${y(0)} ${line} ${x(points.length - 1)},${y(0)}` }),
    shape("polyline", "share", { points: line }),
    shape("circle", "latest", { cx: x(points.length - 1), cy: y(points.at(-1).share), r: 3 }),
  ];
  const rule = (name, share) => shape("path", name, { d: `M0,${y(share)}H300` });
  byId("plot").replaceChildren(rule("axis", 0), rule("goal", ENOUGH), ...(marks || []), ...ticks);
}

function shape(tag, name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries({ class: name, ...attributes })) made.setAttribute(key, value);
  return made;
}
