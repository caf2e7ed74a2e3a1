"""Cohere's SDK. Its errors have no code, and the wire counts no tokens ahead."""

import json
import unittest
from typing import Any

import cohere
from cohere.core import ApiError

MODEL = "command-a-03-2025"
WEATHER: Any = {"name": "weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
ERRORS = {
    400: cohere.BadRequestError,
    401: cohere.UnauthorizedError,
    403: cohere.ForbiddenError,
    404: cohere.NotFoundError,
    422: cohere.UnprocessableEntityError,
    429: cohere.TooManyRequestsError,
    500: cohere.InternalServerError,
    503: cohere.ServiceUnavailableError,
    504: cohere.GatewayTimeoutError,
    **dict.fromkeys([408, 409, 413, 502, 529], ApiError),
}

client = cohere.ClientV2()


def said(prompt: str) -> Any:
    return [{"role": "user", "content": prompt}]


class Cohere(unittest.TestCase):
    def test_each_status_raises_its_own_error(self) -> None:
        for status, raised in ERRORS.items():
            with self.subTest(status=status):
                with self.assertRaises(ApiError) as caught:
                    client.chat(model=MODEL, messages=said(f"Fail with {status}."), request_options={"max_retries": 0})
                error = caught.exception
                # The body is a model for some statuses, and a dict for others.
                found = (type(error), error.status_code, dict(error.body)["message"])
                self.assertEqual(found, (raised, status, "It failed."))

    def test_models(self) -> None:
        self.assertIn(MODEL, [model.name for model in client.models.list().models])
        self.assertEqual(client.models.get(MODEL).context_length, 256_000)

    def test_a_vector_has_its_models_size(self) -> None:
        reply = client.embed(
            model="embed-english-v3.0", texts=["Hi"], input_type="search_query", embedding_types=["float"]
        )
        self.assertEqual([len(vector) for vector in reply.embeddings.float_ or []], [1024])

    def test_json_mode(self) -> None:
        reply: Any = client.chat(
            model=MODEL, messages=said("JSON"), response_format=cohere.JsonObjectResponseFormatV2()
        )
        self.assertIsInstance(json.loads(reply.message.content[0].text), dict)

    def test_a_streamed_call(self) -> None:
        stream: Any = client.chat_stream(
            model=MODEL, messages=said("Weather?"), tools=[cohere.ToolV2(function=WEATHER)]
        )
        kinds = ("tool-call-start", "tool-call-delta")
        pieces = [event.delta.message.tool_calls.function for event in stream if event.type in kinds]
        arguments = json.loads("".join(piece.arguments or "" for piece in pieces))
        self.assertEqual((pieces[0].name, arguments), ("weather", {"city": "Paris"}))


unittest.main()
