//! What the recordings and the dialect say of `tools`, and what a level asks a package to have.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Generate;

use crate::check::{Check, Need};
use crate::checks::{dialect, package, recordings, request};
use crate::finding::{RECORD, Verdict, finding};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.request.recorded", Minimum)
        .because("Given the call that a recording of tools stores, the mapping sends that recording's request.")
        .mend("undo the change to `tools` or `turns`, or record again with `wireproof package record`")
        .needs(&[Need::Upstream, Need::Mapping])
        .runs(|target| Box::pin(request::recorded(target))),
    Check::new("tools.recordings.expect", Minimum)
        .because("Every recording of tools reads as its `expect` says.")
        .mend("mend the mapping, or the `expect` if that is what is wrong")
        .mend_adapter("mend the adapter, or the `expect` if that is what is wrong")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(recordings::expectations(target))),
    Check::new("tools.dialect.cases", Minimum)
        .because("The dialect's calls are read rightly too: alone, together, streamed and cut off.")
        .mend(dialect::REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(dialect::checks_of(target, Minimum))),
    Check::new("tools.dialect.standard", Standard)
        .because("The dialect's calls beside text, without arguments, interleaved and malformed are read rightly.")
        .mend(dialect::REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(dialect::checks_of(target, Standard))),
    Check::new("tools.dialect.strict", Strict)
        .because("The dialect's odd streams of calls, its refusals of them and its own tools are read rightly.")
        .mend(dialect::REMEDY)
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(dialect::checks_of(target, Strict))),
    Check::new("tools.dialect.recordings", Strict)
        .because("Each of the dialect's recorded replies with tools reads as its `expect` says. They hold what staging doesn't, such as a missing index or null arguments.")
        .mend(dialect::REMEDY)
        .mend_adapter("read the reply as the dialect's package does")
        .mend_endpoint("read the upstream's reply that is shown as its provider means it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(dialect::recordings(target))),
    Check::new("tools.package.stream", Standard)
        .because("The package can stream. Calls break most in streams.")
        .mend("add [ai.stream], or \"stream\" to the adapter's `operations`")
        .needs(&[Need::Recordings])
        .runs(|target| Box::pin(async { package::stream(target) })),
    Check::new("tools.package.reads", Standard)
        .because("A mapping or its dialect says how the provider reads tools, calls and results. Without that, a request can only be searched for their texts.")
        .mend("add `tools`, `choice`, `calls` and `results` to [wire.reads]")
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { reads(target) })),
    Check::new("tools.package.recordings", Strict)
        .because("A mapping has the standard recordings of tools, each with its call.")
        .mend(RECORD)
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { package::recordings(target) })),
];

fn reads(target: &Target) -> Verdict {
    if target.reading_wire(Generate).reads().is_some_and(|reads| reads.has_tools()) {
        return Ok("the provider's reading of tools is known".to_owned());
    }
    Err(finding("nothing says how the provider reads tools, calls and results", "their places", "none")
        .at("wire.reads"))
}
