"""The OpenAI Agents SDK, on the Responses API."""

from agents import Agent, OpenAIProvider, RunConfig, Runner, function_tool
from openai import AsyncOpenAI

from weather import INSTRUCTIONS, OnText, Report, temperature

agent = Agent(
    name="weather",
    model="gpt-5-mini",
    instructions=INSTRUCTIONS,
    tools=[function_tool(temperature)],
    output_type=Report,
)


async def ask(question: str, on_text: OnText) -> Report:
    async with AsyncOpenAI() as client:
        config = RunConfig(model_provider=OpenAIProvider(openai_client=client), tracing_disabled=True)
        result = Runner.run_streamed(agent, question, run_config=config)
        async for event in result.stream_events():
            if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                on_text(event.data.delta)
        return result.final_output_as(Report, raise_if_incorrect_type=True)
