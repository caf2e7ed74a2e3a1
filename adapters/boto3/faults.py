"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any

from types_boto3_bedrock_runtime import BedrockRuntimeClient

from offline import boto3

HI: dict[str, Any] = {"modelId": "us.amazon.nova-pro-v1:0", "messages": [{"role": "user", "content": [{"text": "Hi"}]}]}


def client(odd: str) -> BedrockRuntimeClient:
    return boto3.client(
        "bedrock-runtime",
        endpoint_url=f"{sys.argv[1]}/{odd}",
        region_name="us-east-1",
        aws_access_key_id="made-up-id",
        aws_secret_access_key="the-key",
    )


def streamed(odd: str) -> str:
    events = client(odd).converse_stream(**HI)["stream"]
    return "".join(event["contentBlockDelta"]["delta"]["text"] for event in events if "contentBlockDelta" in event)


def events_with_tools(odd: str) -> list[str]:
    tools: Any = [{"toolSpec": {"name": "weather", "inputSchema": {"json": {"type": "object"}}}}]
    return [
        kind for event in client(odd).converse_stream(**HI, toolConfig={"tools": tools})["stream"] for kind in event
    ]


def chokes_on_latin_1() -> bool:
    try:
        streamed("latin-1")
    except UnicodeDecodeError:
        return True
    return False


assert streamed("plain") == "Hello there"
faults = {
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    "ai.errors.generated": chokes_on_latin_1(),
    "tools.broken_call.early_end": events_with_tools("stop-after-call")[-1] == "contentBlockStop",
}
print(json.dumps({"bedrock": faults}))
