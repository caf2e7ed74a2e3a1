"""The authored recordings have the shapes that the official SDKs declare."""

import unittest

from support import ADAPTERS, HERE, ROOT, run


class SdkTypes(unittest.TestCase):
    def fits(self, package: str, adapter: str, **types: str) -> None:
        arguments = [f"{operation}={name}" for operation, name in types.items()]
        python = ADAPTERS / adapter / ".venv/bin/python"
        ran = run(python, HERE / "sdk_types.py", ROOT / "packages" / package, *arguments)
        self.assertFalse(ran.returncode or ran.stderr, ran.stderr)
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
