//! Whether a host writes the wire as the vendor's SDKs need it. A mapping would read much that they can't.

use wireproof_mapping::Level::Standard;
use wireproof_mapping::{Capability, Operation, Outcome, Usage};
use wireproof_stand_in::{DecodedReply, Fault, Script};

use super::calls::{TEXT_OPERATIONS, ordinary, plain};
use super::probes::{Replies, keep};
use super::tools::samples;
use crate::check::{Check, Need};
use crate::finding::{Stop, Verdict, several, skip};
use crate::observation::Observation;
use crate::sdk::{self, Judge, Sdk};
use crate::target::Target;
use crate::target::call::title;
use crate::transcript::body_of_reply;

pub(super) const OF_HOST: &str =
    "this is the host's to mend, and not the package's; `wireproof endpoint conform` tells whoever runs it how";
pub(super) const MEMBERS: &str = "write every member that the vendor's own API does, in every reply and event";
pub(super) const ORDER: &str =
    "open each part under the next index before adding to it, and send events in the vendor's order";
pub(super) const COUNTS: &str = "give the whole input count in every event that has one, or 0 until it is known";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.wire.members", Standard)
        .because("Every reply and event has the members that the vendor's SDKs declare, each of its type. Their helpers raise without some, and typed clients without any.")
        .mend(OF_HOST)
        .mend_endpoint(MEMBERS)
        .needs(&[Need::Host])
        .runs(|target| Box::pin(members(target))),
    Check::new("ai.wire.order", Standard)
        .because("A stream's events are named and ordered as the vendor's SDKs need to put the answer together, and no text follows its end.")
        .mend(OF_HOST)
        .mend_endpoint(ORDER)
        .needs(&[Need::Host, Need::Offers(Operation::Stream)])
        .runs(|target| Box::pin(order(target))),
    Check::new("ai.wire.content_type", Standard)
        .because("Each reply says that it is JSON, or its wire's kind of stream. SDKs and proxies choose how to read it by that.")
        .mend(OF_HOST)
        .mend_endpoint("set `Content-Type` as the vendor's own API does")
        .needs(&[Need::Host])
        .runs(|target| Box::pin(content_type(target))),
    Check::new("ai.wire.counts", Standard)
        .because("A stream that gives its input count twice gives the same one. Some clients bill by the first, and others by the last.")
        .mend(OF_HOST)
        .mend_endpoint(COUNTS)
        .needs(&[Need::Host, Need::Offers(Operation::Stream)])
        .runs(|target| Box::pin(counts(target))),
];

async fn replies(target: &Target) -> Verdict<Replies> {
    if target.subject.capability == Capability::Tools {
        return samples::replies(target).await;
    }
    let mut replies = vec![];
    for standard in target.actions() {
        keep(&mut replies, format!("the {}", title(standard)), target.run_action(standard).await)?;
    }
    for operation in target.offered(TEXT_OPERATIONS).into_iter().filter(|_| target.is_scripted()) {
        let scripts = [
            ("a refusal", ordinary(operation).outcome(Outcome::Refused)),
            ("a cut-off without text", Script::text("").outcome(Outcome::OverBudget)),
            ("thinking", ordinary(operation).fault(Fault::Thinking)),
            ("cached tokens", ordinary(operation).usage(Usage::new(100, 7, 30))),
        ];
        for (what, script) in scripts {
            let name = format!("a {operation} reply with {what}");
            let observed = target.once_with(&name, &plain(operation), &script).await;
            keep(&mut replies, name, observed)?;
        }
    }
    Ok(replies)
}

fn sdk_of(target: &Target) -> Verdict<&Sdk> {
    match &target.sdk {
        _ if target.is_adapter() => skip("an adapter's replies aren't seen"),
        Some(sdk) => Ok(sdk),
        None => skip("the package names no dialect, so nothing says what SDKs need"),
    }
}

pub(super) async fn members(target: &Target) -> Verdict {
    if !sdk_of(target)?.has_types() {
        return skip("the vendor's SDKs require no member");
    }
    judge(target, sdk::in_members, "the members that the SDKs declare").await
}

pub(super) async fn order(target: &Target) -> Verdict {
    judge(target, sdk::in_order, "the order of events that the SDKs need").await
}

pub(super) async fn counts(target: &Target) -> Verdict {
    judge(target, sdk::in_counts, "one input count throughout").await
}

/// Names every fault once, with the first reply that shows it. `wanted` is what a sound reply has.
pub(super) async fn judge(target: &Target, judge: Judge, wanted: &str) -> Verdict {
    let sdk = sdk_of(target)?;
    let replies = replies(target).await?;
    let (mut count, mut faults) = (0, Vec::<(&String, &Observation, String)>::new());
    for (name, observed) in replies.iter().filter(|(_, observed)| was_given_a_sound_reply(target, observed, judge)) {
        let Some((endpoint, decoded)) = target.subject.endpoint(observed.operation).zip(observed.decoded.as_ref())
        else {
            continue;
        };
        if decoded.frames.iter().any(|frame| frame.fails(endpoint)) {
            continue;
        }
        count += 1;
        for fault in judge(sdk, endpoint, decoded) {
            if faults.iter().all(|(_, _, known)| *known != fault) {
                faults.push((name, observed, fault));
            }
        }
    }
    let Some(((name, observed, first), others)) = faults.split_first() else {
        return if count == 0 {
            skip("no reply could be judged")
        } else {
            Ok(format!("{} with {wanted}", several(count, "answer")))
        };
    };
    let stop = observed.finding(format!("in {name}, {first}"), wanted, first);
    excused(target, others.iter().fold(stop, |stop, (name, _, fault)| stop.note(format!("in {name}, {fault}"))))
}

/// A package that only names a dialect doesn't vouch that the dialect's SDKs can call its provider.
fn excused(target: &Target, stop: Stop) -> Verdict {
    match stop {
        Stop::Fail(finding) if target.is_sdk_borrowed => {
            skip(format!("the host differs from the dialect, which is no fault of the package: {}", finding.detail))
        }
        stop => Err(stop),
    }
}

/// The fake also sends what careless hosts do. A gateway that passes that on has added no fault of its own.
fn was_given_a_sound_reply(target: &Target, observed: &Observation, judge: Judge) -> bool {
    let Some((sdk, upstream)) = target.sdk_behind_gateway().zip(observed.upstream.as_ref()) else { return true };
    let faults = || {
        let endpoint = target.wire(observed.operation).endpoint(target.operation_asked(observed)?)?;
        let sent = upstream.sent.as_ref()?;
        Some(judge(sdk, endpoint, &DecodedReply::decode(endpoint, sent.status, &body_of_reply(sent))?))
    };
    faults().is_none_or(|faults| faults.is_empty())
}

async fn content_type(target: &Target) -> Verdict {
    sdk_of(target)?;
    let mut count = 0;
    for (name, observed) in replies(target).await? {
        let Some((decoded, exchange)) = observed.decoded.as_ref().zip(observed.exchange()) else { continue };
        let wanted = decoded.framing.map_or("application/json", |framing| framing.content_type());
        let said = exchange.headers.iter().find(|(name, _)| name == "content-type").map(|(_, value)| value.as_str());
        let said = said.and_then(|value| value.split(';').next()).map_or("absent", str::trim);
        if !said.eq_ignore_ascii_case(wanted) {
            return excused(target, observed.finding(format!("the content type of {name} is {said}"), wanted, said));
        }
        count += 1;
    }
    if count == 0 {
        skip("no reply could be judged")
    } else {
        Ok(format!("{} with the right content type", several(count, "answer")))
    }
}
