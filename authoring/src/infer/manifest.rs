//! The `types` keys of `package.toml`, read and changed on a copy. The author's file is never rewritten.

use toml::{Table, Value};
use wireproof_mapping::{Error, Files, Operation, Result, codes};
use wireproof_plumbing::text_of;

const MANIFEST: &str = "package.toml";

fn invalid(error: impl ToString) -> Error {
    Error::new(codes::PACKAGE_INVALID, error.to_string())
}

pub(super) fn parse(files: &Files) -> Result<Table> {
    text_of(files.get(MANIFEST).unwrap_or_default()).lossy.parse().map_err(invalid)
}

pub(super) fn with(mut files: Files, manifest: &Table) -> Result<Files> {
    files.insert(MANIFEST, toml::to_string(manifest).map_err(invalid)?);
    Ok(files)
}

pub(super) fn error_type(manifest: &Table) -> Option<&str> {
    manifest.get("provider")?.get("error")?.get("type")?.as_str()
}

pub(super) fn without_types(mut manifest: Table) -> Table {
    for operation in Operation::ALL {
        table(&mut manifest, "ai", operation.name()).and_then(|endpoint| endpoint.remove("types"));
    }
    table(&mut manifest, "provider", "error").and_then(|error| error.remove("type"));
    manifest
}

fn table<'a>(manifest: &'a mut Table, outer: &str, inner: &str) -> Option<&'a mut Table> {
    manifest.get_mut(outer)?.get_mut(inner)?.as_table_mut()
}

/// The names of one operation's types: the manifest's own, or else made from the operation's.
pub(super) struct TypeNames {
    operation: Operation,
    pub request: String,
    pub reply: String,
    are_written: bool,
}

impl TypeNames {
    pub fn of(manifest: &Table, operation: Operation) -> Self {
        let written = |operation: Operation, key: &str| {
            manifest.get("ai")?.get(operation.name())?.get("types")?.get(key)?.as_str().map(str::to_owned)
        };
        let reply = written(operation, "event").or_else(|| written(operation, "reply"));
        // A stream that names only its event's type sends the request type of [ai.generate].
        let shares = operation == Operation::Stream && reply.is_some();
        let request =
            written(operation, "request").or_else(|| written(Operation::Generate, "request").filter(|_| shares));
        let (new_request, new_reply) = match operation {
            Operation::Stream => ("StreamRequest", "StreamEvent"),
            Operation::Embed => ("EmbedRequest", "EmbedReply"),
            _ => ("GenerateRequest", "GenerateReply"),
        };
        Self {
            operation,
            are_written: request.is_some() && reply.is_some(),
            request: request.unwrap_or_else(|| new_request.to_owned()),
            reply: reply.unwrap_or_else(|| new_reply.to_owned()),
        }
    }

    /// Puts them in `manifest` and gives the line that does the same, unless they are there already.
    pub fn write(&self, manifest: &mut Table) -> Option<String> {
        let endpoint = table(manifest, "ai", self.operation.name()).filter(|_| !self.are_written)?;
        let reply_key = if self.operation == Operation::Stream { "event" } else { "reply" };
        let (request, reply) = (Value::from(self.request.as_str()), Value::from(self.reply.as_str()));
        let line = format!("types = {{ request = {request}, {reply_key} = {reply} }}");
        let types = Table::from_iter([("request".to_owned(), request), (reply_key.to_owned(), reply)]);
        endpoint.insert("types".to_owned(), types.into());
        Some(line)
    }
}
