//! Whether a host writes tool calls as the vendor's SDKs need them.

use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::Stream;

use crate::check::{Check, Need};
use crate::checks::wire::{self, COUNTS, MEMBERS, OF_HOST, ORDER};
use crate::sdk;

pub(super) const CHECKS: &[Check] = &[
    Check::new("tools.wire.members", Standard)
        .because("A reply with calls has the members that the vendor's SDKs declare, also when a call is cut off.")
        .mend(OF_HOST)
        .mend_endpoint(MEMBERS)
        .needs(&[Need::Host])
        .runs(|target| Box::pin(wire::members(target))),
    Check::new("tools.wire.order", Standard)
        .because("Each streamed call opens once, under the next index. SDKs join all that comes under one index into one call.")
        .mend(OF_HOST)
        .mend_endpoint(ORDER)
        .needs(&[Need::Host, Need::Offers(Stream)])
        .runs(|target| Box::pin(wire::order(target))),
    Check::new("tools.wire.counts", Standard)
        .because("A stream with calls that gives its input count twice gives the same one.")
        .mend(OF_HOST)
        .mend_endpoint(COUNTS)
        .needs(&[Need::Host, Need::Offers(Stream)])
        .runs(|target| Box::pin(wire::counts(target))),
    Check::new("tools.wire.calls", Strict)
        .because("Calls have distinct ids, arguments that the SDKs can parse even when there are none, and the wire's finish word for calls. Agents run tools by that word.")
        .mend(OF_HOST)
        .mend_endpoint("give each call an id of its own, write no arguments as \"{}\", and end with the wire's word for calls")
        .needs(&[Need::Host])
        .runs(|target| Box::pin(wire::judge(target, sdk::in_calls, "calls that the SDKs can run"))),
];
