"""A conversation as Pydantic AI's message history."""

import base64
from typing import Any

from pydantic_ai import messages

from protocol import Call, Media, Message, is_image


def state_of(response: messages.ModelResponse) -> Any:
    return messages.ModelMessagesTypeAdapter.dump_python([response], mode="json")


def content(media: Media) -> messages.UserContent:
    if "url" in media:
        return (messages.ImageUrl if is_image(media) else messages.DocumentUrl)(
            media["url"], media_type=media["media_type"]
        )
    data = base64.b64decode(media["data"])
    return messages.BinaryContent(data, media_type=media["media_type"], identifier=media.get("name"))


def prompt(message: Message) -> messages.UserPromptPart:
    text, media = message["content"], message.get("media")
    return messages.UserPromptPart([*([text] if text else []), *map(content, media)] if media else text)


def response(message: Message) -> messages.ModelMessage:
    if message.get("state"):
        return messages.ModelMessagesTypeAdapter.validate_python(message["state"])[0]
    calls = [messages.ToolCallPart(c["name"], c["arguments"], c["id"]) for c in message.get("tool_calls", [])]
    text = [messages.TextPart(message["content"])] if message["content"] or not calls else []
    return messages.ModelResponse([*text, *calls])


def tool_return(message: Message, name: str) -> messages.ToolReturnPart:
    failed = message.get("failed")
    return messages.ToolReturnPart(name, message["content"], message["id"], outcome="failed" if failed else "success")


def history(call: Call) -> list[messages.ModelMessage]:
    written: list[messages.ModelMessage] = []
    names: dict[str, str] = {}
    for turn in call.turns():
        first = turn[0]
        if first["role"] == "assistant":
            names = {made["id"]: made["name"] for made in first.get("tool_calls", [])}
            written.append(response(first))
        elif first["role"] == "tool":
            written.append(messages.ModelRequest([tool_return(result, names[result["id"]]) for result in turn]))
        else:
            written.append(messages.ModelRequest([prompt(first)]))
    return written
