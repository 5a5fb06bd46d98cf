"""Using `fieldcut label` from outside, as a person does. The tests and the benchmark share it."""

import argparse
import http.client
import json
import shutil
import subprocess
import sys
import threading
import time
from urllib.parse import urlsplit

from fieldcut.cli import label
from fieldcut.web.server import Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 120  # Seconds, since the first model on a fresh machine has kernels to compile.

# The row's text and marked spans as the page draws them, and where each token is, all in code points.
_READ_ROW = """() => {
  const row = {text: "", spans: [], tokens: []};
  let at = 0, mark = null;
  for (const node of document.querySelectorAll("#record .token, #record .space")) {
    const start = at, home = node.closest("mark");
    row.text += node.textContent;
    at += [...node.textContent].length;
    if (node.matches(".token")) row.tokens.push([start, at]);
    if (home && home !== mark) row.spans.push([start, at, home.querySelector("bdi").textContent]);
    if (home) row.spans.at(-1)[1] = at;
    mark = home;
  }
  return row;
}"""

# The same for each row of the table.
_READ_TABLE = """() => [...document.querySelectorAll("#rows .marked")].map((cell) => {
  let text = "";
  const spans = [];
  for (const node of cell.childNodes) {
    const start = [...text].length;
    text += (node.firstChild ?? node).textContent;
    if (node.nodeName === "MARK") spans.push([start, [...text].length, node.lastChild.textContent]);
  }
  return [text, spans];
})"""

_SETTLED = """async () => {
  do await new Promise((resolve) => setTimeout(resolve, 2));
  while (document.getElementById("card").ariaBusy === "true");
}"""

_A_SECOND_LATER = """() => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 1000;
}"""

_ANSWER_DIALOG = """(dialog, value) => new Promise((resolve) => {
  dialog.addEventListener("close", resolve, {once: true});
  dialog.querySelector(`button[value="${value}"]`).click();
})"""


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=["--disable-background-networking"])


def saved(path):
    """The spans of each text in an answers file."""
    records = map(json.loads, path.read_bytes().splitlines())
    return {r["text"]: [(span["start"], span["end"], span["label"]) for span in r["spans"]] for r in records}


class Client:
    """Requests to a server at `address`, which is stopped at the end of a `with` block."""

    address = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def request(self, path, body=b"{}", method="POST", **headers):
        """The status and body of the reply. A `path` that does not start with a slash comes after the token."""
        place = urlsplit(self.address)
        connection = http.client.HTTPConnection(place.hostname, place.port, timeout=PATIENCE)
        try:
            connection.request(method, path if path.startswith("/") else place.path + path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()

    def call(self, action, **body):
        status, reply = self.request(f"api/{action}", json.dumps(body))
        assert status == 200, reply
        return json.loads(reply)

    @property
    def state(self):
        return self.call("state")["state"]

    def wait_until_learned(self):
        deadline = time.monotonic() + PATIENCE
        while self.state["working"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def table(self, view, search="", **more):
        return self.call("table", view=view, search=search, length=1000, **more)


class Served(Client):
    """`fieldcut label` in a thread of this process, which starts far sooner than a command."""

    def __init__(self, *arguments):
        parser = argparse.ArgumentParser()
        label.configure(parser)
        self.session = label.open_session(parser.parse_args(list(map(str, arguments))))
        self._server = Server(self.session, None)
        self.address = self._server.address
        self._thread = threading.Thread(target=self._server.run)
        self._thread.start()

    def stop(self):
        self._server.stop()
        self._thread.join()
        self.session.close()


class Command(Client):
    """A running `fieldcut label`."""

    def __init__(self, *arguments):
        line = [sys.executable, "-m", "fieldcut", "label", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def answer_until_killed(self, seconds):
        """Answer rows as fast as possible, with a kill after `seconds`. Returns the texts that were confirmed."""
        confirmed, row = [], self.call("next")["row"]
        killer = threading.Timer(seconds, self.process.kill)
        killer.start()
        try:
            while row:
                start, end = row["tokens"][0]
                after = {"text": row["text"], "spans": [{"start": start, "end": end, "label": "first"}]}
                row = self.call("change", changes=[{"before": None, "after": after}], next={})["row"]
                confirmed.append(after["text"])
        except (OSError, http.client.HTTPException):
            pass
        killer.join()
        return confirmed


class Person:
    """Somebody at the page, who knows only what it shows."""

    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(address)
        page.wait_for_selector("#card[aria-busy=false]")

    @property
    def text(self):
        return self.page.evaluate(_READ_ROW)["text"]

    @property
    def spans(self):
        return list(map(tuple, self.page.evaluate(_READ_ROW)["spans"]))

    def press(self, *keys):
        """Press keys, letting the page finish with each."""
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type(self, text):
        self.page.keyboard.type(text)
        self.settle()

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def settle(self):
        """Wait until the page has done what it was asked, or is asking a question."""
        self.page.evaluate(_SETTLED)

    def glance(self):
        """Let a new row be in view for long enough to be accepted or skipped, by moving the page's clock on."""
        self.page.evaluate(_A_SECOND_LATER)

    def accept(self):
        self.glance()
        self.press("Enter")

    def skip(self):
        self.glance()
        self.press("PageDown")

    def reload(self):
        self.page.reload()
        self.settle()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(50)

    def wait_for_proposal(self):
        self.page.wait_for_selector("#row-note:has-text('proposed')")

    def open(self, number):
        """Open the row with this number."""
        self.page.fill("#search", f"#{number}")
        self.page.keyboard.press("Enter")
        self.page.wait_for_selector("#search:not(:focus)")
        self.settle()

    def table(self, view=None):
        """The text and spans of each row in the table."""
        if view:
            self.page.click(f"#show-{view}")
        self.page.wait_for_selector("#file[aria-busy=false]")
        return {text: list(map(tuple, spans)) for text, spans in self.page.evaluate(_READ_TABLE)}

    def rename(self, old, new):
        self.page.get_by_label(f"Rename or delete {old}", exact=True).click()
        self.page.fill("#field-name", new or old)
        self.answer_dialog("rename" if new else "delete")

    def answer_dialog(self, value):
        self.page.wait_for_selector("dialog[open]").evaluate(_ANSWER_DIALOG, value)
        self.settle()

    def token(self, offset):
        """The token that holds a code point, or the first after it."""
        tokens = self.page.evaluate(_READ_ROW)["tokens"]
        return self.page.locator("#record .token").nth(next(i for i, (_, end) in enumerate(tokens) if end > offset))

    def drag(self, start, end):
        self.page.keyboard.press("Escape")
        first, last = (self.token(offset).bounding_box() for offset in (start, end - 1))
        self.page.mouse.move(first["x"] + first["width"] / 2, first["y"] + first["height"] / 2)
        if first == last:
            self.page.mouse.dblclick(first["x"] + first["width"] / 2, first["y"] + first["height"] / 2)
            return
        self.page.mouse.down()
        self.page.mouse.move(last["x"] + last["width"] / 2, last["y"] + last["height"] / 2)
        self.page.mouse.up()

    def mark(self, start, end, label):
        self.drag(start, end)
        self.name(label)

    def name(self, label):
        self.page.keyboard.insert_text(label)
        self.page.keyboard.press("Enter")

    def correct(self, spans):
        """Make the row's spans into `spans`. Returns how many had to be marked or unmarked."""
        self.page.wait_for_selector("#row-note:not(:has-text('on its way'))", state="attached")
        fixes = 0
        for span in spans:
            if span not in self.spans:
                self.mark(*span)
                fixes += 1
        for start, end, _ in set(self.spans) - set(spans):
            self.drag(start, end)
            self.page.keyboard.press("Delete")
            fixes += 1
        assert self.spans == list(spans), (self.text, self.spans, spans)
        return fixes

    def save_model(self, path):
        return self._download(path, lambda: self.page.click("#save"))

    def export(self, path, final=False, **types):
        """Export to `path`, in the format of its extension. Returns the name that the page suggests."""
        self.page.click("#export")
        self.page.select_option("#format", path.suffix)
        self.page.set_checked("#final", final)
        for field, kind in types.items():
            self.page.select_option(f"#types [name={field}]", kind)
        return self._download(path, lambda: self.answer_dialog("export"))

    def _download(self, path, start):
        with self.page.expect_download() as download:
            start()
        download.value.save_as(path)
        return download.value.suggested_filename
