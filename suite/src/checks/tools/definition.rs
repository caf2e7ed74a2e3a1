//! The case `definition`.

use serde_json::json;
use wireproof_mapping::Level::{Minimum, Standard};
use wireproof_mapping::{Operation, StandardCall, Tool};

use super::live;
use super::steps::{object, offering};
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, nonce, ordinary, plain};
use crate::finding::Verdict;
use crate::same_call::same_tools;
use crate::target::Target;

const SEND: &str = "send each of `tools` with its `{name}`, `{description}` and `{parameters}` in `tools.with`";
const PASS_ON: &str = "pass each tool on with its name, its description and its whole schema";

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.definition.sent", Minimum)
        .because("The provider reads every tool's name, description and parameters, whole and streamed. Live, the model calls the tool that it is offered.")
        .mend(SEND)
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass each tool on with its name, its description and its whole schema")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sent(target)))
        .without_upstream(|target| Box::pin(live::calls_the_tool(target, StandardCall::ToolCall)))
        .decides_case(),
    Check::new("tools.definition.nested", Standard)
        .because("Parameters with nested objects, a list, an enum, bounds and an optional member keep their meaning, and a long description all its words.")
        .mend("send `{parameters}` whole; if the provider takes only a subset of JSON Schema, set `tools.rewrite`")
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass each tool on with its name, its description and its whole schema")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(nested(target))),
    Check::new("tools.definition.references", Standard)
        .because("Every reference to `$defs` resolves on the wire. Schemas that are made from types are full of them.")
        .mend("send `{parameters}` whole; if the provider takes no references, set `tools.rewrite`")
        .mend_adapter("send `$defs` with the schema, or write each reference out")
        .mend_endpoint("send `$defs` with the schema, or write each reference out")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(references(target))),
    Check::new("tools.definition.no_parameters", Standard)
        .because("A tool without parameters is offered, and gains none.")
        .mend(SEND)
        .mend_adapter(PASS_ON)
        .mend_endpoint("pass each tool on with its name, its description and its whole schema")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(no_parameters(target))),
    Check::new("tools.definition.not_kept", Standard)
        .because("A call offers only its own tools, as they are now: none of an earlier call, and none when it has none.")
        .mend("write tools only in `tools.with`, and not in `body`")
        .mend_adapter("keep no tool from one call to the next")
        .mend_endpoint("keep no tool from one call to the next")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(not_kept(target))),
];

async fn offer(target: &Target, tools: Vec<Tool>) -> Verdict<()> {
    for operation in target.offered(TEXT_OPERATIONS) {
        let mut call = plain(operation);
        call.tools = tools.clone();
        same_tools(target, &target.ask(&call, &ordinary(operation)).await?, &call)?;
    }
    Ok(())
}

async fn sent(target: &Target) -> Verdict {
    let mut random = target.random();
    let [name, member] = [(); 2].map(|()| nonce(&mut random));
    let parameters = object(json!({ &member: { "type": "string", "description": "What to look for." } }), &[&member]);
    let mut tools = target.action(StandardCall::ToolCall).tools;
    tools.push(Tool::new(format!("find_{name}"), format!("Finds \"{name}\".\nUse it for {{name}} too."), parameters));
    offer(target, tools).await?;
    Ok("each tool's name, description and parameters are in the request".to_owned())
}

async fn nested(target: &Target) -> Verdict {
    let nights = json!({ "type": "integer", "minimum": 1, "description": "How long to stay." });
    let stop = object(json!({ "harbour": { "type": "string" }, "nights": nights }), &["harbour"]);
    let ship = object(json!({ "rigging": { "type": "string", "enum": ["sloop", "ketch"] } }), &["rigging"]);
    let cruise = object(json!({ "ship": ship, "stops": { "type": "array", "items": stop } }), &["ship", "stops"]);
    let description = String::from_iter((1..=150).map(|step| format!("Step {step} of planning. "))) + "The end.";
    offer(target, vec![Tool::new("plan_cruise", description, cruise)]).await?;
    Ok("a nested schema reaches the wire whole".to_owned())
}

async fn references(target: &Target) -> Verdict {
    let [harbour, position] = ["Harbour", "Position"].map(|name| json!({ "$ref": format!("#/$defs/{name}") }));
    let mut route = object(json!({ "from": harbour, "via": { "type": "array", "items": harbour } }), &["from", "via"]);
    let definitions = json!({
        "Harbour": object(json!({ "name": { "type": "string" }, "at": position }), &["name", "at"]),
        "Position": object(json!({ "north": { "type": "number" }, "east": { "type": "number" } }), &["north", "east"]),
    });
    wireproof_mapping::merge(&mut route, json!({ "$defs": definitions }));
    offer(target, vec![Tool::new("plan_route", "Plans a route.", route)]).await?;
    Ok("every reference resolves on the wire".to_owned())
}

async fn no_parameters(target: &Target) -> Verdict {
    offer(target, vec![Tool::new("ring_bell", "Rings the bell.", json!({ "type": "object", "properties": {} }))])
        .await?;
    Ok("a tool without parameters is offered".to_owned())
}

async fn not_kept(target: &Target) -> Verdict {
    let mut tools = offering(Operation::Generate).tools;
    offer(target, tools.clone()).await?;
    tools.truncate(1);
    for tool in &mut tools {
        (tool.description, tool.parameters) =
            ("Does something else now.".to_owned(), object(json!({ "port": { "type": "string" } }), &["port"]));
    }
    offer(target, tools).await?;
    offer(target, vec![]).await?;
    Ok("each call offers its own tools".to_owned())
}
