"""Streams of calls that odd_provider.py ends oddly, and the calls of Gemini, Ollama, Cohere and Bedrock for them."""

import json

from odd_bodies import Json, bedrock, cohere, gemini, ollama

OSLO = {"city": "Oslo"}
FINISHES = ['"finish_reason": "', '"stop_reason": "', '"finishReason"', '"done_reason"', '"stopReason"']


def gemini_call() -> list[Json]:
    content = {"role": "model", "parts": [{"functionCall": {"name": "weather", "args": OSLO}}]}
    return [{"candidates": [{"content": content}]}, gemini(streamed=True)[-1]]


def ollama_call() -> list[Json]:
    calls = [{"function": {"name": "weather", "arguments": OSLO}}]
    message = {"role": "assistant", "content": "", "tool_calls": calls}
    return [{"message": message, "done": False}, ollama("plain", streamed=True)[-1]]


def cohere_call() -> list[Json]:
    call = {"id": "call_a", "type": "function", "function": {"name": "weather", "arguments": ""}}
    more = {"function": {"arguments": json.dumps(OSLO)}}
    return [
        cohere(streamed=True)[0],
        {"type": "tool-call-start", "index": 0, "delta": {"message": {"tool_calls": call}}},
        {"type": "tool-call-delta", "index": 0, "delta": {"message": {"tool_calls": more}}},
        {"type": "tool-call-end", "index": 0},
        {"type": "message-end", "delta": {"finish_reason": "TOOL_CALL"}},
    ]


def bedrock_call() -> list[Json]:
    at = {"contentBlockIndex": 0}
    return [
        bedrock(streamed=True)[0],
        {"contentBlockStart": {**at, "start": {"toolUse": {"toolUseId": "call_a", "name": "weather"}}}},
        {"contentBlockDelta": {**at, "delta": {"toolUse": {"input": json.dumps(OSLO)}}}},
        {"contentBlockStop": at},
        {"messageStop": {"stopReason": "tool_use"}},
    ]


# By a part of the path.
NATIVE = {"alt=sse": gemini_call, "/api/chat": ollama_call, "/v2/chat": cohere_call, "/converse-stream": bedrock_call}


def before(events: list[Json], marks: list[str]) -> list[Json]:
    return events[: next(at for at, event in enumerate(events) if any(mark in json.dumps(event) for mark in marks))]


def with_odd_end(odd: str, path: str, events: list[Json]) -> list[Json]:
    """`events` are what the server would stream otherwise."""
    if odd in ("stop-after-call", "stop-after-whole-calls"):
        return before(next((call() for part, call in NATIVE.items() if part in path), events), FINISHES)
    if odd == "stop-inside-call":
        return before(events, ["Oslo"])
    if odd == "no-final-output":
        return [*events[:-1], events[-1] | {"response": events[-1]["response"] | {"output": []}}]
    return events
