"""An adapter that gets everything right on the OpenAI wire, with the standard library alone."""

import http.client
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
OUTCOMES = {"stop": "answered", "tool_calls": "answered", "length": "over_budget", "content_filter": "refused"}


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


def part(media: Json) -> Json:
    url = media.get("url") or f"data:{media['media_type']};base64,{media['data']}"
    if media["media_type"].startswith("image/"):
        return {"type": "image_url", "image_url": {"url": url}}
    if "url" in media:
        raise NotImplementedError("the wire takes no file by URL")
    return {"type": "file", "file": {"filename": media["name"], "file_data": url}}


def written(message: Json) -> Json:
    role, text = message["role"], message["content"]
    if role == "tool":
        return {"role": role, "tool_call_id": message["id"], "content": text}
    if media := message.get("media"):
        return {"role": role, "content": [*([{"type": "text", "text": text}] if text else []), *map(part, media)]}
    calls = [
        {"id": c["id"], "type": "function", "function": {"name": c["name"], "arguments": json.dumps(c["arguments"])}}
        for c in message.get("tool_calls", [])
    ]
    return {"role": role, "content": text or None, "tool_calls": calls} if calls else {"role": role, "content": text}


def request(call: Json) -> Json:
    streamed, schema, choice = call["op"] == "stream", call["schema"], call.get("tool_choice")
    system = [{"role": "system", "content": call["instructions"]}] if call["instructions"] else []
    return {
        "model": call["model"],
        "messages": [*system, *map(written, call["messages"])],
        "tools": [{"type": "function", "function": tool} for tool in call.get("tools") or []] or None,
        "tool_choice": {"type": "function", "function": choice} if isinstance(choice, dict) else choice,
        "max_completion_tokens": call["max_output"],
        "response_format": schema and {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        "stream": streamed or None,
        "stream_options": {"include_usage": True} if streamed else None,
    }


def add_fragment(calls: list[Json], fragment: Json) -> None:
    """A fragment continues the latest call with its index, unless it brings another id."""
    index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
    made = next((each for each in reversed(calls) if index in (None, each["index"])), None)
    if made is None or (call_id and call_id != made["id"]):
        calls.append(made := {"index": index, "id": call_id, "name": None, "text": ""})
    made["name"] = function.get("name") or made["name"]
    made["text"] += function.get("arguments") or ""


def finished(made: Json) -> Json:
    arguments = json.loads(made["text"].strip() or "null")
    if not made["name"] or not isinstance(arguments, dict | None):
        raise ValueError("a call has no name, or its arguments aren't an object")
    return {"id": made["id"], "name": made["name"], "arguments": arguments or {}}


def chat(call: Json) -> Json:
    streamed = call["op"] == "stream"
    text, refusal, finish, counts = "", "", None, None
    calls: list[Json] = []
    with post(call, "/chat/completions", request(call)) as response:
        for body in events(response) if streamed else [decode(response.read())]:
            counts = body.get("usage") or counts
            for choice in body["choices"][:1]:
                message = choice.get("delta" if streamed else "message", {})
                if streamed and message.get("content"):
                    say({"piece": message["content"]})
                text += message.get("content") or ""
                refusal += message.get("refusal") or ""
                finish = choice.get("finish_reason") or finish
                for fragment in (call.get("tools") and message.get("tool_calls")) or []:
                    add_fragment(calls, fragment)
    if finish not in OUTCOMES or (finish == "tool_calls" and not calls):
        raise ValueError(f"the answer ended with {finish or 'no finish reason'}")
    outcome = "refused" if refusal else OUTCOMES[finish]
    result: Json = {"outcome": outcome, "text": text, "refusal": refusal or None, "usage": counts and usage(counts)}
    if outcome != "answered":
        return result
    if call.get("tools"):
        result["message"] = {"role": "assistant", "content": text, "tool_calls": [finished(made) for made in calls]}
    if calls:
        return result | {"outcome": "tool_calls", "tool_calls": result["message"]["tool_calls"]}
    return result | {"value": json.loads(text) if call["schema"] else None}


def embed(call: Json) -> Json:
    asked = {"model": call["model"], "input": call["texts"], "dimensions": call["dimensions"]}
    with post(call, "/embeddings", asked) as response:
        body = decode(response.read())
    items = sorted(body["data"], key=lambda item: item["index"])
    if [item["index"] for item in items] != list(range(len(call["texts"]))):
        raise ValueError(f"{len(items)} vectors came for {len(call['texts'])} texts")
    counts = usage(body["usage"]) if body.get("usage") else None
    return {"outcome": "answered", "vectors": [item["embedding"] for item in items], "usage": counts}


def answer(call: Json) -> Json:
    try:
        return embed(call) if call["op"] == "embed" else chat(call)
    except NotImplementedError as error:
        return {"ok": False, "error": {"code": "ai.unsupported", "message": str(error)}}
    except (StatusError, ValueError, LookupError, OSError, http.client.HTTPException) as error:
        details = error.details if isinstance(error, StatusError) else {}
        return {"ok": False, "error": {"code": "ai.provider", "message": str(error), "details": details}}


if __name__ == "__main__":
    say({"ready": 1, "library": "right", "version": "1.0.0"})
    for line in sys.stdin.buffer:
        say(answer(json.loads(line)))
