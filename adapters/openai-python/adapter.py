"""OpenAI's Python SDK: chat completions or Responses, by the dialect, and embeddings."""

import os

import openai

import chat_api
import responses_api
from protocol import Answer, Call, Failure, Usage, Vectors, serve

RESPONSES = os.environ["WIREPROOF_DIALECT"] == "openai-responses"


def connect(call: Call) -> openai.OpenAI:
    return openai.OpenAI(base_url=call.host, api_key=call.key)


def generate(call: Call) -> Answer:
    with connect(call) as client:
        return (responses_api.generate if RESPONSES else chat_api.generate)(client, call)


def stream(call: Call) -> Answer:
    with connect(call) as client:
        return (responses_api.stream if RESPONSES else chat_api.stream)(client, call)


def embed(call: Call) -> Vectors:
    with connect(call) as client:
        dimensions = call.dimensions or openai.omit
        reply = client.embeddings.create(model=call.model, input=call.texts or [], dimensions=dimensions)
    usage = Usage(reply.usage.prompt_tokens, 0) if reply.usage else None
    return Vectors([item.embedding for item in reply.data], usage)


def explain(error: Exception) -> Failure:
    if isinstance(error, openai.APIStatusError):
        return Failure(status=error.status_code, retry_after=error.response.headers.get("retry-after"))
    return Failure("ai.network") if isinstance(error, openai.APIConnectionError) else Failure()


serve("openai", explain, generate=generate, stream=stream, embed=embed)
