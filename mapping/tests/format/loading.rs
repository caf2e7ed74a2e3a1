//! Mistakes in a package show their line, their cause and the way to mend them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wireproof_mapping::{Files, Package};

use crate::{MANIFEST, load, types};

#[test]
fn a_mistake_shows_its_line_its_cause_and_the_nearest_right_name() {
    let mistakes = [
        ("version", "verison", "unknown key `verison`", "did you mean `version`?"),
        ("\"bearer\"", "\"baerer\"", "unknown value `baerer`", "did you mean `bearer`?"),
        ("\"1.0.0\"", "\"1.0\"", "isn't a semantic version", "three numbers"),
        ("\"1.0.0\"", "1.0", "expected a string", "expected kind"),
        ("format = 1", "format = 3", "newer than this wireproof", "upgrade wireproof"),
        ("].text\"", "].txet\"", "has no member `txet`", "did you mean `text`?"),
        ("@.kind=='text'", "@.knd=='text'", "has no member `knd`", "did you mean `kind`?"),
        ("@.kind=='text'", "@.kind=='txt'", "has no value \"txt\"", "did you mean `text`?"),
        ("$.parts[?@.kind=='text'].text", "$.parts.text", "has no member `text`", "it is a list here"),
        ("$.parts[?@.kind=='text'].text", "$.parts", "a list at $.parts, where a string is needed", "at a string"),
        ("$.parts[?@.kind=='text'].text", "$.parts[", "isn't a JSONPath", "write a place"),
        ("equals = \"limit\"", "equals = \"limits\"", "has no value \"limits\"", "did you mean `limit`?"),
        ("[\"done\"]", "[\"don\"]", "has no value \"don\"", "did you mean `done`?"),
        ("\"@.out\"", "\"$.out\"", "must start with `@`", "@.items"),
        ("\"@.out\"", "\"@.outs\"", "has no member `outs`", "did you mean `out`?"),
        ("\"@.fresh\", \"@.cached\"", "\"@.fresh\", \"@.fresh\"", "counted twice", "once"),
        ("\"Reply\"", "\"Replay\"", "no type `Replay`", "did you mean `Reply`?"),
        ("{max_output}", "{max_outputs}", "no value `max_outputs`", "did you mean `max_output`?"),
        ("{ holds = \"$.declined\" }", "{ at = \"$.declined\" }", "either `holds`", "equals = VALUE"),
        ("pieces = \"$[*]", "answer = \"$[*]", "takes no `answer`", "did you mean `pieces`?"),
        ("$[*].text", "$.text", "a list of events", "`$[*]`"),
        ("\"/embed\"", "\"//elsewhere.test/embed\"", "starts with one `/`", "write a path"),
        ("\"/embed\"", "\"/%2e%2E/embed\"", "no `..`", "write a path"),
        ("\"/embed\"", "\"@elsewhere.test\"", "starts with one `/`", "write a path"),
        (
            "credential = {",
            "headers = { Host = \"elsewhere.test\" }\ncredential = {",
            "header `Host`",
            "provider's own",
        ),
    ];
    for (from, to, says, mends) in mistakes {
        let error = load(&[(from, to)]).unwrap_err();
        assert!(error.message.contains(says) && error.remedy.as_ref().unwrap().contains(mends), "{to}: {error:?}");
        let line = MANIFEST[..MANIFEST.find(from).unwrap()].matches('\n').count() + 1;
        let location = error.location.as_ref().unwrap();
        assert_eq!(
            (error.code, &*location.file, location.line),
            ("package.invalid", "acme/package.toml", line),
            "{to}"
        );
    }
}

fn with_types(types: impl Into<Vec<u8>>) -> wireproof_mapping::Result<Package> {
    Package::from_files(
        "acme",
        "acme",
        Files::from_iter([("package.toml", MANIFEST.into()), ("types.json", types.into())]),
    )
}

#[test]
fn types_refer_only_to_themselves() {
    for reference in ["https://types.test/part.json", "file:///etc/passwd", "#/$defs/Prat"] {
        let error = with_types(types().replace("#/$defs/Part", reference)).unwrap_err();
        assert!(error.message.contains("only to itself") && error.location.is_some(), "{error:?}");
    }
}

#[test]
fn a_type_that_refers_to_itself_alone_loads_and_checks() {
    let package = with_types(r##"{ "$defs": { "Reply": { "anyOf": [{ "$ref": "#/$defs/Reply" }, {}] } } }"##).unwrap();
    package.mapping().unwrap().types.as_ref().unwrap().check("Reply").unwrap();
}

#[test]
fn text_that_is_not_utf8_says_so() {
    let utf16: Vec<u8> = types().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(with_types([&[0xff, 0xfe], &utf16[..]].concat()).is_ok());
    assert!(with_types(utf16).unwrap_err().message.contains("isn't UTF-8"));
    assert!(with_types(&b"{\n\"caf\xe9\""[..]).unwrap_err().message.contains("line 2"));
}

#[test]
fn every_spelling_of_its_name_is_known() {
    let package = load(&[("\"Acme\"", "\"AcmeAi\"")]).unwrap();
    assert!(["acme", "ACME", "AcmeAi", "acmeai@1.0.0"].iter().all(|spelling| package.is_named(spelling)));
    assert!(!["acm", "acme@1.0.1", "acme@", ""].iter().any(|spelling| package.is_named(spelling)));
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_manifest_loads_or_points_into_itself(at in 0..MANIFEST.len(), lost in 0..6usize, put in "[\\[\\]{}()$@?*.'\"=,\\\\é\n a0-]{0,4}") {
        let text = format!("{}{put}{}", &MANIFEST[..at], &MANIFEST[(at + lost).min(MANIFEST.len())..]);
        if let Err(error) = load(&[(MANIFEST, &text)]) {
            let location = error.location.as_ref().unwrap();
            prop_assert!(error.remedy.is_some() && location.text.get(location.span.clone()).is_some(), "{error:?}");
        }
    }
}
