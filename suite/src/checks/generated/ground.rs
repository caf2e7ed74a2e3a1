//! What rounds may build on.
//!
//! One fault should fail one check. A library that can't read an SSE comment fails `ai.stream.comments`; if rounds sent
//! comments too, they would all shrink to that one fault and hide every other. So a round uses an oddity only once the
//! fixed check of it holds. That check is run here if the run left it out, so `--only` plays the same rounds.

use proptest::strategy::{BoxedStrategy, Strategy, Union};
use wireproof_mapping::Operation::{self, Embed, Stream};
use wireproof_recordings::{ExpectedOutcome, Origin};
use wireproof_stand_in::{Fault, RecordingFile, Script};

use crate::catalogue::catalogue;
use crate::checks::recordings::replays_as_expected;
use crate::finding::{Stop, Verdict, skip};
use crate::rounds::Round;
use crate::rounds::replies::Variety;
use crate::target::Target;

/// Whether a fixed check passes.
pub(crate) async fn holds(target: &Target, id: &str) -> Verdict<bool> {
    if let Some(has_passed) = target.has_passed(id) {
        return Ok(has_passed);
    }
    let Some(check) = catalogue().find(|check| check.id == id) else { return Ok(false) };
    // As a whole run does it, though a check on the dialect's wire may be the first to ask.
    let has_passed = match check.run(&target.on_own_wires()).await {
        Err(abort @ Stop::Abort(_)) => return Err(abort),
        verdict => verdict.is_ok(),
    };
    target.remember(check.id, has_passed);
    Ok(has_passed)
}

/// Skips unless the fixed check that these rounds widen passes. It is their control too.
pub(crate) async fn build_on(target: &Target, id: &str) -> Verdict<()> {
    if holds(target, id).await? { Ok(()) } else { skip(format!("it builds on {id}, which didn't pass")) }
}

/// How replies may be written, from the standard recordings alone.
pub(crate) async fn spellings(target: &Target, operation: Operation) -> Verdict<Variety> {
    let own: &[(Fault, &str)] = match operation {
        Stream => &[
            (Fault::Crlf, "ai.stream.crlf"),
            (Fault::Comments, "ai.stream.comments"),
            (Fault::NoSpace, "ai.stream.no_space"),
            (Fault::EmptyEvents, "ai.stream.empty_events"),
            (Fault::TextInLastEvent, "ai.stream.last_event"),
            (Fault::NoDone, "ai.stream.no_done_line"),
        ],
        Embed => &[(Fault::Shuffled, "ai.embedding.shuffled")],
        _ => &[],
    };
    let mut variety =
        Variety { cuts: operation != Stream || holds(target, "ai.stream.split").await?, ..Variety::default() };
    for (fault, id) in own.iter().chain(&[(Fault::UnknownMembers, "ai.reply.unknown_members")]) {
        if holds(target, id).await? {
            variety.faults.push(*fault);
        }
    }
    Ok(variety)
}

/// As [`spellings`], and from every recording of an answer that `sample` can be written over.
pub(crate) async fn shapes(target: &Target, operation: Operation, sample: &Script) -> Verdict<Variety> {
    let mut variety = spellings(target, operation).await?;
    let wire = target.wire(operation);
    for file in wire.recordings.iter().filter(|file| file.operation == operation && is_vouched_answer(file)) {
        let mut script = sample.clone();
        script.variation.recording = Some(file.path.clone());
        if target.rehearse(operation, &script).is_ok() && replays_as_expected(target, wire, file).await.is_ok() {
            variety.recordings.push(file.path.clone());
        }
    }
    Ok(variety)
}

fn is_vouched_answer(file: &RecordingFile) -> bool {
    let expect = file.recording.expect.as_ref().filter(|_| file.recording.origin != Origin::Imported);
    expect.is_some_and(|expect| expect.confirmed && expect.outcome == Some(ExpectedOutcome::Answered))
}

/// Rounds from any of several generators, of which there is at least one.
pub(crate) fn any_of(
    generators: impl IntoIterator<Item = impl Strategy<Value = Round> + 'static>,
) -> BoxedStrategy<Round> {
    Union::new(generators).boxed()
}
