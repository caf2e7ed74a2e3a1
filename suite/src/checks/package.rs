//! What a level asks a package to have, so that leaving things out never buys it.

use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::{Endpoint, Lack, Operation};
use wireproof_stand_in::standard_file;

use crate::check::{Check, Need};
use crate::finding::{RECORD, Stop, Verdict, finding};
use crate::target::Target;
use crate::trust::standard_calls;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.package.stream", Standard)
        .because("A package that answers can stream. Most of this level is about streams.")
        .mend("add [ai.stream], or \"stream\" to the adapter's `operations`")
        .needs(&[Need::Recordings, Need::Answers])
        .runs(|target| Box::pin(async { stream(target) })),
    Check::new("ai.package.types", Standard)
        .because("A mapping has types for its requests and replies, with an enum of finish words. Without them a misspelt member or a forgotten word can't be seen.")
        .mend("write types.json, starting with `wireproof package infer`, and name its types under `types`")
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { types(target) })),
    Check::new("ai.package.refusal", Standard)
        .because("A mapping has a refusal mark, or says why its wire has none.")
        .mend("add `refused_when`, or `no_refusal = \"why the wire has none\"`")
        .needs(&[Need::Recordings, Need::Mapping, Need::Answers])
        .runs(|target| Box::pin(async { refusal(target) })),
    Check::new("ai.package.recordings", Strict)
        .because("A mapping has the standard recordings of its operations, each with its call. They are most of the evidence that it didn't supply itself.")
        .mend(RECORD)
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { recordings(target) })),
];

pub(super) fn stream(target: &Target) -> Verdict {
    if !target.subject.package.offers(Operation::Stream) {
        return Err(finding("the package can't stream", "the operation stream", "none").at("level"));
    }
    Ok("the package can stream".to_owned())
}

fn types(target: &Target) -> Verdict {
    for endpoint in target.mapping()?.endpoints() {
        let table = format!("ai.{}", endpoint.operation);
        let lacks = |what: &str, key: &str| {
            Err(finding(format!("[{table}] has no {what}"), what, "none").at(format!("{table}.{key}")))
        };
        if endpoint.request_type.is_none() {
            return lacks("type for its request", "types");
        }
        if endpoint.reply_type.is_none() {
            return lacks("type for its reply", "types");
        }
        let has_enum = endpoint.finish.as_ref().is_some_and(|finish| finish.at.words().next().is_some());
        if endpoint.operation != Operation::Embed && !has_enum && endpoint.lacks(Lack::Finish).is_none() {
            let remedy =
                "map `finish`, and give its type an `enum`; on a wire without finish words, say `no_finish = \"why\"`";
            return lacks("`finish` whose type is an enum", "finish").map_err(|stop: Stop| stop.remedy(remedy));
        }
    }
    Ok("requests and replies have types".to_owned())
}

fn refusal(target: &Target) -> Verdict {
    let is_silent = |endpoint: &&Endpoint| {
        endpoint.operation != Operation::Embed && endpoint.refused_when.is_empty() && endpoint.no_refusal.is_none()
    };
    match target.mapping()?.endpoints().iter().find(is_silent) {
        Some(endpoint) => {
            let table = format!("ai.{}", endpoint.operation);
            Err(finding(
                format!("[{table}] has neither a refusal mark nor a reason for none"),
                "one of them",
                "neither",
            )
            .at(table))
        }
        None => Ok("refusals are mapped or accounted for".to_owned()),
    }
}

pub(super) fn recordings(target: &Target) -> Verdict {
    for standard in standard_calls(&target.subject.primary, target.subject.capability) {
        let file = target.wire(standard.operation()).standard(standard);
        // An imported one is exempt from the comparison of requests.
        if file
            .is_none_or(|file| file.call.is_none() || file.recording.origin == wireproof_recordings::Origin::Imported)
        {
            let actual = file.map_or("no such file", |_| "an imported one, or one without its call");
            return Err(finding(
                format!("the package has no standard {}", standard_file(standard)),
                "a recording of the standard call",
                actual,
            ));
        }
    }
    Ok("the standard recordings are there".to_owned())
}
