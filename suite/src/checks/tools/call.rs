//! The case `call`.

use serde_json::{Value, json};
use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::{self, Generate};
use wireproof_mapping::{Outcome, StandardCall, Tool, Usage};
use wireproof_recordings::ExpectedOutcome;
use wireproof_stand_in::{DecodedReply, RecordingFile, Script, call_bases};

use super::live;
use super::steps::{
    CLOCK, ask, calling, expect_calls, gives_no_call, odd_values, offering, one_call, reads_calls, recorded_with,
};
use crate::check::{Check, Need};
use crate::checks::calls::{PIECES, TEXT_OPERATIONS, counts_cached, nonce, ordinary, replay_standard};
use crate::checks::generated::ground::build_on;
use crate::finding::{Parts, Verdict, quoted, several, shown, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.call.exact", Minimum)
        .because("A call placed at `calls` is read with its id, name and arguments, twice with different values. Live, the model's call is read.")
        .mend("point `calls.at` at each call, and `id`, `name` and `arguments` at its members; list its finish word in `calls.finish`")
        .mend_adapter("print the outcome `tool_calls`, and each call with the provider's id, its name and its decoded arguments")
        .mend_endpoint("give each call with an id, its name and its arguments unchanged")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(exact(target)))
        .without_upstream(|target| Box::pin(live::reads_the_call(target, StandardCall::ToolCall)))
        .decides_case()
        .on_dialect(),
    Check::new("tools.call.no_call", Minimum)
        .because("A model that is offered tools may just answer. That reads `answered`, with its text and no call.")
        .mend("narrow `calls.at` to calls")
        .mend_adapter("print the outcome `tool_calls` only when there is a call")
        .mend_endpoint("give a call only when the model made one")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(no_call(target)))
        .on_dialect(),
    Check::new("tools.call.recorded", Minimum)
        .because("The recorded calls read as they are: as calls of the tool that was offered, with its parameters. A place that points at the wrong member shows.")
        .mend("point `calls.name`, `calls.arguments` and `calls.more` at what the recording has, and list its finish word in `calls.finish`")
        .mend_adapter("print each call's name and decoded arguments")
        .mend_endpoint("give each call with an id, its name and its arguments unchanged")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("tools.call.with_text", Standard)
        .because("Text beside a call is kept, and so is the call. Nothing of a call is taken for text.")
        .mend("keep `answer` and `pieces` apart from `calls`")
        .mend_adapter("print the text beside the calls, and no arguments as text")
        .mend_endpoint("keep both the text and the calls of a reply")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(with_text(target)))
        .on_dialect(),
    Check::new("tools.call.no_arguments", Standard)
        .because("A call without arguments is a call, whose arguments are `{}`.")
        .mend("let `calls.at` match a call that has no arguments")
        .mend_adapter("keep a call whose arguments are empty, and print them as `{}`")
        .mend_endpoint("keep a call whose arguments are empty")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(no_arguments(target)))
        .on_dialect(),
    Check::new("tools.call.values", Standard)
        .because("Each argument keeps its type. A string that holds JSON, a number or a date stays that string, and null, false, zero and empty values stay.")
        .mend("point `calls.arguments` at all of the arguments")
        .mend_adapter("decode the arguments once, and change no value in them")
        .mend_endpoint("change no value in a call's arguments")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(values(target))),
    Check::new("tools.call.normal_finish", Standard)
        .because("Where a recording shows a call that ends with the word of an ordinary answer, that is a call too.")
        .mend("map `calls` in the same way whatever the finish word")
        .mend_adapter("tell tool calls by their presence, and not by the finish word")
        .mend_endpoint("tell the upstream's calls by their presence, and not by its finish word")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(normal_finish(target)))
        .on_dialect(),
    Check::new("tools.call.usage", Standard)
        .because("A reply with calls has its counts, as an answer has. An agent spends most of its tokens there.")
        .mend("map `usage` so that it is found in a reply with calls")
        .mend_adapter("print `usage` with tool calls too")
        .mend_endpoint("give the counts with tool calls too")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(usage(target))),
    Check::new("tools.call.large_numbers", Strict)
        .because("Where arguments come as text, a whole number of 19 digits keeps them all. Many ids are such numbers, and a tool must not act on a neighbour's.")
        .mend("point `calls.arguments` at the arguments' text")
        .mend_adapter("decode whole numbers exactly, and not as floating point")
        .mend_endpoint("pass the arguments on as text, or decode whole numbers exactly")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(large_numbers(target))),
    Check::new("tools.call.provider_tools", Strict)
        .because("No recorded answer gains a call when tools are offered. The provider's own tools, such as a search, look much like calls, but the caller must not run them.")
        .mend("narrow `calls.at` with a filter that leaves the provider's own tools out")
        .mend_adapter("print only calls of the caller's tools")
        .mend_endpoint("give the client only calls of its own tools")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(provider_tools(target)))
        .on_dialect(),
];

async fn exact(target: &Target) -> Verdict {
    let mut random = target.random();
    let seeded = json!({ "zone": format!(" São \"{}\"\n🌍", nonce(&mut random)), "at": [random.i64(1 << 32..1 << 48), 0.5, false, { "a": "1" }] });
    for script in [one_call(target), calling(target, [(CLOCK, [seeded.to_string()])])] {
        expect_calls(target, Generate, &script, "with one call").await?;
    }
    let places = target.endpoint(Generate)?.calls.as_ref().and_then(|calls| calls.fragments.at.first());
    Ok(format!("a call is read from {}", places.map(ToString::to_string).unwrap_or_default()))
}

async fn no_call(target: &Target) -> Verdict {
    for operation in target.offered(TEXT_OPERATIONS) {
        let what = format!("a {operation} answer to a call with tools");
        let observed = target.ask(&offering(operation), &ordinary(operation)).await?;
        gives_no_call(&observed, &what)?;
        observed.reads_text(Outcome::Answered, &what)?;
    }
    Ok("an answer stays an answer".to_owned())
}

async fn recorded(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for standard in [StandardCall::ToolCall, StandardCall::StreamToolCall] {
        parts.add(recorded_call(target, standard).await)?;
    }
    parts.verdict()
}

async fn recorded_call(target: &Target, standard: StandardCall) -> Verdict {
    let (file, observed) = replay_standard(target, standard).await?;
    let key = format!("ai.{}.calls", file.operation);
    let reply = observed.reads(Outcome::ToolCalls, &file.path).map_err(|stop| stop.at(&key))?;
    let offered = target.wire(file.operation).call_for(file).tools;
    for call in &reply.tool_calls {
        let required =
            |tool: &Tool| tool.parameters.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let has_all =
            |names: Vec<Value>| names.iter().filter_map(Value::as_str).all(|name| call.arguments.get(name).is_some());
        if !offered.iter().any(|tool| tool.name == call.name && has_all(required(tool))) {
            let detail = format!(
                "{} reads as a call of {} with {}, which fits no tool that was offered",
                file.path,
                quoted(&call.name),
                shown(&call.arguments)
            );
            return Err(observed
                .finding(detail, "an offered tool, with its required arguments", shown(&json!(call)))
                .at(key));
        }
    }
    Ok(format!("{} reads as a call as it is", file.path))
}

async fn with_text(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let script = Script::pieces(PIECES).calls(one_call(target).calls);
        parts.add(expect_calls(target, operation, &script, "with text and a call").await)?;
        let observed = ask(target, &offering(operation), &one_call(target)).await?;
        if observed.reads(Outcome::ToolCalls, "").is_ok() {
            observed.reads_text(Outcome::ToolCalls, &format!("a {operation} reply with only a call"))?;
        }
    }
    parts.verdict()
}

async fn no_arguments(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(
            expect_calls(target, operation, &calling(target, [(CLOCK, ["{}"])]), "with a call that has no arguments")
                .await,
        )?;
    }
    parts.verdict()
}

async fn values(target: &Target) -> Verdict {
    build_on(target, "tools.call.exact").await?;
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let script = calling(target, [(CLOCK, [odd_values().to_string()])]);
        parts.add(expect_calls(target, operation, &script, "with arguments that look like other types").await)?;
    }
    parts.verdict()
}

async fn large_numbers(target: &Target) -> Verdict {
    build_on(target, "tools.call.exact").await?;
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        // A provider that decodes the arguments itself may hold numbers as floating point.
        parts.add(match target.rehearse(operation, &calling(target, [(CLOCK, ["{"])])) {
            Ok(_) => {
                expect_calls(
                    target,
                    operation,
                    &calling(target, [(CLOCK, [r#"{"id": 1234567890123456789}"#])]),
                    "with a large number",
                )
                .await
            }
            Err(_) => skip("the wire's arguments are an object"),
        })?;
    }
    parts.verdict()
}

async fn normal_finish(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let endpoint = target.endpoint(operation)?;
        let ends_normally = |file: &&RecordingFile| {
            endpoint.finish.as_ref().zip(file.decoded(endpoint)).is_some_and(|(finish, decoded)| {
                let word = decoded.select(&finish.at).filter_map(Value::as_str).last();
                finish.normal.iter().any(|normal| Some(normal.as_str()) == word)
            })
        };
        if let Some(file) = call_bases(target.wire(operation), endpoint).into_iter().find(ends_normally) {
            let mut script = one_call(target);
            script.variation.recording = Some(file.path.clone());
            parts.add(expect_calls(target, operation, &script, "with a call and a normal finish word").await)?;
        }
    }
    parts.add(skip("no recording has a call with a normal finish word"))?;
    parts.verdict()
}

async fn usage(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        let usage =
            Usage::new(target.random().u64(200..900), 31, if counts_cached(target, operation)? { 64 } else { 0 });
        let (script, what) = (one_call(target).usage(usage), format!("a {operation} reply with a call and {usage}"));
        // Counts that are lost from any reply are a matter for `ai`, and a recording may have none to write over.
        let plain = target.ask(&offering(operation), &ordinary(operation).usage(usage)).await;
        let counts_answers = plain.is_ok_and(|observed| observed.result.is_ok_and(|reply| reply.usage == Some(usage)));
        if counts_answers && target.rehearse(operation, &script).is_ok() {
            let observed = ask(target, &offering(operation), &script).await?;
            if let Ok(reply) = reads_calls(target, &observed, &script, &what) {
                observed.reads_usage(reply, usage, &what)?;
                parts.add(Ok("a reply with a call has its counts".to_owned()))?;
            }
        }
    }
    parts.add(skip("no reply with a call and counts was read"))?;
    parts.verdict()
}

async fn provider_tools(target: &Target) -> Verdict {
    let mut count = 0;
    for operation in target.offered(TEXT_OPERATIONS) {
        for (file, decoded) in answers(target, operation)? {
            let script = Script::recorded(operation, file.recording.response.status, decoded.clone());
            let observed = target.ask(&offering(operation), &script).await?;
            gives_no_call(&observed, &format!("{}, which is an answer,", file.path))?;
            count += usize::from(target.operation_asked(&observed) == Some(operation));
        }
    }
    if count == 0 {
        skip("no recording of an answer was replayed")
    } else {
        Ok(format!("{} gain no call", several(count, "recorded answer")))
    }
}

/// The recorded answers of `ai` and of `tools`.
fn answers(target: &Target, operation: Operation) -> Verdict<Vec<(&RecordingFile, &DecodedReply)>> {
    let (wire, endpoint) = (target.wire(operation), target.endpoint(operation)?);
    // A mapping may send a schema as a tool, and its answer is then that tool's call.
    let is_answer = |file: &RecordingFile| {
        file.expected_outcome() == Some(ExpectedOutcome::Answered)
            && file.call.as_ref().is_none_or(|call| call.schema.is_none())
    };
    let with_tools = recorded_with(target, operation, ExpectedOutcome::Answered)
        .filter_map(|file| Some((file, file.decoded(endpoint)?)));
    Ok(wire.sound_replies(endpoint).filter(|(file, _)| is_answer(file)).chain(with_tools).collect())
}
