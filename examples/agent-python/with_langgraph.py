"""LangGraph, on OpenAI's chat completions."""

from langchain_core.messages import AIMessageChunk, AnyMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from weather import INSTRUCTIONS, OnText, Report, temperature


async def think(state: MessagesState) -> dict[str, AnyMessage]:
    model = ChatOpenAI(model="gpt-5-mini").bind_tools([temperature], response_format=Report, strict=True)
    return {"messages": await model.ainvoke([SystemMessage(INSTRUCTIONS), *state["messages"]])}


graph = (
    StateGraph(MessagesState)
    .add_node("think", think)
    .add_node("tools", ToolNode([temperature]))
    .add_edge(START, "think")
    .add_conditional_edges("think", tools_condition)
    .add_edge("tools", "think")
    .compile()
)


async def ask(question: str, on_text: OnText) -> Report:
    start = MessagesState(messages=[HumanMessage(question)])
    async for part in graph.astream(start, stream_mode=["messages", "values"], version="v2"):
        if part["type"] == "values":
            last = part["data"]["messages"][-1]
        elif part["type"] == "messages" and isinstance(part["data"][0], AIMessageChunk):
            on_text(part["data"][0].text)
    return Report.model_validate_json(last.text)
