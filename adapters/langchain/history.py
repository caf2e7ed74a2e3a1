"""A conversation as LangChain's messages, with its standard blocks for media."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, messages_from_dict

from protocol import Call, Media, Message, is_image


def block(media: Media) -> dict[str, Any]:
    source = {"url": media["url"]} if "url" in media else {"base64": media["data"]}
    kind = {"type": "image"} if is_image(media) else {"type": "file", "extras": {"filename": media["name"]}}
    return {**kind, **source, "mime_type": media["media_type"]}


def written(message: Message) -> BaseMessage:
    text = message["content"]
    if message["role"] == "tool":
        return ToolMessage(text, tool_call_id=message["id"], status="error" if message.get("failed") else "success")
    if message.get("state"):
        return messages_from_dict([message["state"]])[0]
    if message["role"] == "assistant":
        calls = message.get("tool_calls", [])
        return AIMessage(text, tool_calls=[{"id": c["id"], "name": c["name"], "args": c["arguments"]} for c in calls])
    if not message.get("media"):
        return HumanMessage(text)
    return HumanMessage([*([{"type": "text", "text": text}] if text else []), *map(block, message["media"])])


def history(call: Call) -> list[Any]:
    return call.conversation([written(message) for message in call.messages or []])
