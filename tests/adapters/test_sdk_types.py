"""The authored recordings have the shapes that the official SDKs declare, and `sdk.toml` asks for no more."""

import re
import unittest

from support import ADAPTERS, HERE, ROOT, run

# These show what other hosts of the wire send, against its owner's types. Each one's `note` says which.
OF_OTHER_HOSTS = {
    "openai": {"stream_empty_finish_word", "stream_with_empty_first_chunk", "stream_with_filter_annotations"},
    "openai-responses": {"with_few_members"},
}


class SdkTypes(unittest.TestCase):
    def fits(self, package: str, adapter: str, **types: str) -> None:
        arguments = [f"{operation}={name}" for operation, name in types.items()]
        python = ADAPTERS / adapter / ".venv/bin/python"
        ran = run(python, HERE / "sdk_types.py", ROOT / "packages" / package, *arguments)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        unfit = set(re.findall(r"^(\w+)\.json: ", ran.stderr, re.MULTILINE))
        self.assertEqual(unfit, OF_OTHER_HOSTS.get(package, set()), ran.stderr)
        self.assertGreater(int(ran.stdout), 0)

    def test_openai(self) -> None:
        self.fits(
            "openai",
            "openai-python",
            generate="openai.types.chat:ChatCompletion",
            stream="openai.types.chat:ChatCompletionChunk",
            embed="openai.types:CreateEmbeddingResponse",
        )

    def test_openai_responses(self) -> None:
        self.fits(
            "openai-responses",
            "openai-python",
            generate="openai.types.responses:Response",
            stream="openai.types.responses:ResponseStreamEvent",
            embed="openai.types:CreateEmbeddingResponse",
        )

    def test_anthropic(self) -> None:
        self.fits(
            "anthropic",
            "anthropic-python",
            generate="anthropic.types:Message",
            stream="anthropic.types:RawMessageStreamEvent",
        )

    def test_gemini(self) -> None:
        self.fits(
            "gemini",
            "google-genai",
            generate="google.genai.types:GenerateContentResponse",
            stream="google.genai.types:GenerateContentResponse",
            embed="google.genai.types:EmbedContentResponse",
        )

    def test_mistral(self) -> None:
        self.fits(
            "mistral",
            "mistral-python",
            generate="mistralai.client.models:ChatCompletionResponse",
            stream="mistralai.client.models:CompletionChunk",
            embed="mistralai.client.models:EmbeddingResponse",
        )


class SdkNeeds(unittest.TestCase):
    def test_each_sdk_file_needs_only_what_its_sdk_requires(self) -> None:
        chat = [f"openai.types.{name}" for name in ("chat", "chat.chat_completion", "chat.chat_completion_chunk")]
        chat += [
            "openai.types.chat.chat_completion_message_function_tool_call",
            "openai.types.create_embedding_response",
        ]
        for package, adapter, modules in [
            ("openai", "openai-python", [*chat, "openai.types"]),
            ("openai-responses", "openai-python", ["openai.types.responses", "openai.types.responses.response_usage"]),
            ("anthropic", "anthropic-python", ["anthropic.types"]),
            ("bedrock", "boto3", ["botocore.session"]),
            ("cohere", "cohere-python", ["cohere"]),
            ("mistral", "mistral-python", ["mistralai.client.models"]),
            ("ollama", "ollama-python", ["ollama"]),
        ]:
            with self.subTest(package):
                python = ADAPTERS / adapter / ".venv/bin/python"
                ran = run(python, HERE / "sdk_needs.py", ROOT / "packages" / package, *modules)
                self.assertEqual((ran.returncode, ran.stderr), (0, ""))
                self.assertGreater(int(ran.stdout), 0)
