"""Using `fieldcut label` from outside, as a person does. The tests and the benchmark share it."""

import http.client
import json
import shutil
import subprocess
import sys
import threading
import time
from urllib.parse import urlsplit

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 300  # Seconds, since the first model on a fresh machine has kernels to compile.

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


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=["--disable-background-networking"])


def saved(path):
    """The spans of each text in an answers file."""
    records = map(json.loads, path.read_bytes().splitlines())
    return {r["text"]: [(span["start"], span["end"], span["label"]) for span in r["spans"]] for r in records}


class Command:
    """A running `fieldcut label`."""

    def __init__(self, *arguments):
        line = [sys.executable, "-m", "fieldcut", "label", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.communicate()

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

    def wait_until_learned(self):
        deadline = time.monotonic() + PATIENCE
        while self.call("state")["learning"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def answer_until_killed(self, seconds):
        """Answer rows as fast as possible, with a kill after `seconds`. Returns the texts that were confirmed."""
        confirmed, row = [], self.call("next")
        killer = threading.Timer(seconds, self.process.kill)
        killer.start()
        try:
            while row:
                start, end = row["tokens"][0]
                after = {"text": row["text"], "spans": [{"start": start, "end": end, "label": "first"}]}
                row = self.call("change", changes=[{"before": None, "after": after}], next=True)["row"]
                confirmed.append(after["text"])
        except (OSError, http.client.HTTPException):
            pass
        killer.join()
        return confirmed


class Person:
    """Somebody at the page, who knows only what it shows."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        page.wait_for_selector("#record .token")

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

    def settle(self):
        self.page.wait_for_selector("#card:not([aria-busy=true])")

    def wait_for_proposal(self):
        self.page.wait_for_selector("#row-note:has-text('proposed')", timeout=1000 * PATIENCE)

    def token(self, offset):
        """The token that holds a code point, or the first after it."""
        tokens = self.page.evaluate(_READ_ROW)["tokens"]
        return self.page.locator("#record .token").nth(next(i for i, (_, end) in enumerate(tokens) if end > offset))

    def drag(self, start, end):
        self.page.keyboard.press("Escape")
        first, last = (self.token(offset).bounding_box() for offset in (start, end - 1))
        if first == last:
            self.token(start).dblclick()
            return
        self.page.mouse.move(first["x"] + first["width"] / 2, first["y"] + first["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(last["x"] + last["width"] / 2, last["y"] + last["height"] / 2, steps=2)
        self.page.mouse.up()

    def mark(self, start, end, label):
        self.drag(start, end)
        self.name(label)

    def name(self, label):
        if not self.page.locator("#new-field:focus").count():
            self.page.keyboard.press("n")
        self.page.keyboard.insert_text(label)
        self.page.keyboard.press("Enter")

    def correct(self, spans):
        """Make the row's spans into `spans`. Returns how many had to be marked or unmarked."""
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

    def download(self, button, path):
        with self.page.expect_download(timeout=1000 * PATIENCE) as download:
            self.page.click(button)
        download.value.save_as(path)
        return download.value.suggested_filename
