//! A package or a driver that trips each check of `tools` and `media`.

use serde_json::json;
use wireproof::{Call, Error, Media, Message, Outcome, Reply, Role, ToolCall, ToolChoice};

use crate::broken_driver::{Fault, driver};
use crate::copy::{Copy, failure};

type Read = Result<Reply, Error>;

/// For each check: a part of what it says, and a package that trips it.
pub fn broken_packages() -> Vec<(&'static str, &'static str, Copy)> {
    let openai = || Copy::of("openai");
    let anthropic = || Copy::of("anthropic").without_types();
    let dialect = || Copy::with_dialect("openai-compatible").without_types();
    let unread = || openai().set("wire.reads", "");
    vec![
        ("tools.definition.sent", "description of", openai().edit(", description = \"{description}\"", "")),
        (
            "tools.choice.never_widened",
            "would be read as \"auto\"",
            openai().set("ai.generate.tools.none", "{ tool_choice = \"auto\" }"),
        ),
        (
            "tools.choice.auto",
            "would be read as \"required\"",
            openai().set("ai.generate.tools.auto", "{ tool_choice = \"required\" }"),
        ),
        ("tools.choice.none", "the wire has the choice", openai().set("ai.generate.tools.none", "")),
        ("tools.choice.required", "the wire has the choice", openai().set("ai.generate.tools.required", "")),
        ("tools.choice.named", "the wire has the choice", openai().set("ai.generate.tools.named", "")),
        ("tools.call.exact", "maps no `calls`", openai().set("ai.generate.calls", "")),
        ("tools.call.recorded", "fits no tool", openai().set("ai.generate.calls.name", "\"@.type\"")),
        (
            "tools.call.provider_tools",
            "delivers a call",
            anthropic().set("ai.generate.calls.at", "\"$.content[?@.input]\""),
        ),
        (
            "tools.parallel.apart",
            "1 call, and not 3",
            openai().edit("message.tool_calls[?@.function]", "message.tool_calls[0]"),
        ),
        (
            "tools.streamed.fragments",
            "one tool call with arguments",
            openai().set("ai.stream.calls.arguments", "\"@.function.name\""),
        ),
        ("tools.streamed.interleaved", "an error", openai().set("ai.stream.calls.key", "\"@.id\"")),
        ("tools.streamed.one_event", "1 call, and not 3", openai().edit("delta.tool_calls[*]", "delta.tool_calls[0]")),
        (
            "tools.second_turn.results",
            "has no call",
            openai().edit("tool_call_id = \"{id}\"", "tool_call_id = \"{name}\""),
        ),
        ("tools.second_turn.failure", "isn't marked as one", anthropic().set("ai.generate.turns.results.failure", "")),
        ("tools.second_turn.state", "isn't in the next request", anthropic().set("ai.stream.blocks", "")),
        (
            "tools.second_turn.loop",
            "the text of the model's calls",
            anthropic().set("ai.generate.turns.assistant.text", ""),
        ),
        (
            "tools.second_turn.written",
            "thought signature",
            Copy::of("gemini").set("ai.generate.turns.assistant.without_state", ""),
        ),
        (
            "tools.request.recorded",
            "parallel_tool_calls",
            openai().without_types().edit("with.tools =", "with.parallel_tool_calls = false\nwith.tools ="),
        ),
        (
            "tools.recordings.expect",
            "the provider's id",
            Copy::of("openai-responses").set("ai.generate.calls.id", "\"@.id\""),
        ),
        ("tools.dialect.cases", "from the dialect", dialect().set("ai.generate.calls.id", "")),
        ("tools.dialect.standard", "text and a call", dialect().set("ai.stream.calls.id", "")),
        ("tools.dialect.strict", "under one key", dialect().set("ai.stream.calls.id", "")),
        (
            "tools.dialect.recordings",
            "from the dialect",
            dialect().edit("message.tool_calls[?@.function]", "message.tool_calls[?@.type=='function']"),
        ),
        ("tools.package.stream", "can't stream", openai().set("ai.stream", "")),
        ("tools.package.reads", "nothing says", unread()),
        ("tools.package.recordings", "second_turn.json", openai().recordings(|name, _| name != "tools/second_turn")),
        (
            "media.image.bytes",
            "is a data URL",
            Copy::of("ollama")
                .without_types()
                .set("wire.reads", "")
                .set("dialect", "\"ollama\"")
                .edit("image = \"{data}\"", "image = \"data:{media_type};base64,{data}\""),
        ),
        (
            "media.image.types",
            "has the type image/png",
            openai().edit("url = \"data:{media_type};", "url = \"data:image/png;"),
        ),
        ("media.image.url", "doesn't have its URL", openai().edit("url = \"{url}\"", "url = \"{url}#\"")),
        (
            "media.file.bytes",
            "has the type image/png",
            openai().without_types().edit("file_data = \"data:{media_type};", "file_data = \"data:image/png;"),
        ),
        (
            "media.file.url",
            "doesn't have its URL",
            Copy::of("openai-responses").edit("file_url = \"{url}\"", "file_url = \"{url}#\""),
        ),
        (
            "media.request.recorded",
            "detail",
            Copy::of("openai-responses").edit("detail = \"auto\"", "detail = \"low\""),
        ),
        (
            "media.recordings.expect",
            "recordings/media/",
            openai().without_types().edit("message.content\"", "message.role\""),
        ),
        ("media.package.sends", "neither", openai().set("ai.generate.turns.user", "")),
        ("media.package.reads", "nothing says", unread()),
        ("media.package.recordings", "media/file.json", openai().recordings(|name, _| name != "media/file")),
    ]
}

fn parameters(call: &mut Call, change: impl Fn(String) -> String) {
    for tool in &mut call.tools {
        tool.parameters = serde_json::from_str(&change(tool.parameters.to_string())).unwrap();
    }
}

fn calls(result: &mut Read, change: impl FnOnce(&mut Vec<ToolCall>)) {
    if let Ok(reply) = result {
        change(&mut reply.tool_calls);
    }
}

fn fail_if(broken: bool, result: &mut Read) {
    if broken {
        *result = Err(Error::new("ai.bad_reply", "can't parse"));
    }
}

/// What a library does that mends whatever it can.
fn repair_if(is_broken: bool, result: &mut Read) {
    if is_broken {
        let mut reply = Reply::new(Outcome::ToolCalls);
        reply.tool_calls = vec![ToolCall::new("call_1", "get_forecast", json!({ "city": "Lisbon" }))];
        *result = Ok(reply);
    }
}

fn ends(result: &Read, outcome: Outcome) -> bool {
    result.as_ref().is_ok_and(|reply| reply.outcome == outcome)
}

fn without_nulls(calls: &mut [ToolCall]) {
    calls.iter_mut().for_each(|call| wireproof_stand_in::json::drop_nulls(&mut call.arguments));
}

fn media(call: &mut Call, change: impl Fn(&mut Vec<Media>)) {
    call.messages.iter_mut().for_each(|message| change(&mut message.media));
}

/// For each check that only code can fail: a part of what it says, and a fault that trips it.
pub fn broken_drivers() -> Vec<(&'static str, &'static str, Fault)> {
    use Fault::{Decodes, Reads, Sends};
    vec![
        (
            "tools.definition.nested",
            "`minimum`",
            Sends(|_, call| parameters(call, |text| text.replace("\"minimum\":1,", ""))),
        ),
        (
            "tools.definition.references",
            "has anything at $.from",
            Sends(|_, call| parameters(call, |text| text.replace("\"$ref\"", "\"title\""))),
        ),
        (
            "tools.definition.no_parameters",
            "gained the member",
            Sends(|_, call| parameters(call, |text| text.replace("\"properties\":{}", "\"properties\":{\"none\":{}}"))),
        ),
        (
            "tools.definition.not_kept",
            "description of",
            Sends(|_, call| {
                call.tools
                    .iter_mut()
                    .take(1)
                    .for_each(|tool| tool.description = "Gives the weather of the coming days.".into())
            }),
        ),
        (
            "tools.definition.generated",
            "offers the tools",
            Sends(|_, call| call.tools.iter_mut().for_each(|tool| tool.name = tool.name.to_lowercase())),
        ),
        (
            "tools.call.no_call",
            "reads as tool_calls",
            Reads(|_, result| result.iter_mut().for_each(|reply| reply.outcome = Outcome::ToolCalls)),
        ),
        (
            "tools.call.with_text",
            "other text",
            Reads(|_, result| result.iter_mut().for_each(|reply| reply.text.clear())),
        ),
        (
            "tools.call.no_arguments",
            "0 calls",
            Reads(|_, result| calls(result, |calls| calls.retain(|call| call.arguments != json!({})))),
        ),
        ("tools.call.normal_finish", "can't parse", Reads(|body, result| fail_if(body.contains("\"stop\""), result))),
        (
            "tools.call.usage",
            "no usage",
            Reads(|_, result| {
                result.iter_mut().for_each(|reply| reply.usage = reply.usage.filter(|_| reply.tool_calls.is_empty()))
            }),
        ),
        ("tools.call.values", "other arguments", Reads(|_, result| calls(result, |calls| without_nulls(calls)))),
        (
            "tools.call.large_numbers",
            "other arguments",
            Decodes(|exchange| String::from_utf8_lossy(&exchange.body()).replace("456789}", "456789.0}")),
        ),
        (
            "tools.second_turn.empty_result",
            "no request was sent",
            Sends(|_, call| call.messages.retain(|turn| turn.role != Role::Tool || !turn.content.is_empty())),
        ),
        (
            "media.image.beside",
            "0 of the call's 1",
            Sends(|_, call| {
                if !call.tools.is_empty() {
                    media(call, Vec::clear)
                }
            }),
        ),
        ("tools.call.generated", "other arguments", Reads(|_, result| calls(result, |calls| without_nulls(calls)))),
        (
            "tools.parallel.twins",
            "1 call, and not 2",
            Reads(|_, result| calls(result, |calls| calls.dedup_by(|a, b| a.arguments == b.arguments))),
        ),
        (
            "tools.streamed.empty_fragment",
            "can't parse",
            Reads(|_, result| {
                fail_if(
                    result.as_ref().is_ok_and(|reply| reply.tool_calls.iter().any(|call| call.arguments == json!({}))),
                    result,
                )
            }),
        ),
        (
            "tools.streamed.shared_key",
            "can't parse",
            Reads(|body, result| fail_if(body.matches("{\"index\":0,\"id\"").count() > 1, result)),
        ),
        (
            "tools.streamed.empty_ids",
            "has no name",
            Decodes(|exchange| String::from_utf8_lossy(&exchange.body()).replace("\"id\":\"\"", "\"id\":\"empty\"")),
        ),
        ("tools.streamed.generated", "other arguments", Reads(|_, result| calls(result, |calls| without_nulls(calls)))),
        (
            "tools.broken_call.cut_off",
            "delivers a call",
            Reads(|_, result| repair_if(ends(result, Outcome::OverBudget), result)),
        ),
        (
            "tools.broken_call.over_budget",
            "can't parse",
            Reads(|_, result| fail_if(ends(result, Outcome::OverBudget), result)),
        ),
        ("tools.broken_call.malformed", "delivers a call", Reads(|_, result| repair_if(result.is_err(), result))),
        ("tools.broken_call.unfinished", "delivers a call", Reads(|_, result| repair_if(result.is_err(), result))),
        ("tools.broken_call.early_end", "delivers a call", Reads(|_, result| repair_if(result.is_err(), result))),
        (
            "tools.broken_call.refused",
            "reads as tool_calls",
            Reads(|_, result| repair_if(ends(result, Outcome::Refused), result)),
        ),
        (
            "tools.second_turn.generated",
            "would be read as",
            Sends(|_, call| {
                call.messages
                    .iter_mut()
                    .filter(|turn| turn.role == Role::Tool)
                    .for_each(|turn| turn.content = turn.content.trim().into())
            }),
        ),
        ("media.image.place", "other bytes", Sends(|_, call| media(call, |all| all.reverse()))),
        (
            "media.image.large",
            "0 of its 1",
            Sends(|_, call| media(call, |all| all.retain(|one| one.data.as_ref().unwrap().len() < 1 << 20))),
        ),
        ("media.image.generated", "1 of its 2", Sends(|_, call| media(call, Vec::dedup))),
        (
            "media.file.place",
            "0 of its 2",
            Sends(|_, call| call.messages.iter_mut().rev().skip(1).for_each(|earlier| earlier.media.clear())),
        ),
        ("media.file.generated", "is sent as", Sends(|_, call| media(call, |all| all.sort_by_key(Media::is_image)))),
    ]
}

#[tokio::test]
async fn each_broken_driver_trips_its_check() {
    let copy = Copy::of("openai");
    for (id, says, fault) in broken_drivers() {
        let report = copy.run_only(id, Some(driver(&copy.package(), fault))).await;
        assert!(failure(&report, id, says).transcript.is_some(), "{id} shows no call");
    }
}

#[tokio::test]
async fn a_choice_may_be_said_by_offering_fewer_tools() {
    let copy = Copy::of("openai");
    let narrows = Fault::Sends(|_, call| match call.tool_choice.take() {
        Some(ToolChoice::None) => call.tools.clear(),
        Some(ToolChoice::Named(name)) => {
            call.tools.retain(|tool| tool.name == name);
            call.tool_choice = Some(ToolChoice::Required);
        }
        other => call.tool_choice = other,
    });
    let report = copy.run_only("tools.choice.*", Some(driver(&copy.package(), narrows))).await;
    assert_eq!((report.summary.checks_passed, report.summary.checks_failed), (5, 0));
}

#[tokio::test]
async fn a_choice_that_is_dropped_later_or_a_limit_of_one_call_is_caught() {
    let (copy, id) = (Copy::of("openai"), "tools.choice.never_widened");
    let drops = Fault::Sends(|_, call| call.tool_choice = call.tool_choice.take().filter(|_| call.messages.len() == 1));
    failure(&copy.run_only(id, Some(driver(&copy.package(), drops))).await, id, "would be read as \"auto\"");
    let (copy, id) =
        (copy.without_types().set("ai.generate.tools.with.parallel_tool_calls", "false"), "tools.choice.auto");
    failure(&copy.run_only(id, None).await, id, "one call at most");
}

#[tokio::test]
async fn mistakes_that_a_fresh_recording_would_hide_are_caught() {
    let without_expectations =
        |copy: Copy| copy.recordings(|_, recording| recording.as_object_mut().unwrap().remove("expect").is_some());
    let gemini = || Copy::of("gemini").without_types();
    let mistakes = [
        (
            "tools.second_turn.results",
            "the stream request: a function call is missing its thought signature",
            without_expectations(gemini().set("ai.stream.calls.keep", "")),
        ),
        (
            "tools.recordings.expect",
            "other blocks",
            Copy::of("anthropic").edit("as = { type = \"thinking\"", "as = { type = \"thought\""),
        ),
        (
            "tools.second_turn.results",
            "answers no call",
            gemini().set("ai.generate.turns.results.as.role", "\"model\""),
        ),
        (
            "tools.choice.never_widened",
            "would be read as \"none\"",
            Copy::of("anthropic").without_types().set("ai.generate.tools.named.tool_choice.type", "\"none\""),
        ),
    ];
    for (id, says, copy) in mistakes {
        failure(&copy.run_only(id, None).await, id, says);
    }
}

#[tokio::test]
async fn results_that_change_places_are_caught() {
    let copy = Copy::of("gemini");
    let swaps = Fault::Sends(|_, call| {
        let mut results: Vec<&mut Message> = call.messages.iter_mut().filter(|turn| turn.role == Role::Tool).collect();
        if let [first, _, last] = &mut results[..] {
            std::mem::swap(&mut first.content, &mut last.content);
        }
    });
    let id = "tools.second_turn.results";
    failure(&copy.run_only(id, Some(driver(&copy.package(), swaps))).await, id, "would be read as");
}

#[tokio::test]
async fn a_mapping_that_says_nothing_of_requests_is_searched_and_verifies_only_minimum() {
    let copy = Copy::of("openai").set("wire.reads", "");
    for capability in [wireproof::Capability::Tools, wireproof::Capability::Media] {
        let report = copy.run_with(|options| options.capability = capability).await;
        assert_eq!(crate::copy::failed(&report).len(), 1, "{:?}", crate::copy::failed(&report));
        assert_eq!(report.verified_level, Some(wireproof::Level::Minimum));
    }
    let id = "tools.second_turn.results";
    let loses_results =
        Copy::of("openai").without_types().set("wire.reads", "").set("ai.generate.turns.results.result.content", "");
    failure(&loses_results.run_only(id, None).await, id, "didn't reach");
}
