"""Ollama's SDK. It has one class of error, without a code, and the wire counts no tokens ahead."""

import json
import unittest

import ollama

MODEL = "llama3"
WEATHER = {"name": "weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}


def said(prompt: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": prompt}]


class Ollama(unittest.TestCase):
    def test_each_status_is_raised(self) -> None:
        for status in (400, 401, 403, 404, 408, 409, 413, 422, 429, 500, 502, 503, 504, 529):
            with self.subTest(status=status):
                with self.assertRaises(ollama.ResponseError) as caught:
                    ollama.chat(MODEL, said(f"Fail with {status}."))
                self.assertEqual((caught.exception.status_code, caught.exception.error), (status, "It failed."))

    def test_models(self) -> None:
        self.assertIn(MODEL, [model.model for model in ollama.list().models])
        self.assertIn("tools", ollama.show(MODEL).capabilities or [])
        self.assertEqual(ollama.ps().models, [])
        self.assertEqual(ollama.pull(MODEL).status, "success")
        self.assertEqual([step.status for step in ollama.pull(MODEL, stream=True)], ["success"])

    def test_a_vector_has_its_models_size(self) -> None:
        self.assertEqual([len(vector) for vector in ollama.embed("nomic-embed-text", "Hi").embeddings], [768])

    def test_json_mode(self) -> None:
        self.assertIsInstance(json.loads(ollama.chat(MODEL, said("JSON"), format="json").message.content or ""), dict)

    def test_a_streamed_call(self) -> None:
        stream = ollama.chat(MODEL, said("Weather?"), tools=[{"type": "function", "function": WEATHER}], stream=True)
        calls = [call.function for chunk in stream for call in chunk.message.tool_calls or []]
        self.assertEqual([(call.name, call.arguments) for call in calls], [("weather", {"city": "Paris"})])


unittest.main()
