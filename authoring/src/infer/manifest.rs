//! The `types` keys of `package.toml`, read and changed on a copy. The author's file is never rewritten.

use std::collections::BTreeSet;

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

/// The names of the types that these operations and the error body have.
pub(super) fn type_names(manifest: &Table, operations: &[Operation]) -> BTreeSet<String> {
    let borrows = operations.contains(&Operation::Stream) && stream_borrows_request(manifest);
    let [borrowed, _] = written_names(manifest, Operation::Generate);
    let written = operations.iter().flat_map(|operation| written_names(manifest, *operation)).flatten();
    let written = written.chain(borrowed.filter(|_| borrows));
    written.chain(error_type(manifest)).map(str::to_owned).collect()
}

/// Whether there is a stream that names no request type, and so is held to that of [ai.generate].
pub(super) fn stream_borrows_request(manifest: &Table) -> bool {
    let stream = manifest.get("ai").and_then(|ai| ai.get(Operation::Stream.name()));
    stream.is_some_and(|stream| stream.get("types").is_none_or(|types| types.get("request").is_none()))
}

/// The names of an operation's request type, and of its reply or event type.
fn written_names(manifest: &Table, operation: Operation) -> [Option<&str>; 2] {
    let written =
        |operation: Operation, key: &str| manifest.get("ai")?.get(operation.name())?.get("types")?.get(key)?.as_str();
    let reply = written(operation, "event").or_else(|| written(operation, "reply"));
    // A stream that names only its event's type sends the request type of [ai.generate].
    let shares = operation == Operation::Stream && reply.is_some();
    [written(operation, "request").or_else(|| written(Operation::Generate, "request").filter(|_| shares)), reply]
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
    pub operation: Operation,
    pub request: String,
    pub reply: String,
    /// Whether the manifest has each of the two.
    is_written: [bool; 2],
}

impl TypeNames {
    pub fn of(manifest: &Table, operation: Operation) -> Self {
        let [request, reply] = written_names(manifest, operation);
        let (new_request, new_reply) = match operation {
            Operation::Stream => ("StreamRequest", "StreamEvent"),
            Operation::Embed => ("EmbedRequest", "EmbedReply"),
            _ => ("GenerateRequest", "GenerateReply"),
        };
        Self {
            operation,
            is_written: [request.is_some(), reply.is_some()],
            request: request.unwrap_or(new_request).to_owned(),
            reply: reply.unwrap_or(new_reply).to_owned(),
        }
    }

    /// Those that the manifest doesn't have, and which may so still be changed.
    pub fn unwritten(&mut self) -> impl Iterator<Item = &mut String> {
        let names = [&mut self.request, &mut self.reply].into_iter().zip(self.is_written);
        names.filter(|(_, is_written)| !is_written).map(|(name, _)| name)
    }

    /// Puts them in `manifest` and gives the line that does the same, unless they are there already.
    pub fn write(&self, manifest: &mut Table) -> Option<String> {
        let endpoint = table(manifest, "ai", self.operation.name()).filter(|_| self.is_written != [true; 2])?;
        let reply_key = if self.operation == Operation::Stream { "event" } else { "reply" };
        let (request, reply) = (Value::from(self.request.as_str()), Value::from(self.reply.as_str()));
        let line = format!("types = {{ request = {request}, {reply_key} = {reply} }}");
        let types = Table::from_iter([("request".to_owned(), request), (reply_key.to_owned(), reply)]);
        endpoint.insert("types".to_owned(), types.into());
        Some(line)
    }
}
