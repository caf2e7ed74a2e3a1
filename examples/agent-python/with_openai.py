"""The OpenAI SDK, on chat completions."""

from typing import cast

from openai import AsyncOpenAI, pydantic_function_tool
from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel

from weather import INSTRUCTIONS, OnText, Report, temperature


class Place(BaseModel):
    city: str


async def ask(question: str, on_text: OnText) -> Report:
    tool = pydantic_function_tool(Place, name="temperature", description=temperature.__doc__)
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": question},
    ]
    async with AsyncOpenAI() as client:
        while True:
            async with client.chat.completions.stream(
                model="gpt-5-mini", messages=messages, tools=[tool], response_format=Report
            ) as stream:
                async for event in stream:
                    if event.type == "content.delta":
                        on_text(event.delta)
                message = (await stream.get_final_completion()).choices[0].message
            if not message.tool_calls:
                return Report.model_validate(message.parsed)
            messages.append(cast(ChatCompletionMessageParam, message))
            for call in message.tool_calls:
                place = Place.model_validate(call.function.parsed_arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": await temperature(place.city)})
