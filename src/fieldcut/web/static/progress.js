// How the work is going: the answers so far, the share of rows that are right, and when to stop.

import { byId, count, element, percent, setText } from "./dom.js";

// The latest proposals that the advice rests on: more are steadier, fewer show progress sooner.
const RECENT = 10;
// The page asks about the hardest rows, so when this many of the recent ones need no change, a spot check is due.
const ENOUGH = 7;
// A spot check in which this share of rows is right is a reason to stop.
const RIGHT_ENOUGH = 0.9;
// Proposals that get a tick
const TICKS = 30;

export function showProgress(state, isChecking) {
  const { answered, partly, right, check } = state;
  setText(byId("answered"), count(answered));
  setText(byId("answered-note"), partly ? `answered, ${count(partly)} partly` : "answered");
  setText(byId("right"), right ? range(right) : "–");
  setText(byId("right-note"), `rows right${state.left ? `, ${check.measured ? "measured" : "estimated"}` : ""}`);
  const [mood, advice] = advise(state, isChecking);
  byId("progress").className = `card ${mood}`;
  setText(byId("verdict"), advice);
  const ticks = isChecking || check.measured ? check.accepted : state.accepted.slice(-TICKS);
  byId("ticks").replaceChildren(...ticks.map((unchanged) => element("i", { className: unchanged ? "" : "corrected" })));
  byId("check").hidden = isChecking || !state.left;
  byId("check").disabled = state.model === null;
  setText(byId("check"), check.accepted.length && !check.finished ? "Resume check" : "Spot check");
}

function range([low, high]) {
  return percent(low) === percent(high) ? percent(low) : `${Math.round(100 * low)}–${percent(high)}`;
}

function advise({ accepted, check, left }, isChecking) {
  const right = (proposals) => proposals.filter(Boolean).length;
  if (!left) return ["enough", "Every row is answered."];
  if (isChecking) return ["", `Spot check: row ${check.accepted.length + 1} of ${check.size}`];
  if (check.measured) {
    const found = `${right(check.accepted)} of ${check.accepted.length} random rows were right.`;
    const isEnough = right(check.accepted) >= RIGHT_ENOUGH * check.accepted.length;
    return isEnough ? ["enough", `${found} You can stop.`] : ["", `${found} More answers will help.`];
  }
  const recent = accepted.slice(-RECENT);
  if (!recent.length) return ["", "No proposals answered yet"];
  const found = `${right(recent)} of the last ${recent.length} needed no change`;
  return recent.length === RECENT && right(recent) >= ENOUGH
    ? ["due", `${found}. Time for a spot check.`]
    : ["", found];
}
