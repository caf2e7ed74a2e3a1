//! Compares the call that the fake read with the call that was made: nothing lost, added, reordered or under another
//! role. Each function judges one part, in every request that was accepted, and passes where none could be read.

mod conversation;
mod credential;
mod history;
mod meaning;
mod media;
mod shared;
mod signature;
mod tools;

use serde_json::{Value, json};
use wireproof_mapping::manifest::SchemaForm;
use wireproof_mapping::{Call, Lack};
use wireproof_stand_in::ReadCall;

pub(crate) use self::credential::carries_key;
pub(crate) use self::history::same_history;
pub(crate) use self::meaning::are_equal;
pub(crate) use self::media::{same_base64, same_media};
use self::shared::{differs, keywords_let_go};
pub(crate) use self::tools::{same_calls, same_choice, same_tools};
use crate::finding::{Verdict, quoted, shown, shown_apart, skip};
use crate::observation::Observation;
use crate::target::Target;

/// `name` is a single value of the call, such as "the limit".
fn same_value(observed: &Observation, name: &str, made: &Value, read: impl Fn(&ReadCall) -> Value) -> Verdict<()> {
    let Some(read) = observed.read_calls().iter().map(read).find(|read| read != made) else { return Ok(()) };
    let operation = observed.operation;
    let detail = match (made, &read) {
        (_, Value::Null) => format!("{name} isn't in the {operation} request, where the provider reads it"),
        (Value::Null, _) => format!("{name} is {} in the {operation} request, though the call has none", shown(&read)),
        _ => format!("{name} is {} in the {operation} request, and not {}", shown(&read), shown(made)),
    };
    Err(differs(observed, detail, made, &read))
}

pub(crate) fn same_model(target: &Target, observed: &Observation, model: &str) -> Verdict<()> {
    if target.lacks(observed.operation, Lack::Model).is_some() {
        return Ok(());
    }
    let model = target.reading_wire(observed.operation).mapping.bare_model(model);
    same_value(observed, "the model", &model.into(), |read| json!(read.model))
}

pub(crate) fn same_limit(observed: &Observation, limit: Option<u64>) -> Verdict<()> {
    same_value(observed, "the limit", &json!(limit), |read| json!(read.max_output))
}

pub(crate) fn same_dimensions(observed: &Observation, size: Option<u64>) -> Verdict<()> {
    same_value(observed, "the size", &json!(size), |read| json!(read.dimensions))
}

/// A client may split a batch, sort it or send a repeated text once. The vectors show whether it undoes that.
pub(crate) fn same_texts(observed: &Observation, made: &[String]) -> Verdict<()> {
    if observed.read_calls().is_empty() {
        return Ok(());
    }
    let batches: Option<Vec<_>> = observed.read_calls().iter().map(|read| read.texts.as_ref()).collect();
    let Some(batches) = batches else { return skip("the texts are sent as tokens, which only the provider can read") };
    let read: Vec<&String> = batches.into_iter().flatten().collect();
    let [made_set, read_set] = [Vec::from_iter(made), read.clone()].map(std::collections::BTreeSet::from_iter);
    let detail = match (made_set.difference(&read_set).next(), read_set.difference(&made_set).next()) {
        (Some(lost), Some(other)) => {
            let [lost, other] = shown_apart(&json!(lost), &json!(other));
            format!("the text {lost} is sent as {other}")
        }
        (Some(lost), None) => format!("the text {} didn't reach the embed request", quoted(lost)),
        (None, Some(added)) => format!("the embed request has a text that the call hasn't: {}", quoted(added)),
        (None, None) => return Ok(()),
    };
    Err(differs(observed, detail, &json!(made), &json!(read)))
}

/// The instructions and the turns, of a call without a schema.
pub(crate) fn same_conversation(target: &Target, observed: &Observation, call: &Call) -> Verdict<()> {
    let Some(reads) = target.reading_wire(call.op).reads() else { return Ok(()) };
    for read in observed.read_calls() {
        if let Some(difference) = conversation::difference(reads, call, read) {
            let parts =
                |call: Value| json!({ "instructions": call.get("instructions"), "messages": call.get("messages") });
            let detail = format!("in the {} request, {difference}", observed.operation);
            return Err(differs(observed, detail, &parts(json!(call)), &parts(read.to_json())));
        }
    }
    Ok(())
}

/// The schema that the provider would hold the answer to. A library may send it as the one tool that it offers.
pub(crate) fn schema_read(target: &Target, observed: &Observation) -> Option<Value> {
    let read = observed.read_calls().last()?;
    let slot = target.subject.endpoint(observed.operation).and_then(|own| own.schema.as_ref());
    if slot.is_some_and(|slot| slot.form == SchemaForm::Instructions) {
        let (_, last_line) = read.instructions.last()?.rsplit_once('\n')?;
        return serde_json::from_str(last_line).ok();
    }
    let as_tool = || match &read.tools[..] {
        [tool] => tool.get("parameters").cloned(),
        _ => None,
    };
    read.schema.clone().or_else(as_tool)
}

/// The schema keeps its members, their order, types and meaning. A call without one sends none.
pub(crate) fn same_schema(target: &Target, observed: &Observation, made: Option<&Value>) -> Verdict<()> {
    let (made, read) = match (made, schema_read(target, observed)) {
        (Some(made), Some(read)) => (made, read),
        (made, _) => {
            let added = |read: &ReadCall| read.schema.clone().or(read.tools.first().cloned()).unwrap_or_default();
            let read = |read: &ReadCall| if made.is_some() { Value::Null } else { added(read) };
            return same_value(observed, "a schema", made.unwrap_or(&Value::Null), read);
        }
    };
    let Some(difference) = meaning::difference(made, &read, &keywords_let_go(target, observed.operation, true)) else {
        return Ok(());
    };
    // A rewritten schema differs in much that is fair, so its first difference would mislead.
    let stop = observed.finding(format!("the schema {difference}"), shown(made), shown(&read));
    Err(stop.at(format!("ai.{}.schema", observed.operation)))
}
