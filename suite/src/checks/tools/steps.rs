//! Tools, scripts and steps that the checks of `tools` share.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Capability, Message, Operation, Outcome, Reply, Tool};
use wireproof_recordings::{ExpectedCall, ExpectedOutcome};
use wireproof_stand_in::{RecordingFile, Script, ScriptedCall};

use crate::checks::calls::{ordinary, plain};
use crate::finding::{Verdict, quoted, shown, skip};
use crate::observation::Observation;
use crate::same_call::{same_calls, same_history, same_tools};
use crate::target::Target;

pub(super) const FORECAST: &str = "get_forecast";
pub(super) const CLOCK: &str = "read_clock";
/// The check that the others of the second turn build on.
pub(super) const RESULTS: &str = "tools.second_turn.results";

pub(super) fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required })
}

/// A call that offers two tools, so that a choice of one differs from a choice of any.
pub(super) fn offering(operation: Operation) -> Call {
    let place = object(json!({ "city": { "type": "string" }, "days": { "type": "integer" } }), &["city"]);
    plain(operation).tool(Tool::new(FORECAST, "Gives the weather of the coming days.", place)).tool(Tool::new(
        CLOCK,
        "Tells the time.",
        object(json!({ "zone": { "type": "string" } }), &[]),
    ))
}

/// Six letters and digits that no package can know beforehand. They fall as `number` rises, so a sort by id shows.
pub(super) fn tag(seed: u64, number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed.wrapping_add(number as u64));
    format!("{:02}{}{}", 99 - number % 100, random.uppercase(), String::from_iter((0..3).map(|_| random.lowercase())))
}

/// A reply with these calls: each a tool's name and its arguments' text, in pieces.
pub(super) fn calling<'a, P: Into<String>>(
    target: &Target,
    calls: impl IntoIterator<Item = (&'a str, impl IntoIterator<Item = P>)>,
) -> Script {
    let seed = target.random().u64(..);
    Script::default().calls(calls.into_iter().enumerate().map(|(number, (name, pieces))| ScriptedCall {
        id: None,
        tag: tag(seed, number),
        name: name.to_owned(),
        pieces: pieces.into_iter().map(Into::into).collect(),
    }))
}

pub(super) fn one_call(target: &Target) -> Script {
    calling(target, [(FORECAST, [r#"{"ci"#, r#"ty": "Lis"#, r#"bon", "days": 3}"#])])
}

/// Arguments that a careless reader takes for other types, or for nothing.
pub(super) fn odd_values() -> Value {
    json!({
    "texts": [r#"{"a": 1}"#, "[1]", "007", "true", "null", "2026-01-31T00:00:00Z"], "json": r#"{"a": 1}"#,
    "none": null, "no": false, "zero": 0, "blank": "", "list": [], "object": {},
    })
}

/// Two calls of one tool, and between them one of another.
pub(super) fn three_calls(target: &Target) -> Script {
    let calls = [
        (FORECAST, [r#"{"city""#, r#": "Os"#, r#"lo"}"#]),
        (CLOCK, [r#"{"zo"#, r#"ne": "Asia/"#, r#"Tokyo"}"#]),
        (FORECAST, [r#"{"city": "#, r#""Cork", "da"#, r#"ys": 2}"#]),
    ];
    calling(target, calls)
}

/// As [`Target::ask`]. What was placed is that of the operation which the driver asked for.
pub(super) async fn ask(target: &Target, call: &Call, script: &Script) -> Verdict<Observation> {
    let mut observed = target.ask(call, script).await?;
    if let Some(asked) = target.operation_asked(&observed).filter(|asked| *asked != call.op) {
        let Ok(placed) = target.rehearse(asked, script) else {
            return skip(format!("the wire's {asked} is used for this, which can't say it"));
        };
        observed.set_placed(placed);
    }
    Ok(observed)
}

/// The reply as the caller gets it, if it has exactly the script's calls.
pub(super) fn reads_calls<'a>(
    target: &Target,
    observed: &'a Observation,
    script: &Script,
    what: &str,
) -> Verdict<&'a Reply> {
    let key = format!("ai.{}.calls", observed.operation);
    let reply = observed.reads(Outcome::ToolCalls, what).map_err(|stop| stop.at(&key))?;
    let ids =
        observed.placed().filter(|_| target.must_keep_ids(observed.operation)).map_or(&[][..], |placed| &placed.ids);
    let wanted = script.calls.iter().enumerate().map(|(position, call)| {
        ExpectedCall::new(ids.get(position).cloned(), &call.name, call.arguments().unwrap_or_default())
    });
    same_calls(observed, what, &Vec::from_iter(wanted), &reply.tool_calls)?;
    if script.pieces.is_some() {
        observed.reads_text(Outcome::ToolCalls, what)?;
    }
    observed.delivers(what).map_err(|stop| stop.at(key))
}

/// Makes the usual call, and requires the script's calls. `what` names the reply, after "a generate reply".
pub(super) async fn expect_calls(target: &Target, operation: Operation, script: &Script, what: &str) -> Verdict {
    let observed = ask(target, &offering(operation), script).await?;
    reads_calls(target, &observed, script, &format!("a {operation} reply {what}"))?;
    Ok(format!("a reply {what} is read exactly"))
}

/// The recordings of tool calls on the wire that answers an operation, which expect this outcome.
pub(super) fn recorded_with(
    target: &Target,
    operation: Operation,
    outcome: ExpectedOutcome,
) -> impl Iterator<Item = &RecordingFile> {
    let all = target.wire(operation).recordings_of(Capability::Tools).iter();
    all.filter(move |file| file.operation == operation && file.expected_outcome() == Some(outcome))
}

/// `call`, then the reply's message, then `more`. The results among those get the ids of the calls, in their order.
pub(super) fn continued(call: &Call, reply: &Reply, more: impl IntoIterator<Item = Message>) -> Call {
    let mut ids = reply.tool_calls.iter().map(|call| &call.id);
    let mut next = call.clone();
    next.messages.extend(reply.message.clone());
    for mut message in more {
        message.id.iter_mut().for_each(|id| *id = ids.next().cloned().unwrap_or_default());
        next.messages.push(message);
    }
    next
}

/// Takes a turn that `script` answers with calls, and gives the next call.
pub(super) async fn after_calls(target: &Target, call: &Call, script: &Script, more: Vec<Message>) -> Verdict<Call> {
    // What a provider wants back depends on the model, and the reply has what its own model sends.
    let mut call = call.clone();
    call.model = call.model.or(target.rehearse(call.op, script)?.model);
    let observed = ask(target, &call, script).await?;
    match reads_calls(target, &observed, script, "the first reply") {
        Ok(reply) => Ok(continued(&call, reply, more)),
        // One fault should fail one check.
        Err(_) => skip(format!("the calls of a {} reply aren't read rightly, so there is no second turn", call.op)),
    }
}

/// The provider must read the conversation as it was made, with the tools still offered.
pub(super) async fn sends_history(target: &Target, call: &Call, marks_failures: bool) -> Verdict<()> {
    let observed = target.ask(call, &ordinary(call.op)).await?;
    same_history(target, &observed, call, marks_failures)?;
    if observed.read_calls().iter().any(|read| read.tools.is_empty()) {
        same_tools(target, &observed, call)?;
    }
    observed.reads_text(Outcome::Answered, "the answer to the results").map(drop)
}

/// A reply that isn't one of calls must come with none, whatever its outcome is called.
pub(super) fn gives_no_call(observed: &Observation, what: &str) -> Verdict<()> {
    let Some(call) = observed.result.iter().flat_map(|reply| &reply.tool_calls).next() else { return Ok(()) };
    let detail = format!("{what} delivers a call of {} with {}", quoted(&call.name), shown(&call.arguments));
    Err(observed.finding(detail, "no call", "a call").at(format!("ai.{}.calls", observed.operation)))
}
