"""langchain-tests' own standard tests, pointed at a mock. benches/conform.py picks the 11 nearest the six cases."""
# These libraries are installed outside the checkout.
# mypy: disable-error-code="import-not-found, misc"

import os
from typing import Any

from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_tests import integration_tests

CONNECTION = {"base_url": os.environ["MOCK_HOST"], "api_key": "unused"}


class TestChat(integration_tests.ChatModelIntegrationTests):
    @property
    def chat_model_class(self) -> Any:
        return ChatOpenAI

    @property
    def chat_model_params(self) -> dict[str, Any]:
        return {"model": "gpt-4o-mini", "stream_usage": True, **CONNECTION}


class TestEmbeddings(integration_tests.EmbeddingsIntegrationTests):
    @property
    def embeddings_class(self) -> Any:
        return OpenAIEmbeddings

    @property
    def embedding_model_params(self) -> dict[str, Any]:
        # The length check would download a tokenizer.
        return {"model": "text-embedding-3-small", "check_embedding_ctx_length": False, **CONNECTION}
