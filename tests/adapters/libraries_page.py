"""Writes the tables of docs/libraries.md."""

import re

from grades import Grade
from support import ROOT, failures

PAGE = ROOT / "docs" / "libraries.md"
CAPABILITIES = ["ai", "tools", "media"]


def table(*rows: list[str]) -> str:
    head, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
    return head + "|---" * len(rows[0]) + "|\n" + "".join(body)


def level(grade: Grade | None) -> str:
    if grade is None:
        return "not filled"
    passed, failed = (grade.report["summary"][count] for count in ("checks_passed", "checks_failed"))
    return (f"`{grade.level}`" if grade.level else "none") + f" {passed}/{passed + failed}"


def levels(grades: list[Grade]) -> str:
    pairs: dict[tuple[str, ...], dict[str, Grade]] = {}
    for each in grades:
        library = f"[{each.title}](../adapters/{each.folder.name})"
        version = "`{name}` {version}".format(**each.report["library"])
        pairs.setdefault((library, version, f"`{each.dialect}`"), {})[each.capability] = each
    rows = [[*pair, *(level(own.get(name)) for name in CAPABILITIES)] for pair, own in pairs.items()]
    return table(["Library", "Version", "Dialect", *(f"`{name}`" for name in CAPABILITIES)], *rows)


def faults(grades: list[Grade]) -> str:
    found: dict[str, dict[tuple[str, str, str], list[str]]] = {}
    for each in sorted(grades, key=lambda each: (each.folder, CAPABILITIES.index(each.capability))):
        for check in failures(each.report).values():
            fault = (f"`{check['id']}`", f"`{check['level']}`", each.reasons.get(check["id"], str(check["detail"])))
            found.setdefault(each.title, {}).setdefault(fault, []).append(f"`{each.dialect}`")
    sections = []
    for title, own in found.items():
        rows = [[check, level, ", ".join(dialects), reason] for (check, level, reason), dialects in own.items()]
        sections.append(f"### {title}\n\n" + table(["Check", "Level", "Dialect", "Fault"], *rows))
    return "\n".join(sections)


def rewritten(page: str, grades: list[Grade]) -> str:
    for name, text in [("levels", levels(grades)), ("faults", faults(grades))]:
        before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- /{name} -->)", page)
        page = f"{before}\n{text}\n{after}"
    return page
