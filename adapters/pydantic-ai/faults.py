"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys

from pydantic_ai import Embedder
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.providers.openai import OpenAIProvider


def vectors(odd: str) -> list[list[float]]:
    model = OpenAIEmbeddingModel("m", provider=OpenAIProvider(base_url=f"{sys.argv[1]}/{odd}", api_key="the-key"))
    return [list(vector) for vector in Embedder(model).embed_documents_sync(["a", "b", "c"]).embeddings]


faults = {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
}
print(json.dumps({"openai": faults}))
