"""Writes each fuzz target's first inputs into a folder, mostly from the bundled packages."""

import gzip
import json
import re
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
CASSETTES = [
    b"interactions:\n- request: {method: POST, uri: 'https://a.test/b?key=c', body: '{}', headers: {d: [e]}}\n"
    b"  response: {status: {code: 200}, headers: {Content-Encoding: [gzip]}, body: {string: !!binary H4sI}}\n",
    b"http_interactions:\n- request: &r {method: post, uri: 'https://a.test/b', body: {base64_string: e30=}}\n"
    b"  response: {status: {code: 200}, body: {string: a}}\n  recorded_at: Thu, 01 Jan 2026 00:00:00 GMT\n",
    b"version: 2\ninteractions:\n- request: {method: POST, url: 'https://a.test/b', body: '{}'}\n"
    b"  response: {code: 200, body: a, headers: {}}\n",
    b"when: {method: POST, path: /b, body: '{}'}\nthen: {status: 200, header: [{name: a, value: b}], body: c}\n",
    b'{"log":{"entries":[{"request":{"method":"POST","url":"https://a.test/b","headers":[],"postData":{"text":"{}"}},'
    b'"response":{"status":200,"headers":[],"content":{"encoding":"base64","text":"e30="}}}]}}',
]
WITH_SECRETS = [
    b'{"access_token":"@","url":"https://me:@@example.test/?token=@","error":{"message":"org-@ ab***cd"}}',
    b"grant_type=refresh_token&refresh_token=@&code=@&x=%40",
    b'data: {"index":0,"delta":"n7Qx\\/Lm0\\u002b"}\n\ndata: {"index":0,"delta":"Zr8Tb61Wd4f9Xq2"}\n\n',
    b'--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n@\r\n--b--\r\n',
]


def frame(name: str, payload: bytes) -> bytes:
    """A binary event with right checksums, which a fuzzer would not find by itself."""
    header = b"\x0b:event-type\x07" + struct.pack(">H", len(name)) + name.encode()
    lengths = struct.pack(">II", 16 + len(header) + len(payload), len(header))
    start = lengths + struct.pack(">I", zlib.crc32(lengths)) + header + payload
    return start + struct.pack(">I", zlib.crc32(start))


def reply(response: dict[str, Any]) -> bytes:
    def sent(chunk: dict[str, Any]) -> bytes:
        if "json" not in chunk:
            return str(chunk.get("text", "")).encode()
        name, data = chunk.get("event", "message"), json.dumps(chunk["json"]).encode()
        framed = {"sse": b"event: %s\ndata: %s\n\n" % (name.encode(), data), "aws-eventstream": frame(name, data)}
        return framed.get(response.get("framing", ""), data + b"\n")

    return b"".join(map(sent, response["chunks"]))


def seeds() -> Iterator[tuple[str, bytes]]:
    for manifest in sorted(CHECKOUT.glob("packages/*/package.toml")):
        # Without their types, a package is its manifest alone.
        yield "templates", re.sub(rb'(?m)^#.*\n|^types = .*\n|\btype = "[A-Z]\w+", ', b"", manifest.read_bytes())
    for file in sorted(CHECKOUT.glob("packages/*/recordings/**/*.json")):
        recording = json.loads(file.read_bytes())
        request, body = recording["request"], reply(recording["response"])
        yield "framing", body
        yield "scrubber", b"\0" + body
        yield "request_reader", f"{request['path']}\n{json.dumps(request.get('body'))}".encode()
        if file.stem.startswith("stream"):
            yield "cassettes", file.read_bytes()
    yield from (("scrubber", bytes([choice]) + body) for body in WITH_SECRETS for choice in range(6))
    yield from (("cassettes", seed) for text in CASSETTES for seed in (text, gzip.compress(text)))


for number, (target, seed) in enumerate(seeds()):
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"seed-{number}").write_bytes(seed)
