"""Grades real endpoints, confirms each listed fault without wireproof, and holds docs/graded-endpoints.md to that.

Usage: grade.py WIREPROOF gateways | engines. scripts/gateways.sh runs the first; the second needs scripts/engines.sh.
WIREPROOF_BLESS=1 writes the page's tables again.
"""

import json
import os
import re
import subprocess
import sys
from functools import partial

import bare
import gateways
from bare import Json
from deviations import DEVIATIONS, LLAMA, OLLAMA, PLAIN
from losses import CHAT, GEMINI, LITELLM, LOSSES, MESSAGES, PORTKEY, RESPONSES, ROSETTA, Loss

PAGE = gateways.ROOT / "docs/graded-endpoints.md"
CAPABILITIES = ["ai", "tools", "media"]
PATHS = {CHAT: "/chat/completions", RESPONSES: "/responses", MESSAGES: "/v1/messages"}
FROM_CHAT = [(CHAT, CHAT), (CHAT, MESSAGES), (CHAT, GEMINI)]
# Each wire in front, with the one behind.
PAIRS = {
    LITELLM: [*FROM_CHAT, (RESPONSES, CHAT), (MESSAGES, CHAT)],
    PORTKEY: FROM_CHAT,
    ROSETTA: [*FROM_CHAT, (MESSAGES, CHAT)],
}
# So that the small models say the same each time.
STEADY: Json = {"temperature": 0}

problems: list[str] = []


def conform(arguments: list[str]) -> Json:
    command = [sys.argv[1], "endpoint", "conform", *arguments, "--json", "--quiet"]
    ran = subprocess.run(command, env=os.environ | {"GATEWAY_KEY": gateways.KEY}, capture_output=True, text=True)
    if ran.returncode not in (0, 1):
        sys.exit(f"no verdict from {' '.join(command)}:\n{ran.stdout}{ran.stderr}")
    report: Json = json.loads(ran.stdout)
    print(*arguments[:4], report.get("upstream", ""), level(report), flush=True)
    return report


def level(report: Json) -> str:
    return f"`{report['verified_level']}`" if report["verified_level"] else "none"


def with_counts(report: Json) -> str:
    passed, failed = (report["summary"][count] for count in ("checks_passed", "checks_failed"))
    return f"{level(report)} {passed}/{passed + failed}"


def require_found(what: str, reports: list[Json], check_id: str, says: str, is_confirmed: object) -> None:
    check = next(check for report in reports for check in report["checks"] if check["id"] == check_id)
    if check["state"] != "failed" or says not in " ".join([check["detail"], *check.get("notes", [])]):
        problems.append(f"not found: {what}; {check_id} is {check['state']}: {check['detail']}")
    if not is_confirmed:
        problems.append(f"not confirmed: {what}")


def prompt_on(wire: str, model: str, prompt: str) -> Json:
    body: Json = {"model": model, "input" if wire == RESPONSES else "messages": [{"role": "user", "content": prompt}]}
    return body | ({"max_tokens": 200} if wire == MESSAGES else {})


def confirm(gateway: gateways.Gateway, loss: Loss) -> object:
    headers = gateway.headers(loss.upstream) | {"authorization": f"Bearer {gateways.KEY}"}
    body = prompt_on(loss.front, gateway.model(loss.upstream), "Hello") | loss.asks
    with bare.upstream(gateway.upstream_port, loss.answer) as received:
        reply = bare.post(gateway.base_url(loss.front) + PATHS[loss.front], body, headers)
    return received and loss.is_shown(reply, received[-1])


def grade_gateways() -> dict[str, list[list[str]]]:
    levels = [["Gateway", "In front", "Behind", *(f"`{name}`" for name in CAPABILITIES)]]
    for name, pairs in PAIRS.items():
        with gateways.running(name) as gateway:
            for front, upstream in pairs:
                reports = [conform(gateway.arguments(front, upstream, each)) for each in CAPABILITIES]
                levels.append([name, f"`{front}`", f"`{upstream}`", *map(with_counts, reports)])
                for loss in LOSSES:
                    if name in loss.gateways and (loss.front, loss.upstream) == (front, upstream):
                        require_found(f"{name}: {loss.words}", reports, loss.check, loss.says, confirm(gateway, loss))
    problems.extend(
        f"not run: {name}: {loss.words}"
        for loss in LOSSES
        for name in loss.gateways
        if (loss.front, loss.upstream) not in PAIRS[name]
    )
    rows = [[s.words, ", ".join(s.gateways), f"`{s.front}` to `{s.upstream}`", f"`{s.check}`"] for s in LOSSES]
    return {"gateway levels": levels, "losses": [["Loss", "In", "Wires", "Found by"], *rows]}


def ask(host: str, wire: str, model: str, prompt: str, members: Json) -> bare.Reply:
    headers = {"authorization": f"Bearer {os.environ['ENGINE_LLAMA_KEY']}"}
    return bare.post(host + PATHS[wire], prompt_on(wire, model, prompt) | STEADY | members, headers)


def grade_engines() -> dict[str, list[list[str]]]:
    engines = [
        (OLLAMA, os.environ["ENGINE_OLLAMA"], "caller", [CHAT, RESPONSES, MESSAGES, "ollama"]),
        (LLAMA, os.environ["ENGINE_LLAMA_TOOLS"], "caller", [CHAT, RESPONSES, MESSAGES]),
        (PLAIN, os.environ["ENGINE_LLAMA_CHAT"], "smol", [CHAT]),
    ]
    levels = [["Engine", "Wire", *(f"`{name}`" for name in CAPABILITIES)]]
    for name, origin, model, wires in engines:
        for wire in wires:
            host = origin + gateways.FRONT_PATHS.get(wire, "")
            flags = ["--host", host, "--model", model, "--key-env", "ENGINE_LLAMA_KEY"]
            # An engine that ignores a forced call writes on to the limit, at a few tokens a second on one core.
            flags += ["--timeout", "1200"]
            flags += ["--extra-body", json.dumps(STEADY)] + (["--embedding-model", "minilm"] if name == OLLAMA else [])
            reports = [conform([wire, capability, *flags]) for capability in CAPABILITIES]
            levels.append([name, f"`{wire}`", *map(level, reports)])
            for each in DEVIATIONS:
                if (name, wire) in each.where:
                    is_confirmed = each.is_shown(partial(ask, host, wire, model), wire)
                    require_found(f"{name}, {wire}: {each.words}", reports, each.check, each.says, is_confirmed)
    rows = [[each.words, in_words(each.where), f"`{each.check}`"] for each in DEVIATIONS]
    return {"engine levels": levels, "deviations": [["Deviation", "Where", "Found by"], *rows]}


def in_words(where: list[tuple[str, str]]) -> str:
    engines = dict.fromkeys(engine for engine, _ in where)
    return "; ".join(f"{name}: " + ", ".join(f"`{wire}`" for own, wire in where if own == name) for name in engines)


def with_table(page: str, name: str, rows: list[list[str]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
    before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- /{name} -->)", page)
    return f"{before}\n{head}{'|---' * len(rows[0])}|\n{''.join(body)}\n{after}"


def main() -> None:
    tables = {"gateways": grade_gateways, "engines": grade_engines}[sys.argv[2]]()
    page = written = PAGE.read_text(encoding="utf-8")
    for name, rows in tables.items():
        page = with_table(page, name, rows)
    if os.environ.get("WIREPROOF_BLESS"):
        PAGE.write_text(page, encoding="utf-8")
    elif page != written:
        new = "\n".join(line for line in page.splitlines() if line not in written.splitlines())
        problems.append(f"{PAGE.name} is stale; if these rows are right, run this with WIREPROOF_BLESS=1:\n{new}")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
