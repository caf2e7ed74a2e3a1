//! The six cases, and staging's rules.

use serde_json::json;
use wireproof::Level::Minimum;
use wireproof_fake_server::{Received, Step};
use wireproof_stand_in::{Script, Stage};
use wireproof_suite::{Case, Report, State};

use crate::copy::{Copy, failed, failure};

fn bare() -> Copy {
    Copy::of("openai").without_types().only_standard_recordings()
}

fn states(report: &Report) -> Vec<(Case, State)> {
    report.cases.iter().map(|case| (case.case, case.state)).collect()
}

#[tokio::test]
async fn a_broken_case_fails_in_words_that_name_what_broke_and_stops_no_other() {
    let broken = [
        (Case::TypedAnswer, bare().edit("message.content", "message.role"), "reads as \"assistant\""),
        (
            Case::Refusal,
            bare().set("ai.generate.refused_when", r#"[{ at = "$.verdict", equals = "no" }]"#),
            "$.verdict",
        ),
        (Case::CutOff, bare().edit("\"length\"", "\"max_tokens\""), "the recorded cut-off reads as"),
        (Case::Stream, bare().edit("delta.content", "delta.role"), "reads as \"assistant\""),
        (Case::Embedding, bare().edit("$.data[*].index", "$.data[*].position"), "$.data[*].position"),
        (Case::Usage, bare().set("ai.generate.usage.output", "\"@.output_tokens\""), "@.output_tokens"),
    ];
    for (case, copy, says) in broken {
        let report = copy.run(Minimum).await;
        let wanted = Case::ALL.map(|own| (own, if own == case { State::Failed } else { State::Passed }));
        assert_eq!(states(&report), wanted, "{:?}", failed(&report));
        let result = report.cases.iter().find(|own| own.case == case).unwrap();
        assert!(result.detail.contains(says), "{}", result.detail);
        assert_eq!((report.conforms, report.verified_level), (false, None));
    }
}

#[tokio::test]
async fn a_missing_recording_or_member_names_package_record() {
    let none = bare().recordings(|_, _| false).run(Minimum).await;
    assert!(none.cases.iter().all(|case| case.state == State::Failed && case.detail.contains("no recording")));
    let no_member =
        bare().set("ai.generate.cut_off_when", r#"[{ at = "$.details.reason", equals = "limit" }]"#).run(Minimum).await;
    for check in none.failures().chain([failure(&no_member, "ai.cut_off.marks", "$.details.reason")]) {
        assert!(check.remedy.as_ref().unwrap().contains("`wireproof package record`"), "{check:?}");
    }
}

#[tokio::test]
async fn what_is_not_mapped_is_skipped_only_where_a_provider_may_lack_it() {
    let least = bare().set("ai.stream", "").set("ai.embed", "").set("ai.generate.usage.cached", "");
    let report = least.set("ai.generate.refused_when", "").run(Minimum).await;
    let skipped: Vec<Case> =
        report.cases.iter().filter(|case| case.state == State::Skipped).map(|case| case.case).collect();
    assert_eq!((skipped, report.conforms), (vec![Case::Refusal, Case::Stream, Case::Embedding], true));
    assert_eq!(report.cases[5].detail, "input 12, output 7, cached 0");
}

#[tokio::test]
async fn a_usage_member_is_made_only_when_listed_as_omitted() {
    let lacking = bare().recordings(|_, recording| {
        let usage = recording.pointer_mut("/response/chunks/0/json/usage");
        usage.and_then(|usage| usage.as_object_mut()?.remove("prompt_tokens_details"));
        true
    });
    let check = failure(&lacking.run(Minimum).await, "ai.usage.counts", "cached_tokens").clone();
    assert!(check.notes[0].contains("omitted_when_zero"));
    let listed = lacking.set("ai.generate.usage.omitted_when_zero", "\"@.prompt_tokens_details.cached_tokens\"");
    assert_eq!(listed.run(Minimum).await.cases[5].detail, "input 12, output 7, cached 3");
}

#[tokio::test]
async fn a_refusal_is_made_where_no_recording_has_one() {
    for name in wireproof::shelf().names() {
        let report = Copy::of(name).only_standard_recordings().run(wireproof::Level::Standard).await;
        assert_eq!(failed(&report), [], "{name}");
    }
}

#[tokio::test]
async fn a_marks_example_makes_a_whole_event() {
    let mark = r#"[{ holds = "$[?@.kind>'a'].why", example = { kind = "blocked", why = "policy" } }]"#;
    let only = |options: &mut wireproof_suite::Options| options.only = vec!["ai.refusal.streamed".to_owned()];
    assert_eq!(failed(&bare().set("ai.stream.refused_when", mark).run_with(only).await), []);
    let without = bare().set("ai.stream.refused_when", r#"[{ holds = "$[?@.kind>'a'].why" }]"#).run_with(only).await;
    assert!(failure(&without, "ai.refusal.streamed", "can't be made").notes[0].contains("`example`"));
}

#[tokio::test]
async fn a_field_name_is_read_and_marked_by_its_wire_spelling() {
    let mut copy = Copy::of("openai").edit(".finish_reason", ".why_it_ended");
    let types = String::from_utf8_lossy(copy.0.get("types.json").unwrap()).into_owned();
    let mut types: serde_json::Value = serde_json::from_str(&types).unwrap();
    fn name_field(value: &mut serde_json::Value) {
        if let Some(property) = value.pointer_mut("/properties/finish_reason") {
            property["x-field"] = json!("why_it_ended");
        }
        value.as_object_mut().into_iter().flat_map(|members| members.values_mut()).for_each(name_field);
    }
    name_field(&mut types);
    copy.0.insert("types.json", types.to_string());
    assert_eq!(failed(&copy.run(wireproof::Level::Strict).await), []);
}

#[tokio::test]
async fn fixed_hosts_are_tested_on_the_fake() {
    let fixed = Copy::of("openai")
        .set("provider.suggested_host", "")
        .set("provider.hosts", "[\"https://api.acme.invalid/v7\"]");
    assert_eq!(failed(&fixed.run(wireproof::Level::Strict).await), []);
}

#[test]
fn a_word_is_staged_in_the_event_that_has_its_member() {
    // With the refusal's own mark gone, the filter's word goes where the recorded cut-off has its own.
    let copy = Copy::of("openai-responses").only_standard_recordings();
    let package = copy.edit("  { holds = \"$[?@.type=='response.refusal.delta'].delta\" },\n", "").package();
    let request = package.mapping().unwrap().request(&wireproof::Call::stream("Hi").model("m")).unwrap();
    let request = Received::new("POST", request.path, request.body.to_string());
    let script = Script::text("No").outcome(wireproof::Outcome::Refused);
    let reply = Stage::new(&package, &wireproof::shelf()).unwrap().reply(&script, &request).unwrap();
    let events = reply
        .steps
        .iter()
        .filter_map(|step| if let Step::Send(bytes) = step { str::from_utf8(bytes).ok() } else { None });
    let marked: Vec<&str> = events.filter(|event| event.contains("content_filter")).collect();
    assert!(matches!(marked[..], [event] if event.starts_with("event: response.incomplete\n")), "{marked:?}");
}
