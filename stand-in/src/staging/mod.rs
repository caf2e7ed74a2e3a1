//! Staging: makes a recorded reply say what a script says.
//!
//! No reply is written from nothing, since it would then hold only what the mapping under test expects. Staging
//! starts from a recording, and overwrites the members at the mapping's places: the text, a mark, the counts. All
//! else stays as the provider sent it, so a place that the provider doesn't have is found missing here.

mod answer;
pub(crate) mod calls;
pub(crate) mod delivery;
mod error_names;
mod failure;
pub(crate) mod faults;
pub(crate) mod form;
mod ids;
pub(crate) mod marks;
pub(crate) mod spelling;
mod staged;
pub(crate) mod text;
mod typed;
mod usage;
pub(crate) mod vectors;

use wireproof_mapping::{Endpoint, Operation};

pub(crate) use self::ids::Number;
pub use self::staged::Placed;
pub(crate) use self::staged::Staged;
use crate::{RecordedWire, Script, Unstaged};

pub(crate) fn stage(wire: &RecordedWire, endpoint: &Endpoint, script: &Script) -> Result<Staged, Unstaged> {
    stage_numbered(wire, endpoint, script, None)
}

pub(crate) fn stage_numbered(
    wire: &RecordedWire,
    endpoint: &Endpoint,
    script: &Script,
    number: Number,
) -> Result<Staged, Unstaged> {
    if let Some((operation, status, decoded)) = &script.recorded
        && *operation == endpoint.operation
    {
        return Ok(Staged::new(*status, ids::copy(decoded, number)));
    }
    if let Some(failure) = &script.error {
        return failure::stage(wire, endpoint, failure);
    }
    let mut staged = match endpoint.operation {
        Operation::Embed => vectors::stage(wire, endpoint, script)?,
        _ if script.calls.is_empty() => match typed::stage(wire, endpoint, script, number) {
            Some(staged) => staged,
            None => answer::stage(wire, endpoint, script, number)?,
        },
        _ => calls::stage(wire, endpoint, script, number)?,
    };
    if let Some(counts) = script.usage {
        usage::place(&mut staged.decoded, endpoint, counts, script.spread_usage)?;
    }
    // A stream of calls has been broken off already, at a point of its own.
    if let Some(fault) = script.twist.filter(|_| !calls::breaks_off(script, endpoint)) {
        faults::apply(&mut staged.decoded, endpoint, fault)?;
    }
    for fault in &script.more_faults {
        // One that this recording has no room for changes nothing.
        let _ = faults::apply(&mut staged.decoded, endpoint, *fault);
    }
    Ok(Staged { number, ..staged })
}
