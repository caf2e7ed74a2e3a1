//! Calls, scripts and steps that several checks share.

use std::sync::Arc;

use serde_json::{Value, json};
use wireproof_mapping::{Call, Lack, Operation, Outcome, StandardCall, UsagePlaces, pointer_as_place};
use wireproof_stand_in::json::pointers_to_value;
use wireproof_stand_in::{RecordingFile, Script, standard_file, vector, ways_to_mark};

use crate::finding::{Verdict, skip};
use crate::observation::Observation;
use crate::target::Target;

pub(super) const TEXT_OPERATIONS: &[Operation] = &[Operation::Generate, Operation::Stream];
/// With characters of two, three and four bytes, and spaces at the edges that a careless reader trims.
pub(super) const PIECES: [&str; 3] = ["Zürich ", "→ 東京", " 🌍 and back."];

/// The least call of an operation.
pub(super) fn plain(operation: Operation) -> Call {
    match operation {
        Operation::Embed => Call::embed(["A lighthouse."]),
        Operation::Stream => Call::stream("Say something."),
        _ => Call::generate("Say something."),
    }
}

/// An ordinary reply to [`plain`].
pub(super) fn ordinary(operation: Operation) -> Script {
    match operation {
        Operation::Embed => Script::vectors(vec![vector(1, 8)]),
        _ => Script::pieces(PIECES),
    }
}

pub(super) fn answer_json(city: &str, letters: i64) -> Value {
    json!({ "city": city, "letters": letters })
}

pub(super) fn typed_script() -> Script {
    Script::text(answer_json("Lisbon", 6).to_string())
}

/// A word that no package or adapter can know beforehand.
pub(super) fn nonce(random: &mut fastrand::Rng) -> String {
    (0..8).map(|_| random.lowercase()).collect()
}

/// Makes `call` once for each mark and value that says `outcome`. Gives their number.
pub(super) async fn each_mark(target: &Target, call: &Call, script: &Script, outcome: Outcome) -> Verdict<usize> {
    let choices = ways_to_mark(target.endpoint(call.op)?, outcome);
    for (index, mark, value) in &choices {
        let script = script.clone().outcome(outcome).mark(*index, value.clone());
        let what = match value {
            Some(value) => format!("{value} at {}", mark.at),
            None => format!("a reply that holds {}", mark.at),
        };
        let observed = target.ask(call, &script).await?;
        let read = if outcome == Outcome::Refused {
            observed.reads(outcome, &what)
        } else {
            observed.reads_text(outcome, &what)
        };
        read.map_err(|stop| stop.at(&mark.key))?;
    }
    Ok(choices.len())
}

/// The same call without any mark must read `answered`, or the mark proves nothing.
pub(super) async fn control(target: &Target, call: &Call, marks_key: &str) -> Verdict {
    let observed = target.ask(call, &ordinary(call.op)).await?;
    observed.reads_text(Outcome::Answered, "the same reply without the mark").map_err(|stop| stop.at(marks_key))?;
    Ok("without the mark, the same call reads answered".to_owned())
}

/// Replays one of the standard five, unmarked.
pub(super) async fn replay_standard(
    target: &Target,
    standard: StandardCall,
) -> Verdict<(&RecordingFile, Arc<Observation>)> {
    target.endpoint(standard.operation())?;
    let wire = target.wire(standard.operation());
    let Some(file) = wire.standard(standard) else { return skip(format!("there is no {}", standard_file(standard))) };
    Ok((file, target.replay(wire, file).await?))
}

/// Where a number of the call is in a request that the fake can't read: anywhere will do.
pub(super) fn sent_at(observed: &Observation, number: u64) -> Option<String> {
    pointers_to_value(&observed.body, &number.into()).first().map(|pointer| pointer_as_place(pointer))
}

/// Whether both the wire that answers and the subject have a count of cached tokens.
pub(super) fn counts_cached(target: &Target, operation: Operation) -> Verdict<bool> {
    let has_cached = |usage: &UsagePlaces| !usage.cached.is_empty();
    let own = target.subject.endpoint(operation).and_then(|own| own.usage.as_ref());
    Ok(target.endpoint(operation)?.usage.as_ref().is_some_and(has_cached) && own.is_none_or(has_cached))
}

/// A note for an author who has mapped nothing because there is nothing to map.
pub(super) fn if_it_lacks(lack: Lack) -> String {
    format!("if the wire has no {lack}, say so with `{} = \"why\"`", lack.key())
}
