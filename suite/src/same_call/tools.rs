//! Whether the tools and the choice that were read are those of the call, and a reply's calls those that were sent.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Tool, ToolCall, ToolChoice};
use wireproof_recordings::ExpectedCall;
use wireproof_stand_in::ReadCall;

use super::meaning::{self, are_equal};
use super::shared::{differs_at, holds_somewhere, keywords_let_go};
use crate::finding::{Verdict, quoted, several, shown, shown_apart};
use crate::observation::Observation;
use crate::target::Target;

const KEY: &str = "ai.generate.tools";

fn names_in(read: &ReadCall) -> Vec<&str> {
    read.tools.iter().map(|tool| tool.get("name").and_then(Value::as_str).unwrap_or_default()).collect()
}

/// Each tool keeps its name, its description and its schema's meaning, and none is added.
pub(crate) fn same_tools(target: &Target, observed: &Observation, call: &Call) -> Verdict<()> {
    if !target.reading_wire(call.op).reads().is_some_and(|reads| reads.has_tools()) {
        return call.tools.iter().try_for_each(|tool| holds_tool_somewhere(observed, tool));
    }
    let offer = target.subject.package.manifest().ai.generate.as_ref().and_then(|table| table.tools.as_ref());
    let let_go = keywords_let_go(target, call.op, offer.is_some_and(|offer| offer.rewrite));
    for read in observed.read_calls() {
        let (mut made, mut sent) = (Vec::from_iter(call.tools.iter().map(|tool| tool.name.as_str())), names_in(read));
        made.sort_unstable();
        sent.sort_unstable();
        if made != sent {
            let detail = format!("the {} request offers the tools {}, and not {}", call.op, json!(sent), json!(made));
            return Err(differs_at(KEY, observed, detail, &json!(made), &json!(sent)));
        }
        for tool in &call.tools {
            let Some(sent) = read.tools.iter().find(|sent| sent.get("name").is_some_and(|name| *name == tool.name))
            else {
                continue;
            };
            same_tool(observed, tool, sent, &let_go)?;
        }
    }
    Ok(())
}

fn same_tool(observed: &Observation, tool: &Tool, sent: &Value, let_go: &[&str]) -> Verdict<()> {
    let (name, operation) = (&tool.name, observed.operation);
    let description = sent.get("description").unwrap_or(&Value::Null);
    if description.as_str().unwrap_or_default() != tool.description {
        let detail = format!("the description of `{name}` is lost or changed in the {operation} request");
        return Err(differs_at(KEY, observed, detail, &json!(tool.description), description));
    }
    let none = json!({ "type": "object", "properties": {} });
    let parameters = sent.get("parameters").unwrap_or(&none);
    let decoded = parameters.as_str().and_then(|text| serde_json::from_str(text).ok());
    let parameters = decoded.as_ref().unwrap_or(parameters);
    match meaning::difference(&tool.parameters, parameters, let_go) {
        Some(difference) => {
            let detail = format!("in the {operation} request, the schema of `{name}` {difference}");
            Err(observed.finding(detail, shown(&tool.parameters), shown(parameters)).at(KEY))
        }
        None => Ok(()),
    }
}

fn holds_tool_somewhere(observed: &Observation, tool: &Tool) -> Verdict<()> {
    let members = tool.parameters.get("properties").and_then(Value::as_object).into_iter().flatten();
    let mut texts = vec![("the tool", tool.name.as_str()), ("the description", &tool.description)];
    texts.extend(members.map(|(name, _)| ("the parameter", name.as_str())));
    holds_somewhere(KEY, observed, &texts)
}

/// The provider would let the model call exactly what the caller allows. To offer fewer tools says a choice too.
pub(crate) fn same_choice(observed: &Observation, call: &Call) -> Verdict<()> {
    let choice = call.tool_choice.as_ref().unwrap_or(&ToolChoice::Auto);
    for read in observed.read_calls() {
        let (sent, offered) = (read.tool_choice.clone().unwrap_or(json!(ToolChoice::Auto)), names_in(read));
        let is_same = match choice {
            ToolChoice::None => sent == json!(choice) || offered.is_empty(),
            ToolChoice::Named(name) => {
                (sent == json!(choice) && offered.contains(&name.as_str()))
                    || (sent == json!(ToolChoice::Required) && offered == [name])
            }
            _ => sent == json!(choice) && offered.len() == call.tools.len(),
        };
        if !is_same {
            let detail = format!(
                "the choice {choice} would be read as {sent} among {}, in the {} request",
                json!(offered),
                call.op
            );
            return Err(differs_at(KEY, observed, detail, &json!(choice), &sent));
        }
    }
    Ok(())
}

/// `what` names the reply. An id is compared only where one is wanted.
pub(crate) fn same_calls(observed: &Observation, what: &str, wanted: &[ExpectedCall], got: &[ToolCall]) -> Verdict<()> {
    let wrong = |detail: String, key: &str, wanted: Value, got: Value| {
        let [wanted, got] = shown_apart(&wanted, &got);
        Err(observed.finding(detail, wanted, got).at(format!("ai.{}.calls{key}", observed.operation)))
    };
    if wanted.len() != got.len() {
        let detail = format!("{what} reads as {}, and not {}", several(got.len(), "call"), wanted.len());
        return wrong(detail, "", json!(wanted), json!(got));
    }
    let is_same =
        |wanted: &ExpectedCall, got: &ToolCall| wanted.name == got.name && are_equal(&wanted.arguments, &got.arguments);
    if !wanted.iter().zip(got).all(|(wanted, got)| is_same(wanted, got))
        && wanted.iter().all(|own| got.iter().any(|other| is_same(own, other)))
    {
        return wrong(format!("the calls of {what} are read in another order"), "", json!(wanted), json!(got));
    }
    for ((wanted, got), number) in wanted.iter().zip(got).zip(1..) {
        if wanted.name != got.name {
            let detail = format!(
                "call {number} of {what} is read with the name {}, and not {}",
                quoted(&got.name),
                quoted(&wanted.name)
            );
            return wrong(detail, ".name", json!(wanted.name), json!(got.name));
        }
        if !are_equal(&wanted.arguments, &got.arguments) {
            let detail = format!("call {number} of {what} reads with other arguments");
            return wrong(detail, ".arguments", wanted.arguments.clone(), got.arguments.clone());
        }
        if wanted.id.as_ref().is_some_and(|id| *id != got.id) {
            let detail = format!("call {number} of {what} doesn't have the provider's id");
            return wrong(detail, ".id", json!(wanted.id), json!(got.id));
        }
    }
    Ok(())
}
