"""Anthropic's SDK. The wire has no JSON mode without a schema."""

import unittest
from typing import Any

import anthropic

MODEL = "claude-haiku-4-5"
WEATHER: Any = {"name": "weather", "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}}}
ERRORS = [
    (400, "BadRequestError", "invalid_request_error"),
    (401, "AuthenticationError", "authentication_error"),
    (403, "PermissionDeniedError", "permission_error"),
    (404, "NotFoundError", "not_found_error"),
    (408, "RequestTimeoutError", "timeout_error"),
    (409, "ConflictError", "conflict_error"),
    (413, "ContentTooLargeError", "request_too_large"),
    (422, "UnprocessableEntityError", "invalid_request_error"),
    (429, "RateLimitError", "rate_limit_error"),
    (500, "InternalServerError", "api_error"),
    (502, "InternalServerError", "api_error"),
    (503, "ServiceUnavailableError", "api_error"),
    (504, "GatewayTimeoutError", "timeout_error"),
    (529, "OverloadedError", "overloaded_error"),
]

client = anthropic.Anthropic(max_retries=0)


def said(prompt: str) -> list[anthropic.types.MessageParam]:
    return [{"role": "user", "content": prompt}]


class Anthropic(unittest.TestCase):
    def test_each_status_raises_its_own_error(self) -> None:
        for status, raised, kind in ERRORS:
            with self.subTest(status=status):
                with self.assertRaisesRegex(anthropic.APIStatusError, "It failed") as caught:
                    client.messages.create(model=MODEL, max_tokens=100, messages=said(f"Fail with {status}."))
                error = caught.exception
                self.assertEqual((error.status_code, type(error).__name__, error.type), (status, raised, kind))

    def test_models_and_tokens(self) -> None:
        self.assertIn(MODEL, [model.id for model in client.models.list()])
        self.assertEqual(client.models.retrieve(MODEL).max_input_tokens, 200_000)
        self.assertEqual(client.models.retrieve("my-own").id, "my-own")
        short, long = (client.messages.count_tokens(model=MODEL, messages=said("word " * n)) for n in (1, 100))
        self.assertLess(short.input_tokens, long.input_tokens)

    def test_a_streamed_call(self) -> None:
        with client.messages.stream(model=MODEL, max_tokens=100, messages=said("Weather?"), tools=[WEATHER]) as stream:
            message = stream.get_final_message()
        calls = [(block.name, block.input) for block in message.content if block.type == "tool_use"]
        self.assertEqual((message.stop_reason, calls), ("tool_use", [("weather", {"city": "Paris"})]))


unittest.main()
