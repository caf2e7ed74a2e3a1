//! What a provider rejects in a conversation's calls and results.

use wireproof_mapping::manifest::Rejects;

use super::call::ReadCall;
use super::parts::{ReadResult, ReadToolCall};
use super::turn::{Speaker, Turn};

/// The position of the call that a result answers: by id where both have one, or else the first of that name.
#[doc(hidden)]
pub fn pair(calls: &[&ReadToolCall], result: &ReadResult) -> Option<usize> {
    let id = |id: &Option<String>| id.clone().filter(|id| !id.is_empty());
    calls.iter().position(|call| match (id(&call.id), id(&result.id), &result.name) {
        (Some(own), Some(other), _) => own == other,
        (_, _, Some(name)) => call.name.as_ref() == Some(name),
        (own, other, None) => own.is_none() && other.is_none(),
    })
}

fn called(call: &ReadToolCall) -> String {
    format!("the call `{}`", call.id.as_ref().or(call.name.as_ref()).map_or("", String::as_str))
}

/// The first rule that a call's turns break, in words.
pub(super) fn broken_rule(rejects: &Rejects, call: &ReadCall) -> Option<String> {
    let turns = &call.turns;
    // Until the model speaks again, a result may answer a call that only the provider has.
    let mut may_answer_stored = call.refers_to_stored;
    let mut waiting: Vec<&ReadToolCall> = vec![];
    let mut previous: Option<&Turn> = None;
    for (turn, number) in turns.iter().zip(1..) {
        may_answer_stored &= turn.speaker != Speaker::Assistant;
        if rejects.split_results
            && !waiting.is_empty()
            && !turn.results.is_empty()
            && previous.is_some_and(|turn| !turn.results.is_empty())
        {
            return Some(format!("the results of one turn's calls are in several messages, at turn {number}"));
        }
        for result in &turn.results {
            let name = result.id.as_ref().or(result.name.as_ref()).map_or("", String::as_str);
            match pair(&waiting, result) {
                Some(position) => drop(waiting.remove(position)),
                None if rejects.unpaired_calls && !may_answer_stored => {
                    return Some(format!("the result `{name}` in turn {number} has no call"));
                }
                None => {}
            }
            if rejects.blank_results && result.text().trim().is_empty() {
                return Some(format!("the result `{name}` in turn {number} is blank"));
            }
        }
        // A wire that wants all results in one message joins the model's adjacent turns.
        let goes_on = rejects.split_results
            && [Some(turn), previous].iter().flatten().all(|own| own.speaker == Speaker::Assistant);
        let is_between = turn.results.is_empty() && !goes_on;
        let is_answered_later = |call: &&&ReadToolCall| {
            turns.iter().skip(number).flat_map(|later| &later.results).any(|result| pair(&[call], result).is_some())
        };
        if rejects.late_results && turn.has_text_before_result {
            return Some(format!("turn {number} has text between the calls and their results"));
        }
        if let Some(call) = waiting.iter().filter(|_| rejects.late_results && is_between).find(is_answered_later) {
            return Some(format!("turn {number} comes between {} and its result", called(call)));
        }
        waiting.extend(&turn.calls);
        previous = Some(turn);
    }
    waiting.first().filter(|_| rejects.unpaired_calls).map(|call| format!("{} has no result", called(call)))
}
