//! Whether the instructions and turns that were read are those of the call.
//!
//! A provider joins adjacent turns of one role, and an empty turn says nothing. So both sides are first made into runs:
//! the texts that one role says in a row.

use wireproof_mapping::reads::Reads;
use wireproof_mapping::{Call, Role};
use wireproof_stand_in::{ReadCall, Speaker};

use crate::finding::{quoted, shown_apart};

struct Run<'a> {
    speaker: Speaker,
    texts: Vec<&'a str>,
}

fn runs<'a>(texts: impl Iterator<Item = (Speaker, &'a str)>) -> Vec<Run<'a>> {
    let mut runs: Vec<Run<'a>> = vec![];
    for (speaker, text) in texts.filter(|(_, text)| !text.is_empty()) {
        match runs.last_mut().filter(|run| run.speaker == speaker) {
            Some(run) => run.texts.push(text),
            None => runs.push(Run { speaker, texts: vec![text] }),
        }
    }
    runs
}

/// The call's runs. What the wire has no place or role for is the user's.
fn made_runs<'a>(reads: &Reads, call: &'a Call) -> Vec<Run<'a>> {
    let has_instructions = !(reads.instructions.is_empty() && reads.roles.system.is_empty());
    let system = if has_instructions { Speaker::System } else { Speaker::User };
    let speaker =
        |role| if role == Role::Assistant && !reads.turns.is_empty() { Speaker::Assistant } else { Speaker::User };
    let turns = call.messages.iter().map(|message| (speaker(message.role), message.content.as_str()));
    runs(call.instructions.iter().map(|text| (system.clone(), text.as_str())).chain(turns))
}

fn read_runs(read: &ReadCall) -> Vec<Run<'_>> {
    let turns = read.turns.iter().flat_map(|turn| turn.texts.iter().map(|text| (turn.speaker.clone(), text.as_str())));
    runs(read.instructions.iter().map(|text| (Speaker::System, text.as_str())).chain(turns))
}

/// The first difference, in words.
pub(super) fn difference(reads: &Reads, call: &Call, read: &ReadCall) -> Option<String> {
    if read.turns.iter().any(wireproof_stand_in::Turn::has_more_than_text) {
        return Some("a turn has a tool call, a result or a file that the call hasn't".to_owned());
    }
    let (made, sent) = (made_runs(reads, call), read_runs(read));
    let is_same = |made: &Run<'_>, sent: &Run<'_>| {
        let is_prompt = reads.turns.is_empty() && made.speaker == Speaker::User;
        made.speaker == sent.speaker
            && (says_the_same(&made.texts, &sent.texts)
                || (is_prompt && is_template_of(&made.texts, &sent.texts.concat())))
    };
    let same = made.iter().zip(&sent).take_while(|(made, sent)| is_same(made, sent)).count();
    let told = |run: &Run<'_>| quoted(&run.texts.join("\n"));
    Some(match (made.get(same), sent.get(same)) {
        (None, None) => return None,
        (None, Some(added)) => format!("{} is added, {}", told(added), sent_as(&added.speaker)),
        (Some(own), Some(other)) if own.speaker == other.speaker => {
            let [made, sent] = shown_apart(&own.texts.join("\n").into(), &other.texts.join("\n").into());
            format!("{} {made} would be read as {sent}", name_of(own))
        }
        (Some(own), Some(other)) if other.texts.first() == own.texts.first() => {
            format!("{} {} would be read {}", name_of(own), told(own), sent_as(&other.speaker))
        }
        (Some(own), Some(added)) if made.iter().all(|run| run.texts.first() != added.texts.first()) => {
            format!(
                "{} would be read {}, in place of {} {}",
                told(added),
                sent_as(&added.speaker),
                name_of(own),
                told(own)
            )
        }
        (Some(own), _) => format!("the provider wouldn't find {} {} where they belong", name_of(own), told(own)),
    })
}

fn name_of(run: &Run<'_>) -> &'static str {
    match run.speaker {
        Speaker::System => "the instructions",
        Speaker::Assistant => "the model's words",
        _ => "the user's words",
    }
}

fn sent_as(speaker: &Speaker) -> String {
    match speaker {
        Speaker::System => "as instructions".to_owned(),
        Speaker::User => "as the user's turn".to_owned(),
        Speaker::Assistant => "as the model's turn".to_owned(),
        Speaker::Unknown(Some(word)) => format!("under the role {}, which [wire.reads] doesn't list", quoted(word)),
        Speaker::Unknown(None) => "without a role".to_owned(),
    }
}

/// Whether `sent` is the texts of `made`, each apart from the next: in a part of its own, or after a space or a line
/// break. A text may itself start with white space, so every possible end of the texts so far is tried.
pub(super) fn says_the_same(made: &[&str], sent: &[&str]) -> bool {
    let whole = sent.concat();
    let part_ends: Vec<usize> = sent
        .iter()
        .scan(0, |end, text| {
            *end += text.len();
            Some(*end)
        })
        .collect();
    let mut ends = vec![0];
    for (position, text) in made.iter().enumerate() {
        let starts = ends.iter().flat_map(|end| {
            let is_apart = position == 0 || part_ends.contains(end);
            let joins = ["\n", "\n\n", " "].into_iter().filter(move |_| position > 0).chain(is_apart.then_some(""));
            let rest = whole.get(*end..).unwrap_or_default();
            joins.filter(move |join| rest.starts_with(join)).map(move |join| end + join.len())
        });
        let matching = starts.filter(|start| whole.get(*start..).is_some_and(|rest| rest.starts_with(text)));
        ends = matching.map(|start| start + text.len()).collect();
        ends.sort_unstable();
        ends.dedup();
    }
    ends.contains(&whole.len())
}

/// What a chat template may add around each turn, in bytes.
const MOST_ADDED: usize = 160;
/// A shorter text may be found in a template's own words.
const TELLING_LENGTH: usize = 12;

/// Whether a prompt is the texts of `made` in order, each once, with no more around them than a chat template adds. A
/// wire without turns has no other way to say who spoke.
fn is_template_of(made: &[&str], prompt: &str) -> bool {
    let (mut rest, mut added) = (prompt, vec![]);
    for (position, text) in made.iter().enumerate() {
        let apart = if position == 0 { 0 } else { rest.chars().next().map_or(0, char::len_utf8) };
        let Some(start) = rest.get(apart..).and_then(|later| later.find(text)) else { return false };
        let (before, found) = rest.split_at(apart + start);
        added.push(before);
        rest = found.strip_prefix(text).unwrap_or_default();
    }
    added.push(rest);
    let is_repeated = |text: &&str| text.len() >= TELLING_LENGTH && added.iter().any(|own| own.contains(text));
    added.concat().len() <= MOST_ADDED * added.len() && !made.iter().any(is_repeated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_may_have_a_template_but_loses_repeats_and_reorders_nothing() {
        let made = ["Name a city, please.", "Oslo"];
        assert!(is_template_of(&made, "<|user|>Name a city, please.<|end|><|bot|>Oslo<|end|>"));
        let padded = format!("Name a city, please. Oslo{}", ".".repeat(500));
        let twice = "Name a city, please. Oslo Name a city, please. Oslo";
        for prompt in
            ["Oslo Name a city, please.", "Name a city, please.Oslo", "User: Name a city, please.", twice, &padded]
        {
            assert!(!is_template_of(&made, prompt), "{prompt}");
        }
    }

    #[test]
    fn adjacent_turns_may_be_joined_but_not_glued_changed_or_reordered() {
        let says = |made: &[&str], sent: &[&str]| says_the_same(made, sent);
        for sent in [&["a", "\nb"][..], &["a\n\nb"], &["a\n\n\nb"], &["a \nb"], &["a", "\n", "b"]] {
            assert!(says(&["a", "\nb"], sent), "{sent:?}");
        }
        for sent in [&["ab"][..], &["b", "a"], &["a", "b", "b"], &["a"], &["a", "b "], &[" a", "b"], &["$a", "$b"]] {
            assert!(!says(&["a", "b"], sent), "{sent:?}");
        }
    }
}
