"""An adapter that gets everything right on the OpenAI wire, with the standard library alone."""

import http.client
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
OUTCOMES = {"stop": "answered", "length": "over_budget", "content_filter": "refused"}


class StatusError(Exception):
    def __init__(self, response: http.client.HTTPResponse) -> None:
        super().__init__(response.read().decode(errors="replace"))
        delay = response.getheader("retry-after", "")
        self.details = {"status": response.status, "retry_after": int(delay) if delay.isdecimal() else None}


def say(line: Json) -> None:
    print(json.dumps(line), flush=True)


@contextmanager
def post(call: Json, path: str, body: Json) -> Iterator[http.client.HTTPResponse]:
    url = urlsplit(call["host"])
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    headers = {"authorization": f"Bearer {call['key']}", "content-type": "application/json"}
    given = {name: value for name, value in body.items() if value is not None}
    with closing(kind(url.netloc)) as connection:
        connection.request("POST", url.path.rstrip("/") + path, json.dumps(given), headers)
        response = connection.getresponse()
        if response.status != 200:
            raise StatusError(response)
        yield response


def decode(data: bytes) -> Json:
    body: Json = json.loads(data)
    if body.get("error"):
        raise ValueError(body["error"]["message"])
    return body


def events(lines: Iterable[bytes]) -> Iterator[Json]:
    data: list[bytes] = []
    for line in lines:
        if line.startswith(b"data:"):
            data.append(line.removeprefix(b"data:").strip())
        elif data == [b"[DONE]"]:
            return
        elif data and not line.strip():
            yield decode(b"\n".join(data))
            data = []


def usage(counts: Json) -> Json:
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
    return {"input": counts["prompt_tokens"], "output": counts.get("completion_tokens", 0), "cached": cached or 0}


def chat(call: Json) -> Json:
    streamed, schema = call["op"] == "stream", call["schema"]
    system = [{"role": "system", "content": call["instructions"]}] if call["instructions"] else []
    request = {
        "model": call["model"],
        "messages": system + call["messages"],
        "max_completion_tokens": call["max_output"],
        "response_format": schema and {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        "stream": streamed or None,
        "stream_options": {"include_usage": True} if streamed else None,
    }
    text, refusal, finish, counts = "", "", None, None
    with post(call, "/chat/completions", request) as response:
        for body in events(response) if streamed else [decode(response.read())]:
            counts = body.get("usage") or counts
            for choice in body["choices"][:1]:
                message = choice.get("delta" if streamed else "message", {})
                if streamed and message.get("content"):
                    say({"piece": message["content"]})
                text += message.get("content") or ""
                refusal += message.get("refusal") or ""
                finish = choice.get("finish_reason") or finish
    if finish not in OUTCOMES:
        raise ValueError(f"the answer ended with {finish or 'no finish reason'}")
    outcome = "refused" if refusal else OUTCOMES[finish]
    value = json.loads(text) if schema and outcome == "answered" else None
    counts = counts and usage(counts)
    return {"outcome": outcome, "text": text, "value": value, "refusal": refusal or None, "usage": counts}


def embed(call: Json) -> Json:
    request = {"model": call["model"], "input": call["texts"], "dimensions": call["dimensions"]}
    with post(call, "/embeddings", request) as response:
        body = decode(response.read())
    items = sorted(body["data"], key=lambda item: item["index"])
    if [item["index"] for item in items] != list(range(len(call["texts"]))):
        raise ValueError(f"{len(items)} vectors came for {len(call['texts'])} texts")
    counts = usage(body["usage"]) if body.get("usage") else None
    return {"outcome": "answered", "vectors": [item["embedding"] for item in items], "usage": counts}


def answer(call: Json) -> Json:
    try:
        return embed(call) if call["op"] == "embed" else chat(call)
    except (StatusError, ValueError, LookupError, OSError, http.client.HTTPException) as error:
        details = error.details if isinstance(error, StatusError) else {}
        return {"ok": False, "error": {"code": "ai.provider", "message": str(error), "details": details}}


if __name__ == "__main__":
    say({"ready": 1, "library": "right", "version": "1.0.0"})
    for line in sys.stdin.buffer:
        say(answer(json.loads(line)))
