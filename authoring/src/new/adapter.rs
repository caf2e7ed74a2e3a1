//! `package new --adapter`: an adapter around a stand-in client, which takes its dialect's wire as data.
//!
//! The starters are frozen at `ai`. Their clients are a second and a third reader of mappings, which every new
//! capability would otherwise have to be written for again.

use serde_json::{Map, Value, json};
use wireproof_mapping::{Error, Files, Operation, Package, Result, codes};
use wireproof_plumbing::text_of;

use super::name::Name;
use crate::stored;

/// The keys of `[ai.generate]` that stand for those that `[ai.stream]` lacks.
const INHERITED: [&str; 5] = ["path", "body", "roles", "default_max_output", "schema"];
/// Keys that only the suite reads.
const FOR_CHECKING: [&str; 4] = ["types", "thinking", "echoes", "no_refusal"];
/// Keys of `tools` and `media`, which the starters don't fill.
const OF_OTHER_CAPABILITIES: [&str; 5] = ["tools", "turns", "calls", "keep", "blocks"];

/// A language that an adapter can be started in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.10 or later.
    Python,
    /// JavaScript with checked types, on Node.js 20 or later.
    Node,
}

impl Language {
    /// The file in which the author calls their library.
    pub fn adapter_file(self) -> &'static str {
        self.sources()[0].0
    }

    fn program(self) -> &'static str {
        match self {
            Self::Python if cfg!(windows) => "python",
            Self::Python => "python3",
            Self::Node => "node",
        }
    }

    fn sources(self) -> [(&'static str, &'static str); 5] {
        macro_rules! sources {
            ($folder:literal: $($file:literal),*) => {
                [$(($file, include_str!(concat!("../../templates/", $folder, "/", $file)))),*]
            };
        }
        match self {
            Self::Python => sources!("python": "adapter.py", "protocol.py", "client.py", "places.py", "schemas.py"),
            Self::Node => sources!("node": "adapter.mjs", "protocol.mjs", "client.mjs", "places.mjs", "schemas.mjs"),
        }
    }
}

pub(super) fn files(name: &Name, language: Language, dialect: &Package, spelling: &str) -> Result<Files> {
    let operations: Vec<Operation> =
        stored::mapping(dialect, "new --dialect")?.endpoints().iter().map(|endpoint| endpoint.operation).collect();
    let list = |words: &[&str]| format!("[\"{}\"]", words.join("\", \""));
    let fill = |template| {
        name.fill(template)
            .replace("\"%DIALECT%\"", &toml::Value::from(spelling).to_string())
            .replace("%DIALECT%", dialect.plain_name())
            .replace("%ADAPTER%", language.adapter_file())
            .replace("%COMMAND%", &list(&[language.program(), language.adapter_file()]))
            .replace("%OPERATIONS%", &list(&operations.iter().map(|operation| operation.name()).collect::<Vec<_>>()))
    };
    let mut files = Files::from_iter(language.sources());
    files.insert("package.toml", fill(include_str!("../../templates/adapter/package.toml")));
    files.insert("README.md", fill(include_str!("../../templates/adapter/README.md")));
    files.insert("wire.json", format!("{:#}\n", wire(dialect, &operations)?));
    Ok(files)
}

/// The dialect's request templates and places, with each operation complete in itself.
fn wire(dialect: &Package, operations: &[Operation]) -> Result<Value> {
    let manifest: Value = toml::from_str(&text_of(dialect.files().get("package.toml").unwrap_or_default()).lossy)
        .map_err(|error| Error::new(codes::PACKAGE_INVALID, error.to_string()))?;
    let table = |pointer: &str| manifest.pointer(pointer).and_then(Value::as_object).cloned().unwrap_or_default();
    let provider = &dialect.manifest().provider;
    let mut wire = Map::from_iter([
        (
            "credential".to_owned(),
            json!({ "scheme": provider.credential.scheme, "header": provider.credential.header }),
        ),
        ("headers".to_owned(), json!(provider.headers)),
        ("error".to_owned(), json!({ "message": provider.error.message })),
    ]);
    for operation in operations {
        let mut own = table(&format!("/ai/{operation}"));
        if *operation == Operation::Stream {
            let inherited = table("/ai/generate").into_iter().filter(|(key, _)| INHERITED.contains(&key.as_str()));
            own = inherited.chain(own).collect();
        }
        own.retain(|key, _| !FOR_CHECKING.iter().chain(&OF_OTHER_CAPABILITIES).any(|unused| unused == key));
        wire.insert(operation.name().to_owned(), own.into());
    }
    Ok(wire.into())
}
