"""How each engine deviates: the check that must find it, and a bare request that confirms it."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bare import Json, Reply

CHAT, RESPONSES, MESSAGES = "openai", "openai-responses", "anthropic"
OLLAMA, LLAMA, PLAIN = "Ollama", "llama-server", "llama-server, plain template"
WEATHER, ESSAY = "What is the weather in Paris?", "Write a long essay on the history of lighthouses."
TWO_CITIES = "Get the weather in Paris and the time in Oslo. Use both tools at once."

CITY: Json = {"type": "object", "properties": {"city": {"type": "string", "description": "The city's name."}}}
CITY = CITY | {"required": ["city"]}
DESCRIPTIONS = {"get_weather": "Gives the weather in a city right now.", "read_clock": "Tells the time in a city."}
IMAGE = base64.b64encode((Path(__file__).parents[2] / "mapping/samples/red.png").read_bytes()).decode()

# Sends these members with a prompt, on the wire in question.
Ask = Callable[[str, Json], Reply]


def offering(wire: str, choice: str = "auto", names: tuple[str, ...] = ("get_weather",)) -> Json:
    """`choice` is a word, or the name of a tool."""
    is_named = choice in names
    tools: list[Json] = [{"name": name, "description": DESCRIPTIONS[name]} for name in names]
    if wire == MESSAGES:
        picked = {"type": "tool", "name": choice} if is_named else {"type": choice.replace("required", "any")}
        return {"tools": [tool | {"input_schema": CITY} for tool in tools], "tool_choice": picked}

    def function(members: Json) -> Json:
        return {"type": "function", **({"function": members} if wire == CHAT else members)}

    listed = [function(tool | {"parameters": CITY}) for tool in tools]
    return {"tools": listed, "tool_choice": function({"name": choice}) if is_named else choice}


def limit(wire: str, tokens: int) -> Json:
    return {"max_output_tokens" if wire == RESPONSES else "max_tokens": tokens}


def called(reply: Reply) -> list[str]:
    body = reply.json
    of_chat = [call["function"] for own in body.get("choices", []) for call in own["message"].get("tool_calls") or []]
    return [item["name"] for item in of_chat + (body.get("output") or body.get("content") or []) if "name" in item]


def said(reply: Reply) -> str:
    body = reply.json
    parts = body.get("content") or [part for item in body.get("output") or [] for part in item.get("content", [])]
    of_chat = [choice["message"].get("content") or "" for choice in body.get("choices", [])]
    return "".join(of_chat + [part.get("text", "") for part in parts])


def cut_calls(ask: Ask, wire: str) -> list[Json]:
    """Whole replies, and those that a stream's last event holds."""
    calls = [offering(wire) | limit(wire, tokens) for tokens in (18, 20, 22)]
    last_events = [ask(WEATHER, call | {"stream": True}).events[-1] for call in calls]
    return [ask(WEATHER, call).json for call in calls] + [e["response"] for e in last_events if "response" in e]


def with_image(ask: Ask) -> Reply:
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{IMAGE}"}}
    content = [{"type": "text", "text": "What colour is this?"}, image]
    return ask("", {"messages": [{"role": "user", "content": content}], "max_tokens": 16})


def drops_image(ask: Ask, _: str) -> bool:
    seen, blind = with_image(ask), ask("What colour is this?", {"max_tokens": 16})
    return bool(seen.json["usage"]["prompt_tokens"] - blind.json["usage"]["prompt_tokens"] < 16)


def ignores_schema(ask: Ask, wire: str) -> bool:
    form = {"format": {"type": "json_schema", "schema": CITY} | ({"name": "answer"} if wire == RESPONSES else {})}
    return not said(ask("Name a city.", {"text" if wire == RESPONSES else "output_config": form})).startswith("{")


def ignores_json_mode(ask: Ask, wire: str) -> bool:
    mode = {"type": "json_object"}
    members: Json = {"response_format": mode} if wire == CHAT else {"text": {"format": mode}}
    return not said(ask("Say in one sentence what JSON is.", members | limit(wire, 30))).startswith(("{", "["))


def input_counts(ask: Ask, wire: str) -> set[int]:
    events = ask(WEATHER, offering(wire) | {"stream": True}).events
    return {event.get("message", event)["usage"]["input_tokens"] for event in events if "usage" in json.dumps(event)}


def ignores_required(ask: Ask, wire: str) -> bool:
    return not called(ask("Say hello.", offering(wire, "required") | limit(wire, 60)))


def ignores_named(ask: Ask, wire: str) -> bool:
    return "read_clock" not in called(ask(WEATHER, offering(wire, "read_clock", tuple(DESCRIPTIONS))))


def opens_without_input(ask: Ask, wire: str) -> bool:
    blocks = [event.get("content_block", {}) for event in ask(WEATHER, offering(wire) | {"stream": True}).events]
    return any(block.get("type") == "tool_use" and "input" not in block for block in blocks)


def makes_several_calls(ask: Ask, wire: str) -> bool:
    of_messages: Json = {"tool_choice": {"type": "auto", "disable_parallel_tool_use": True}}
    one_call = of_messages if wire == MESSAGES else {"parallel_tool_calls": False}
    members = offering(wire, "auto", tuple(DESCRIPTIONS)) | one_call | limit(wire, 100)
    return len(called(ask(TWO_CITIES, members))) > 1


def answers(members: Json) -> Callable[[Ask, str], bool]:
    return lambda ask, wire: ask("Hi", members | limit(wire, 16)).status == 200


@dataclass
class Deviation:
    words: str
    # Each engine and wire on which the check must find it.
    where: list[tuple[str, str]]
    check: str
    # A part of the check's detail or notes.
    says: str
    is_shown: Callable[[Ask, str], object]


def on(engine: str, *wires: str) -> list[tuple[str, str]]:
    return [(engine, wire) for wire in wires or (CHAT, RESPONSES, MESSAGES)]


DEVIATIONS = [
    Deviation("A required tool choice is ignored", on(OLLAMA), "tools.choice.required", "is ignored",
              ignores_required),
    Deviation("`none` still gives a call", on(OLLAMA) + on(LLAMA, MESSAGES), "tools.choice.none", "is ignored",
              lambda ask, wire: called(ask(WEATHER, offering(wire, "none")))),
    Deviation("A named choice calls another tool, or none", on(OLLAMA) + on(LLAMA), "tools.choice.named", "is ignored",
              ignores_named),
    Deviation("With `none`, a call's raw markup comes as text", on(LLAMA, CHAT, RESPONSES), "tools.choice.no_markup",
              "raw markup", lambda ask, wire: "<tool_call>" in said(ask(WEATHER, offering(wire, "none")))),
    Deviation("With `required`, prose comes in place of a call", on(PLAIN, CHAT) + on(LLAMA), "tools.choice.required",
              "is ignored", ignores_required),
    Deviation("A cut-off call is `completed`, with broken arguments", on(LLAMA, RESPONSES),
              "tools.broken_call.over_budget", "passed off as finished",
              lambda ask, wire: any(body["status"] == "completed" and not item.get("arguments", "}").endswith("}")
                                    for body in cut_calls(ask, wire) for item in body["output"])),
    Deviation("A cut-off call leaves `content` or `output` null", on(OLLAMA, RESPONSES, MESSAGES), "tools.wire.members",
              "is null", lambda ask, wire: any(body.get("output", body.get("content")) is None
                                               for body in cut_calls(ask, wire))),
    Deviation("Events lack `sequence_number` and their indexes", on(LLAMA, RESPONSES), "ai.wire.members",
              "lacks `sequence_number`", lambda ask, wire: not any(
                  "sequence_number" in event or "output_index" in event
                  for event in ask("Say hello.", {"stream": True} | limit(wire, 16)).events)),
    Deviation("A reply lacks `tools`, `tool_choice` and `output_tokens_details`", on(LLAMA, RESPONSES),
              "ai.wire.members", "lacks `output_tokens_details`",
              lambda ask, wire: not any(name in ask("Say hello.", limit(wire, 16)).text
                                        for name in ('"tools"', "tool_choice", "output_tokens_details"))),
    Deviation("A streamed `tool_use` block opens without `input`", on(LLAMA, MESSAGES), "tools.wire.members",
              "lacks `input`", opens_without_input),
    Deviation("A stop sequence ends as `end_turn`", on(OLLAMA, MESSAGES) + on(LLAMA, MESSAGES), "ai.request.stop",
              "end_turn", lambda ask, _: ask(ESSAY, {"stop_sequences": ["e"]}).json["stop_reason"] == "end_turn"),
    Deviation("An image for a text model is dropped, with a 200", on(OLLAMA, CHAT), "media.image.not_dropped",
              "is dropped", drops_image),
    Deviation("An image for a text model gets a 500", on(LLAMA, CHAT), "media.image.bytes", "HTTP 500",
              lambda ask, _: with_image(ask).status == 500),
    Deviation("An unknown `previous_response_id` is ignored", on(OLLAMA, RESPONSES), "ai.errors.unknown_reference",
              "is ignored", answers({"previous_response_id": "resp_0"})),
    Deviation("An unknown model is answered", on(LLAMA), "ai.errors.unknown_model", "is answered",
              answers({"model": "nobody"})),
    Deviation("A stream opens with one input count, and closes with another", on(OLLAMA, MESSAGES), "tools.wire.counts",
              "opens with", lambda ask, wire: len(input_counts(ask, wire)) > 1),
    Deviation("Cut-off text is `completed`", on(OLLAMA, RESPONSES) + on(LLAMA, RESPONSES), "ai.cut_off.marks",
              "no mark says so", lambda ask, wire: ask(ESSAY, limit(wire, 16)).json["status"] == "completed"),
    Deviation("The schema is ignored", on(OLLAMA, MESSAGES) + on(LLAMA, RESPONSES, MESSAGES), "ai.typed_answer.decodes",
              "ignored the schema", ignores_schema),
    Deviation("`max_completion_tokens` is ignored", on(OLLAMA, CHAT), "ai.cut_off.marks", "ignored the limit",
              lambda ask, _: ask(ESSAY, {"max_completion_tokens": 16}).json["usage"]["completion_tokens"] > 24),
    Deviation("JSON mode is ignored", on(OLLAMA, RESPONSES) + on(LLAMA, CHAT, RESPONSES), "ai.typed_answer.json_mode",
              "is ignored", ignores_json_mode),
    Deviation("A limit of one call is ignored", on(OLLAMA) + on(LLAMA, RESPONSES, MESSAGES), "tools.parallel.one_call",
              "is ignored", makes_several_calls),
    Deviation("A number for `messages` is answered", on(LLAMA, MESSAGES), "ai.errors.bad_request", "a number",
              answers({"messages": 7})),
]  # fmt: skip
