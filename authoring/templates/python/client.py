"""A stand-in for your library, so that the adapter works from the start. It speaks the wire that wire.json
describes. Delete it, places.py, schemas.py and wire.json once adapter.py calls the real one.
"""

from __future__ import annotations

import base64
import copy
import json
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import astuple, replace
from http.client import HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, Request, build_opener

from schemas import rewrite

from places import find, listed, put, text_at
from protocol import Answer, Call, Usage, Vectors

WIRE = json.loads(Path(__file__).with_name("wire.json").read_text(encoding="utf-8"))
# A value's name in a template, or a doubled brace, which stands for one.
VALUE = re.compile(r"\{(\w+)\}|\{\{|\}\}")


class ClientError(Exception):
    """A call that failed, with the HTTP status and the seconds to wait where they are known."""

    def __init__(self, message: str, status: int | None = None, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the key to another host."""

    def redirect_request(self, *_args: Any, **_kwargs: Any) -> None:
        return None


OPENER = build_opener(NoRedirects)


class Client:
    def __init__(self, host: str, key: str | None) -> None:
        self.host = host.rstrip("/")
        self.headers = {"content-type": "application/json"}
        if key and WIRE["credential"]["scheme"] == "bearer":
            self.headers["authorization"] = f"Bearer {key}"
        elif key and WIRE["credential"]["scheme"] == "header":
            self.headers[WIRE["credential"]["header"]] = key

    def generate(self, call: Call) -> Answer:
        wire = WIRE["generate"]
        with self.post(wire, call) as response:
            body = checked(wire, json.load(response))
        text = typed_answer(wire, call, [body]) or text_at(wire["answer"], body)
        return result(wire, call, [body], text, usage(wire, response, [body]))

    def stream(self, call: Call, on_piece: Callable[[str], None]) -> Answer:
        wire = WIRE["stream"]
        seen, text, done = [], "", False
        with self.post(wire, call) as response:
            for data in FRAMINGS[wire["framing"]](response):
                if data == wire.get("end_line", "[DONE]"):
                    done = True
                    continue
                # A stream's places address the list of its events.
                event = checked(wire, [json.loads(data)])
                seen.append(event)
                done = done or bool(marked(wire.get("done_when"), event))
                if piece := text_at(wire["pieces"], event):
                    text += piece
                    on_piece(piece)
        if not done:
            raise ClientError("the stream stopped early")
        if not text and (text := typed_answer(wire, call, seen)):
            on_piece(text)
        return result(wire, call, seen, text, usage(wire, response, seen))

    def embed(self, call: Call) -> Vectors:
        wire, texts = WIRE["embed"], call.texts or []
        most = wire.get("most_texts", len(texts) or 1)
        vectors, counts = [], []
        for batch in (texts[start : start + most] for start in range(0, len(texts), most)):
            with self.post(wire, replace(call, texts=batch)) as response:
                body = checked(wire, json.load(response))
            vectors += vectors_in_order(wire, body, len(batch))
            if count := usage(wire, response, [body]):
                counts.append(astuple(count))
        return Vectors(vectors, Usage(*map(sum, zip(*counts, strict=True))) if counts else None)

    def post(self, wire: Any, call: Call) -> HTTPResponse:
        model = min([call.model, *map(call.model.removeprefix, WIRE["model_prefixes"])], key=len)
        path = wire["path"].replace("{model}", quote(model, safe="")).replace("{+model}", quote(model, safe="/@:"))
        headers = self.headers | {name: value.replace("{model}", model) for name, value in wire["headers"].items()}
        body = json.dumps(request_body(wire, replace(call, model=model))).encode()
        try:
            response: HTTPResponse = OPENER.open(Request(self.host + path, body, headers))
        except HTTPError as error:
            wait = error.headers.get("retry-after", "")
            message = error_message(error.read().decode(errors="replace"))
            raise ClientError(message, error.code, int(wait) if wait.isdigit() else None) from None
        return response


def request_body(wire: Any, call: Call) -> Any:
    how = {} if call.schema is None else wire["schema"]
    schema, instructions = rewrite(call.schema or {}, how), call.instructions
    if how.get("as") == "instructions":
        demand = f"Answer only with JSON that fits this JSON Schema:\n{compact(schema)}"
        instructions = f"{instructions}\n\n{demand}" if instructions else demand
    templates = [wire["body"], wire.get("with", {}), how.get("with", {})]
    messages: list[Any] = list(call.messages or [])
    if instructions and "instructions" not in names_in(templates):
        messages.insert(0, {"role": "system", "content": instructions})
    roles = wire.get("roles", {})
    values = {
        **vars(call),
        "instructions": instructions,
        "messages": [{**message, "role": roles.get(message["role"], message["role"])} for message in messages],
        "prompt": "\n\n".join(message["content"] for message in messages if message["content"]),
        "text": call.texts[0] if call.texts else None,
        "max_output": call.max_output or wire.get("default_max_output"),
    }
    body: dict[str, Any] = {}
    for template in templates:
        merge(body, render(template, values) or {})
    if "at" in how:
        put(how["at"], body, compact(schema) if how.get("as") == "text" else schema)
    return body


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def names_in(template: Any) -> list[str]:
    """The values that a template uses."""
    if isinstance(template, dict):
        named = template.get("each") or template.get("when")
        return [named] if named else names_in(list(template.values()))
    if isinstance(template, list):
        return [name for item in template for name in names_in(item)]
    return [name for name in VALUE.findall(template) if name] if isinstance(template, str) else []


def render(template: Any, values: dict[str, Any]) -> Any:
    """Fills a body template. None stands for an absent value, which is left out."""

    def absent(part: Any) -> list[bool]:
        return [values[name] is None for name in names_in(part)]

    if isinstance(template, str):
        if whole := re.fullmatch(r"\{(\w+)\}", template):
            return values[whole[1]]
        filled = VALUE.sub(lambda found: str(values[found[1]]) if found[1] else found[0][0], template)
        return None if any(absent(template)) else filled
    if isinstance(template, list) and template:
        items = (render(item, values) for item in template if not (absent(item) and all(absent(item))))
        return [item for item in items if item is not None] or None
    if not isinstance(template, dict) or not template:
        return copy.copy(template)
    if "each" in template:
        scopes = ({"text": item} if isinstance(item, str) else item for item in values[template["each"]])
        return [render(template["as"], {**values, **scope}) for scope in scopes]
    if "when" in template:
        return None if values[template["when"]] is None else render(template["as"], values)
    members = {name: render(member, values) for name, member in template.items()}
    return {name: member for name, member in members.items() if member is not None} or None


def merge(body: Any, more: dict[str, Any]) -> Any:
    for name, value in more.items():
        both_tables = isinstance(value, dict) and isinstance(body.get(name), dict)
        body[name] = merge(body[name], value) if both_tables else value
    return body


def sse(response: HTTPResponse) -> Iterator[str]:
    data: list[str] = []
    for raw in response:
        line = raw.decode("utf-8-sig").rstrip("\r\n")
        if line.startswith("data:"):
            data.append(line[len("data:") :].strip())
        elif not line and data:
            yield "\n".join(data)
            data = []


def ndjson(response: HTTPResponse) -> Iterator[str]:
    return (line.decode() for line in response if line.strip())


def binary_events(response: HTTPResponse) -> Iterator[str]:
    while prelude := response.read(12):
        size, headers_size, _checksum = struct.unpack(">III", prelude)
        frame = response.read(size - 12)
        headers, payload = frame[:headers_size], frame[headers_size:-4].decode()
        name = re.search(rb":event-type\x07\x00(.)", headers, re.DOTALL)
        if name is None:
            raise ClientError(error_message(payload))
        yield json.dumps({headers[name.end() : name.end() + name[1][0]].decode(): json.loads(payload)})


FRAMINGS = {"sse": sse, "ndjson": ndjson, "aws-eventstream": binary_events}


def marked(marks: Any, body: Any) -> list[Any]:
    """The values by which any of the marks applies."""
    found = []
    for mark in listed(marks):
        found += [value for value in find(mark.get("holds"), body) if value]
        found += [value for value in find(mark.get("at"), body) if value in listed(mark["equals"])]
    return found


def checked(wire: Any, body: Any) -> Any:
    if marked(wire.get("failed_when"), body):
        raise ClientError(error_message(json.dumps(body[0] if isinstance(body, list) else body)))
    return body


def error_message(text: str) -> str:
    try:
        found = find(WIRE["error"]["message"], json.loads(text))
    except ValueError:
        return text
    return next((message for message in found if isinstance(message, str)), text)


def typed_answer(wire: Any, call: Call, bodies: list[Any]) -> str:
    """The JSON text of a typed answer that has a place of its own."""
    parts = [] if call.schema is None else [part for body in bodies for part in find(wire.get("typed_answer"), body)]
    return "".join(part if isinstance(part, str) else compact(part) for part in parts if part is not None)


def result(wire: Any, call: Call, bodies: list[Any], text: str, counts: Usage | None) -> Answer:
    if any(marked(wire.get("refused_when"), body) for body in bodies):
        places = [mark["holds"] for mark in wire["refused_when"] if "holds" in mark]
        wording = "".join(text_at(places, body) for body in bodies)
        return Answer("refused", text, counts, wording or None)
    if any(marked(wire.get("cut_off_when"), body) for body in bodies):
        return Answer("over_budget", text, counts)
    if finish := wire.get("finish"):
        words = [word for body in bodies for word in find(finish["at"], body) if word]
        if not words:
            raise ClientError(
                f"the reply has no finish word: {error_message(json.dumps(bodies[-1] if bodies else None))}"
            )
        if words[-1] not in finish["normal"]:
            raise ClientError(f"the reply finished with {words[-1]}")
    value = None if call.schema is None else json.loads(typed_answer(wire, call, bodies) or text)
    return Answer("answered", text, counts, value=value)


def usage(wire: Any, response: HTTPResponse, bodies: list[Any]) -> Usage | None:
    how = wire.get("usage", {})
    reports = [report for body in bodies for report in [r for r in find(how.get("at"), body) if r][:1]]

    def last(place: str) -> list[Any]:
        """The numbers in a header, or in the last report that has any."""
        if place.startswith("header:"):
            return listed(response.getheader(place.removeprefix("header:")))
        seen = ([n for n in find(place, report) if n is not None] for report in reversed(reports))
        return next(filter(None, seen), [])

    def counts(member: str) -> list[int]:
        return [sum(map(int, numbers)) for numbers in map(last, listed(how.get(member))) if numbers]

    if not counts("input") and not counts("output"):
        return None
    cached = sum(counts("cached") + counts("cached_first")[:1])
    return Usage(sum(counts("input")), sum(counts("output")), cached)


def vectors_in_order(wire: Any, body: Any, count: int) -> list[list[float]]:
    vectors = [floats(vector) for vector in find(wire["vector"], body)]
    order = find(wire.get("index"), body) or list(range(len(vectors)))
    if len(order) < len(vectors):
        # A host that writes JSON from protobuf leaves a zero out.
        items, _, name = wire["index"].rpartition(".")
        order = [item.get(name, 0) for item in find(items, body)]
    if len(vectors) != count or sorted(order) != list(range(count)):
        raise ClientError("the vectors don't match the texts")
    return [vector for _, vector in sorted(zip(order, vectors, strict=True))]


def floats(vector: Any) -> list[float]:
    if isinstance(vector, str):
        return [number for (number,) in struct.iter_unpack("<f", base64.b64decode(vector))]
    return list(vector)
