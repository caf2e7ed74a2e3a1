//! Every check is seen to fail, and none fires on a right package or driver.

use std::collections::BTreeSet;

use wireproof::{Capability, Error, Level, Outcome, Reply};
use wireproof_runtime::Exchange;
use wireproof_suite::{State, catalogue};

use crate::broken_driver::{Fault, driver};
use crate::copy::{Copy, failed, failure};

type Read = Result<Reply, Error>;

fn openai() -> Copy {
    Copy::of("openai")
}

/// For each check: a part of what it says, and a package that trips it.
fn broken_packages() -> Vec<(&'static str, &'static str, Copy)> {
    let bare = || openai().without_types().only_standard_recordings();
    let dialect = || Copy::with_dialect("openai");
    let content = "$.choices[0].message.content";
    let generate_only = |copy: Copy| copy.set("ai.stream", "");
    let mut all = vec![
        ("ai.typed_answer.decodes", "has text at", bare().edit(content, "$.choices[0].message.text")),
        (
            "ai.typed_answer.recorded",
            "\"assistant\", which doesn't decode",
            bare().edit(content, "$.choices[0].message.role"),
        ),
        (
            "ai.typed_answer.nested_schema",
            "open object",
            openai()
                .unread()
                .set("ai.generate.schema.mode", "\"plain\"")
                .set("ai.generate.schema.keywords", "")
                .set("ai.generate.schema.formats", "")
                .set("wire.closed_when", r#"{ holds = "$.response_format" }"#),
        ),
        (
            "ai.refusal.marks",
            "has the member",
            bare().set("ai.generate.refused_when", r#"[{ at = "$.verdict", equals = "no" }]"#),
        ),
        ("ai.refusal.streamed", "the stream maps none", openai().set("ai.stream.refused_when", "")),
        ("ai.cut_off.marks", "maps no `cut_off_when`", openai().set("ai.generate.cut_off_when", "")),
        (
            "ai.cut_off.limit_sent",
            "isn't in the generate request",
            openai().set("ai.generate.body.max_completion_tokens", ""),
        ),
        ("ai.cut_off.recorded", "the recorded cut-off reads as", bare().edit("\"length\"", "\"max_tokens\"")),
        ("ai.cut_off.streamed", "maps no `cut_off_when`", openai().set("ai.stream.cut_off_when", "")),
        ("ai.stream.pieces", "has text at", bare().edit("delta.content", "delta.text")),
        ("ai.stream.recorded", "isn't the model's answer", bare().edit("delta.content", "delta.role")),
        ("ai.stream.no_done_line", "stopped early", openai().set("ai.stream.done_when", "")),
        (
            "ai.stream.early_end",
            "reads as answered",
            bare().set("ai.stream.finish", "").set("ai.stream.done_when", r#"[{ holds = "$[*].id" }]"#),
        ),
        ("ai.stream.end_mark", "before the answer", openai().set("ai.stream.done_when", r#"[{ holds = "$[*].id" }]"#)),
        ("ai.embedding.vector", "has the member", bare().edit("$.data[*].embedding", "$.data[*].values")),
        ("ai.embedding.dimensions_sent", "isn't in the embed request", openai().set("ai.embed.body.dimensions", "")),
        (
            "ai.embedding.recorded",
            "ignored the size",
            openai().edit_file("recordings/embedding.json", "\"dimensions\": 256", "\"dimensions\": 128"),
        ),
        (
            "ai.embedding.batch",
            "matches 1 vectors in a batch of 3",
            openai().edit("$.data[*].embedding", "$.data[0].embedding"),
        ),
        ("ai.embedding.shuffled", "`index` isn't mapped", openai().set("ai.embed.index", "")),
        ("ai.embedding.split", "2049", openai().set("ai.embed.most_texts", "")),
        (
            "ai.package.lacks",
            "says that the wire has no usage",
            openai().set("ai.embed.usage", "").set("ai.embed.no_usage", "\"None.\""),
        ),
        ("ai.usage.counts", "maps no `usage`", openai().set("ai.generate.usage", "")),
        (
            "ai.usage.cut_off",
            "reads as input 16",
            bare()
                .set("ai.generate.usage.input", "\"@.completion_tokens\"")
                .set("ai.generate.usage.output", "\"@.prompt_tokens\""),
        ),
        (
            "ai.usage.arithmetic",
            "but the total is",
            openai().set("ai.generate.usage.output", "\"@.completion_tokens_details.reasoning_tokens\""),
        ),
        ("ai.usage.streamed", "reads as no usage", openai().set("ai.stream.with", "{ stream = true }")),
        ("ai.usage.complete", "isn't mapped in `usage.total`", openai().set("ai.generate.usage.total", "")),
        ("ai.usage.vouched", "vouches for", openai().only_standard_recordings()),
        (
            "ai.request.model",
            "is \"one-model\" in the generate request",
            openai().set("ai.generate.body.model", "\"one-model\""),
        ),
        ("ai.request.messages", "both have the role", bare().unread().edit("role = \"{role}\"", "role = \"anyone\"")),
        ("ai.request.examples", "is read as another call", openai().edit(", \"$.max_tokens\"]", "]")),
        ("ai.request.recorded", "at $.max_completion_tokens", bare().edit("max_completion_tokens =", "max_tokens =")),
        (
            "ai.recordings.expect",
            "recordings/refusal.json reads as answered",
            openai().edit("  { holds = \"$.choices[0].message.refusal\" },\n", ""),
        ),
        ("ai.finish.classified", "\"function_call\"", openai().edit(", \"function_call\"]", "]")),
        (
            "ai.finish.well_known",
            "means a refusal, but is normal",
            bare()
                .edit("equals = \"content_filter\"", "equals = \"no\"")
                .edit("[\"stop\"]", "[\"stop\", \"content_filter\"]"),
        ),
        ("ai.finish.unknown_word", "any ending is success", openai().set("ai.generate.finish", "")),
        (
            "ai.dialect.cases",
            "from the dialect openai",
            dialect().edit("  { holds = \"$.choices[0].message.refusal\" },\n", ""),
        ),
        (
            "ai.dialect.standard",
            "from the dialect openai",
            dialect().edit("  { holds = \"$[*].choices[0].delta.refusal\" },\n", ""),
        ),
        ("ai.dialect.strict", "wrong texts", dialect().set("ai.embed.index", "")),
        ("ai.dialect.recordings", "cached 0", dialect().set("ai.generate.usage.cached", "")),
        ("ai.package.stream", "can't stream", generate_only(openai())),
        ("ai.package.types", "no type", bare()),
        ("ai.package.refusal", "neither", generate_only(openai()).set("ai.generate.refused_when", "")),
        ("ai.package.recordings", "stream_cut_off.json", openai().recordings(|name, _| name != "stream_cut_off")),
        (
            "ai.reply.well_known",
            "is mapped as the answer",
            bare().recordings(|name, _| name != "typed_answer").edit(content, "$.choices[0].message.role"),
        ),
        ("ai.reply.thinking", "read as answer text", Copy::of("gemini").edit("[?@.thought!=true]", "[*]")),
        ("ai.errors.in_stream", "loses the provider's message", openai().set("ai.stream.failed_when", "")),
        (
            "ai.errors.in_body",
            "reads as answered",
            openai().set("ai.generate.failed_when", "").set("ai.generate.finish", ""),
        ),
        ("ai.cut_off.control", "reads as", bare().set("ai.generate.finish.normal", "[\"done\"]")),
    ];
    all.extend(crate::broken_tools::broken_packages());
    all
}

fn fail_if(broken: bool, result: &mut Read) {
    if broken {
        *result = Err(Error::new("ai.bad_reply", "can't parse"));
    }
}

fn edit(result: &mut Read, change: impl FnOnce(&mut Reply)) {
    result.iter_mut().zip([change]).for_each(|(reply, change)| change(reply));
}

fn whole(exchange: &Exchange) -> String {
    String::from_utf8_lossy(&exchange.body()).into_owned()
}

/// The events of a stream, without those that `is_lost` names.
fn losing(exchange: &Exchange, is_lost: fn(&str) -> bool) -> String {
    whole(exchange).split_inclusive("\n\n").filter(|event| !is_lost(event)).collect()
}

/// For each check that only code can fail: a part of what it says, and a fault that trips it.
fn broken_drivers() -> Vec<(&'static str, &'static str, Fault)> {
    use Fault::{Buffers, Decodes, Reads, Repeats, Sends};
    let mut all = vec![
        ("ai.refusal.wording", "loses its wording", Reads(|_, result| edit(result, |reply| reply.refusal = None))),
        ("ai.typed_answer.schema_sent", "has no schema", Sends(|_, call| call.schema = None)),
        (
            "ai.refusal.control",
            "reads as refused",
            Reads(|_, result| edit(result, |reply| reply.outcome = Outcome::Refused)),
        ),
        ("ai.refusal.typed", "can't parse", Reads(|body, result| fail_if(body.contains("I won't do that"), result))),
        (
            "ai.cut_off.partial_json",
            "repaired",
            Reads(|_, result| {
                edit(result, |reply| reply.value = serde_json::from_str(&format!("{}}}", reply.text)).ok())
            }),
        ),
        (
            "ai.cut_off.no_text",
            "can't parse",
            Reads(|_, result| fail_if(result.as_ref().is_ok_and(|reply| reply.text.is_empty()), result)),
        ),
        (
            "ai.stream.split",
            "other text",
            Decodes(|exchange| exchange.chunks.iter().map(|chunk| String::from_utf8_lossy(&chunk.bytes)).collect()),
        ),
        ("ai.stream.crlf", "an error", Decodes(|exchange| whole(exchange).replace('\r', "."))),
        ("ai.stream.comments", "can't parse", Reads(|body, result| fail_if(body.starts_with(':'), result))),
        ("ai.stream.no_space", "an error", Decodes(|exchange| losing(exchange, |event| !event.starts_with("data: ")))),
        (
            "ai.stream.empty_events",
            "can't parse",
            Reads(|body, result| fail_if(body.matches("\"content\":\"\"").count() > 1, result)),
        ),
        (
            "ai.stream.last_event",
            "other text",
            Decodes(|exchange| {
                let keep_only_finish = |event: &str| {
                    if event.contains("\"stop\"") {
                        event.replace("\"content\"", "\"ignored\"")
                    } else {
                        event.to_owned()
                    }
                };
                whole(exchange).split_inclusive("\n\n").map(keep_only_finish).collect()
            }),
        ),
        ("ai.stream.incremental", "until all of it had been sent", Buffers),
        ("ai.embedding.short_batch", "reads as answered", Reads(|_, result| *result = Ok(Reply::default()))),
        (
            "ai.embedding.encoding",
            "0 vectors",
            Reads(|body, result| {
                edit(result, |reply| drop(reply.vectors.take_if(|_| body.contains("\"embedding\":["))))
            }),
        ),
        ("ai.embedding.usage", "reads as no usage", Reads(|_, result| edit(result, |reply| reply.usage = None))),
        (
            "ai.request.key",
            "`authorization` header",
            Sends(|connection, _| connection.key_header = Some("x-other".to_owned())),
        ),
        (
            "ai.request.trailing_slash",
            "gives the path",
            Sends(|connection, _| connection.host = connection.host.replace("/v1/", "/v1/v1")),
        ),
        (
            "ai.reply.unknown_members",
            "can't parse",
            Reads(|body, result| fail_if(body.contains("added_next_year"), result)),
        ),
        ("ai.errors.status", "loses the provider's message", Reads(|_, result| fail_if(result.is_err(), result))),
        (
            "ai.errors.retry_after",
            "retried before",
            Repeats(|exchange, connection| (exchange.status == 429).then(|| connection.clone())),
        ),
        (
            "ai.key.hidden",
            "the URL",
            Sends(|connection, _| {
                connection.query.push(("key".to_owned(), connection.key.as_ref().unwrap().expose().to_owned()))
            }),
        ),
        (
            "ai.key.redirect",
            "follows a redirect",
            Repeats(|exchange, connection| {
                let (_, location) = exchange.headers.iter().find(|(name, _)| name == "location")?;
                Some(wireproof::Connection::new(location).key(connection.key.as_ref()?.expose()).retries(0))
            }),
        ),
    ];
    all.extend(crate::rounds::broken_drivers());
    all
}

/// Tripped in these, since they run only against a host.
const OF_HOSTS: [&str; 3] = [
    include_str!("live.rs"),
    include_str!("../endpoint/faulty_servers.rs"),
    include_str!("../endpoint/faulty_gateways.rs"),
];

/// Passed and tripped in `tests/app/tools_adapter.rs`.
const ADAPTERS_ONLY: [&str; 1] = ["media.package.complete"];

#[test]
fn every_check_has_something_that_trips_it() {
    let packages = broken_packages().into_iter().map(|(id, ..)| id);
    let of_tools = crate::broken_tools::broken_drivers().into_iter().map(|(id, ..)| id);
    let tripped: BTreeSet<&str> =
        packages.chain(broken_drivers().into_iter().map(|(id, ..)| id)).chain(of_tools).chain(ADAPTERS_ONLY).collect();
    assert_eq!(tripped, catalogue().filter(|check| check.runs_offline()).map(|check| check.id).collect());
    for check in catalogue().filter(|check| !check.runs_offline()) {
        assert!(OF_HOSTS.iter().any(|tests| tests.contains(&format!("\"{}\"", check.id))), "{}", check.id);
    }
}

#[tokio::test]
async fn each_broken_package_trips_its_check() {
    for (id, says, copy) in broken_packages() {
        let report = copy.run_only(id, None).await;
        let check = failure(&report, id, says);
        assert!(check.expected.is_some() && check.actual.is_some() && check.remedy.is_some(), "{id}");
    }
}

#[tokio::test]
async fn each_broken_driver_trips_its_check() {
    // Only a request for base64 can be answered against its wish.
    let copy = openai().without_types().set("ai.embed.body.encoding_format", "\"base64\"");
    for (id, says, fault) in broken_drivers() {
        let report = copy.run_with(|options| {
            (options.only, options.driver) = (vec![id.to_owned()], Some(driver(&copy.package(), fault)))
        });
        let report = report.await;
        assert!(failure(&report, id, says).transcript.is_some(), "{id} shows no call");
    }
}

#[tokio::test]
async fn the_same_driver_without_a_fault_trips_nothing() {
    let copy = Copy::with_dialect("openai");
    for capability in Capability::KNOWN {
        let driver = Some(driver(&copy.package(), Fault::None));
        let report = copy.run_with(|options| (options.capability, options.driver) = (*capability, driver)).await;
        assert_eq!(failed(&report), []);
        assert_eq!(report.verified_level, Some(Level::Strict));
    }
}

#[tokio::test]
async fn no_check_fires_on_a_copy_of_a_right_package_and_each_passes_on_one() {
    let mut passed = BTreeSet::new();
    let asks_for_base64 = openai().without_types().set("ai.embed.body.encoding_format", "\"base64\"");
    let encoding = asks_for_base64.run_with(|options| options.only = vec!["ai.embedding.encoding".to_owned()]).await;
    let mut reports = vec![encoding, Copy::with_dialect("drip").run_only("ai.package.lacks", None).await];
    for name in wireproof::shelf().names() {
        let copy = Copy::with_dialect(name);
        for capability in copy.package().manifest().capabilities() {
            // tests/packages plays all the rounds of the same mapping.
            let rounds = std::num::NonZeroU32::new(3);
            reports.push(copy.run_with(|options| (options.capability, options.rounds) = (capability, rounds)).await);
        }
    }
    for report in reports {
        assert_eq!(failed(&report), [], "{:?}", report.dialect);
        passed.extend(report.checks.into_iter().filter(|check| check.state == State::Passed).map(|check| check.id));
    }
    let never: Vec<_> =
        catalogue().filter(|check| check.runs_offline() && !passed.contains(check.id)).map(|check| check.id).collect();
    assert_eq!(never, ADAPTERS_ONLY);
}

#[test]
fn every_entry_is_whole_and_its_id_well_formed() {
    for check in catalogue() {
        let parts: Vec<&str> = check.id.split('.').collect();
        assert!(
            matches!(parts[..], ["ai" | "tools" | "media", _, _])
                && check.id.chars().all(|c| c.is_ascii_lowercase() || "._".contains(c))
        );
        assert!(check.reason.ends_with('.') && !check.remedy.is_empty(), "{}", check.id);
        assert!(!check.kinds_of_run().is_empty(), "{}", check.id);
        assert_eq!(catalogue().filter(|other| other.id == check.id).count(), 1, "{}", check.id);
    }
}
