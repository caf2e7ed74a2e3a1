"""Writes a conversation as the SDK's contents."""

import base64

from google.genai import types

from protocol import Call, Media, Message

# What Google documents for a call that the model didn't sign. The SDK encodes the bytes again.
UNSIGNED = base64.urlsafe_b64decode("skip_thought_signature_validator")


def attachment(media: Media) -> types.Part:
    if "url" in media:
        return types.Part.from_uri(file_uri=media["url"], mime_type=media["media_type"])
    return types.Part.from_bytes(data=base64.b64decode(media["data"]), mime_type=media["media_type"])


def written(message: Message) -> types.Content:
    if state := message.get("state"):
        return types.Content.model_validate(state)
    calls = [
        types.Part.from_function_call(name=call["name"], args=call["arguments"])
        for call in message.get("tool_calls", [])
    ]
    if calls:
        calls[0].thought_signature = UNSIGNED
    parts = [*map(attachment, message.get("media", [])), *calls]
    if message["content"] or not parts:
        parts.insert(0, types.Part(text=message["content"]))
    return types.Content(role="model" if message["role"] == "assistant" else "user", parts=parts)


def responses(asked: types.Content, results: list[Message]) -> types.Content:
    """Each result goes under its call's name, and under its id if the model gave one."""
    calls = [part.function_call for part in asked.parts or [] if part.function_call]
    parts = []
    for call, result in zip(calls, results, strict=True):
        response = {"error" if result.get("failed") else "output": result["content"]}
        parts.append(
            types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response=response))
        )
    return types.Content(role="user", parts=parts)


def contents(call: Call) -> list[types.Content]:
    history: list[types.Content] = []
    for turn in call.turns():
        history.append(responses(history[-1], turn) if turn[0]["role"] == "tool" else written(turn[0]))
    return history
