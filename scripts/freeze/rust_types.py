"""Spells the types of rustdoc's JSON as Rust source, by paths that a user of the crates can write."""

from dataclasses import dataclass, replace
from typing import Any

Json = Any

# rustdoc gives the path at which a type is defined, which for these is private.
PUBLIC_PATHS = {
    "BTreeMap": "std::collections::BTreeMap",
    "BTreeSet": "std::collections::BTreeSet",
    "Bytes": "bytes::Bytes",
    "Deref": "std::ops::Deref",
    "DerefMut": "std::ops::DerefMut",
    "Deserialize": "serde::de::DeserializeOwned",
    "DeserializeOwned": "serde::de::DeserializeOwned",
    "FromStr": "std::str::FromStr",
    "Future": "Future",
    "HeaderMap": "http::HeaderMap",
    "Map": "serde_json::Map",
    "NonZeroUsize": "std::num::NonZeroUsize",
    "OsStr": "std::ffi::OsStr",
    "Range": "std::ops::Range",
    "RefUnwindSafe": "std::panic::RefUnwindSafe",
    "Serialize": "serde::Serialize",
    "SocketAddr": "std::net::SocketAddr",
    "UnwindSafe": "std::panic::UnwindSafe",
    "Value": "serde_json::Value",
}
PRELUDE = {"AsRef", "Box", "Clone", "Copy", "Default", "Eq", "Fn", "FnMut", "FnOnce", "FromIterator", "Into"}
PRELUDE |= {"IntoIterator", "Iterator", "Option", "Ord", "PartialEq", "PartialOrd", "Send", "String", "Sync"}
PRELUDE |= {"Unpin", "Vec"}


def tagged(value: Json) -> tuple[str, Json]:
    """The name and the content of one of rustdoc's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


@dataclass(frozen=True)
class Speller:
    crate: Json
    public: dict[str, str]
    """The public path of each of our items, by the path at which it is defined."""
    self_type: str = "Self"
    elided: str = ""
    """The lifetime to write where the source leaves one out."""

    def path(self, path: Json) -> str:
        defined: list[str] = self.crate["paths"][str(path["id"])]["path"]
        crate, name = defined[0], defined[-1]
        if crate.startswith("wireproof"):
            spelt = self.public["::".join(defined)]
        elif name in PRELUDE:
            spelt = name
        elif defined[:2] == ["std", "io"]:
            spelt = f"std::io::{name}"
        else:
            spelt = PUBLIC_PATHS.get(name) or "::".join(["std" if crate in ("core", "alloc") else crate, *defined[1:]])
        return spelt if name == "Deserialize" else spelt + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        kind, given = tagged(arguments or "none")
        if kind == "parenthesized":
            inner = replace(self, elided="")
            return f"({', '.join(map(inner.type, given['inputs']))}){inner.returns(given['output'])}"
        if kind != "angle_bracketed":
            return ""
        parts = [
            self.type(part["type"]) if "type" in part else self.lifetime(part["lifetime"]) for part in given["args"]
        ]
        parts += [f"{part['name']} = {self.type(part['binding']['equality']['type'])}" for part in given["constraints"]]
        return f"<{', '.join(parts)}>" if parts else ""

    def lifetime(self, name: str) -> str:
        return self.elided if name == "'_" and self.elided else name

    def returns(self, output: Json) -> str:
        return f" -> {self.type(output)}" if output else ""

    def bounds(self, bounds: Json) -> str:
        return " + ".join(self.path(b["trait_bound"]["trait"]) if "trait_bound" in b else b["outlives"] for b in bounds)

    def parameters(self, generics: Json) -> list[str]:
        """Each generic parameter with its bounds. Those written as `impl Trait` are spelt with their argument."""
        spelt = []
        for parameter in generics["params"]:
            kind, given = tagged(parameter["kind"])
            if kind == "lifetime" or not given["bounds"]:
                spelt.append(parameter["name"])
            elif not given["is_synthetic"]:
                spelt.append(f"{parameter['name']}: {self.bounds(given['bounds'])}")
        return spelt

    def type(self, value: Json) -> str:
        kind, given = tagged(value)
        match kind:
            case "resolved_path":
                return self.path(given)
            case "primitive" | "generic":
                return self.self_type if given == "Self" else str(given)
            case "borrowed_ref":
                inner = self.type(given["type"])
                words = [given["lifetime"] or self.elided, "mut" if given["is_mutable"] else ""]
                is_sum = inner.startswith(("dyn ", "impl ")) and " + " in inner
                return "&" + "".join(f"{word} " for word in words if word) + (f"({inner})" if is_sum else inner)
            case "slice":
                return f"[{self.type(given)}]"
            case "array":
                return f"[{self.type(given['type'])}; {given['len']}]"
            case "tuple":
                return f"({', '.join(map(self.type, given))})"
            case "impl_trait":
                return f"impl {self.bounds(given)}"
            case "dyn_trait":
                parts = [self.path(part["trait"]) for part in given["traits"]]
                return "dyn " + " + ".join(parts + ([given["lifetime"]] if given["lifetime"] else []))
        raise ValueError(f"a type of the kind {kind} can't be spelt yet: add it to Speller.type")
