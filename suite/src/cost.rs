//! What a run against a real host may cost, told before it starts.

use wireproof_mapping::StandardCall;

use crate::check::Check;
use crate::checks::probes::PROBE_LIMIT;
use crate::finding::several;
use crate::target::Target;

/// The most calls that these checks make, and that in words. An endpoint that is being started `is_greeted` first.
pub(crate) fn statement(target: &Target, checks: &[&Check], is_greeted: bool) -> (usize, String) {
    let can_make = |standard: &&StandardCall| {
        target.require(standard.operation()).is_ok() && target.model(standard.operation()).is_some()
    };
    let standard = Vec::from_iter(StandardCall::of(target.subject.capability).iter().filter(can_make));
    let own = checks.iter().map(|check| check.own_calls).sum::<usize>() + usize::from(is_greeted);
    let limits =
        standard.iter().filter_map(|standard| standard.call().max_output).sum::<u64>() + own as u64 * PROBE_LIMIT;
    let (calls, budget) = (standard.len() + own, target.budget);
    let told = format!(
        "This run makes at most {}, for at most {} output tokens. It stops at {budget} tokens in all (--budget).",
        several(calls, "call"),
        limits.min(budget),
    );
    (calls, told)
}
