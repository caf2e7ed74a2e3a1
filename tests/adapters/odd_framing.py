"""How odd_provider.py turns a stream's events into bytes."""

import json
import struct
import zlib

from odd_bodies import PIECES, Json


def sse(odd: str, events: list[Json]) -> bytes:
    comment = ": keep-alive\n\n" if odd == "comments" else ""
    field = "data:" if odd == "no-space" else "data: "
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    text = "".join(f"{comment}{name}{field}{json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
    return (text + ("data: [DONE]\n\n" if "choices" in events[0] and not odd.startswith("stop-") else "")).encode()


def ndjson(events: list[Json]) -> bytes:
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events).encode()


def checksummed(data: bytes) -> bytes:
    return data + struct.pack(">I", zlib.crc32(data))


def aws_message(event: Json) -> bytes:
    """One message of an AWS event stream. The event's only member is its type."""
    [(kind, body)] = event.items()
    fields = {b":message-type": b"event", b":event-type": kind.encode(), b":content-type": b"application/json"}
    # A value of type 7 is a string.
    headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in fields.items())
    payload = json.dumps(body).encode()
    # The total includes both lengths and both checksums.
    prelude = checksummed(struct.pack(">II", 16 + len(headers) + len(payload), len(headers)))
    return checksummed(prelude + headers + payload)


def framed(odd: str, path: str, events: list[Json]) -> tuple[str, bytes]:
    """The content type and the body."""
    if odd == "no-events":
        return "text/event-stream", b""
    if odd == "stop-early":
        events = events[: next(at for at, event in enumerate(events) if PIECES[1] in json.dumps(event))]
    if path.endswith("/api/chat"):
        return "application/x-ndjson", ndjson(events)
    if path.endswith("/converse-stream"):
        return "application/vnd.amazon.eventstream", b"".join(map(aws_message, events))
    return "text/event-stream", sse(odd, events)
