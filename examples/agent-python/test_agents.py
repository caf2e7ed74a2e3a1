import asyncio

import pytest

import with_agents_sdk
import with_anthropic
import with_langgraph
import with_openai
import with_pydantic_ai
from weather import Report

QUESTION = "Is it warmer in Oslo or in Lima?"
AGENTS = [with_openai, with_anthropic, with_agents_sdk, with_pydantic_ai, with_langgraph]

pytestmark = pytest.mark.parametrize("agent", AGENTS, ids=lambda module: module.__name__)


async def test_looks_up_both_cities_and_streams_its_report(agent, wireproof):
    pieces = []

    report = await agent.ask(QUESTION, pieces.append)

    assert report == Report(warmest="Lima", celsius=22)
    assert "warmest" in "".join(pieces)
    first, second = wireproof.calls()
    assert first["op"] == second["op"] == "stream"
    results = [message["content"] for message in second["messages"] if message["role"] == "tool"]
    assert results == ["4 °C", "22 °C"]


async def test_tries_again_when_the_provider_is_busy(agent, wireproof):
    # The queue goes ahead of replies.yaml, and of recordings.
    wireproof.queue({"error": {"status": 503}})

    report = await agent.ask(QUESTION, print)

    assert report.warmest == "Lima"
    assert [request["status"] for request in wireproof.requests()] == [503, 200, 200]


async def test_concurrent_questions_get_their_own_answers(agent, wireproof):
    wireproof.queue(
        {"when": {"prompt": "Peru"}, "value": {"warmest": "Piura", "celsius": 31}},
        {"when": {"prompt": "Norway"}, "value": {"warmest": "Bergen", "celsius": 9}, "delay_ms": 50},
    )

    norway, peru = await asyncio.gather(agent.ask("And in Norway?", print), agent.ask("And in Peru?", print))

    assert (norway.warmest, peru.warmest) == ("Bergen", "Piura")
