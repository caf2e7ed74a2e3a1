//! `package new --adapter`: an adapter around a stand-in client, which takes its dialect's wire as data.
//!
//! The starters are frozen at `ai`. Their clients are a second and a third reader of mappings, which every new
//! capability would otherwise have to be written for again.

use serde_json::{Map, Value, json};
use wireproof_mapping::{Error, Files, Lack, Mapping, Operation, Package, Result, codes, merge};
use wireproof_plumbing::text_of;

use super::name::Name;
use crate::stored;

/// The keys of `[ai.generate]` that stand for those that `[ai.stream]` lacks.
const INHERITED: [&str; 5] = ["path", "body", "roles", "default_max_output", "schema"];
/// Keys that only the suite reads, beside those that say what a wire lacks.
const FOR_CHECKING: [&str; 3] = ["types", "thinking", "echoes"];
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
    let mapping = stored::mapping(dialect, "new --dialect")?;
    let operations: Vec<&str> = mapping.endpoints().iter().map(|endpoint| endpoint.operation.name()).collect();
    let list = |words: &[&str]| format!("[\"{}\"]", words.join("\", \""));
    let fill = |template| {
        name.fill(template)
            .replace("\"%DIALECT%\"", &toml::Value::from(spelling).to_string())
            .replace("%DIALECT%", dialect.plain_name())
            .replace("%ADAPTER%", language.adapter_file())
            .replace("%COMMAND%", &list(&[language.program(), language.adapter_file()]))
            .replace("%OPERATIONS%", &list(&operations))
    };
    let mut files = Files::from_iter(language.sources());
    files.insert("package.toml", fill(include_str!("../../templates/adapter/package.toml")));
    files.insert("README.md", fill(include_str!("../../templates/adapter/README.md")));
    files.insert("wire.json", format!("{:#}\n", wire(dialect, mapping)?));
    Ok(files)
}

/// The dialect's request templates and places, with each operation complete in itself.
fn wire(dialect: &Package, mapping: &Mapping) -> Result<Value> {
    let manifest: Value = toml::from_str(&text_of(dialect.files().get("package.toml").unwrap_or_default()).lossy)
        .map_err(|error| Error::new(codes::PACKAGE_INVALID, error.to_string()))?;
    let table = |pointer: &str| manifest.pointer(pointer).and_then(Value::as_object).cloned().unwrap_or_default();
    let provider = &dialect.manifest().provider;
    let mut wire = Map::from_iter([
        (
            "credential".to_owned(),
            json!({ "scheme": provider.credential.scheme, "header": provider.credential.header }),
        ),
        ("model_prefixes".to_owned(), json!(provider.model_prefixes)),
        ("error".to_owned(), json!({ "message": provider.error.message })),
    ]);
    let unused: Vec<&str> =
        Lack::KNOWN.iter().map(|lack| lack.key()).chain(FOR_CHECKING).chain(OF_OTHER_CAPABILITIES).collect();
    for operation in mapping.endpoints().iter().map(|endpoint| endpoint.operation) {
        let mut own = table(&format!("/ai/{operation}"));
        if operation == Operation::Stream {
            own = completed(own, table("/ai/generate"));
        }
        own.retain(|key, _| !unused.contains(&key.as_str()));
        // The client fills in the model.
        own.insert("headers".to_owned(), json!(mapping.headers_of(operation, "{model}")));
        wire.insert(operation.name().to_owned(), own.into());
    }
    Ok(wire.into())
}

/// The table of `[ai.stream]`, with what it takes over from `[ai.generate]`.
fn completed(mut stream: Map<String, Value>, mut generate: Map<String, Value>) -> Map<String, Value> {
    // A body that is taken over brings its `with` along.
    if let Some(mut with) = generate.remove("with").filter(|_| !stream.contains_key("body")) {
        merge(&mut with, stream.remove("with").unwrap_or_else(|| json!({})));
        stream.insert("with".to_owned(), with);
    }
    generate.into_iter().filter(|(key, _)| INHERITED.contains(&key.as_str())).chain(stream).collect()
}
