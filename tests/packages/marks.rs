//! Every refusal and cut-off word that a provider documents reads as such, whole and streamed.
//!
//! The words are listed here, apart from the mappings, and put into a recording by plain text replacement.

use wireproof_mapping::{Call, Outcome};

use crate::bundled::{package, recording};

/// A package, the word in its cut-off recordings, its cut-off words and its refusal words.
const WORDS: [(&str, &str, &[&str], &[&str]); 10] = [
    ("openai", "length", &["length"], &["content_filter"]),
    (
        "openai-compatible",
        "length",
        &["length", "model_length", "max_tokens"],
        &["content_filter", "sensitive", "refusal"],
    ),
    ("openai-responses", "max_output_tokens", &["max_output_tokens"], &["content_filter"]),
    ("anthropic", "max_tokens", &["max_tokens", "model_context_window_exceeded"], &["refusal"]),
    (
        "gemini",
        "MAX_TOKENS",
        &["MAX_TOKENS", "CONTINUATION"],
        &[
            "SAFETY",
            "MODEL_ARMOR",
            "RECITATION",
            "BLOCKLIST",
            "PROHIBITED_CONTENT",
            "SPII",
            "ESCALATION",
            "IMAGE_SAFETY",
            "IMAGE_PROHIBITED_CONTENT",
            "IMAGE_RECITATION",
        ],
    ),
    (
        "vertex",
        "MAX_TOKENS",
        &["MAX_TOKENS", "CONTINUATION"],
        &["SAFETY", "MODEL_ARMOR", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"],
    ),
    ("mistral", "length", &["length", "model_length"], &[]),
    ("cohere", "MAX_TOKENS", &["MAX_TOKENS"], &[]),
    ("ollama", "length", &["length"], &[]),
    (
        "bedrock",
        "max_tokens",
        &["max_tokens", "model_context_window_exceeded"],
        &["guardrail_intervened", "content_filtered"],
    ),
];

/// The outcomes of a recording and its streamed twin, with the JSON string `from` replaced. `None` is an error.
fn outcomes(name: &str, file: &str, from: &str, to: &str) -> [Option<Outcome>; 2] {
    let package = package(name);
    [(file.to_owned(), Call::generate("")), (format!("stream_{file}"), Call::stream(""))].map(|(file, call)| {
        let text = recording(&package, &file).to_json();
        // Recorded chunks hold their JSON as text, where a string ends in `\"`.
        let edited = text.replace(&format!("\"{from}\""), &format!("\"{to}\""));
        let edited = edited.replace(&format!("\"{from}\\\""), &format!("\"{to}\\\""));
        assert!(from == to || edited != text, "{name}/{file} has no {from}");
        let body = wireproof_recordings::Recording::parse(edited.as_bytes()).unwrap().response.body("m").unwrap();
        package.mapping().unwrap().read(&call, 200, &body).ok().map(|reply| reply.outcome)
    })
}

#[test]
fn every_documented_finish_word_has_its_outcome() {
    for (name, recorded, cut_offs, refusals) in WORDS {
        for (words, outcome) in [(cut_offs, Outcome::OverBudget), (refusals, Outcome::Refused)] {
            for word in words {
                assert_eq!(outcomes(name, "cut_off", recorded, word), [Some(outcome); 2], "{name}: {word}");
            }
        }
    }
}

#[test]
fn a_word_from_the_future_is_an_error() {
    for (name, recorded, ..) in WORDS {
        assert_eq!(outcomes(name, "cut_off", recorded, "something_new"), [None; 2], "{name}");
    }
}

#[test]
fn a_refusal_member_refuses_though_the_finish_word_is_normal() {
    for (name, normal) in [("openai", "stop"), ("openai-compatible", "stop"), ("openai-responses", "completed")] {
        assert_eq!(outcomes(name, "refusal", normal, normal), [Some(Outcome::Refused); 2], "{name}");
    }
}

#[test]
fn a_blocked_prompt_is_a_refusal_whatever_the_reason() {
    for reason in ["SAFETY", "MODEL_ARMOR", "JAILBREAK", "OTHER", "SOMETHING_NEW"] {
        assert_eq!(
            outcomes("gemini", "refusal", "PROHIBITED_CONTENT", reason),
            [Some(Outcome::Refused); 2],
            "{reason}"
        );
    }
}
