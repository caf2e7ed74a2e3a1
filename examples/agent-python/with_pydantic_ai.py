"""Pydantic AI, on Anthropic. It takes its typed answer as the call of a tool."""

from pydantic_ai import Agent, AgentRunResultEvent, PartDeltaEvent, ToolCallPartDelta

from weather import INSTRUCTIONS, OnText, Report, temperature


async def ask(question: str, on_text: OnText) -> Report:
    agent = Agent("anthropic:claude-haiku-4-5", instructions=INSTRUCTIONS, tools=[temperature], output_type=Report)
    async with agent, agent.run_stream_events(question) as events:
        async for event in events:
            match event:
                case PartDeltaEvent(delta=ToolCallPartDelta(args_delta=str(text))):
                    on_text(text)
                case AgentRunResultEvent(result=result):
                    report = result.output
    return report
