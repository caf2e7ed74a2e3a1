"""Prints Rust that compiles only while every public item of these crates keeps its path, signature and traits.

    python3 rust_api.py CRATE.json...    rustdoc's JSON, with hidden items

cargo-semver-checks can't do this job: it doesn't follow an item that is re-exported from another crate.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rust_types import Json, Speller, tagged

# No program can name these in a bound, or needs to.
UNNAMED_TRAITS = {"Drop", "Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def item_of(crate: Json, number: int) -> Json:
    return crate["index"].get(str(number))


def exports(crate: Json, module: Json, prefix: str) -> Iterator[tuple[str, str, Json]]:
    """Each public path, the path at which its item is defined, and the item, unless it is another crate's."""
    for number in module["inner"]["module"]["items"]:
        item = item_of(crate, number)
        kind, inner = tagged(item["inner"])
        if kind == "module":
            yield from exports(crate, item, f"{prefix}::{item['name']}")
        else:
            name, target = (inner["name"], inner["id"]) if kind == "use" else (item["name"], number)
            yield f"{prefix}::{name}", "::".join(crate["paths"][str(target)]["path"]), item_of(crate, target)


def angled(parts: list[str]) -> str:
    return f"<{', '.join(sorted(parts, key=lambda part: not part.startswith(chr(39))))}>" if parts else ""


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


def call(spell: Speller, path: str, function: Json, outer: list[str]) -> str:
    """A function of the same signature that calls this one."""
    inputs, header = function["sig"]["inputs"], function["header"]
    parameters, types = outer + spell.parameters(function["generics"]), [spell.type(given) for _, given in inputs]
    of_output = spell
    receiver = inputs[0][1].get("borrowed_ref") if inputs and inputs[0][0] == "self" else None
    if receiver:
        # Only a method may leave out that its output borrows from its first argument.
        of_output = replace(spell, elided=receiver["lifetime"] or "'s")
        types[0] = of_output.type(inputs[0][1])
        parameters += [] if receiver["lifetime"] else ["'s"]
    names = ["this" if name == "self" else name for name, _ in inputs]
    head = f"fn f{angled(parameters)}({', '.join(f'{name}: {kind}' for name, kind in zip(names, types, strict=True))})"
    body, returns = f"{path}({', '.join(names)})", of_output.returns(function["sig"]["output"])
    if header["is_async"]:
        is_generic = any("type" in parameter["kind"] for parameter in function["generics"]["params"])
        return f"async {head}{returns} {{ {body if is_generic else f'sendable({body})'}.await }}"
    return f"{'const ' if header['is_const'] else ''}{head}{returns} {{ {body} }}"


def pattern(spell: Speller, path: str, item: Json, shape: Json) -> tuple[str, str]:
    """A pattern that takes a struct or a variant apart, and statements that give each part its type."""
    kind, given = tagged(shape)
    numbers = given if kind == "tuple" else (given or {}).get("fields", [])
    fields = [item_of(spell.crate, number) for number in numbers if number is not None]
    is_whole = (
        is_exhaustive(item)
        and None not in numbers
        and (kind == "tuple" or not (given or {}).get("has_stripped_fields"))
    )
    parts = [f"{field['name']}: _{field['name']}" for field in fields] + ([] if is_whole else [".."])
    typed = (f"let _: &{spell.type(field['inner']['struct_field'])} = _{field['name']}; " for field in fields)
    return f"{path} {{ {', '.join(parts)} }}", "".join(typed)


def data_type(spell: Speller, path: str, item: Json) -> Iterator[str]:
    kind, inner = tagged(item["inner"])
    parameters = spell.parameters(inner["generics"])
    spell = replace(spell, self_type=path + angled(parameters))
    if kind == "struct":
        arms = [pattern(spell, path, item, inner["kind"])]
    else:
        variants = [item_of(spell.crate, number) for number in inner["variants"]]
        arms = [pattern(spell, f"{path}::{v['name']}", v, v["inner"]["variant"]["kind"]) for v in variants]
        arms += [] if is_exhaustive(item) else [("_", "")]
    cases = " ".join(f"{taken} => {{ {typed}}}" for taken, typed in arms)
    yield f"fn f{angled(parameters)}(it: &{spell.self_type}) {{ match it {{ {cases} }} }}"

    traits = []
    for block in (item_of(spell.crate, number)["inner"]["impl"] for number in inner["impls"]):
        outer = spell.parameters(block["generics"])
        if block["trait"] is None:
            yield from members(replace(spell, self_type=spell.type(block["for"])), block, outer)
        elif block["blanket_impl"] or block["is_negative"] or block["trait"]["path"].split("::")[-1] in UNNAMED_TRAITS:
            continue
        elif parameters or all(parameter.startswith("'") for parameter in outer):
            traits.append(spell.path(block["trait"]))
        else:
            names = ", ".join(parameter.split(":")[0] for parameter in outer)
            bound = f"fn is<{names}, It: {spell.path(block['trait'])}>() {{}}"
            yield f"{bound} fn f{angled(outer)}() {{ is::<{names}, {spell.self_type}>() }}"
    example = path + angled(["'static" if parameter.startswith("'") else "String" for parameter in parameters])
    yield f"fn is<It: {' + '.join(sorted(traits))}>() {{}} fn f() {{ is::<{example}>() }}"


def members(spell: Speller, block: Json, outer: list[str]) -> Iterator[str]:
    for member in (item_of(spell.crate, number) for number in block["items"]):
        kind, inner = tagged(member["inner"])
        path = f"{spell.self_type.partition('<')[0]}::{member['name']}"
        yield (
            call(spell, path, inner, outer) if kind == "function" else f"const C: {spell.type(inner['type'])} = {path};"
        )


def trait(spell: Speller, path: str, inner: Json) -> Iterator[str]:
    """One implementation with only the required methods, and one with all."""
    methods = [item_of(spell.crate, number) for number in inner["items"]]
    for chosen in ([method for method in methods if not method["inner"]["function"]["has_body"]], methods):
        written = []
        for method in chosen:
            function = method["inner"]["function"]
            inputs = (
                f"{name if name == 'self' else '_'}: {spell.type(kind)}" for name, kind in function["sig"]["inputs"]
            )
            head = f"fn {method['name']}{angled(spell.parameters(function['generics']))}({', '.join(inputs)})"
            written.append(f"{head}{spell.returns(function['sig']['output'])} {{ unreachable!() }}")
        as_object = f" fn f(_: &dyn {path}) {{}}" if inner["is_dyn_compatible"] else ""
        yield f"struct It; impl {path} for It {{ {' '.join(written)} }}{as_object}"


def uses(spell: Speller, path: str, item: Json) -> Iterator[str]:
    kind, inner = tagged(item["inner"])
    match kind:
        case "struct" | "enum":
            yield from data_type(spell, path, item)
        case "trait":
            yield from trait(spell, path, inner)
        case "function":
            yield call(spell, path, inner, [])
        case "constant":
            yield f"const C: {spell.type(inner['type'])} = {path};"
        case "type_alias":
            parameters = angled(spell.parameters(inner["generics"]))
            yield f"fn f{parameters}(it: {path}{parameters}) -> {spell.type(inner['type'])} {{ it }}"
        case _:
            raise ValueError(f"{path} is of the kind {kind}, which can't be held yet: add it to `uses`")


def main() -> None:
    crates = [json.loads(Path(file).read_text()) for file in sorted(sys.argv[1:])]
    roots = [(crate, item_of(crate, crate["root"])) for crate in crates]
    found = [(crate, *export) for crate, root in roots for export in exports(crate, root, root["name"])]
    own = {defined: (path, item) for _, path, defined, item in found if item}
    public = {defined: path for defined, (path, _) in own.items()}
    print("// Made by scripts/freeze/freeze.sh. Don't edit it: a line that stops compiling is a broken promise.")
    print("fn sendable<T: Send>(future: T) -> T { future }")
    for crate, path, defined, item in found:
        print(f"\n// {path}")
        if item:
            lines = list(uses(Speller(crate, public), path, item))
        else:
            # Another crate's item: both paths must lead to the same one, or the globs are ambiguous.
            both = f"mod a {{ pub use {path} as It; }} mod b {{ pub use {public[defined]} as It; }}"
            lines = [f"mod m {{ {both} mod c {{ pub use super::{{a::*, b::*}}; }} use c::It; }}"]
        for line in dict.fromkeys(lines):
            print(f"const _: () = {{ {line} }};")


if __name__ == "__main__":
    main()
