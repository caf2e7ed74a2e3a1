"""What each gateway loses: the check that must find it, and a bare exchange that confirms it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bare import Json, Reply, stream, whole

CHAT, RESPONSES, MESSAGES, GEMINI = "openai", "openai-responses", "anthropic", "gemini"
LITELLM, PORTKEY, ROSETTA = "litellm", "portkey", "llm-rosetta"
USAGE = {"input_tokens": 50, "cache_read_input_tokens": 30, "cache_creation_input_tokens": 20, "output_tokens": 7}
MESSAGE = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "usage": USAGE}
CHUNK = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "gpt-4o"}
SCHEMA = {"type": "object", "properties": {"harbour": {"type": "string"}}, "required": ["harbour"]}
TOOLS = [{"type": "function", "function": {"name": "clock", "parameters": {"type": "object", "properties": {}}}}]
STREAMED: Json = {"stream": True, "stream_options": {"include_usage": True}}


def message(stop_reason: str = "end_turn") -> Reply:
    return whole(MESSAGE | {"content": [{"type": "text", "text": "Hello"}], "stop_reason": stop_reason})


def events(text: str = "Hello", stop_reason: str = "end_turn", is_call: bool = False) -> list[Json]:
    call: Json = {"type": "tool_use", "id": "toolu_1", "name": "clock", "input": {}}
    delta = {"type": "input_json_delta", "partial_json": text} if is_call else {"type": "text_delta", "text": text}
    return [
        {"type": "message_start", "message": MESSAGE | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": call if is_call else {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 7}},
        {"type": "message_stop"},
    ]


def respelt(old: str, new: str) -> Reply:
    reply = stream(*events())
    return replace(reply, text=reply.text.replace(old, new))


def completion(said: Json) -> Reply:
    choice = {"index": 0, "message": {"role": "assistant", **said}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 9, "completion_tokens": 7, "total_tokens": 16}
    return whole(CHUNK | {"object": "chat.completion", "choices": [choice], "usage": usage})


def two_calls() -> Reply:
    def call(index: int) -> Json:
        fragment = {"index": index, "id": f"call_{index}", "type": "function"}
        delta = {"tool_calls": [fragment | {"function": {"name": "clock", "arguments": "{}"}}]}
        return CHUNK | {"choices": [{"index": 0, "delta": delta}]}

    return stream(call(0), call(1), CHUNK | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]})


def candidates() -> Reply:
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 3, "totalTokenCount": 103}
    parts: list[Json] = [{"content": {"role": "model", "parts": [{"text": text}]}, "index": 0} for text in "abc"]
    parts[-1]["finishReason"] = "STOP"
    return stream(*({"candidates": [part], "usageMetadata": usage} for part in parts))


def finish(reply: Reply) -> str | None:
    bodies = reply.events or [reply.json]
    words = [choice.get("finish_reason") for body in bodies for choice in body.get("choices", [])]
    return next(filter(None, words), None)


def deltas(reply: Reply) -> list[Json]:
    return [choice["delta"] for event in reply.events for choice in event.get("choices", [])]


def text(reply: Reply) -> str:
    return "".join(delta.get("content") or "" for delta in deltas(reply))


def arguments(reply: Reply) -> list[str]:
    return [call["function"].get("arguments", "") for delta in deltas(reply) for call in delta.get("tool_calls") or []]


def ends_in_silence(reply: Reply, _: Json) -> bool:
    return finish(reply) is None and not reply.breaks and "error" not in reply.text


@dataclass
class Loss:
    words: str
    gateways: list[str]
    check: str
    # A part of the check's detail.
    says: str
    answer: Reply
    # Given what came back, and what reached the upstream.
    is_shown: Callable[[Reply, Json], object]
    asks: Json = field(default_factory=dict)
    front: str = CHAT
    upstream: str = MESSAGES


LOSSES = [
    Loss("A stream that ends early becomes a success", [LITELLM], "ai.stream.early_end", "reads as answered",
         stream(*events()[:3]), lambda reply, _: finish(reply) == "stop", STREAMED),
    Loss("So does one that ends inside a call", [LITELLM], "tools.broken_call.unfinished", "as a finished answer",
         stream(*events('{"a', is_call=True)[:3]), lambda reply, _: finish(reply), STREAMED | {"tools": TOOLS}),
    Loss("A stream that breaks ends with no finish and no error", [PORTKEY, ROSETTA], "ai.stream.early_end",
         "no finish and no error", replace(stream(*events()[:3]), breaks=True), ends_in_silence, STREAMED),
    Loss("`model_context_window_exceeded` becomes `stop`", [LITELLM, PORTKEY, ROSETTA], "ai.cut_off.marks",
         "model_context_window_exceeded", message("model_context_window_exceeded"),
         lambda reply, _: finish(reply) == "stop"),
    Loss("A refusal becomes an empty success", [LITELLM], "ai.refusal.marks", "reads as answered",
         completion({"content": None, "refusal": "Not that."}),
         lambda reply, _: reply.json["status"] == "completed" and "Not that" not in reply.text, {}, RESPONSES, CHAT),
    Loss("A refusal becomes `stop`", [PORTKEY], "ai.refusal.marks", "reads as answered", message("refusal"),
         lambda reply, _: finish(reply) == "stop"),
    Loss("A streamed refusal becomes `stop`", [PORTKEY, ROSETTA], "ai.refusal.streamed", "reads as answered",
         stream(*events(stop_reason="refusal")), lambda reply, _: finish(reply) == "stop", STREAMED),
    Loss("Cached tokens are left out of the input: 100 become 50", [PORTKEY, ROSETTA], "ai.usage.counts",
         "reads as input", message(), lambda reply, _: reply.json["usage"]["prompt_tokens"] == 50),
    Loss("A stream's running counts are added up: 100 become 300", [ROSETTA], "tools.call.usage", "reads as input",
         candidates(), lambda reply, _: '"prompt_tokens":300' in reply.text.replace(" ", ""), STREAMED, CHAT, GEMINI),
    Loss("`Retry-After` is renamed or dropped", [LITELLM, ROSETTA], "ai.errors.retry_after", "neither obeyed",
         Reply('{"type":"error","error":{"type":"rate_limit_error","message":"Slow"}}', 429, {"retry-after": "2"}),
         lambda reply, _: reply.status == 429 and "retry-after" not in reply.headers),
    Loss("An error in mid-stream loses its message", [PORTKEY, ROSETTA], "ai.errors.in_stream", "loses",
         stream(*events()[:3], {"type": "error", "error": {"type": "overloaded_error", "message": "Too busy"}}),
         lambda reply, _: text(reply) and "Too busy" not in reply.text, STREAMED),
    Loss("A JSON schema is dropped", [PORTKEY, ROSETTA], "ai.typed_answer.schema_sent", "no schema", message(),
         lambda _, sent: "harbour" not in json.dumps(sent),
         {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": SCHEMA}}}),
    Loss('A streamed call without arguments has `""` for them', [PORTKEY, ROSETTA], "tools.wire.calls", "isn't JSON",
         stream(*events("", "tool_use", is_call=True)), lambda reply, _: set(arguments(reply)) == {""},
         STREAMED | {"tools": TOOLS}),
    Loss("A second streamed call has the first one's index", [ROSETTA], "tools.wire.order", "an earlier one has",
         two_calls(), lambda reply, _: [e["index"] for e in reply.events if "content_block" in e] == [0, 0],
         {"stream": True}, MESSAGES, CHAT),
    Loss("The last piece of a stream is lost", [ROSETTA], "ai.stream.pieces", "other text", candidates(),
         lambda reply, _: text(reply) == "ab", STREAMED, CHAT, GEMINI),
    Loss("A stream with CRLF comes out empty", [PORTKEY], "ai.stream.crlf", "before its first event",
         respelt("\n", "\r\n"), lambda reply, _: not text(reply), STREAMED),
    Loss("So does one with comments", [PORTKEY], "ai.stream.comments", "before its first event",
         respelt("event: ", ": ping\n\nevent: "), lambda reply, _: not text(reply), STREAMED),
    Loss("So does one with no space after `data:`", [PORTKEY], "ai.stream.no_space", "before its first event",
         respelt("data: ", "data:"), lambda reply, _: not text(reply), STREAMED),
    Loss("A streamed piece with U+2028 is lost", [LITELLM], "ai.stream.generated", "other text",
         stream(*events("a\u2028b")), lambda reply, _: not text(reply), STREAMED),
    Loss("A stop sequence is dropped", [LITELLM], "ai.request.stop", "isn't in the", completion({"content": "Hello"}),
         lambda _, sent: "stop" not in sent, {"stop_sequences": ["e"]}, MESSAGES, CHAT),
    Loss("A call without a limit goes on without the one that is demanded", [PORTKEY], "ai.cut_off.no_limit",
         "max_tokens", message(), lambda _, sent: "max_tokens" not in sent),
]  # fmt: skip
