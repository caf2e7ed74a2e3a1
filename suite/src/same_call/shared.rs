//! What the comparisons of a call's parts share.

use serde_json::Value;
use wireproof_mapping::Operation;
use wireproof_mapping::manifest::SchemaMode;
use wireproof_stand_in::json::descendants;

use super::meaning;
use crate::finding::{Stop, Verdict, quoted, shown, shown_apart};
use crate::observation::Observation;
use crate::target::Target;

/// A part of the call that the provider would read otherwise.
pub(super) fn differs(observed: &Observation, detail: String, made: &Value, read: &Value) -> Stop {
    differs_at(&format!("ai.{}.body", observed.operation), observed, detail, made, read)
}

pub(super) fn differs_at(key: &str, observed: &Observation, detail: String, made: &Value, read: &Value) -> Stop {
    let [made, read] = shown_apart(made, read).map(|told| if told == "null" { "none".to_owned() } else { told });
    observed.finding(detail, made, read).at(key).edit(|finding| finding.rests_on_reading = true)
}

/// Where nothing says how the provider reads a request, each text must at least be somewhere in it.
pub(super) fn holds_somewhere(key: &str, observed: &Observation, texts: &[(&str, &str)]) -> Verdict<()> {
    let values = descendants(&observed.body);
    let names = values.iter().filter_map(|value| value.as_object()).flat_map(|members| members.keys());
    let strings = Vec::from_iter(values.iter().filter_map(|value| value.as_str()).chain(names.map(String::as_str)));
    match texts.iter().find(|(_, text)| !strings.iter().any(|own| own.contains(text))) {
        Some((what, text)) => {
            let detail = format!("{what} {} didn't reach the {} request", quoted(text), observed.operation);
            Err(observed.finding(detail, quoted(text), shown(&observed.body)).at(key))
        }
        None => Ok(()),
    }
}

/// The keywords that a schema may lose on this wire, because its provider doesn't take them.
pub(super) fn keywords_let_go(target: &Target, operation: Operation, is_rewritten: bool) -> Vec<&str> {
    let rules = &target.reading_wire(operation).mapping.wire.schema_rules;
    let mut keywords: Vec<&str> = rules.iter().flat_map(|rule| &rule.keywords).map(String::as_str).collect();
    let ai = &target.subject.package.manifest().ai;
    let own = [&ai.generate, &ai.stream].into_iter().flatten().filter_map(|table| table.schema.as_ref());
    for schema in own.filter(|_| is_rewritten) {
        let is_unlisted =
            |keyword: &&str| schema.keywords.as_ref().is_some_and(|all| !all.iter().any(|own| own == keyword));
        // Without a description there is nowhere to tell of a constraint.
        if is_unlisted(&"description") {
            keywords.extend(meaning::CONSTRAINTS.into_iter().chain(["description"]));
        }
        keywords.extend(["additionalProperties", "required", "enum"].into_iter().filter(is_unlisted));
        keywords.extend((schema.mode == SchemaMode::Openapi).then_some("additionalProperties"));
    }
    keywords
}
