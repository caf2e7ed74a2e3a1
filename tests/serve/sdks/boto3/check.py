"""Boto3, configured only by the variables that `serve bedrock` sets."""

import json
import unittest
from typing import Any

import boto3
from botocore.config import Config
from urllib3.exceptions import ProtocolError

MODEL = "us.amazon.nova-pro-v1:0"
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOLS: Any = {"tools": [{"toolSpec": {"name": "weather", "inputSchema": {"json": SCHEMA}}}]}
ERRORS = {
    "ValidationException": [400, 409, 413, 422],
    "AccessDeniedException": [401, 403],
    "ResourceNotFoundException": [404],
    "ModelTimeoutException": [408, 504],
    "ThrottlingException": [429],
    "InternalServerException": [500, 502],
    "ServiceUnavailableException": [503, 529],
}

client = boto3.client("bedrock-runtime")


def said(prompt: str) -> list[Any]:
    return [{"role": "user", "content": [{"text": prompt}]}]


def stream(prompt: str, **options: Any) -> Any:
    return client.converse_stream(modelId=MODEL, messages=said(prompt), **options)["stream"]


def each(kind: str, events: list[Any]) -> list[Any]:
    return [event[kind] for event in events if kind in event]


class Bedrock(unittest.TestCase):
    def test_an_answer(self) -> None:
        reply = client.converse(modelId=MODEL, messages=said("Count."))
        self.assertEqual(reply["output"]["message"]["content"], [{"text": "One, two, three."}])

    def test_a_stream(self) -> None:
        events = list(stream("Count."))
        pieces = [event["delta"]["text"] for event in each("contentBlockDelta", events)]
        self.assertEqual(pieces, ["One, ", "two, ", "three."])
        self.assertEqual([event["stopReason"] for event in each("messageStop", events)], ["end_turn"])

    def test_a_call_and_its_result(self) -> None:
        messages = said("Weather?")
        first = client.converse(modelId=MODEL, messages=messages, toolConfig=TOOLS)
        [call] = each("toolUse", first["output"]["message"]["content"])
        self.assertEqual((first["stopReason"], call["name"], call["input"]), ("tool_use", "weather", {"city": "Paris"}))
        result = {"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": "sunny"}]}}
        messages += [first["output"]["message"], {"role": "user", "content": [result]}]
        second = client.converse(modelId=MODEL, messages=messages, toolConfig=TOOLS)
        self.assertEqual(second["output"]["message"]["content"], [{"text": "Take a hat."}])

    def test_a_streamed_call(self) -> None:
        events = list(stream("Weather?", toolConfig=TOOLS))
        [start] = each("contentBlockStart", events)
        arguments = "".join(event["delta"]["toolUse"]["input"] for event in each("contentBlockDelta", events))
        self.assertEqual((start["start"]["toolUse"]["name"], json.loads(arguments)), ("weather", {"city": "Paris"}))

    def test_each_status_raises_its_own_exception(self) -> None:
        once = boto3.client("bedrock-runtime", config=Config(retries={"total_max_attempts": 1}))
        for name, statuses in ERRORS.items():
            for status in statuses:
                for ask in (once.converse, once.converse_stream):
                    with self.subTest(status=status, ask=ask.__name__):
                        with self.assertRaisesRegex(getattr(once.exceptions, name), "It failed") as caught:
                            ask(modelId=MODEL, messages=said(f"Fail with {status}."))
                        self.assertEqual(caught.exception.response["ResponseMetadata"]["HTTPStatusCode"], status)

    def test_an_aborted_stream(self) -> None:
        events = []
        with self.assertRaises(ProtocolError):
            for event in stream("Break off."):
                events.append(event)
        self.assertEqual([event["delta"]["text"] for event in each("contentBlockDelta", events)], ["One, ", "two, "])

    def test_tokens(self) -> None:
        short, long = (
            client.count_tokens(modelId=MODEL, input={"converse": {"messages": said("word " * n)}}) for n in (1, 100)
        )
        self.assertLess(short["inputTokens"], long["inputTokens"])


unittest.main()
