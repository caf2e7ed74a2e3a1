//! Turns the `[wire]` table into places.

use super::scope::Scope;
use super::serve::serving;
use crate::reads::{Calls, Choice, Media, Reads, RequestRule, Results, SchemaRule, Selection, Tools};
use crate::{Endpoint, Mark, Operation, Result, Wire, manifest};

pub(super) fn wire(wire: &manifest::Wire, endpoints: &[Endpoint], scope: &Scope<'_>) -> Result<Wire> {
    let mut compiled = Wire {
        schema_at: scope.places("schema_at", &wire.schema_at, &[])?,
        limit_at: scope.places("limit_at", &wire.limit_at, &[])?,
        dimensions_at: scope.places("dimensions_at", &wire.dimensions_at, &[])?,
        closed_when: mark(scope, "closed_when", &wire.closed_when)?,
        stream_usage_when: mark(scope, "stream_usage_when", &wire.stream_usage_when)?,
        base64_when: mark(scope, "base64_when", &wire.base64_when)?,
        reads: wire.reads.as_ref().map(|table| reads(table, endpoints, &scope.table("reads", '$'))).transpose()?,
        serving: wire.serve.as_ref().map(|table| serving(table, &scope.table("serve", '$'))).transpose()?,
        ..Wire::default()
    };
    if let Some(tool) = &wire.forced_tool {
        compiled.tool_name = scope.places("forced_tool.name", &tool.name, &[])?;
        compiled.tool_schema = scope.places("forced_tool.schema", &tool.schema, &[])?;
        for (index, overwrite) in tool.reply.iter().enumerate() {
            let at = scope.place(&format!("forced_tool.reply.{index}.at"), &overwrite.at, &[])?;
            compiled.tool_reply.push((at, overwrite.value.clone()));
        }
    }
    for (index, rule) in wire.rejects.iter().flat_map(|rejects| &rejects.schema).enumerate() {
        compiled.schema_rules.push(SchemaRule {
            schemas: selection(&scope.table(&format!("rejects.schema.{index}"), '$'), &rule.at, &rule.when)?,
            open_objects: rule.open_objects,
            optional_members: rule.optional_members,
            keywords: rule.keywords.clone(),
        });
    }
    for (index, rule) in wire.rejects.iter().flat_map(|rejects| &rejects.requests).enumerate() {
        let scope = scope.table(&format!("rejects.requests.{index}"), '$');
        compiled.request_rules.push(RequestRule {
            rejected: selection(&scope, &rule.at, &rule.when)?,
            unless: mark(&scope, "unless", &rule.unless)?,
            models: rule.models.clone(),
            because: rule.because.clone(),
        });
    }
    // Format 1 has this one rule, on the schema wherever it may be.
    if let Some(when) = compiled.closed_when.clone() {
        let own = endpoints.iter().filter_map(|endpoint| endpoint.schema.as_ref()?.at.as_ref());
        let schemas = Selection { at: own.chain(&compiled.schema_at).cloned().collect(), when: Some(when) };
        compiled.schema_rules.push(SchemaRule {
            schemas,
            open_objects: true,
            optional_members: false,
            keywords: vec![],
        });
    }
    Ok(compiled)
}

fn mark(scope: &Scope<'_>, key: &str, mark: &Option<manifest::Mark>) -> Result<Option<Mark>> {
    mark.as_ref().map(|mark| scope.mark(key, mark)).transpose()
}

fn selection(scope: &Scope<'_>, at: &[String], when: &Option<manifest::Mark>) -> Result<Selection> {
    Ok(Selection { at: scope.places("at", at, &[])?, when: mark(scope, "when", when)? })
}

fn reads(reads: &manifest::Reads, endpoints: &[Endpoint], scope: &Scope<'_>) -> Result<Reads> {
    let converses = endpoints.iter().any(|endpoint| endpoint.operation != Operation::Embed);
    if converses && reads.turns.is_empty() && reads.prompt.is_empty() {
        let error = scope.error("turns", "[wire.reads] doesn't say where the conversation is");
        return Err(error.remedy("add `turns`, with `role`, `roles` and `text`, or else `prompt`"));
    }
    let in_turn = scope.rooted_at('@');
    let schema = |(index, place): (usize, &manifest::SchemaPlace)| {
        selection(&scope.table(&format!("schema.{index}"), '$'), &place.at, &place.when)
    };
    Ok(Reads {
        model: scope.places("model", &reads.model, &[])?,
        instructions: scope.places("instructions", &reads.instructions, &[])?,
        prompt: scope.places("prompt", &reads.prompt, &[])?,
        turns: scope.places("turns", &reads.turns, &[])?,
        role: in_turn.places("role", &reads.role, &[])?,
        roles: reads.roles.clone(),
        default_role: reads.default_role.clone(),
        text: in_turn.places("text", &reads.text, &[])?,
        schema: reads.schema.iter().enumerate().map(schema).collect::<Result<_>>()?,
        limit: scope.places("limit", &reads.limit, &[])?,
        stop: scope.places("stop", &reads.stop, &[])?,
        texts: scope.places("texts", &reads.texts, &[])?,
        dimensions: scope.places("dimensions", &reads.dimensions, &[])?,
        state: in_turn.places("state", &reads.state, &[])?,
        url_safe_base64: reads.url_safe_base64,
        refers_to_stored: mark(scope, "refers_to_stored", &reads.refers_to_stored)?,
        tools: tools(&reads.tools.clone().unwrap_or_default(), &scope.table("tools", '@'))?,
        choice: choice(&reads.choice, &scope.table("choice", '$'))?,
        calls: calls(&reads.calls.clone().unwrap_or_default(), &scope.table("calls", '@'))?,
        results: results(&reads.results.clone().unwrap_or_default(), &scope.table("results", '@'))?,
        media: media(&reads.media.clone().unwrap_or_default(), &scope.table("media", '@'))?,
    })
}

fn tools(tools: &manifest::Tools, scope: &Scope<'_>) -> Result<Tools> {
    Ok(Tools {
        at: scope.rooted_at('$').places("at", &tools.at, &[])?,
        name: scope.places("name", &tools.name, &[])?,
        description: scope.places("description", &tools.description, &[])?,
        parameters: scope.places("parameters", &tools.parameters, &[])?,
    })
}

fn choice(choice: &manifest::Choice, scope: &Scope<'_>) -> Result<Choice> {
    Ok(Choice {
        none: mark(scope, "none", &choice.none)?,
        required: mark(scope, "required", &choice.required)?,
        one_call: mark(scope, "one_call", &choice.one_call)?,
        name: scope.places("name", &choice.name, &[])?,
    })
}

fn calls(calls: &manifest::Calls, scope: &Scope<'_>) -> Result<Calls> {
    Ok(Calls {
        each: selection(scope, &calls.at, &calls.when)?,
        id: scope.places("id", &calls.id, &[])?,
        name: scope.places("name", &calls.name, &[])?,
        arguments: scope.places("arguments", &calls.arguments, &[])?,
    })
}

fn results(results: &manifest::Results, scope: &Scope<'_>) -> Result<Results> {
    Ok(Results {
        each: selection(scope, &results.at, &results.when)?,
        id: scope.places("id", &results.id, &[])?,
        name: scope.places("name", &results.name, &[])?,
        content: scope.places("content", &results.content, &[])?,
        failed: mark(scope, "failed", &results.failed)?,
    })
}

fn media(media: &manifest::Media, scope: &Scope<'_>) -> Result<Media> {
    Ok(Media {
        at: scope.places("at", &media.at, &[])?,
        source: scope.places("source", &media.source, &[])?,
        media_type: scope.places("media_type", &media.media_type, &[])?,
        name: scope.places("name", &media.name, &[])?,
    })
}
