import json
import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fieldcut import Record, Span
from fieldcut.asking import server as server_module

ITEMS = ["oak table", "red bicycle", "wool coat", "desk lamp", "steel kettle", "pine shelf", "garden hose", "toy train"]
TOWNS = ["Leeds", "York", "Bath", "Köln", "Truro", "Derby", "Hull", "St Ives"]
FORMS = ["{item}; {town} ({year})", "{year} {item}, from {town}", "{town}: {item} made in {year}", "{item} / {year}"]


def sale(form, **values):
    text = form.format(**values)
    spans = [Span(text.index(v), text.index(v) + len(v), label, v) for label, v in values.items() if label in form]
    return Record(text, tuple(sorted(spans, key=lambda span: span.start)))


class Sales:
    """Rows in four forms, with their right fields. The examples show only the first form."""

    def __init__(self, count):
        chance = random.Random(0)
        records = [
            sale(
                FORMS[0] if n < 6 else chance.choice(FORMS),
                item=chance.choice(ITEMS),
                town=chance.choice(TOWNS),
                year=str(1700 + n),
            )
            for n in range(6 + count)
        ]
        self.examples, self.records = records[:6], records[6:]
        self.texts = [record.text for record in self.records]
        self.by_text = {record.text: record for record in records}
        self.asked = []

    def rows(self, messages):
        """The right answer for each row of a request."""
        rows = json.loads(messages[-1]["content"])["rows"]
        self.asked += [row["text"] for row in rows]
        spans = (self.by_text.get(row["text"], Record("")).spans for row in rows)
        fields = ([{"label": span.label, "text": span.text} for span in own] for own in spans)
        return [{"id": row["id"], "fields": own} for row, own in zip(rows, fields, strict=True)]

    def expert(self, messages):
        return json.dumps({"rows": self.rows(messages)})

    def muddler(self, messages):
        """It takes items for towns, and towns for items."""
        return self.expert(messages).replace('"item"', '"?"').replace('"town"', '"item"').replace('"?"', '"town"')


@pytest.fixture
def sales():
    return Sales(120)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"data": [{"id": "small"}, {"id": "large"}]})

    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request | {"time": time.monotonic(), "key": self.headers["Authorization"]})
            number = len(server.requests)
        reply = server.fault(number, request)
        if isinstance(reply, tuple):
            return self.send(*reply)
        content = server.sales.expert(request["messages"]) if reply is None else reply
        choice = {"message": {"content": content}, "finish_reason": "stop" if content.endswith("}]}") else "length"}
        return self.send(200, {"choices": [choice], "usage": {"total_tokens": 1000}})

    def send(self, status, body, headers=()):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(sales):
    """A server that labels `sales` rightly, unless `fault(number, request)` gives a text or (status, body, headers)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sales, server.requests, server.lock = sales, [], threading.Lock()
        server.fault, server.url = lambda *_: None, f"http://127.0.0.1:{server.server_port}/v1"
        server.handle_error = lambda *_: None  # A client that was killed reads no reply.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    """No test may use the address, key or proxy of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(server_module, "RETRIES", 2)
