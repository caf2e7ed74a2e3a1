"""Pydantic AI, through an agent and an embedder. Its default on the OpenAI wire is the Responses API."""

import os
from collections.abc import AsyncIterable, Callable
from typing import Any

from pydantic_ai import (
    Agent,
    AgentRunResult,
    DeferredToolRequests,
    Embedder,
    ExternalToolset,
    ModelSettings,
    NativeOutput,
    StructuredDict,
    ToolDefinition,
    capture_run_messages,
    exceptions,
    messages,
)
from pydantic_ai.capabilities import AbstractCapability, RaiseContentFilterError
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from history import history, state_of
from protocol import Answer, Call, Failure, Outcome, Requested, Tool, Usage, Vectors, outcome_of, piece, serve

os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")

DIALECT = os.environ["WIREPROOF_DIALECT"]
OUTCOMES: dict[str, Outcome] = {
    "stop": "answered",
    "tool_call": "tool_calls",
    "length": "over_budget",
    "content_filter": "refused",
}


def model(call: Call) -> Model:
    if DIALECT == "anthropic":
        return AnthropicModel(call.model, provider=AnthropicProvider(base_url=call.host, api_key=call.key))
    return OpenAIResponsesModel(call.model, provider=OpenAIProvider(base_url=call.host, api_key=call.key))


class Choice(AbstractCapability[None]):
    """Sets the tool choice. An agent takes a forced one only from a capability, for each step."""

    def __init__(self, call: Call) -> None:
        self.choice = [call.tool_choice["name"]] if isinstance(call.tool_choice, dict) else call.tool_choice

    def get_model_settings(self) -> Callable[[object], ModelSettings]:
        return lambda _context: ModelSettings(tool_choice=self.choice)


def toolset(tools: list[Tool]) -> ExternalToolset[None]:
    """Tools whose calls end the run, for the caller to make."""
    return ExternalToolset(
        [
            ToolDefinition(
                name=tool["name"], description=tool["description"], parameters_json_schema=tool["parameters"]
            )
            for tool in tools
        ]
    )


def settings(call: Call) -> OpenAIResponsesModelSettings:
    limit = OpenAIResponsesModelSettings(max_tokens=call.max_output) if call.max_output else {}
    return limit if DIALECT == "anthropic" else {**limit, "openai_store": False}


async def print_pieces(_context: object, events: AsyncIterable[messages.AgentStreamEvent]) -> None:
    async for event in events:
        if isinstance(event, messages.PartStartEvent) and isinstance(event.part, messages.TextPart):
            piece(event.part.content)
        elif isinstance(event, messages.PartDeltaEvent) and isinstance(event.delta, messages.TextPartDelta):
            piece(event.delta.content_delta)


def read(response: messages.ModelResponse, value: Any = None) -> Answer:
    if response.state != "complete":
        raise ValueError(f"the response is {response.state}")
    counts = response.usage
    usage = Usage(counts.input_tokens, counts.output_tokens, counts.cache_read_tokens) if counts.has_values() else None
    details = response.provider_details or {}
    # A word that Pydantic AI doesn't know is only in the details.
    outcome = outcome_of(response.finish_reason or details.get("finish_reason"), OUTCOMES)
    return Answer(outcome, response.text or "", usage, details.get("refusal"), value if outcome == "answered" else None)


def last_response(exchanged: list[messages.ModelMessage]) -> messages.ModelResponse:
    return [message for message in exchanged if isinstance(message, messages.ModelResponse)][-1]


def finished(call: Call, result: AgentRunResult[Any]) -> Answer:
    deferred = isinstance(result.output, DeferredToolRequests)
    answer = read(result.response, result.output if call.schema and not deferred else None)
    if call.tools and answer.outcome in ("answered", "tool_calls"):
        answer.state = state_of(result.response)
        answer.calls = [
            Requested(made.tool_call_id, made.tool_name, made.args_as_dict(raise_if_invalid=True))
            for made in (result.output.calls if deferred else [])
        ]
    return answer


def run(call: Call) -> Answer:
    output: Any = NativeOutput(StructuredDict(call.schema)) if call.schema else str
    agent: Agent[None, Any] = Agent(
        model(call),
        instructions=call.instructions,
        output_type=[output, DeferredToolRequests] if call.tools else output,
        toolsets=[toolset(call.tools)] if call.tools else None,
        model_settings=settings(call),
        capabilities=[RaiseContentFilterError(), *([Choice(call)] if call.tool_choice else [])],
    )
    with capture_run_messages() as exchanged:
        try:
            handler = print_pieces if call.op == "stream" else None
            result = agent.run_sync(message_history=history(call), event_stream_handler=handler)
        except exceptions.ContentFilterError as error:
            return read(last_response(messages.ModelMessagesTypeAdapter.validate_json(error.body or "")))
        except exceptions.OutputTokenLimitExceeded:
            return read(last_response(exchanged))
    return finished(call, result)


def embed(call: Call) -> Vectors:
    embedder = Embedder(OpenAIEmbeddingModel(call.model, provider=OpenAIProvider(base_url=call.host, api_key=call.key)))
    size: Any = {"dimensions": call.dimensions} if call.dimensions else None
    result = embedder.embed_documents_sync(call.texts or [], settings=size)
    usage = Usage(result.usage.input_tokens, 0) if result.usage.has_values() else None
    return Vectors([list(vector) for vector in result.embeddings], usage)


def explain(error: Exception) -> Failure:
    if isinstance(error, exceptions.ModelHTTPError):
        return Failure(status=error.status_code, retry_after=error.retry_after)
    return Failure("ai.network") if isinstance(error, exceptions.ModelConnectionError) else Failure()


serve("pydantic-ai-slim", explain, generate=run, stream=run, embed=embed)
