//! The keys for tool calls and media.

use proptest::prelude::*;
use serde_json::{Value, json};
use wireproof_mapping::{Call, Media, Message, Package, Reply, Result, Tool, ToolChoice};

const KEYS: &str = r#"
[ai.generate.tools]
with.tools = { each = "tools", as = { name = "{name}", about = "{description}", takes = "{parameters}" } }
named = { must_call = "{name}" }

[ai.generate.turns.assistant]
as = { by = "model", parts = "{parts}", plan = "{plan}" }
text = { text = "{text}" }
block = "{block}"
call = { id = "{wire_id}", call = "{name}", with = "{arguments}", seal = "{seal}" }
without_state = { seal = "none" }

[ai.generate.turns.results]
result = { for = "{id}", gave = "{text}" }

[ai.generate.turns.user]
as = { by = "user", text = "{content}", with = "{parts}" }
image = "{number}:{format}:{data}"

[ai.stream.calls]
at = "$[*].call"
more = "$[*].more"
key = "@.key"
id = "@.id"
name = "@.name"
arguments = "@.with"
keep = { seal = "@.seal" }

[ai.stream.keep]
plan = "$[*].plan"

[[ai.stream.blocks]]
at = "$[?@.signed]"
key = "@.key"
as = { text = "@.text", signed = "@.signed" }
join = ["text"]

[ai.embed]"#;

fn load(edits: &[(&str, &str)]) -> Result<Package> {
    crate::load(&[&[("format = 1", "format = 2"), ("\n[ai.embed]", KEYS)], edits].concat())
}

fn offering() -> Call {
    Call::stream("Hi").model("m").tool(Tool::new("a", "", json!({ "type": "object" })))
}

fn read_for(package: &Package, call: &Call, events: Value) -> Result<Reply> {
    let events = events.as_array().unwrap().iter().map(|event| format!("data: {event}\n\n"));
    package.mapping().unwrap().read(call, 200, (events.collect::<String>() + "data: [DONE]\n\n").as_bytes())
}

fn calls_in(fragments: Value) -> Result<Value> {
    let reply = read_for(
        &load(&[]).unwrap(),
        &offering(),
        fragments.as_array().unwrap().iter().map(|own| json!({ "call": own })).collect(),
    )?;
    Ok(reply.tool_calls.iter().map(|call| json!([call.id, call.name, call.arguments])).collect())
}

fn body(package: &Package, call: &Call) -> Value {
    package.mapping().unwrap().request(call).unwrap().body
}

#[test]
fn fragments_join_the_call_that_they_belong_to() {
    let two = json!([["x", "a", { "n": 1 }], ["y", "b", {}]]);
    let streams = [
        json!([{ "key": 7, "id": "x", "name": "a", "with": "{\"n\"" }, { "key": -1, "id": "y", "name": "b" }, { "key": 7, "id": "", "name": "", "with": ":1}" }]),
        json!([{ "key": 0, "id": "x", "name": "a", "with": { "n": 1 } }, { "key": 0, "id": "y", "name": "b", "with": "null" }]),
        json!([{ "id": "x", "name": "a", "with": "{\"n\":" }, { "id": "x", "name": "a", "with": "1}" }, { "id": "y", "name": "b", "with": " " }]),
    ];
    for stream in streams {
        assert_eq!(calls_in(stream).unwrap(), two);
    }
    let without_ids = json!([{ "name": "a", "with": "{}" }, { "name": "a", "with": "{}" }, { "key": 1, "id": "call00001", "name": "b" }, { "key": 2, "id": "call00001", "name": "b" }]);
    let ids = calls_in(without_ids).unwrap().as_array().unwrap().iter().map(|call| call[0].clone()).collect::<Value>();
    assert_eq!(ids, json!(["call00002", "call00003", "call00001", "call00005"]));
}

#[test]
fn a_broken_call_is_an_error_and_a_stray_fragment_is_passed_over() {
    for (fragment, says) in [
        (json!({ "with": "{}" }), "has no name"),
        (json!({ "name": "a", "with": "{\"n\":1" }), "aren't JSON"),
        (json!({ "name": "a", "with": [1] }), "aren't an object"),
    ] {
        assert!(calls_in(json!([fragment])).unwrap_err().message.contains(says));
    }
    let package = load(&[]).unwrap();
    let reply =
        read_for(&package, &offering(), json!([{ "more": { "key": 1, "with": "{" } }, { "text": "Hi" }])).unwrap();
    assert_eq!((reply.tool_calls.len(), reply.message.unwrap().content), (0, "Hi".to_owned()));
    assert_eq!(
        read_for(&package, &Call::stream("Hi"), json!([{ "call": { "name": "a" } }])).unwrap(),
        Reply::default()
    );
}

#[test]
fn a_message_goes_back_in_its_order_and_the_callers_edits_count() {
    let package = load(&[]).unwrap();
    let events = json!([
        { "key": 0, "signed": "", "text": "Signed " }, { "key": 0, "signed": "S", "text": "{words}." }, { "plan": "One " }, { "plan": "two" },
        { "call": { "key": 1, "name": "a", "seal": "Z" } }, { "text": " More." }, { "call": { "key": 2, "id": "y", "name": "a" } },
    ]);
    let mut message = read_for(&package, &offering(), events).unwrap().message.unwrap();
    assert_eq!(message.content, "Signed {words}. More.");
    let turns = |message: &Message| {
        let results = [Message::failure("y", "No"), Message::result("call00001", "")];
        body(&package, &results.into_iter().fold(offering().message(message.clone()), Call::message))["turns"].take()
    };
    let calls = [json!({ "call": "a", "with": {}, "seal": "Z" }), json!({ "id": "y", "call": "a", "with": {} })];
    let parts = json!([{ "text": "Signed {words}.", "signed": "S" }, calls[0], { "text": " More." }, calls[1]]);
    let said = json!({ "by": "model", "parts": parts, "plan": "One two" });
    assert_eq!(
        turns(&message),
        json!([{ "by": "user", "text": "Hi" }, said, { "for": "call00001", "gave": "" }, { "for": "y", "gave": "No" }])
    );
    message.content = "Edited.".to_owned();
    assert_eq!(turns(&message)[1]["parts"], json!([{ "text": "Edited." }, calls[0], calls[1]]));
    message.state = None;
    assert_eq!(
        turns(&message)[1]["parts"],
        json!([{ "text": "Edited." }, { "call": "a", "with": {}, "seal": "none" }, { "call": "a", "with": {} }])
    );
}

#[test]
fn what_has_no_template_is_refused_by_name() {
    let package = load(&[]).unwrap();
    let image = || Media::bytes("image/png", b"abc");
    assert_eq!(
        body(&package, &Call::generate("Hi").model("m").media(image()).media(image()))["turns"][0]["with"],
        json!(["1:png:YWJj", "2:png:YWJj"])
    );
    let sent = body(&package, &offering().tool_choice(ToolChoice::Named("a".into())));
    assert_eq!(
        (&sent["tools"], &sent["must_call"]),
        (&json!([{ "name": "a", "takes": { "type": "object" } }]), &json!("a"))
    );
    let calls = [
        (offering().tool_choice(ToolChoice::None), "choice `none`"),
        (offering().media(Media::url("image/png", "https://a.example/")), "an image by URL"),
    ];
    for (call, says) in calls {
        let error = package.mapping().unwrap().request(&call).unwrap_err();
        assert!(error.code == "ai.unsupported" && error.message.contains(says), "{error}");
    }
}

#[test]
fn parameters_go_through_the_schema_mode_where_the_package_says_so() {
    let package = load(&[("named =", "rewrite = true\nnamed ="), ("mode = \"plain\"", "mode = \"strict\"")]).unwrap();
    let mut call = offering();
    call.tools[0].parameters = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
    assert_eq!(body(&package, &call)["tools"][0]["takes"]["required"], json!(["n"]));
    let reply = read_for(&package, &call, json!([{ "call": { "name": "a", "with": "{\"n\":null}" } }])).unwrap();
    assert_eq!(reply.tool_calls[0].arguments, json!({}));
}

#[test]
fn a_mistake_in_the_keys_is_refused_at_its_line() {
    let on_whole = |keys: &'static str| ("[ai.stream.keep]", keys);
    let mistakes = [
        (("format = 2", "format = 1"), "a key of format 2"),
        (("{seal}", "{sael}"), "there is no value `sael`"),
        (("without_state = { seal", "without_state = { sael"), "`calls.keep` has no `sael`"),
        (("keep = { seal", "keep = { id"), "can't be the name of a kept value"),
        (("join = [\"text\"]", "join = [\"txt\"]"), "`as` has no member `txt`"),
        (("at = \"$[*].call\"", "at = \"$.call\""), "a stream is a list of events"),
        (("[ai.generate.tools]", "[ai.stream.tools]"), "[ai.stream] takes no `tools`"),
        (("fills = [\"ai\"]", "fills = [\"ai\"]\nlevels = { tools = \"strict\" }"), "doesn't fill `tools`"),
        (
            on_whole(
                "[ai.generate.calls]\nat = \"$.parts[*]\"\nname = \"@.nmae\"\narguments = \"@.text\"\n[ai.stream.keep]",
            ),
            "has no member `nmae`",
        ),
        (
            on_whole(
                "[ai.generate.calls]\nat = \"$.parts[*]\"\nname = \"@.kind\"\narguments = \"@.text\"\nfinish = [\"tol\"]\n[ai.stream.keep]",
            ),
            "has no value \"tol\"",
        ),
    ];
    for (edit, says) in mistakes {
        let error = load(&[edit]).unwrap_err();
        assert!(error.message.contains(says) && error.location.is_some() && error.remedy.is_some(), "{says}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(12), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn calls_are_the_same_however_their_characters_take_turns(texts in prop::collection::vec(any::<String>(), 1..4), turns in prop::collection::vec(0..4_usize, 0..80)) {
        let mut left: Vec<Vec<char>> = texts.iter().map(|text| json!({ "text": text }).to_string().chars().rev().collect()).collect();
        let mut fragments = Vec::from_iter((0..left.len()).map(|key| json!({ "key": key, "id": format!("c{key}"), "name": "a" })));
        for key in turns.into_iter().map(|turn| turn % texts.len()) {
            fragments.extend(left[key].pop().map(|piece| json!({ "key": key, "with": piece })));
        }
        fragments.extend(left.iter().enumerate().map(|(key, rest)| json!({ "key": key, "with": String::from_iter(rest.iter().rev()) })));
        let wanted: Value = texts.iter().enumerate().map(|(key, text)| json!([format!("c{key}"), "a", { "text": text }])).collect();
        prop_assert_eq!(calls_in(fragments.into()).unwrap(), wanted);
    }
}
