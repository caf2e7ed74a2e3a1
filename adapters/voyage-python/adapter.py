"""Voyage AI's Python library."""

from voyageai import error
from voyageai.client import Client

from protocol import Call, Failure, Usage, Vectors, serve


def embed(call: Call) -> Vectors:
    client = Client(api_key=call.key, base_url=call.host)
    try:
        reply = client.embed(call.texts or [], model=call.model, output_dimension=call.dimensions)
    except (error.ServerError, error.ServiceUnavailableError) as failure:
        # These two have a fixed message, and keep the provider's own in `http_body`.
        raise type(failure)(
            f"{failure} {failure.http_body}", http_status=failure.http_status, headers=failure.headers
        ) from failure
    return Vectors([list(vector) for vector in reply.embeddings], Usage(reply.total_tokens, 0))


def explain(failure: Exception) -> Failure:
    if isinstance(failure, error.Timeout):
        return Failure("ai.timeout")
    if isinstance(failure, error.APIConnectionError):
        return Failure("ai.network")
    if isinstance(failure, error.VoyageError):
        return Failure(status=failure.http_status, retry_after=failure.headers.get("retry-after"))
    return Failure()


serve("voyageai", explain, embed=embed)
