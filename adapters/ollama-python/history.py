"""Writes a conversation as the library's messages."""

import base64

import ollama

from protocol import Call, Media, Message, ToolCall, UnsupportedError, is_image


def image(media: Media) -> ollama.Image:
    if "url" in media or not is_image(media):
        raise UnsupportedError("Ollama takes no files, and no image by URL")
    return ollama.Image(value=base64.b64decode(media["data"]))


def tool_call(call: ToolCall) -> ollama.Message.ToolCall:
    function = ollama.Message.ToolCall.Function(name=call["name"], arguments=call["arguments"])
    return ollama.Message.ToolCall(function=function)


def written(message: Message) -> ollama.Message:
    if state := message.get("state"):
        return ollama.Message.model_validate(state)
    return ollama.Message(
        role=message["role"],
        content=message["content"],
        images=[image(media) for media in message.get("media", [])],
        tool_calls=[tool_call(call) for call in message.get("tool_calls", [])],
    )


def messages(call: Call) -> list[ollama.Message]:
    history: list[ollama.Message] = []
    for turn in call.turns():
        if turn[0]["role"] == "tool":
            history += [
                ollama.Message(role="tool", content=result["content"], tool_name=asked.function.name)
                for asked, result in zip(history[-1].tool_calls or [], turn, strict=True)
            ]
        else:
            history.append(written(turn[0]))
    return history
