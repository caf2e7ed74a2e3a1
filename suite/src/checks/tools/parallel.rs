//! The case `parallel`.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Generate;

use super::obeyed;
use super::steps::{FORECAST, calling, expect_calls, offering, one_call, three_calls};
use crate::check::{Check, Need};
use crate::checks::calls::TEXT_OPERATIONS;
use crate::checks::probes::{members_for, send_with};
use crate::finding::{Parts, Verdict, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.parallel.apart", Minimum)
        .because("Three calls in one reply, two of them of one tool, stay apart and in order, with distinct ids. Where the wire gives no ids, the driver makes them. Live, the model's calls for two cities are.")
        .mend("let `calls.at` match every call, with `[*]` or a filter")
        .mend_adapter("print every call in order, and make an id of its own for each that has none")
        .mend_endpoint("give every call in order, each with an id of its own")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(async { expect_calls(target, Generate, &three_calls(target), "with three calls").await }))
        .without_upstream(|target| Box::pin(obeyed::several_calls(target)))
        .spends(1)
        .decides_case()
        .on_dialect(),
    Check::new("tools.parallel.twins", Standard)
        .because("Two calls with the same name and arguments are two calls, such as two throws of a die.")
        .mend("tell calls apart by `calls.key` or `calls.id`")
        .mend_adapter("tell calls apart by their id or position, and never by their name or arguments")
        .mend_endpoint("tell calls apart by their id or position, and never by their name or arguments")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(twins(target)))
        .on_dialect(),
    Check::new("tools.parallel.one_call", Strict)
        .because("A request for one call at most gets no more. Through a gateway, that limit reaches the provider.")
        .mend("hold the model to one call, or pass the limit on; or else turn the request down with a 400")
        .needs(&[Need::Upstream, Need::Endpoint])
        .runs(|target| Box::pin(limit_is_sent(target)))
        .on_server(|target| Box::pin(obeyed::one_call(target)))
        .spends(1),
];

async fn twins(target: &Target) -> Verdict {
    let script = calling(target, [(FORECAST, [r#"{"city":"#, r#" "Oslo"}"#]); 2]);
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(expect_calls(target, operation, &script, "with the same call twice").await)?;
    }
    parts.verdict()
}

async fn limit_is_sent(target: &Target) -> Verdict {
    let members = members_for(target, "limit of one call", |options| &options.one_call)?;
    if target.reading_wire(Generate).reads().is_none_or(|reads| reads.choice.one_call.is_none()) {
        return skip("the upstream's wire has no limit of one call");
    }
    let observed = send_with(target, members, &offering(Generate), &one_call(target)).await?;
    if observed.read_calls().iter().any(|read| !read.is_for_one_call) {
        return Err(observed.finding("the limit of one call isn't in the request", "one call at most", "any number"));
    }
    Ok("the limit of one call is in the request".to_owned())
}
