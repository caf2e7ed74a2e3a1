//! What the recordings say of `media`, and what a level asks a package to have.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Generate;

use super::samples::Kind;
use super::sending::{is_on_wire, refusal, with_one};
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary};
use crate::checks::{package, recordings, request};
use crate::finding::{RECORD, Stop, Verdict, finding, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("media.request.recorded", Minimum)
        .because("Given the call that a recording of media stores, the mapping sends that recording's request.")
        .mend("undo the change to `turns.user`, or record again with `wireproof package record`")
        .needs(&[Need::Upstream, Need::Mapping])
        .runs(|target| Box::pin(request::recorded(target))),
    Check::new("media.recordings.expect", Minimum)
        .because("Every recording of media reads as its `expect` says.")
        .mend("mend the mapping, or the `expect` if that is what is wrong")
        .mend_adapter("mend the adapter, or the `expect` if that is what is wrong")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(recordings::expectations(target))),
    Check::new("media.package.sends", Minimum)
        .because("The package sends images or files. To refuse one kind is honest, but to refuse both isn't to fill `media`.")
        .mend("add `turns.user.image` or `turns.user.file`, or take `media` out of `fills`")
        .mend_adapter("send images or files, or take `media` out of `fills`")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(sends(target))),
    Check::new("media.package.complete", Standard)
        .because("An adapter sends each kind that its dialect's wire takes, whole and streamed.")
        .mend("send images and files wherever the provider takes them")
        .mend_endpoint("pass on every kind of image and file that both wires take")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(complete(target))),
    Check::new("media.package.reads", Standard)
        .because("A mapping or its dialect says how the provider reads media. Without that, a request can only be searched for their bytes.")
        .mend("add `media` to [wire.reads]")
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { reads(target) })),
    Check::new("media.package.recordings", Strict)
        .because("A mapping has the standard recording of each kind that it sends, with its call.")
        .mend(RECORD)
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { package::recordings(target) })),
];

async fn sends(target: &Target) -> Verdict {
    for kind in [Kind::Image, Kind::File] {
        let observed = target.attempt(&with_one(target, Generate, kind.media_type()), &ordinary(Generate)).await?;
        if !observed.is_refused() {
            return Ok(format!("the package sends {}s", kind.name()));
        }
    }
    Err(finding("the package sends neither images nor files", "a request with one", "none").at("fills"))
}

async fn complete(target: &Target) -> Verdict {
    if !target.has_foreign_code() {
        return skip("a mapping says itself what its wire takes");
    }
    for operation in target.offered(TEXT_OPERATIONS) {
        for kind in [Kind::Image, Kind::File] {
            let call = with_one(target, operation, kind.media_type());
            let observed = match target.attempt(&call, &ordinary(operation)).await {
                Err(Stop::Skip(_)) => continue,
                observed => observed?,
            };
            if let Some(words) = refusal(&observed).filter(|_| is_on_wire(target, &call)) {
                let detail = format!("the wire takes {}s, but a {operation} call with one is refused", kind.name());
                return Err(observed.finding(detail, "a request", words));
            }
        }
    }
    Ok("all that the wire takes is sent".to_owned())
}

fn reads(target: &Target) -> Verdict {
    if target.reading_wire(Generate).reads().is_some_and(|reads| reads.has_media()) {
        return Ok("the provider's reading of media is known".to_owned());
    }
    Err(finding("nothing says how the provider reads media", "their places", "none").at("wire.reads"))
}
