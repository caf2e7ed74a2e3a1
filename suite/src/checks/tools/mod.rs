//! The checks of the capability `tools`, one file for each case or area.

mod broken_call;
mod call;
mod choice;
mod definition;
mod evidence;
mod generated;
mod live;
mod obeyed;
mod parallel;
pub(super) mod samples;
mod second_turn;
mod state;
mod steps;
mod streamed;
mod wire;

use crate::check::Check;

pub(super) const AREAS: &[&[Check]] = &[
    definition::CHECKS,
    choice::CHECKS,
    call::CHECKS,
    parallel::CHECKS,
    streamed::CHECKS,
    broken_call::CHECKS,
    second_turn::CHECKS,
    evidence::CHECKS,
    wire::CHECKS,
    // Last, since they build on the others.
    generated::CHECKS,
];
