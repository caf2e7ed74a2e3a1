"""LangChain's chat models and embeddings."""

import os
from typing import Any

import anthropic
import openai
from langchain_anthropic import ChatAnthropic
from langchain_core.exceptions import ModelConnectionError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, message_chunk_to_message, message_to_dict
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

from history import history
from protocol import Answer, Call, Failure, Outcome, Requested, Usage, Vectors, outcome_of, piece, serve

os.environ["LANGSMITH_TRACING"] = "false"

DIALECT = os.environ["WIREPROOF_DIALECT"]
OUTCOMES: dict[str, Outcome] = {
    "stop": "answered",
    "tool_call": "tool_calls",
    "length": "over_budget",
    "context_exceeded": "over_budget",
    "refusal": "refused",
    "content_filter": "refused",
}


def target(call: Call) -> dict[str, Any]:
    return {"model": call.model, "base_url": call.host, "api_key": call.key}


def model(call: Call) -> BaseChatModel:
    chat = ChatAnthropic if DIALECT == "anthropic" else ChatOpenAI
    options: dict[str, Any] = {**target(call), "max_tokens": call.max_output}
    # LangChain turns these two off for a host that isn't the vendor's.
    return chat(**options, stream_usage=True, require_finish_signal=True)


def choice(call: Call) -> Any:
    if isinstance(call.tool_choice, dict):
        return call.tool_choice["name"]
    # ChatAnthropic reads any word but `auto` and `any` as a tool's name.
    words = {"required": "any", "none": {"type": "none"} if DIALECT == "anthropic" else "none"}
    return call.tool_choice and words.get(call.tool_choice, call.tool_choice)


def with_tools(call: Call) -> Any:
    # Beside tools, a schema is given as LangChain's agents give it.
    shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": call.schema}}
    more: dict[str, Any] = {"response_format": shape} if call.schema else {}
    return model(call).bind_tools([dict(tool) for tool in call.tools or []], tool_choice=choice(call), **more)


def typed(call: Call) -> Any:
    schema = {"title": "answer", **(call.schema or {})}  # LangChain takes the title for the name.
    return model(call).with_structured_output(schema, method="json_schema", include_raw=True)


def runnable(call: Call) -> Any:
    return (with_tools if call.tools else typed if call.schema else model)(call)


def read(call: Call, message: AIMessage, value: Any = None) -> Answer:
    usage = None
    if counts := message.usage_metadata:
        cached = counts.get("input_token_details", {}).get("cache_read")
        usage = Usage(counts["input_tokens"], counts["output_tokens"], cached or 0)
    outcome = outcome_of(message.response_metadata.get("normalized_finish_reason"), OUTCOMES)
    refusal = message.additional_kwargs.get("refusal")
    if message.invalid_tool_calls and outcome in ("answered", "tool_calls"):
        raise ValueError(f"a call is invalid: {message.invalid_tool_calls[0]}")
    calls = [Requested(made["id"], made["name"], made["args"]) for made in message.tool_calls]
    state = message_to_dict(message_chunk_to_message(message)) if call.tools else None
    return Answer(outcome, message.text, usage, refusal, value if outcome == "answered" else None, calls, state)


def stopped(error: openai.LengthFinishReasonError | openai.ContentFilterFinishReasonError) -> Answer:
    """Reads the exceptions by which a typed call on the OpenAI wire reports a cut-off or a filter."""
    outcome: Outcome = "over_budget" if isinstance(error, openai.LengthFinishReasonError) else "refused"
    completion = getattr(error, "completion", None)
    if completion is None:
        return Answer(outcome, "", None)
    usage = Usage(completion.usage.prompt_tokens, completion.usage.completion_tokens) if completion.usage else None
    return Answer(outcome, completion.choices[0].message.content or "", usage)


def generate(call: Call) -> Answer:
    try:
        reply = runnable(call).invoke(history(call))
    except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError) as error:
        return stopped(error)
    return read(call, reply["raw"], reply["parsed"]) if isinstance(reply, dict) else read(call, reply)


def stream(call: Call) -> Answer:
    whole: Any = None
    try:
        for item in runnable(call).stream(history(call)):
            if (chunk := item.get("raw") if isinstance(item, dict) else item) is not None:
                piece(chunk.text)
                whole = chunk if whole is None else whole + chunk
    except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError) as error:
        return stopped(error)
    return read(call, whole)


def embed(call: Call) -> Vectors:
    # Checking lengths would download a tokenizer.
    embeddings = OpenAIEmbeddings(**target(call), dimensions=call.dimensions, check_embedding_ctx_length=False)
    return Vectors(embeddings.embed_documents(call.texts or []), None)


def explain(error: Exception) -> Failure:
    if isinstance(error, ValueError) and "does not support file URLs" in str(error):
        return Failure("ai.unsupported")
    if isinstance(error, openai.APIStatusError | anthropic.APIStatusError):
        return Failure(status=error.status_code, retry_after=error.response.headers.get("retry-after"))
    return Failure("ai.network") if isinstance(error, ModelConnectionError | openai.APIConnectionError) else Failure()


serve(f"langchain-{DIALECT}", explain, generate=generate, stream=stream, embed=embed)
