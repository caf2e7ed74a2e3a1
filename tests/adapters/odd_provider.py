"""A loopback server with which `adapters/*/faults.*` confirm each fault. It shares nothing with wireproof.

A base URL's first segment names what is odd about the reply: http://127.0.0.1:PORT/stop-early. Otherwise the answer is
"Hello there", with 12 tokens in and 7 out, and the vectors are [0.0], [1.0] and [2.0].
"""

import base64
import json
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
KEY = "the-key"
PIECES = ["Hello", " there"]
TEXT = "".join(PIECES)
ERROR = {"type": "server_error", "code": "server_error", "message": "Out of order"}


def chat(odd: str, streamed: bool) -> list[Json]:
    finish = "unheard_of" if odd == "unknown-finish" else "stop"
    head = {"id": "c", "created": 1, "model": "gpt-5.4-mini", "object": "chat.completion.chunk"}
    usage = {"prompt_tokens": 12, "completion_tokens": 7, "total_tokens": 19}
    if not streamed:
        choice = {"index": 0, "message": {"role": "assistant", "content": TEXT}, "finish_reason": finish}
        return [head | {"object": "chat.completion", "choices": [choice], "usage": usage}]
    member = "refusal" if odd == "refusal" else "content"
    deltas = [({"role": "assistant", member: ""}, None), *(({member: text}, None) for text in PIECES), ({}, finish)]
    more = {"notes": [{"level": 1}]} if odd == "unknown-list" else {}
    chunks = [head | {"choices": [{"index": 0, "delta": d | more, "finish_reason": word}]} for d, word in deltas]
    return [*chunks, head | {"choices": [], "usage": usage}]


def responses(odd: str, streamed: bool) -> list[Json]:
    part = {"type": "output_text", "text": TEXT, "annotations": []}
    item = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]}
    start = {"id": "r", "object": "response", "created_at": 1, "model": "gpt-5.4-mini", "output": []}
    status = "unheard_of" if odd == "unknown-finish" else "completed"
    usage = {"input_tokens": 12, "output_tokens": 7, "total_tokens": 19}
    whole = start | {"status": status, "output": [item], "usage": usage}
    at = {"item_id": "m", "output_index": 0, "content_index": 0}
    events: list[Json] = [
        {"type": "response.created", "response": start | {"status": "in_progress"}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
        *({"type": "response.output_text.delta", "delta": text, **at} for text in PIECES),
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return events if streamed else [whole]


def messages(odd: str, streamed: bool) -> list[Json]:
    finish = {"stop_reason": "unheard_of" if odd == "unknown-finish" else "end_turn"}
    usage = {"input_tokens": 12, "output_tokens": 7}
    start = {"id": "m", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "usage": usage}
    events: list[Json] = [
        {"type": "message_start", "message": start | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": t}} for t in PIECES),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": finish, "usage": {"output_tokens": 7} if odd == "input-once" else usage},
        {"type": "message_stop"},
    ]
    return events if streamed else [start | finish | {"content": [{"type": "text", "text": TEXT}]}]


def gemini(streamed: bool) -> list[Json]:
    contents = [{"role": "model", "parts": [{"text": text}]} for text in (PIECES if streamed else [TEXT])]
    candidates: list[Json] = [{"content": content} for content in contents]
    candidates[-1]["finishReason"] = "STOP"
    return [{"candidates": [candidate]} for candidate in candidates]


def embeddings(odd: str, request: Json) -> Json:
    order = {"shuffled": [2, 0, 1], "short": [0, 1]}.get(odd, [0, 1, 2])
    if "requests" in request:
        return {"embeddings": [{"values": [float(index)]} for index in order]}
    packed = request.get("encoding_format") == "base64" and odd != "numbers"
    vectors = [base64.b64encode(struct.pack("<f", index)).decode() if packed else [float(index)] for index in order]
    data = [{"object": "embedding", "index": i, "embedding": v} for i, v in zip(order, vectors, strict=True)]
    return {"object": "list", "model": request["model"], "data": data, "usage": {"prompt_tokens": 3, "total_tokens": 3}}


def event_stream(odd: str, events: list[Json]) -> str:
    if odd == "stop-early":
        events = events[: next(at for at, event in enumerate(events) if PIECES[1] in json.dumps(event))]
    comment = ": keep-alive\n\n" if odd == "comments" else ""
    field = "data:" if odd == "no-space" else "data: "
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    text = "".join(f"{comment}{name}{field}{json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
    return text + ("data: [DONE]\n\n" if "choices" in events[0] and odd != "stop-early" else "")


def reply(odd: str, path: str, request: Json) -> tuple[str, str]:
    streamed = bool(request.get("stream")) or "alt=sse" in path
    if odd == "error-in-200":
        bodies: list[Json] = [{"type": "error", "error": ERROR} if path.endswith("/messages") else {"error": ERROR}]
    elif "embed" in path.lower():
        bodies = [embeddings(odd, request)]
    elif "/models/" in path:
        bodies = gemini(streamed)
    else:
        bodies = {"completions": chat, "responses": responses, "messages": messages}[path.split("/")[-1]](odd, streamed)
    return ("text/event-stream", event_stream(odd, bodies)) if streamed else ("application/json", json.dumps(bodies[0]))


@contextmanager
def listen(elsewhere: str) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            odd = self.path.split("/")[1]
            if odd == "redirect":
                self.answer(307, "location", f"{elsewhere}/elsewhere", "")
            elif odd == "elsewhere":
                seen = "the key arrived" if KEY in str(self.headers) else "no key arrived"
                body = {"type": "error", "error": ERROR | {"message": seen}}
                self.answer(400, "content-type", "application/json", json.dumps(body))
            else:
                self.answer(200, "content-type", *reply(odd, self.path.removesuffix("?beta=true"), request))

        def answer(self, status: int, header: str, value: str, body: str) -> None:
            self.send_response(status)
            self.send_header(header, value)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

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
