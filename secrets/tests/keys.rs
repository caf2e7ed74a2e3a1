//! Known keys in texts and streams, and what counts as a key.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wireproof_secrets::{Keys, Pieces, is_ordinary, is_random, looks_like_key};

const KEY: &str = "sk-7Qx/Lm0+Zr8Tb61Wd4f9Xq2?~";

fn spellings(key: &str) -> Vec<String> {
    vec![
        key.to_owned(),
        key.replace('/', "\\/"),
        key.replace('/', "\\\\\\/"),
        key.replace('+', "\\u002b"),
        key.replace('/', "%2F").replace('+', "%2b"),
        key.replace('/', "%252F"),
        key.replace('/', "&#x2F;").replace('+', "&#43;"),
        key.bytes().map(|byte| format!("\\u{byte:04X}")).collect(),
        key.bytes().map(|byte| format!("%{byte:02x}")).collect(),
        hex::encode(key),
        hex::encode_upper(key),
    ]
}

fn streamed<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let keys = Keys::in_text([KEY]);
    let mut stream = Pieces::new(&keys);
    let mut out: Vec<String> = pieces.into_iter().flat_map(|piece| stream.push(piece)).collect();
    out.extend(stream.finish());
    out
}

#[test]
fn every_spelling_of_a_key_is_removed() {
    for spelt in spellings(KEY) {
        let left = Keys::in_text([KEY]).redact(&format!("é\\n{spelt}é s{spelt}"));
        assert_eq!(left, "é\\n[redacted]é s[redacted]", "{spelt}");
    }
}

#[test]
fn a_key_inside_base64_is_removed_wherever_it_starts() {
    for before in ["", "u", "u:"] {
        for code in [BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD].map(|engine| engine.encode(format!("{before}{KEY}\n"))) {
            let left = Keys::in_text([KEY]).redact(&code);
            assert!(left.replace("[redacted]", "").len() <= 8, "{left}");
        }
    }
}

#[test]
fn a_key_with_escape_characters_of_its_own_is_removed() {
    let key = r#"a\\b%25c"d\e-0123"#;
    let keys = Keys::in_text([key]);
    assert_eq!(keys.redact(key), "[redacted]");
    assert_eq!(keys.redact(&serde_json::Value::from(key).to_string()), "\"[redacted]\"");
}

#[test]
fn a_part_of_a_key_is_removed_if_it_gives_the_key_away() {
    assert_eq!(Keys::in_messages([KEY]).redact("got sk-7Qx/Lm0… and …61Wd4f9Xq2"), "got [redacted]… and …[redacted]");
    assert_eq!(Keys::in_text([KEY]).redact("sk-7Qx/Lm0 and x/Lm0+Zr8Tb61Wd4f9"), "sk-7Qx/Lm0 and [redacted]");
    let words = "our-company-production";
    assert_eq!(Keys::in_text([format!("{words}-8f3a9b2c").as_str()]).redact(words), words);
}

#[test]
fn an_ordinary_key_stays_in_answers_and_within_words() {
    for key in
        ["local", "anything", "12345678", "not-needed", "token-abc123", "sk-no-key-required", "wireproof-dummy-key"]
    {
        let text = format!("a {key}, 0{key}0");
        assert_eq!(Keys::in_text([key]).redact(&text), text);
        assert_eq!(Keys::in_messages([key]).redact(&text), format!("a [redacted], 0{key}0"));
    }
    for key in ["correct-horse-battery", "hunter2hunter2", "supersecretpassword", "sk-test-0123456789abcdef"] {
        assert!(!is_ordinary(key), "{key}");
    }
}

#[test]
fn keys_are_told_from_names() {
    for key in
        ["sk-abcdefghijkl", "gsk_a1B2c3D4e5F6g7H8i9", "0123456789abcdef0123456789abcdef", "AIzaSyAbCdEfGhIjKlMnOp"]
    {
        assert!(looks_like_key(key), "{key}");
    }
    for name in [
        "ACME_API_KEY_2",
        "AcmeOpenAIProdKey",
        "MyLLMGatewayEUWestCreds",
        "ProdEUv2LLMKey2024",
        "model-large-4-5-20250929",
        "2024-10-21-preview",
        "MyProductionDeployment",
        "task-runner-account",
    ] {
        assert!(!looks_like_key(name), "{name}");
    }
}

#[test]
fn a_stream_without_the_key_keeps_its_pieces() {
    let pieces = ["Paris", " is a task", "-like 5%", "\\", "a sk-7Q", "y", " sk-7"];
    assert_eq!(streamed(pieces), pieces);
}

#[test]
fn only_a_piece_that_may_start_the_key_waits() {
    let keys = Keys::in_text([KEY]);
    let mut stream = Pieces::new(&keys);
    assert_eq!(["Oslo", " is", " far"].map(|piece| stream.push(piece).len()), [1, 0, 2]);
}

#[test]
fn a_stalled_stream_gives_up_three_characters_of_a_key_at_most() {
    let keys = Keys::in_text([KEY]);
    let mut stream = Pieces::new(&keys);
    let step = |piece: &str| [stream.push(piece), stream.hurry()].concat();
    let out: Vec<String> = format!("is {KEY}.").split_inclusive(|_| true).flat_map(step).collect();
    assert_eq!(out.concat(), "is sk-[redacted].");
}

#[test]
fn a_stream_that_ends_inside_a_key_hides_that_part() {
    assert_eq!(streamed(["it is ", &KEY[..22]]).concat(), "it is [redacted]");
}

#[test]
fn a_stream_that_leaves_out_the_start_of_a_key_hides_the_rest() {
    for (start, size) in [(1, 4), (3, 1), (9, 3)] {
        let text = format!("it is {}.", &KEY[start..]);
        let pieces = text.as_bytes().chunks(size).map(|piece| str::from_utf8(piece).unwrap());
        assert_eq!(streamed(pieces).concat(), "it is [redacted].");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_key_is_removed_however_a_stream_spells_and_splits_it(
        before in "[skcé\\- ]{0,6}", after in "[skcé\\-% ]{0,6}", spelt in prop::sample::select(spellings(KEY)),
        sizes in prop::collection::vec(1usize..9, 200),
    ) {
        let text = format!("{before}{spelt}{after}");
        let mut chars = text.chars();
        let pieces: Vec<String> = sizes.iter().map(|&size| chars.by_ref().take(size).collect()).collect();
        prop_assert_eq!(streamed(pieces.iter().map(String::as_str)).concat(), format!("{before}[redacted]{after}"));
    }

    #[test]
    fn generated_values_are_random(value in "[A-Za-z0-9]{24,48}|[0-9a-f]{24,40}|[A-Z2-7]{32}") {
        prop_assert!(is_random(&value) && !is_ordinary(&value));
    }
}
