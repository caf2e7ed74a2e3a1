"""Google's Gen AI SDK for Python, through the Gemini API."""

from collections.abc import Sequence
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

import history
from protocol import (
    Answer,
    Call,
    Failure,
    NamedTool,
    Outcome,
    Requested,
    Tool,
    Usage,
    Vectors,
    outcome_of,
    piece,
    serve,
)

Finish = types.FinishReason
Mode = types.FunctionCallingConfigMode
MODES = {"auto": Mode.AUTO, "none": Mode.NONE, "required": Mode.ANY}
BLOCKED = (
    *(Finish.SAFETY, Finish.RECITATION, Finish.BLOCKLIST, Finish.PROHIBITED_CONTENT, Finish.SPII, Finish.ESCALATION),
    *(Finish.MODEL_ARMOR, Finish.IMAGE_SAFETY, Finish.IMAGE_PROHIBITED_CONTENT, Finish.IMAGE_RECITATION),
)
OUTCOMES: dict[str, Outcome] = {
    Finish.STOP: "answered",
    Finish.MAX_TOKENS: "over_budget",
    Finish.CONTINUATION: "over_budget",
    **dict.fromkeys(BLOCKED, "refused"),
}


def connect(call: Call) -> genai.Client:
    return genai.Client(api_key=call.key, http_options=types.HttpOptions(base_url=call.host))


def declaration(tool: Tool) -> types.FunctionDeclaration:
    return types.FunctionDeclaration(
        name=tool["name"], description=tool["description"], parameters_json_schema=tool["parameters"]
    )


def calling(choice: str | NamedTool) -> types.FunctionCallingConfig:
    if isinstance(choice, str):
        return types.FunctionCallingConfig(mode=MODES[choice])
    return types.FunctionCallingConfig(mode=Mode.ANY, allowed_function_names=[choice["name"]])


def request(call: Call) -> dict[str, Any]:
    config = types.GenerateContentConfig(
        system_instruction=call.instructions,
        max_output_tokens=call.max_output,
        response_mime_type="application/json" if call.schema else None,
        response_json_schema=call.schema,
    )
    if call.tools:
        config.tools = [types.Tool(function_declarations=[declaration(tool) for tool in call.tools])]
    if call.tool_choice:
        config.tool_config = types.ToolConfig(function_calling_config=calling(call.tool_choice))
    return {"model": call.model, "contents": history.contents(call), "config": config}


def read(replies: Sequence[types.GenerateContentResponse]) -> Answer:
    """Reads a whole reply, or the chunks of a stream, which the SDK doesn't join."""
    answer, word = Answer("answered", "", None), None
    parts: list[types.Part] = []
    for reply in replies:
        answer.text += reply.text or ""
        parts += reply.parts or []
        if reply.candidates:
            word = reply.candidates[0].finish_reason or word
        if reply.prompt_feedback and reply.prompt_feedback.block_reason:
            answer.refusal = reply.prompt_feedback.block_reason.value
        if counts := reply.usage_metadata:
            prompt = (counts.prompt_token_count or 0) + (counts.tool_use_prompt_token_count or 0)
            output = (counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0)
            answer.usage = Usage(prompt, output, counts.cached_content_token_count or 0)
    answer.outcome = "refused" if answer.refusal else outcome_of(word, OUTCOMES)
    calls = [call for reply in replies for call in reply.function_calls or []]
    answer.calls = [Requested(call.id, call.name or "", call.args) for call in calls]
    answer.state = types.Content(role="model", parts=parts).to_json_dict() if parts else None
    return answer


def generate(call: Call) -> Answer:
    with connect(call) as client:
        return read([client.models.generate_content(**request(call))])


def stream(call: Call) -> Answer:
    chunks = []
    with connect(call) as client:
        for chunk in client.models.generate_content_stream(**request(call)):
            piece(chunk.text)
            chunks.append(chunk)
    return read(chunks)


def embed(call: Call) -> Vectors:
    # One Content a text: the SDK takes a list of strings for the parts of a single input.
    contents: list[Any] = [types.Content(role="user", parts=[types.Part(text=text)]) for text in call.texts or []]
    with connect(call) as client:
        config = types.EmbedContentConfig(output_dimensionality=call.dimensions)
        reply = client.models.embed_content(model=call.model, contents=contents, config=config)
    prompt = reply.usage_metadata.prompt_token_count if reply.usage_metadata else None
    return Vectors([item.values or [] for item in reply.embeddings or []], None if prompt is None else Usage(prompt, 0))


def explain(error: Exception) -> Failure:
    if isinstance(error, errors.APIError):
        return Failure(status=error.code, retry_after=getattr(error.response, "headers", {}).get("retry-after"))
    return Failure("ai.network") if isinstance(error, httpx2.TransportError) else Failure()


serve("google-genai", explain, generate=generate, stream=stream, embed=embed)
