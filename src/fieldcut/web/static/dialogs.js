// The questions that the page asks in a dialog.

import { byId, counted, element } from "./dom.js";

/** Show a dialog. Resolves to the value of the button that closes it, which is "" if it is cancelled. */
function ask(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** Resolves to the field's new name, null to delete it, or undefined to leave it. */
export async function askForName(name, uses) {
  const input = byId("field-name");
  byId("field-title").replaceChildren(element("bdi", {}, name), `, marked ${counted(uses, "time")}`);
  input.value = name;
  const closed = ask("field-dialog");
  input.select();
  const button = await closed;
  return { rename: input.value, delete: null }[button];
}

/** Resolves to "save", "discard" or "". */
export const askAboutCorrection = () => ask("unsaved-dialog");

/** Resolves to the export's settings, or null. The dialog keeps what was last chosen. */
export async function askAboutExport(names, { exports, suffix, types }) {
  const option = (value, chosen) => element("option", { value, selected: value === chosen }, value || "text");
  if (!byId("format").length) byId("format").append(...exports.map((each) => option(each, suffix)));
  const before = new Map(chosenTypes());
  const settings = names.map((name) => {
    const select = element("select", { name }, ...["", ...types].map((type) => option(type, before.get(name))));
    return element("label", { className: "setting" }, element("bdi", {}, name), select);
  });
  byId("types").replaceChildren(...settings);
  if (!(await ask("export-dialog"))) return null;
  const chosen = Object.fromEntries(chosenTypes().filter(([, type]) => type));
  const [locale, reference_date] = ["locale", "reference-date"].map((id) => byId(id).value.trim() || null);
  return { suffix: byId("format").value, final: byId("final").checked, types: chosen, locale, reference_date };
}

const chosenTypes = () => [...byId("types").querySelectorAll("select")].map(({ name, value }) => [name, value]);
