"""`serve` beside aimock, on a long agent conversation that only the last of many rules matches."""

import json
from statistics import median

import servers
from bench import Bench, require
from servers import post, running
from serving import NEW_PROMPTS, NUMBER, rate

RULES, TOOLS, TURNS = 100, 10, 8
SIZE = 20_000


def topic(rule: int) -> str:
    return f"topic {rule:03}"


def call(rule: int) -> tuple[str, dict[str, str]]:
    """The tool and arguments with which a rule answers. No two rules have the same."""
    return f"search_{rule % TOOLS}", {"query": topic(rule)}


def tool(number: int) -> dict[str, object]:
    properties = {
        "query": {"type": "string", "description": "The words to look for, as the customer gave them."},
        "limit": {"type": "integer", "minimum": 1, "maximum": 50, "description": "How many records to return."},
        "order": {"type": "string", "enum": ["newest", "oldest", "nearest"], "description": "Which come first."},
        "fields": {"type": "array", "items": {"type": "string"}, "description": "The fields of each to return."},
    }
    function = {
        "name": f"search_{number}",
        "description": f"Searches archive {number} for orders. Use it before answering any question about one.",
        "parameters": {"type": "object", "properties": properties, "required": ["query"]},
    }
    return {"type": "function", "function": function}


def turn(number: int) -> list[dict[str, object]]:
    """A question, a call, its result and the answer."""
    function = {"name": f"search_{number}", "arguments": json.dumps({"query": f"order {number}", "limit": 10})}
    records = [{"order": number, "parcel": n, "state": "shipped", "note": "Left at the front desk."} for n in range(10)]
    calls = [{"id": f"call_{number}", "type": "function", "function": function}]
    return [
        {"role": "user", "content": f"Where are the parcels of order {number}? I was away when they were due."},
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "tool_call_id": f"call_{number}", "content": json.dumps(records)},
        {"role": "assistant", "content": f"All ten parcels of order {number} were left at the front desk."},
    ]


def conversation(rule: int) -> str:
    instructions = "".join(f"{n}. Look an order up before you speak of it, and quote its number.\n" for n in range(52))
    messages = [
        {"role": "system", "content": instructions},
        *(message for number in range(TURNS) for message in turn(number)),
        {"role": "user", "content": f"Question {NUMBER}: what do you have on {topic(rule)}?"},
    ]
    body = {"model": "gpt-5-mini", "messages": messages, "tools": [tool(number) for number in range(TOOLS)]}
    return json.dumps(body, separators=(",", ":"))


def calls_in(reply: str) -> list[tuple[str, object]]:
    calls = json.loads(reply)["choices"][0]["message"].get("tool_calls") or []
    return [(each["function"]["name"], json.loads(each["function"]["arguments"])) for each in calls]


def commands(bench: Bench) -> dict[str, servers.Command]:
    replies = []
    fixtures: list[dict[str, object]] = []
    for rule in range(RULES):
        name, arguments = call(rule)
        calls = [{"name": name, "arguments": arguments}]
        replies.append({"when": {"prompt": topic(rule), "tool": name}, "tool_calls": calls})
        fixtures.append({"match": {"userMessage": topic(rule), "toolName": name}, "response": {"toolCalls": calls}})
    (bench.work / "replies.json").write_text(json.dumps(replies))
    return {
        "wireproof": servers.wireproof(bench, "--replies", "replies.json"),
        "aimock": servers.aimock(bench, fixtures),
    }


def measure(bench: Bench) -> None:
    body, peers = conversation(RULES - 1), commands(bench)
    require(SIZE <= len(body) < SIZE * 1.05, f"the conversation has {len(body):,} bytes, and not about {SIZE:,}")
    rates: dict[str, list[float]] = {name: [] for name in peers}
    memory = dict.fromkeys(peers, 0.0)
    for _ in bench.rounds(3):
        for name, command in peers.items():
            with running(command, bench, body) as server:
                rates[name].append(rate(bench, server, NEW_PROMPTS, [body]))
                memory[name] = max(memory[name], server.peak_memory())
                for rule in (0, RULES - 1):
                    reply = post(server.port, conversation(rule))
                    require(calls_in(reply) == [call(rule)], f"{name} gave another answer on {topic(rule)}: {reply}")
    speed = {name: median(values) for name, values in rates.items()}
    bench.table(
        [f"`serve`, {len(body) / 1000:.0f} KB conversation, {TOOLS} tools, {RULES} rules", *peers],
        [
            ["Tool call, requests/s", *(f"{speed[name]:,.0f}" for name in peers)],
            ["Peak memory under load, MiB", *(f"{memory[name]:.1f}" for name in peers)],
        ],
    )
    ratio = speed["wireproof"] / speed["aimock"]
    bench.target("`serve`, agent conversation", "at least 10x aimock", f"{ratio:.2f}x", ratio >= 10)
