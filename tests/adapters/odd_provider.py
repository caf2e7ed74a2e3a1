"""A loopback server with which `adapters/*/faults.*` confirm each fault. It shares nothing with wireproof.

A base URL's first segment names what is odd about the reply: http://127.0.0.1:PORT/stop-early. Otherwise the answer is
"Hello there", with 12 tokens in and 7 out, and the vectors are [0.0], [1.0] and [2.0]. A request that offers tools
gets calls. A GET returns the body of the latest POST.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from odd_bodies import MESSAGE, Json, bodies, error
from odd_calls import CALLS
from odd_framing import framed
from odd_native_calls import with_odd_end

KEY = "the-key"


def reply(odd: str, path: str, request: Json) -> tuple[str, bytes]:
    streamed = bool(request.get("stream")) or "alt=sse" in path or path.endswith("/converse-stream")
    calls = CALLS.get(path.split("/")[-1]) if request.get("tools") else None
    said = calls(odd, streamed) if calls else bodies(odd, path, request, streamed)
    said = with_odd_end(odd, path, said)
    return framed(odd, path, said) if streamed else ("application/json", json.dumps(said[0]).encode())


@contextmanager
def listen(elsewhere: str) -> Iterator[str]:
    received: list[bytes] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(200, {"content-type": "application/json"}, received[-1])

        def do_POST(self) -> None:
            received.append(self.rfile.read(int(self.headers["content-length"])))
            request = json.loads(received[-1])
            odd = self.path.split("/")[1]
            if odd == "redirect":
                self.answer(307, {"location": f"{elsewhere}/elsewhere"}, b"")
            elif odd == "elsewhere":
                self.refuse(400, {}, "the key arrived" if KEY in str(self.headers) else "no key arrived")
            elif odd == "too-large":
                self.refuse(413, {}, MESSAGE)
            elif odd == "rare-status":
                self.answer(505, {"content-type": "application/json"}, json.dumps({"detail": MESSAGE}).encode())
            elif odd == "exact-path" and "//" in self.path:
                self.refuse(404, {}, f"no such path: {self.path}")
            elif odd == "empty-error":
                self.answer(400, {"content-type": "text/plain"}, b"")
            elif odd == "latin-1":
                self.answer(400, {"content-type": "text/html; charset=iso-8859-1"}, "<p>Refusé</p>".encode("latin-1"))
            else:
                kind, body = reply(odd, self.path.removesuffix("?beta=true"), request)
                self.answer(200, {"content-type": kind}, body)

        def refuse(self, status: int, headers: dict[str, str], message: str) -> None:
            body = json.dumps(error(self.path, message)).encode()
            self.answer(status, headers | {"content-type": "application/json"}, body)

        def answer(self, status: int, headers: dict[str, str], body: bytes) -> None:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def odd_provider() -> Iterator[str]:
    """Yields the server's origin. Its redirects lead to a second listener, which says whether the key came along."""
    with listen("") as elsewhere, listen(elsewhere) as origin:
        yield origin


if __name__ == "__main__":
    with odd_provider() as origin:
        input(f"{origin}\nPress Enter to stop.")
