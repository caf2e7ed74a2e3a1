//! Turns a manifest into a mapping, checking every place against the types.

mod lacks;
mod parts;
mod scope;
mod serve;
mod turns;
mod wire;

use std::num::NonZeroUsize;

use scope::Scope;
use serde_json::{Map, Value};

use crate::kind::Kind;
use crate::manifest::{self, Manifest, SchemaForm, SchemaMode};
use crate::request::{PathTemplate, Rules, Template};
use crate::{DONE, Endpoint, Files, Lack, Mapping, Operation, Result, SchemaSlot, TomlSource, Types};

/// Numbers, or their base64.
const VECTOR: &[Kind] = &[Kind::Array, Kind::String];

pub(crate) fn mapping(manifest: &Manifest, source: &TomlSource, files: &Files, label: &str) -> Result<Option<Mapping>> {
    if manifest.ai.tables().next().is_none() {
        return Ok(None);
    }
    let unmapped = manifest::Endpoint::default();
    let generate = manifest.ai.generate.as_ref().unwrap_or(&unmapped);
    let types = files.get("types.json").map(|bytes| Types::parse(format!("{label}/types.json"), bytes)).transpose()?;
    let mut endpoints = vec![];
    for (operation, table) in manifest.ai.tables() {
        let fallback = if operation == Operation::Stream { generate } else { table };
        endpoints.push(endpoint(operation, table, fallback, source, types.as_ref())?);
    }
    let error = &manifest.provider.error;
    let scope = Scope::new(source, "provider.error").typed(types.as_ref(), "type", error.type_name.as_deref())?;
    let writing = Scope::new(source, "ai.generate");
    let readers: Vec<_> = [generate].into_iter().chain(&manifest.ai.stream).collect();
    Ok(Some(Mapping {
        name: manifest.name.clone(),
        offer: turns::offer(generate, &writing)?,
        turns: turns::turns(&generate.turns.clone().unwrap_or_default(), &readers, &writing)?,
        provider: manifest.provider.clone(),
        error_code: scope.places("code", &error.code, &[Kind::String, Kind::Number])?,
        error_message: scope.places("message", &error.message, &[Kind::String])?,
        error_wait: scope.places("retry_after", &error.retry_after, &[Kind::String, Kind::Number])?,
        wire: wire::wire(&manifest.wire, &endpoints, &Scope::new(source, "wire"))?,
        endpoints,
        types,
    }))
}

/// `fallback` is the table that fills in the request half, where this one is silent.
fn endpoint(
    operation: Operation,
    table: &manifest::Endpoint,
    fallback: &manifest::Endpoint,
    source: &TomlSource,
    types: Option<&Types>,
) -> Result<Endpoint> {
    let scope = Scope::new(source, &format!("ai.{operation}"));
    refuse_misplaced_keys(operation, table, &scope)?;
    let missing = |key: &str, example: &str| {
        scope.error(key, format!("[ai.{operation}] has no `{key}`")).remedy(format!("add `{key} = {example}`"))
    };
    let streams = operation == Operation::Stream;
    if streams && table.framing.is_none() {
        return Err(missing("framing", "\"sse\""));
    }
    let path = table.path.as_ref().or(fallback.path.as_ref()).ok_or_else(|| missing("path", "\"/…\""))?;
    let path = PathTemplate::parse(path)
        .map_err(|message| scope.error("path", message).remedy("write a path such as \"/models/{model}/chat\""))?;
    let body =
        table.body.as_ref().or(fallback.body.as_ref()).ok_or_else(|| missing("body", "{ model = \"{model}\" }"))?;
    let values = values_of(operation, table);
    let mut body = vec![template(&scope, "body", body, values)?];
    let inherited_with = fallback.with.as_ref().filter(|_| streams && table.body.is_none());
    for with in inherited_with.into_iter().chain(&table.with) {
        body.push(template(&scope, "with", with, values)?);
    }

    let request_type = table.types.request.as_ref().or(fallback.types.request.as_ref()).cloned();
    let request = scope.typed(types, "types.request", request_type.as_deref())?;
    let schema = table.schema.as_ref().or(fallback.schema.as_ref());
    let reply_type = table.types.event.as_ref().or(table.types.reply.as_ref()).cloned();
    let reply_key = if table.types.event.is_some() { "types.event" } else { "types.reply" };
    let reply = scope.typed(types, reply_key, reply_type.as_deref())?.in_events(streams);
    let (text_key, text) = if streams { ("pieces", &table.pieces) } else { ("answer", &table.answer) };
    let finish = table.finish.as_ref().map(|finish| reply.finish(finish)).transpose()?;
    if table.end_line.as_ref().is_some_and(|line| line.is_empty() || line.trim() != line || line.contains(['\r', '\n']))
    {
        let error = scope.error("end_line", "an end line is one line, without white space around it");
        return Err(error.remedy("write the data of the last event alone, such as \"[END]\""));
    }
    let headers = table.headers.as_ref().or(fallback.headers.as_ref()).into_iter().flatten();
    let mut endpoint = Endpoint {
        headers: headers.map(|(name, value)| (name.to_ascii_lowercase(), value.clone())).collect(),
        most_texts: table.most_texts.map(NonZeroUsize::get),
        end_line: table.end_line.clone().unwrap_or_else(|| DONE.to_owned()),
        typed_answer: reply.places("typed_answer", &table.typed_answer, &[])?,
        lacks: Default::default(),
        calls: table.calls.as_ref().map(|calls| parts::calls(calls, finish.as_ref(), &reply)).transpose()?,
        keep: parts::keep(&table.keep, &reply)?,
        blocks: parts::blocks(&table.blocks, &reply)?,
        operation,
        path,
        body,
        roles: table.roles.as_ref().or(fallback.roles.as_ref()).cloned().unwrap_or_default(),
        default_max_output: table.default_max_output.or(fallback.default_max_output),
        schema: schema.map(|schema| schema_slot(schema, &request, values)).transpose()?,
        request_type,
        reply_type,
        framing: table.framing,
        text: reply.places(text_key, text, &[Kind::String])?,
        thinking: reply.places("thinking", &table.thinking, &[Kind::String])?,
        echoes: reply.places(
            "echoes",
            &table.echoes,
            if operation == Operation::Embed { VECTOR } else { &[Kind::String] },
        )?,
        refused_when: reply.marks("refused_when", &table.refused_when)?,
        no_refusal: table.no_refusal.clone().or(fallback.no_refusal.clone()).filter(|reason| !reason.trim().is_empty()),
        cut_off_when: reply.marks("cut_off_when", &table.cut_off_when)?,
        failed_when: reply.marks("failed_when", &table.failed_when)?,
        done_when: reply.marks("done_when", &table.done_when)?,
        finish,
        usage: table.usage.as_ref().map(|usage| reply.usage(usage)).transpose()?,
        vector: reply.places("vector", table.vector.as_slice(), VECTOR)?.pop(),
        index: reply.places("index", table.index.as_slice(), &[Kind::Number])?.pop(),
    };
    endpoint.lacks = lacks::lacks(&endpoint, table, fallback, &scope)?;
    Ok(endpoint)
}

fn refuse_misplaced_keys(operation: Operation, table: &manifest::Endpoint, scope: &Scope<'_>) -> Result<()> {
    use Operation::{Embed, Generate, Stream};
    let text: &[Operation] = &[Generate, Stream];
    let keys: [(&str, bool, &[Operation]); 23] = [
        ("answer", !table.answer.is_empty(), &[Generate]),
        ("pieces", !table.pieces.is_empty(), &[Stream]),
        ("framing", table.framing.is_some(), &[Stream]),
        ("done_when", !table.done_when.is_empty(), &[Stream]),
        ("types.event", table.types.event.is_some(), &[Stream]),
        ("vector", table.vector.is_some(), &[Embed]),
        ("index", table.index.is_some(), &[Embed]),
        ("roles", table.roles.is_some(), text),
        ("default_max_output", table.default_max_output.is_some(), text),
        ("schema", table.schema.is_some(), text),
        ("thinking", !table.thinking.is_empty(), text),
        ("refused_when", !table.refused_when.is_empty(), text),
        ("typed_answer", !table.typed_answer.is_empty(), text),
        ("end_line", table.end_line.is_some(), &[Stream]),
        ("most_texts", table.most_texts.is_some(), &[Embed]),
        ("cut_off_when", !table.cut_off_when.is_empty(), text),
        ("finish", table.finish.is_some(), text),
        ("tools", table.tools.is_some(), &[Generate]),
        ("turns", table.turns.is_some(), &[Generate]),
        ("calls", table.calls.is_some(), text),
        ("calls.echoes", table.calls.as_ref().is_some_and(|calls| calls.echoes.is_some()), &[Stream]),
        ("keep", !table.keep.is_empty(), text),
        ("blocks", !table.blocks.is_empty(), text),
    ];
    let lacks = Lack::KNOWN.iter().map(|lack| (lack.key(), table.reason_for(*lack).is_some(), lack.operations()));
    let Some((key, _, homes)) =
        keys.into_iter().chain(lacks).find(|(_, given, homes)| *given && !homes.contains(&operation))
    else {
        return Ok(());
    };
    let remedy = match (key, operation) {
        ("answer", Stream) => "did you mean `pieces`?".to_owned(),
        ("pieces", Generate) => "did you mean `answer`?".to_owned(),
        _ => format!("move it to [ai.{}], or remove it", homes.first().unwrap_or(&Generate)),
    };
    Err(scope.error(key, format!("[ai.{operation}] takes no `{key}`")).remedy(remedy))
}

/// The values of a call that an operation's templates may use.
fn values_of(operation: Operation, table: &manifest::Endpoint) -> &'static [&'static str] {
    match operation {
        Operation::Embed if table.most_texts == Some(NonZeroUsize::MIN) => &["model", "texts", "text", "dimensions"],
        Operation::Embed => &["model", "texts", "dimensions"],
        _ => &["model", "instructions", "max_output", "messages", "prompt"],
    }
}

fn template(scope: &Scope<'_>, key: &str, table: &Map<String, Value>, values: &[&str]) -> Result<Template> {
    Template::compile(table, values, key).map_err(|fault| scope.error(&fault.key, fault.message).remedy(fault.remedy))
}

fn schema_slot(schema: &manifest::Schema, request: &Scope<'_>, values: &[&str]) -> Result<SchemaSlot> {
    let at = request.places("schema.at", schema.at.as_slice(), &[])?.pop();
    let fault = match &at {
        Some(_) if schema.form == SchemaForm::Instructions => {
            Some(("schema.at", "a schema in the instructions has no place", "remove `at` or `as`"))
        }
        None if schema.form != SchemaForm::Instructions => {
            Some(("schema", "the schema has no place to go", "add `at`, or `as = \"instructions\"`"))
        }
        Some(at) if !at.is_singular() || at.query.segments.is_empty() => {
            Some(("schema.at", "the schema's place must name one member", "use only names and indexes"))
        }
        _ if schema.mode == SchemaMode::Plain && (schema.keywords.is_some() || !schema.formats.is_empty()) => {
            Some(("schema", "the mode `plain` sends every keyword", "choose another `mode`, such as \"open\""))
        }
        _ if schema.mode == SchemaMode::Plain && !schema.avoid.is_empty() => {
            Some(("schema.avoid", "the mode `plain` sends every shape", "choose another `mode`, such as \"open\""))
        }
        _ => None,
    };
    if let Some((key, message, remedy)) = fault {
        return Err(request.error(key, message).remedy(remedy));
    }
    let with = schema.with.as_ref().map(|with| template(request, "schema.with", with, values)).transpose()?;
    Ok(SchemaSlot { at, form: schema.form, with, rules: Rules::new(schema) })
}
