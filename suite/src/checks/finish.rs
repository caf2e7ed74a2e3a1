//! The words by which an answer ends.

use wireproof_mapping::Level::{Minimum, Strict};
use wireproof_mapping::{Endpoint, Lack, Mapping, Mark, Outcome, Place};
use wireproof_stand_in::{Fault, Script, UNKNOWN_WORD};

use super::calls::{TEXT_OPERATIONS, if_it_lacks, ordinary, plain};
use super::words::WORDS;
use crate::check::{Check, Need};
use crate::finding::{Parts, Verdict, finding, several, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.finish.classified", Minimum)
        .because("Every word of the finish enum in the types is normal, failed, a refusal or a cut-off, and only one of them. A forgotten mark shows here.")
        .mend("put the word in `finish.normal`, `finish.failed`, `refused_when` or `cut_off_when`")
        .needs(&[Need::Mapping])
        .runs(|target| Box::pin(async { classified(target.mapping()?) })),
    Check::new("ai.finish.well_known", Minimum)
        .because("A word that means a refusal, a cut-off or a failure on every known wire is never normal, nor taken for the other.")
        .mend("move the word to the list that says what it means")
        .needs(&[Need::Mapping])
        .runs(|target| Box::pin(async { well_known(target.mapping()?) })),
    Check::new("ai.finish.unknown_word", Strict)
        .because("A finish word that no type knows isn't success, with or without text. Providers add words for new kinds of failure.")
        .mend("map `finish`, or treat only the known normal words as an answer")
        .mend_adapter("treat only the known normal words as an answer")
        .mend_endpoint("pass an unknown finish word on as it is, or as an error, and never as a normal end")
        .needs(&[Need::Upstream, Need::Answers])
        .runs(|target| Box::pin(unknown_word(target))),
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Refused,
    CutOff,
    Failed,
    Normal,
}

impl Class {
    fn name(self) -> &'static str {
        match self {
            Self::Refused => "a refusal",
            Self::CutOff => "a cut-off",
            Self::Failed => "a failure",
            Self::Normal => "normal",
        }
    }
}

/// Everything that the mapping calls `word` at `place`, with the key that says so.
fn classes(endpoint: &Endpoint, place: &Place, word: &str) -> Vec<(Class, String)> {
    let value = word.into();
    let by = |marks: &[Mark], class| {
        let mark = marks.iter().find(|mark| mark.at.reaches_same_member(place) && mark.equals.contains(&value));
        mark.map(|mark| (class, mark.key.clone()))
    };
    let finish = endpoint.finish.as_ref().filter(|finish| finish.at.reaches_same_member(place));
    let listed = |words: &[String], class, list: &str| {
        words.iter().any(|own| own == word).then(|| (class, format!("ai.{}.finish.{list}", endpoint.operation)))
    };
    let failed = by(&endpoint.failed_when, Class::Failed)
        .or(finish.and_then(|finish| listed(&finish.failed, Class::Failed, "failed")));
    let normal = finish.and_then(|finish| listed(&finish.normal, Class::Normal, "normal"));
    [by(&endpoint.refused_when, Class::Refused), by(&endpoint.cut_off_when, Class::CutOff), failed, normal]
        .into_iter()
        .flatten()
        .collect()
}

fn classified(mapping: &Mapping) -> Verdict {
    let mut count = 0;
    for endpoint in mapping.endpoints() {
        let Some(finish) = &endpoint.finish else { continue };
        // The reader takes an empty word for none.
        for word in finish.at.words().filter(|word| !word.is_empty()) {
            match &classes(endpoint, &finish.at, word)[..] {
                // Without a call, such a word is a failure.
                [] if endpoint.calls.iter().flat_map(|calls| &calls.finish).any(|own| own == word) => count += 1,
                [] => {
                    let detail = format!(
                        "the types allow \"{word}\" at {}, but [ai.{}] doesn't classify it",
                        finish.at, endpoint.operation
                    );
                    return Err(finding(detail, "a class for every word", "none")
                        .at(format!("ai.{}.finish", endpoint.operation)));
                }
                [(first, key), (second, _), ..] => {
                    let both = format!("both {} and {}", first.name(), second.name());
                    return Err(finding(format!("\"{word}\" is {both}"), "one class", both)
                        .at(key)
                        .remedy("keep the word in one list"));
                }
                [_] => count += 1,
            }
        }
    }
    if count == 0 {
        skip("the types have no finish enum")
    } else {
        Ok(format!("{} classified", several(count, "word")))
    }
}

fn well_known(mapping: &Mapping) -> Verdict {
    let mut count = 0;
    for endpoint in mapping.endpoints() {
        let marks = endpoint.refused_when.iter().chain(&endpoint.cut_off_when).filter(|mark| !mark.equals.is_empty());
        let marked = marks.flat_map(|mark| {
            mark.equals.iter().filter_map(|word| word.as_str()).chain(mark.at.words()).map(|word| (&mark.at, word))
        });
        let listed = endpoint.finish.iter().flat_map(|finish| {
            finish
                .normal
                .iter()
                .chain(&finish.failed)
                .map(String::as_str)
                .chain(finish.at.words())
                .map(|word| (&finish.at, word))
        });
        for (place, word) in marked.chain(listed) {
            let lists =
                [(&WORDS.refusal, Class::Refused), (&WORDS.cut_off, Class::CutOff), (&WORDS.failure, Class::Failed)];
            let Some((_, meaning)) = lists.into_iter().find(|(list, _)| list.has(word)) else { continue };
            let classes = classes(endpoint, place, word);
            let is_right = match classes.first() {
                Some((Class::Normal, _)) => false,
                Some((class, _)) if *class == meaning || meaning == Class::Failed => true,
                Some((Class::Failed, _)) | None => !WORDS.beyond_doubt.has(word),
                Some(_) => false,
            };
            if !is_right {
                let (class, key) =
                    classes.first().map_or(("no mark's word", place.key()), |(class, key)| (class.name(), key));
                let detail = format!("\"{word}\" at {place} means {}, but is {class} here", meaning.name());
                return Err(finding(detail, meaning.name(), class).at(key));
            }
            count += 1;
        }
    }
    if count == 0 {
        skip("the mapping has no well-known word")
    } else {
        Ok("well-known words keep their meaning".to_owned())
    }
}

async fn unknown_word(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        if let Err(lacking) = target.require_has(operation, Lack::Finish) {
            parts.add(Err(lacking))?;
            continue;
        }
        if target.endpoint(operation)?.finish.is_none() {
            let detail = format!("[ai.{operation}] maps no `finish`, so any ending is success");
            return Err(finding(detail, "a finish word", "none")
                .at(format!("ai.{operation}"))
                .note(if_it_lacks(Lack::Finish)));
        }
        let what = format!("the same {operation} reply with a normal word");
        target.ask(&plain(operation), &ordinary(operation)).await?.reads(Outcome::Answered, &what)?;
        for script in [ordinary(operation), Script::text("")] {
            let observed = target.ask(&plain(operation), &script.fault(Fault::UnknownFinish)).await?;
            if observed.result.as_ref().is_ok_and(|reply| reply.outcome == Outcome::Answered) {
                let detail = format!("a {operation} reply that ends with \"{UNKNOWN_WORD}\" reads as answered");
                return Err(observed
                    .finding(detail, "an error", Outcome::Answered)
                    .at(format!("ai.{operation}.finish")));
            }
            parts.add(Ok("an unknown finish word isn't success".to_owned()))?;
        }
    }
    parts.verdict()
}
