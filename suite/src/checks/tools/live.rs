//! What a real provider can show of `tools`. Whether a tool is called, and well, is up to the model.

use serde_json::json;
use wireproof_mapping::{Cause, Outcome, Reply, StandardCall};
use wireproof_stand_in::DecodedReply;

use crate::checks::probes::up_to_the_model;
use crate::finding::{Verdict, finding, quoted, several, shown};
use crate::observation::Observation;
use crate::target::Target;
use crate::target::real_host::joined_by_name;

/// The reply as the caller gets it, if it has calls.
fn with_calls<'a>(observed: &'a Observation, what: &str) -> Verdict<&'a Reply> {
    let key = format!("ai.{}.calls", observed.operation);
    let read = observed.delivered.as_ref().map_or(0, |reply| reply.tool_calls.len());
    if observed.calls_by_dialect > read {
        let detail = format!(
            "the dialect reads {} in {what}, and the package {read}",
            several(observed.calls_by_dialect, "call")
        );
        return Err(finding(detail, observed.calls_by_dialect, read).at(key));
    }
    // A call without a name, or with half its arguments, may be just what the model wrote.
    if let Some(error) = observed.result.as_ref().err().filter(|error| error.cause == Some(Cause::BrokenCall)) {
        return up_to_the_model(&error.message);
    }
    observed.reply(what)?;
    let reply = observed.delivers(what).map_err(|stop| stop.at(key))?;
    if reply.outcome == Outcome::ToolCalls {
        Ok(reply)
    } else {
        up_to_the_model(&format!("it called no tool, and {what} reads as {}", reply.outcome))
    }
}

pub(super) async fn calls_the_tool(target: &Target, standard: StandardCall) -> Verdict {
    let observed = target.run_action(standard).await?;
    let offered = target.action(standard).tools;
    match with_calls(&observed, "the reply")?
        .tool_calls
        .iter()
        .find(|call| offered.iter().any(|tool| tool.name == call.name))
    {
        Some(call) => Ok(format!("the model called {}", call.name)),
        None => up_to_the_model("it called a tool that wasn't offered"),
    }
}

pub(super) async fn reads_the_call(target: &Target, standard: StandardCall) -> Verdict {
    calls_the_tool(target, standard).await?;
    let observed = target.run_action(standard).await?;
    let calls = &with_calls(&observed, "the reply")?.tool_calls;
    match calls.iter().find(|call| call.arguments.get("city").is_some_and(|city| city.is_string())) {
        Some(call) => Ok(format!("read {} with {}", call.name, shown(&call.arguments))),
        None if calls.iter().all(|call| call.arguments == json!({}))
            && observed.decoded.as_ref().is_some_and(has_a_city) =>
        {
            let stop = observed.finding("the reply has arguments, but its call is read without any", "a city", "{}");
            Err(stop
                .at(format!("ai.{}.calls", observed.operation))
                .remedy("point `calls.arguments`, and `calls.more`, at every piece"))
        }
        None => up_to_the_model(&format!("its call has no city: {}", shown(&json!(calls)))),
    }
}

/// Whether a reply has the tool's argument anywhere: as a member, or in the pieces of any member's text.
fn has_a_city(reply: &DecodedReply) -> bool {
    joined_by_name(reply).iter().any(|(name, text)| text.contains("\"city\"") || (*name == "city" && !text.is_empty()))
}

pub(super) async fn second_turn(target: &Target) -> Verdict {
    let first = target.run_action(StandardCall::ToolCall).await?;
    let Some(said) = with_calls(&first, "the first reply").ok().and_then(|reply| reply.message.clone()) else {
        return up_to_the_model("there was no call to answer");
    };
    let observed = target.once("tools: second turn", &StandardCall::second_turn(said)).await?;
    if let Some(error) = observed.result.as_ref().err().filter(|error| error.cause == Some(Cause::BrokenCall)) {
        return up_to_the_model(&error.message);
    }
    let reply = observed.reply("the reply to the result").map_err(|stop| stop.at("ai.generate.turns"))?;
    if ["21", "sunny"].iter().any(|word| reply.text.to_lowercase().contains(word)) {
        return Ok(format!("the answer uses the result: {}", quoted(&reply.text)));
    }
    up_to_the_model("the provider accepted the result, but the answer doesn't use it")
}
