"""Boto3, through Bedrock's Converse API, and InvokeModel for Titan's embeddings.

Boto3 refuses a bearer key over HTTP, so requests are signed with SigV4, with the call's key as the secret access key.
The access key id is made up: to reach AWS itself, put in your own, and your region.
"""

import json
from contextlib import closing
from typing import Any

from botocore import exceptions
from types_boto3_bedrock_runtime import BedrockRuntimeClient
from types_boto3_bedrock_runtime.type_defs import TokenUsageTypeDef

from history import Block, messages, stored
from offline import boto3
from protocol import (
    Answer,
    Call,
    Failure,
    Outcome,
    Requested,
    Tool,
    UnsupportedError,
    Usage,
    Vectors,
    not_json,
    outcome_of,
    piece,
    serve,
)
from streamed import is_providers, joined

ACCESS_KEY_ID = "made-up-id"
REGION = "us-east-1"
OUTCOMES: dict[str, Outcome] = {
    "end_turn": "answered",
    "stop_sequence": "answered",
    "tool_use": "tool_calls",
    "max_tokens": "over_budget",
    "model_context_window_exceeded": "over_budget",
    "guardrail_intervened": "refused",
    "content_filtered": "refused",
}


def connect(call: Call) -> BedrockRuntimeClient:
    return boto3.client(
        "bedrock-runtime",
        endpoint_url=call.host,
        region_name=REGION,
        aws_access_key_id=ACCESS_KEY_ID,
        aws_secret_access_key=call.key or "",
    )


def closed(schema: Any) -> Any:
    """Closes objects and drops numbers' bounds, which Bedrock demands and boto3 leaves to its caller."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    result = {keyword: value for keyword, value in schema.items() if keyword not in ("minimum", "maximum")}
    for keyword in schema.keys() & {"properties", "$defs", "definitions"}:
        result[keyword] = {name: closed(each) for name, each in schema[keyword].items()}
    for keyword in schema.keys() & {"items", "prefixItems", "anyOf", "allOf", "oneOf"}:
        result[keyword] = closed(schema[keyword])
    if "properties" in schema:  # Only `{}` would fit a closed map, so Bedrock is left to refuse one.
        result["additionalProperties"] = False
    return result


def specification(tool: Tool) -> dict[str, Any]:
    described = {"description": tool["description"]} if tool["description"] else {}  # An empty one is invalid.
    return {"toolSpec": {"name": tool["name"], **described, "inputSchema": {"json": tool["parameters"]}}}


def tool_config(call: Call) -> dict[str, Any]:
    config: dict[str, Any] = {"tools": [specification(tool) for tool in call.tools or []]}
    if isinstance(choice := call.tool_choice, dict):
        config["toolChoice"] = {"tool": choice}
    elif choice == "none":
        raise UnsupportedError("Converse has no tool choice `none`")
    elif choice:
        config["toolChoice"] = {"any" if choice == "required" else "auto": {}}
    return config


def request(call: Call) -> dict[str, Any]:
    options: dict[str, Any] = {"modelId": call.model, "messages": messages(call)}
    if call.instructions:
        options["system"] = [{"text": call.instructions}]
    if call.max_output:
        options["inferenceConfig"] = {"maxTokens": call.max_output}
    if call.schema:
        structure = {"jsonSchema": {"name": "answer", "schema": json.dumps(closed(call.schema))}}
        options["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": structure}}
    if call.tools:
        options["toolConfig"] = tool_config(call)
    return options


def usage_of(counts: TokenUsageTypeDef | None) -> Usage | None:
    if not counts:
        return None
    cached = counts.get("cacheReadInputTokens", 0)
    prompt = counts["inputTokens"] + cached + counts.get("cacheWriteInputTokens", 0)
    return Usage(prompt, counts["outputTokens"], cached)


def with_calls(answer: Answer, blocks: list[Block]) -> Answer:
    uses = [block["toolUse"] for block in blocks if "toolUse" in block and not is_providers(block)]
    answer.calls = [Requested(use["toolUseId"], use["name"], use.get("input")) for use in uses]
    answer.state = [stored(block) for block in blocks]
    return answer


def generate(call: Call) -> Answer:
    with closing(connect(call)) as client:
        reply = client.converse(**request(call))
    text, blocks = "", reply["output"]["message"]["content"]
    for block in blocks:
        cited = block.get("citationsContent", {}).get("content", [])
        text += block.get("text", "") + "".join(part.get("text", "") for part in cited)
    answer = Answer(outcome_of(reply.get("stopReason"), OUTCOMES), text, usage_of(reply.get("usage")))
    return with_calls(answer, [dict(block) for block in blocks])


def stream(call: Call) -> Answer:
    text, word, usage, events = "", None, None, []
    with closing(connect(call)) as client:
        for event in client.converse_stream(**request(call))["stream"]:
            events.append(event)
            if "contentBlockDelta" in event:
                more = event["contentBlockDelta"].get("delta", {}).get("text", "")
                piece(more)
                text += more
            elif "messageStop" in event:
                word = event["messageStop"].get("stopReason")
            elif "metadata" in event:
                usage = usage_of(event["metadata"].get("usage"))
    answer = Answer(outcome_of(word, OUTCOMES), text, usage)
    if not call.tools or answer.outcome in ("refused", "over_budget"):
        return answer
    blocks = joined(events)
    for use in (block["toolUse"] for block in blocks if "toolUse" in block):
        use["input"] = json.loads(use["input"] or "{}", parse_constant=not_json)
    return with_calls(answer, blocks)


def embed(call: Call) -> Vectors:
    """Boto3 leaves InvokeModel's bodies to its caller, and Titan takes one text a request."""
    size = {"dimensions": call.dimensions} if call.dimensions else {}
    with closing(connect(call)) as client:
        replies = [
            json.load(client.invoke_model(modelId=call.model, body=json.dumps({"inputText": text, **size}))["body"])
            for text in call.texts or []
        ]
    tokens = sum(reply["inputTextTokenCount"] for reply in replies)
    return Vectors([reply["embedding"] for reply in replies], Usage(tokens, 0))


def explain(error: Exception) -> Failure:
    if isinstance(error, exceptions.ClientError) and (reply := error.response.get("ResponseMetadata")):
        return Failure(status=reply["HTTPStatusCode"], retry_after=reply["HTTPHeaders"].get("retry-after"))
    unreached = isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError)
    return Failure("ai.network") if unreached else Failure()


serve("boto3", explain, generate=generate, stream=stream, embed=embed)
