"""A client and an upstream with nothing of wireproof in them, to confirm what it finds."""

import http.client
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]


@dataclass
class Reply:
    text: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    # Whether the connection breaks after the text.
    breaks: bool = False

    @property
    def json(self) -> Json:
        return dict(json.loads(self.text))

    @property
    def events(self) -> list[Json]:
        return [json.loads(line[5:]) for line in self.text.split("\n") if line.startswith(("data: {", "data:{"))]


def whole(body: Json, status: int = 200) -> Reply:
    return Reply(json.dumps(body), status, {"content-type": "application/json"})


def stream(*events: Json) -> Reply:
    lines = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    text = "".join(
        f"{name}data: {json.dumps(e, ensure_ascii=False)}\n\n" for name, e in zip(lines, events, strict=True)
    )
    return Reply(text, headers={"content-type": "text/event-stream"})


def post(url: str, body: Json, headers: dict[str, str]) -> Reply:
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=600)
    connection.request("POST", parts.path, json.dumps(body), {"content-type": "application/json", **headers})
    response = connection.getresponse()
    said = {name.lower(): value for name, value in response.getheaders()}
    try:
        return Reply(response.read().decode(), response.status, said)
    except http.client.IncompleteRead as broken:
        return Reply(broken.partial.decode(), response.status, said, breaks=True)
    finally:
        connection.close()


@contextmanager
def upstream(port: int, reply: Reply) -> Iterator[list[Json]]:
    """Answers every request with `reply`, and collects their bodies."""
    received: list[Json] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            received.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(reply.status)
            for name, value in (reply.headers | {"transfer-encoding": "chunked", "connection": "close"}).items():
                self.send_header(name, value)
            self.end_headers()
            body = reply.text.encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(body), body) + (b"" if reply.breaks else b"0\r\n\r\n"))

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield received
        finally:
            server.shutdown()
