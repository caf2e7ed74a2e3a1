//! The case `parallel`.

use wireproof_mapping::Level::{Minimum, Standard};
use wireproof_mapping::Operation::Generate;

use super::steps::{FORECAST, calling, expect_calls, three_calls};
use crate::check::{Check, Need};
use crate::checks::calls::TEXT_OPERATIONS;
use crate::finding::{Parts, Verdict};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.parallel.apart", Minimum)
        .because("Three calls in one reply, two of them of one tool, stay apart and in order, with distinct ids. Where the wire gives no ids, the driver makes them.")
        .mend("let `calls.at` match every call, with `[*]` or a filter")
        .mend_adapter("print every call in order, and make an id of its own for each that has none")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(async { expect_calls(target, Generate, &three_calls(target), "with three calls").await }))
        .decides_case()
        .on_dialect(),
    Check::new("tools.parallel.twins", Standard)
        .because("Two calls with the same name and arguments are two calls, such as two throws of a die.")
        .mend("tell calls apart by `calls.key` or `calls.id`")
        .mend_adapter("tell calls apart by their id or position, and never by their name or arguments")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(twins(target)))
        .on_dialect(),
];

async fn twins(target: &Target) -> Verdict {
    let script = calling(target, [(FORECAST, [r#"{"city":"#, r#" "Oslo"}"#]); 2]);
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        parts.add(expect_calls(target, operation, &script, "with the same call twice").await)?;
    }
    parts.verdict()
}
