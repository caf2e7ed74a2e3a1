//! The replies that have names: `CASE`, `FAULT` or `CASE+FAULT`.

use serde_json::Value;
use wireproof_mapping::manifest::ErrorName;
use wireproof_mapping::{Error, Outcome, Result, Usage, codes, nearest};

use super::scripted_reply::{PIECES, ScriptedReply, pieces_of};
use crate::{Failure, Fault, Script};

pub(super) const DEFAULT: &str = "answer";
const CASES: [&str; 8] = [DEFAULT, "typed_answer", "refusal", "cut_off", "stream", "embedding", "usage", "rate_limit"];
const TYPED_ANSWER: &str = r#"{"city":"Paris","letters":5}"#;

pub(super) fn named(name: &str) -> Result<ScriptedReply> {
    let (case, fault) = match name.split_once('+') {
        Some((case, fault)) => (case, Some(fault_named(fault)?)),
        None => fault_named(name).map_or((name, None), |fault| (DEFAULT, Some(fault))),
    };
    let Some(mut script) = script(case) else {
        let faults = if name.contains('+') { Vec::new() } else { fault_names() };
        let known = CASES.into_iter().chain(["error_500"]).chain(faults.iter().map(String::as_str));
        return Err(unknown("case", case, &Vec::from_iter(known)));
    };
    script.twist = fault;
    Ok(ScriptedReply { is_value: case == "typed_answer", ..ScriptedReply::of(script, "case") })
}

fn script(case: &str) -> Option<Script> {
    Some(match case {
        DEFAULT | "embedding" => Script::default(),
        "typed_answer" => Script::pieces(pieces_of(TYPED_ANSWER)),
        "refusal" => Script::default().outcome(Outcome::Refused),
        "cut_off" => Script::default().outcome(Outcome::OverBudget),
        "stream" => Script::pieces(PIECES),
        "usage" => Script::default().usage(Usage::new(12, 7, 3)),
        "rate_limit" => Script::error(failure(429, None, Some(1))),
        _ => Script::error(failure(case.strip_prefix("error_")?.parse().ok().filter(is_failure_status)?, None, None)),
    })
}

/// 200 stands for a failure inside a body or a stream.
pub(super) fn is_failure_status(status: &u16) -> bool {
    matches!(status, 200 | 400..=599)
}

pub(super) fn failure(status: u16, message: Option<String>, retry_after: Option<u64>) -> Failure {
    let message = message.unwrap_or_else(|| format!("A scripted failure ({status})."));
    Failure { status, message, retry_after, name: Some(ErrorName::default()) }
}

pub(super) fn fault_named(name: &str) -> Result<Fault> {
    serde_json::from_value(name.into())
        .map_err(|_| unknown("fault", name, &Vec::from_iter(fault_names().iter().map(String::as_str))))
}

fn fault_names() -> Vec<String> {
    let name = |fault| serde_json::to_value(fault).ok().as_ref().and_then(Value::as_str).map(str::to_owned);
    Fault::ALL.into_iter().filter_map(name).collect()
}

fn unknown(noun: &str, word: &str, known: &[&str]) -> Error {
    let remedy = match nearest(word, known.iter().copied()) {
        _ if word.starts_with("error_") => "use error_200, or error_400 to error_599".to_owned(),
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    };
    Error::new(codes::SERVE_BAD_REPLY, format!("there is no {noun} `{word}`")).remedy(remedy)
}
