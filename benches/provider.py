"""A provider on loopback that sends whatever bytes it is given."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer


@dataclass
class Provider:
    """What the server sends next, and the body that it last received."""

    content_type: str = ""
    chunks: Iterable[bytes] = ()
    length: int | None = None
    request: bytes = b""


@contextmanager
def serving(provider: Provider) -> Iterator[int]:
    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            provider.request = self.rfile.read(int(self.headers["content-length"]))
            self.send_response_only(200)
            self.send_header("content-type", provider.content_type)
            if provider.length:
                self.send_header("content-length", str(provider.length))
            self.end_headers()
            # The client hangs up on an endless reply.
            with suppress(ConnectionError):
                for chunk in provider.chunks:
                    self.wfile.write(chunk)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
