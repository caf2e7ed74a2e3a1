"""The Anthropic SDK, with its tool runner and extended thinking."""

from anthropic import AsyncAnthropic, beta_async_tool

from weather import INSTRUCTIONS, OnText, Report, temperature


async def ask(question: str, on_text: OnText) -> Report:
    async with AsyncAnthropic() as client:
        runner = client.beta.messages.tool_runner(
            model="claude-haiku-4-5",
            max_tokens=4096,
            thinking={"type": "enabled", "budget_tokens": 1024},
            system=INSTRUCTIONS,
            messages=[{"role": "user", "content": question}],
            tools=[beta_async_tool(temperature)],
            output_format=Report,
            stream=True,
        )
        async for stream in runner:
            async for text in stream.text_stream:
                on_text(text)
        return Report.model_validate((await runner.until_done()).parsed_output)
