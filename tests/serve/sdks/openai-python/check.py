"""OpenAI's SDK, on chat completions and Responses."""

import json
import unittest
from typing import Any

import openai

MODEL = "gpt-5.4-mini"
WEATHER: Any = {"name": "weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
ERRORS = [
    (400, openai.BadRequestError, "invalid_request_error", None),
    (401, openai.AuthenticationError, "invalid_request_error", "invalid_api_key"),
    (403, openai.PermissionDeniedError, "request_forbidden", "unsupported_country_region_territory"),
    (404, openai.NotFoundError, "invalid_request_error", "model_not_found"),
    (408, openai.APIStatusError, "invalid_request_error", None),
    (409, openai.ConflictError, "invalid_request_error", None),
    (413, openai.APIStatusError, "invalid_request_error", None),
    (422, openai.UnprocessableEntityError, "invalid_request_error", None),
    (429, openai.RateLimitError, "requests", "rate_limit_exceeded"),
    (503, openai.InternalServerError, "service_unavailable_error", "server_is_overloaded"),
    *((status, openai.InternalServerError, "server_error", None) for status in (500, 502, 504, 529)),
]

client = openai.OpenAI(max_retries=0)


def chat(prompt: str, **options: Any) -> Any:
    return client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": prompt}], **options)


def respond(prompt: str, **options: Any) -> Any:
    return client.responses.create(model=MODEL, input=prompt, **options)


class OpenAi(unittest.TestCase):
    def test_each_status_raises_its_own_error(self) -> None:
        for ask in (chat, respond):
            for status, raised, kind, code in ERRORS:
                with self.subTest(ask=ask.__name__, status=status):
                    with self.assertRaisesRegex(raised, "It failed") as caught:
                        ask(f"Fail with {status}.")
                    error = caught.exception
                    self.assertEqual((error.status_code, error.type, error.code), (status, kind, code))

    def test_models_and_tokens(self) -> None:
        self.assertIn(MODEL, [model.id for model in client.models.list()])
        self.assertEqual(client.models.retrieve("my-own").id, "my-own")
        short, long = (client.responses.input_tokens.count(model=MODEL, input="word " * n) for n in (1, 100))
        self.assertLess(short.input_tokens, long.input_tokens)

    def test_a_vector_has_its_models_size(self) -> None:
        for model, size in [("text-embedding-ada-002", 1536), ("text-embedding-3-large", 3072)]:
            self.assertEqual(len(client.embeddings.create(model=model, input="Hi").data[0].embedding), size)

    def test_json_mode(self) -> None:
        mode = {"type": "json_object"}
        self.assertIsInstance(json.loads(chat("JSON", response_format=mode).choices[0].message.content), dict)
        self.assertIsInstance(json.loads(respond("JSON", text={"format": mode}).output_text), dict)

    def test_a_response_repeats_its_request(self) -> None:
        options = {
            "instructions": "Be brief.",
            "metadata": {"run": "7"},
            "temperature": 0.25,
            "text": {"format": {"type": "json_object"}},
            "tools": [{"type": "function", **WEATHER}],
            "tool_choice": "none",
        }
        for response in (respond("JSON", **options), list(respond("JSON", stream=True, **options))[-1].response):
            self.assertEqual(response.model_dump(include=set(options), exclude_unset=True), options)

    def test_a_streamed_chat_call(self) -> None:
        with client.chat.completions.stream(
            model=MODEL,
            messages=[{"role": "user", "content": "Weather?"}],
            tools=[{"type": "function", "function": WEATHER}],
        ) as stream:
            [call] = stream.get_final_completion().choices[0].message.tool_calls or []
        self.assertEqual((call.function.name, json.loads(call.function.arguments)), ("weather", {"city": "Paris"}))

    def test_a_streamed_responses_call(self) -> None:
        with client.responses.stream(model=MODEL, input="Weather?", tools=[WEATHER | {"type": "function"}]) as stream:
            pieces = [event.delta for event in stream if event.type == "response.function_call_arguments.delta"]
            [call] = [item for item in stream.get_final_response().output if item.type == "function_call"]
        self.assertEqual((call.name, json.loads(call.arguments)), ("weather", {"city": "Paris"}))
        self.assertEqual("".join(pieces), call.arguments)


unittest.main()
