"""Google's Gen AI SDK."""

import json
import unittest
from typing import Any

from google import genai
from google.genai import errors

MODEL = "gemini-3.5-flash"
WEATHER: Any = {"name": "weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
ERRORS = {
    "INVALID_ARGUMENT": [400, 413, 422],
    "UNAUTHENTICATED": [401],
    "PERMISSION_DENIED": [403],
    "NOT_FOUND": [404],
    "DEADLINE_EXCEEDED": [408, 504],
    "ABORTED": [409],
    "RESOURCE_EXHAUSTED": [429],
    "INTERNAL": [500],
    "UNAVAILABLE": [502, 503, 529],
}

client = genai.Client()
models = client.models


class Gemini(unittest.TestCase):
    def test_each_status_raises_its_own_error(self) -> None:
        for word, statuses in ERRORS.items():
            for status in statuses:
                with self.subTest(status=status):
                    with self.assertRaises(errors.ClientError if status < 500 else errors.ServerError) as caught:
                        models.generate_content(model=MODEL, contents=f"Fail with {status}.")
                    body = {"code": status, "status": word, "message": "It failed."}
                    self.assertEqual((caught.exception.code, caught.exception.details), (status, {"error": body}))

    def test_models_and_tokens(self) -> None:
        self.assertIn(f"models/{MODEL}", [model.name for model in models.list()])
        self.assertEqual(models.get(model=MODEL).input_token_limit, 1_048_576)
        short, long = (models.count_tokens(model=MODEL, contents="word " * n).total_tokens or 0 for n in (1, 100))
        self.assertLess(short, long)

    def test_a_vector_has_its_models_size(self) -> None:
        [vector] = models.embed_content(model="gemini-embedding-001", contents="Hi").embeddings or []
        self.assertEqual(len(vector.values or []), 3072)

    def test_json_mode(self) -> None:
        reply = models.generate_content(model=MODEL, contents="JSON", config={"response_mime_type": "application/json"})
        self.assertIsInstance(json.loads(reply.text or ""), dict)

    def test_a_streamed_call(self) -> None:
        config: Any = {"tools": [{"function_declarations": [WEATHER]}]}
        stream = models.generate_content_stream(model=MODEL, contents="Weather?", config=config)
        calls = [(call.name, call.args) for chunk in stream for call in chunk.function_calls or []]
        self.assertEqual(calls, [("weather", {"city": "Paris"})])


unittest.main()
