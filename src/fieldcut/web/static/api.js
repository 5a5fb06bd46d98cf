// Talking to the server, and keeping the answers that it has not confirmed.

export class Refused extends Error {}
export class Conflict extends Refused {}
export class Unreachable extends Error {}

const GONE = "The server has stopped. Run the same fieldcut label command again.";
const RESTARTED = "The server has restarted. Open the new address that it printed.";

async function post(action, body, read) {
  let response, result;
  try {
    response = await fetch(`api/${action}`, { method: "POST", body: JSON.stringify(body) });
    result = await (response.ok ? read(response) : response.text());
  } catch {
    throw new Unreachable(GONE);
  }
  if (response.ok) return result;
  if (response.status === 403) throw new Unreachable(RESTARTED);
  const message = result.startsWith("{") ? JSON.parse(result).error : "The server failed. See its terminal.";
  throw response.status === 409 ? new Conflict(message) : new Refused(message);
}

export const call = (action, body = {}) => post(action, body, (response) => response.json());

/** Save the reply as the file `name`. Resolves to the server's notes on it. */
export async function download(action, body, name) {
  const read = async (response) => [await response.blob(), JSON.parse(response.headers.get("Fieldcut-Notes"))];
  const [file, notes] = await post(action, body, read);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return notes;
}

/** Unconfirmed changes, in the browser's storage: they outlive the tab, and any tab for this file can send them. */
export class Outbox {
  constructor(key) {
    this.prefix = `fieldcut:${key}:unsent:`;
  }

  // One entry for each row, so that two tabs never overwrite each other's.
  put(change) {
    localStorage.setItem(this.prefix + change.after.text, JSON.stringify(change));
  }

  drop(text) {
    localStorage.removeItem(this.prefix + text);
  }

  changes() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => JSON.parse(localStorage.getItem(key)));
  }
}
