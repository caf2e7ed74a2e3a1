//! Stages an answer: picks the recording, then places its text and its mark.

use wireproof_mapping::{Endpoint, Outcome};

use super::marks::{self, Wanted};
use super::{Script, Staged, Twist, Unstaged, text, usage};
use crate::doc::Doc;
use crate::reference::{Reference, Sample};

type Base<'a> = (&'a Sample, &'a Doc);

pub(super) fn stage(reference: &Reference, endpoint: &Endpoint, script: &Script) -> Result<Staged, Unstaged> {
    let wanted = marks::wanted(endpoint, script)?;
    let (_, recorded) = pick(reference, endpoint, script, wanted.as_ref())?;
    let mut doc = recorded.clone();
    // A recorded refusal has no answer to overwrite, and is the more real for it.
    let pieces = script.pieces.as_ref().filter(|_| text::has_room(&doc, endpoint));
    let keeps_own_text =
        wanted.as_ref().is_some_and(|wanted| wanted.is_held_in(recorded)) && script.outcome == Outcome::Refused;
    let pieces = pieces.filter(|_| !keeps_own_text);
    if script.twist == Some(Twist::Thinking) {
        text::place_thought(&mut doc, endpoint);
    }
    if let Some(pieces) = pieces {
        text::place(&mut doc, endpoint, pieces);
    }
    marks::clear(&mut doc, reference, endpoint, wanted.as_ref());
    if let Some(wanted) = &wanted {
        wanted.place(&mut doc, endpoint, script.refusal.as_deref())?;
    }
    let text = pieces.map(|pieces| pieces.concat());
    Ok(Staged { operation: endpoint.operation, status: 200, doc, text, script: script.clone() })
}

/// The first recording that has the members needed.
fn pick<'a>(
    reference: &'a Reference,
    endpoint: &'a Endpoint,
    script: &Script,
    wanted: Option<&Wanted<'_>>,
) -> Result<Base<'a>, Unstaged> {
    let operation = endpoint.operation;
    let first = |fits: &dyn Fn(&Doc) -> bool| reference.bases(endpoint).find(|(_, doc)| fits(doc));
    let has_room = |doc: &Doc| text::has_room(doc, endpoint);
    let has_usage = |doc: &Doc| script.usage.is_none() || usage::lacking(doc, endpoint).is_none();
    let Some((_, any)) = first(&|_| true) else { return Err(no_recording(reference, endpoint)) };
    let Some(text_place) = endpoint.text.first() else {
        let key = if endpoint.framing.is_some() { "pieces" } else { "answer" };
        return Err(Unstaged::missing(format!("[ai.{operation}] maps no `{key}`"), &format!("ai.{operation}")));
    };
    let no_text =
        || Unstaged::missing(format!("no recording of {operation} has text at {text_place}"), text_place.key());
    if script.twist == Some(Twist::Thinking) {
        let Some(thinking) = endpoint.thinking.first() else {
            return Err(Unstaged::not_here("the package maps no thinking"));
        };
        // No failure: that would make mapping `thinking` cost a level that leaving it out keeps.
        let message = format!("no recording of {operation} has an answer and thinking at {thinking}");
        let thinks = |doc: &Doc| {
            has_room(doc) && !doc.with_text(&endpoint.thinking).is_empty() && marks::is_clear(doc, endpoint)
        };
        return first(&thinks).ok_or(Unstaged::NotOnThisWire(message));
    }
    let Some(wanted) = wanted else {
        let clear = |doc: &Doc| marks::is_clear(doc, endpoint);
        let found = first(&|doc| has_room(doc) && has_usage(doc) && clear(doc))
            .or_else(|| first(&|doc| has_room(doc) && has_usage(doc)))
            .or_else(|| first(&has_room));
        return found.ok_or_else(no_text);
    };
    let found = first(&|doc| wanted.is_held_in(doc))
        .or_else(|| first(&|doc| wanted.has_member(doc) && has_room(doc) && has_usage(doc)))
        .or_else(|| first(&|doc| wanted.has_member(doc)))
        .or_else(|| first(&|doc| wanted.has_empty_member(doc)));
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

pub(super) fn no_recording(reference: &Reference, endpoint: &Endpoint) -> Unstaged {
    let operation = endpoint.operation;
    let mut own =
        reference.samples.iter().filter(|sample| sample.operation == operation && sample.has_success_status());
    let Some(sample) = own.find(|sample| sample.standard.is_some() || sample.expected_outcome().is_none()) else {
        return Unstaged::Missing {
            message: format!("the package has no recording of {operation}"),
            key: None,
            note: None,
        };
    };
    let failed = sample.doc(endpoint).and_then(|doc| endpoint.failed_when.iter().find(|mark| doc.is_set(mark)));
    match (failed, endpoint.framing) {
        (Some(mark), _) => Unstaged::missing(format!("{} reads as a failure, by {}", sample.file, mark.at), &mark.key),
        (None, Some(framing)) => {
            Unstaged::missing(format!("{} isn't a whole {} stream", sample.file, framing.name()), "ai.stream.framing")
        }
        (None, None) => {
            Unstaged::Missing { message: format!("{} isn't a whole JSON reply", sample.file), key: None, note: None }
        }
    }
}
