"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from collections.abc import Sequence

from voyageai.client import Client


def vectors(odd: str) -> Sequence[Sequence[float]]:
    client = Client(api_key="the-key", base_url=f"{sys.argv[1]}/{odd}")
    return client.embed(["a", "b", "c"], model="voyage-4").embeddings


def raised(odd: str) -> Exception | None:
    try:
        vectors(odd)
    except Exception as error:  # noqa: BLE001 (its class is what is asked)
        return error
    return None


assert vectors("exact-path") == [[0], [1], [2]]
faults = {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "ai.request.trailing_slash": "/exact-path//embeddings" in str(raised("exact-path/")),
    "ai.errors.generated": isinstance(raised("rare-status"), AttributeError),
}
print(json.dumps({"voyage": faults}))
