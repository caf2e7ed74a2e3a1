//! Stages an answer: picks the recording, then places its text and its mark.

use wireproof_mapping::{Endpoint, Outcome};

use super::marks::{self, WantedMark};
use super::staged::{Placed, Staged};
use super::{Number, ids, text, usage};
use crate::{DecodedReply, Fault, RecordedWire, RecordingFile, Script, Unstaged};

type Base<'a> = (&'a RecordingFile, &'a DecodedReply);

pub(super) fn stage(
    wire: &RecordedWire,
    endpoint: &Endpoint,
    script: &Script,
    number: Number,
) -> Result<Staged, Unstaged> {
    let wanted = marks::wanted(endpoint, script)?;
    let (_, recorded) = pick(wire, endpoint, script, wanted.as_ref(), number)?;
    let mut decoded = ids::copy(recorded, number);
    // A recorded refusal has no answer to overwrite, and is the more real for it.
    let is_recorded_refusal =
        script.outcome == Outcome::Refused && wanted.as_ref().is_some_and(|wanted| wanted.is_held_in(recorded));
    let takes_text = text::has_room(&decoded, endpoint) && !is_recorded_refusal;
    let pieces = if takes_text { script.pieces.as_ref() } else { None };
    text::place_thought(&mut decoded, endpoint, script);
    if let Some(pieces) = pieces {
        text::place(&mut decoded, endpoint, pieces);
    }
    marks::clear(&mut decoded, wire, endpoint, wanted.as_ref());
    let mut placed = Placed { text: pieces.map(|pieces| pieces.concat()), ..Placed::default() };
    if let Some(wanted) = &wanted {
        wanted.place(&mut decoded, endpoint, script.refusal.as_deref())?;
        placed.wording = script.refusal.clone().filter(|wording| wanted.text_in(&decoded) == *wording);
    }
    Ok(Staged { placed, ..Staged::new(200, decoded) })
}

/// The recording that needs the least change to say the script.
///
/// Whatever staging has to add is the mapping's own word for how the provider writes it, and so proves nothing. A
/// recording that already sets the wanted mark therefore comes first, then one that has its member with another value,
/// then one that has it as null. Only a refusal's member may be added to a recording that lacks it.
fn pick<'a>(
    wire: &'a RecordedWire,
    endpoint: &'a Endpoint,
    script: &Script,
    wanted: Option<&WantedMark<'_>>,
    number: Number,
) -> Result<Base<'a>, Unstaged> {
    let operation = endpoint.operation;
    // The suite wants the recording that is hardest on a reader. An app's tests want the provider's usual reply.
    let usual = wire.serving().filter(|_| number.is_some()).map_or(&[][..], |serving| &serving.answers_from);
    let first = |fits: &dyn Fn(&DecodedReply) -> bool| {
        let named = usual.iter().filter_map(|path| wire.sound_reply_at(endpoint, path));
        named.chain(wire.sound_replies(endpoint)).find(|(_, decoded)| fits(decoded))
    };
    let has_room = |decoded: &DecodedReply| text::has_room(decoded, endpoint);
    let has_usage = |decoded: &DecodedReply| script.usage.is_none() || usage::lacking(decoded, endpoint).is_none();
    let Some((_, any)) = first(&|_| true) else { return Err(no_recording(wire, endpoint)) };
    let Some(text_place) = endpoint.text.first() else {
        let key = if endpoint.framing.is_some() { "pieces" } else { "answer" };
        return Err(Unstaged::missing(format!("[ai.{operation}] maps no `{key}`"), &format!("ai.{operation}")));
    };
    let no_text =
        || Unstaged::missing(format!("no recording of {operation} has text at {text_place}"), text_place.key());
    if script.thinks() {
        let thinks = |decoded: &DecodedReply| {
            has_room(decoded) && !decoded.with_text(&endpoint.thinking).is_empty() && marks::is_clear(decoded, endpoint)
        };
        match first(&thinks) {
            Some(found) => return Ok(found),
            // No failure: that would make mapping `thinking` cost a level that leaving it out keeps.
            None if script.twist == Some(Fault::Thinking) => return Err(text::no_thinking(endpoint, "an answer")),
            None => {}
        }
    }
    let Some(wanted) = wanted else {
        // A library that streams in order to generate gets the usual stream.
        let is_named = |file: &&RecordingFile| script.variation.recording.as_ref() == Some(&file.path);
        if let Some(file) = wire.recordings.iter().filter(is_named).find(|file| file.operation == operation) {
            let named = wire.sound_reply_at(endpoint, &file.path).filter(|(_, decoded)| has_room(decoded));
            return named.ok_or_else(|| Unstaged::NotOnThisWire(format!("{} has no answer to write over", file.path)));
        }
        let clear = |decoded: &DecodedReply| marks::is_clear(decoded, endpoint);
        let found = first(&|decoded| has_room(decoded) && has_usage(decoded) && clear(decoded))
            .or_else(|| first(&|decoded| has_room(decoded) && has_usage(decoded)))
            .or_else(|| first(&has_room));
        return found.ok_or_else(no_text);
    };
    let ends_with_text = |decoded: &DecodedReply| {
        script.has(Fault::TextInLastEvent)
            && decoded.is_set(wanted.mark)
            && text::piece_frames(decoded, endpoint).last().copied() == text::ending_frame(decoded, endpoint)
    };
    let found = first(&ends_with_text)
        .or_else(|| first(&|decoded| wanted.is_held_in(decoded)))
        .or_else(|| first(&|decoded| wanted.has_member(decoded) && has_room(decoded) && has_usage(decoded)))
        .or_else(|| first(&|decoded| wanted.has_member(decoded)))
        .or_else(|| first(&|decoded| wanted.has_empty_member(decoded)));
    match found {
        Some(base) => Ok(base),
        None if wanted.may_be_made() => first(&has_room).ok_or_else(no_text),
        None => {
            let message = format!("no recording of {operation} has the member {}", wanted.mark.at);
            let word = endpoint.finish.as_ref().filter(|finish| any.has(&finish.at));
            let note = word.map(|finish| format!("the recordings have their finish word at {}", finish.at));
            Err(Unstaged::Missing { message, key: Some(wanted.mark.at.key().to_owned()), note })
        }
    }
}

pub(super) fn no_recording(wire: &RecordedWire, endpoint: &Endpoint) -> Unstaged {
    let operation = endpoint.operation;
    let mut own = wire.recordings.iter().filter(|file| file.operation == operation && file.has_success_status());
    let Some(file) = own.find(|file| file.standard.is_some() || file.expected_outcome().is_none()) else {
        return Unstaged::Missing {
            message: format!("the package has no recording of {operation}"),
            key: None,
            note: None,
        };
    };
    let failed =
        file.decoded(endpoint).and_then(|decoded| endpoint.failed_when.iter().find(|mark| decoded.is_set(mark)));
    match (failed, endpoint.framing) {
        (Some(mark), _) => Unstaged::missing(format!("{} reads as a failure, by {}", file.path, mark.at), &mark.key),
        (None, Some(framing)) => {
            Unstaged::missing(format!("{} isn't a whole {} stream", file.path, framing.name()), "ai.stream.framing")
        }
        (None, None) => {
            Unstaged::Missing { message: format!("{} isn't a whole JSON reply", file.path), key: None, note: None }
        }
    }
}
