//! Mistakes in how a mapping reads replies.

use serde_json::Value;
use wireproof_framing::Framing;
use wireproof_mapping::{Capability, Endpoint, Lack, Mapping, Mark, Operation, Package, UsagePlaces};
use wireproof_recordings::Recording;

use super::mutant::{Manifest, MistakeKind, Mutant, near_miss};
use super::parts;
use super::places::Mutator;
use crate::stored;

pub(super) fn mutants(manifest: &Manifest, package: &Package, mapping: &Mapping) -> Vec<Mutant> {
    let recordings: Vec<Recording> = stored::recordings(package).filter_map(|(_, recording)| recording.ok()).collect();
    let mut mutator = Mutator { manifest, made: vec![], capability: Capability::Ai, roots: vec![] };
    for endpoint in mapping.endpoints() {
        let is_own =
            |recording: &&Recording| recording.operation == Some(stored::recorded_operation(endpoint.operation));
        mutator.roots = recordings.iter().filter(is_own).flat_map(|recording| roots(recording, endpoint)).collect();
        mutator.capability = Capability::Tools;
        parts::mutate(&mut mutator, endpoint);
        mutator.capability = Capability::Ai;
        mutator.endpoint(endpoint);
    }
    let errors = recordings.iter().filter(|recording| recording.response.status >= 400);
    mutator.roots = errors
        .filter_map(|recording| serde_json::from_slice(&recording.response.body(stored::ANY_MODEL).ok()?).ok())
        .collect();
    for (places, member) in [(&mapping.error_message, "message"), (&mapping.error_code, "code")] {
        for place in places {
            mutator.place(place, format!("an error that has its {member} only at {place}, with `expect.{member}`"));
        }
    }
    let mut errors = mutator.killed_by("an error with `expect.code` and `expect.message`".to_owned());
    errors.swap("provider.error.code", "provider.error.message", "the error's code and message");
    errors.drop("provider.error.code_header", "the header of the error's code");
    mutator.made
}

/// A recording's body, or each of its events as a list of one.
fn roots(recording: &Recording, endpoint: &Endpoint) -> Vec<Value> {
    match stored::root(endpoint, &recording.response) {
        Some(Value::Array(events)) if endpoint.framing.is_some() => {
            events.into_iter().map(|event| vec![event].into()).collect()
        }
        body => body.into_iter().collect(),
    }
}

impl Mutator<'_> {
    fn endpoint(&mut self, endpoint: &Endpoint) {
        let operation = endpoint.operation;
        let table = format!("ai.{operation}");
        for place in &endpoint.text {
            self.place(
                place,
                format!("a recording of {operation} with its text at {place} and nowhere else, with `expect.text`"),
            );
        }
        for place in &endpoint.typed_answer {
            self.place(
                place,
                format!("a recording of {operation} whose `call` has a schema, and whose answer only {place} has"),
            );
        }
        let mut ending = self.killed_by("any recording of stream".to_owned());
        ending.drop(&format!("{table}.end_line"), "`end_line`");
        // Dropped bare, these die for want of a mapping, which says nothing of the recordings.
        for (key, lack) in [("cut_off_when", Lack::CutOff), ("finish", Lack::Finish), ("usage", Lack::Usage)] {
            self.claim(
                &table,
                key,
                lack,
                format!("a recording of {operation} with the wire's {lack}, and its `expect`"),
            );
        }
        for place in endpoint.vector.iter().chain(&endpoint.index) {
            self.place(place, "a batch whose vectors are out of order, with `expect.vectors`".to_owned());
        }
        let lists = [
            (&endpoint.refused_when, "`expect.outcome` \"refused\""),
            (&endpoint.cut_off_when, "`expect.outcome` \"over_budget\""),
            (&endpoint.failed_when, "`expect.outcome` \"error\" and `expect.message`"),
            (&endpoint.done_when, "an `expect.outcome`, and one that stops just before it, with \"error\""),
        ];
        for (marks, expect) in lists {
            marks.iter().for_each(|mark| self.mark(endpoint, mark, expect));
        }
        if let [only] = &endpoint.refused_when[..] {
            let would_kill =
                format!("a recording of {operation} with {} set, with `expect.outcome` \"refused\"", only.at);
            self.claim(&table, "refused_when", Lack::Refusal, would_kill);
        }
        let mut both = self.killed_by(format!("a refusal and a cut-off of {operation}, each with `expect.outcome`"));
        both.swap(
            &format!("{table}.refused_when"),
            &format!("{table}.cut_off_when"),
            "the marks of a refusal and a cut-off",
        );
        if let Some(finish) = &endpoint.finish {
            let would_kill =
                format!("a recording of {operation} that ends with a failed word, with `expect.outcome` \"error\"");
            self.point_elsewhere(&finish.at, would_kill).drop(&format!("{table}.finish"), "`finish`");
            for (index, word) in finish.normal.iter().enumerate() {
                let key = format!("{table}.finish.normal.{index}");
                let mut maker = self.killed_by(format!(
                    "a recording of {operation} that ends with \"{word}\", with `expect.outcome` \"answered\""
                ));
                maker.drop(&key, &format!("the normal word \"{word}\""));
                maker.change(&key, super::mutant::misspelt(word).into());
            }
        }
        if let Some(framing) = endpoint.framing {
            let other = if framing == Framing::Sse { Framing::Ndjson } else { Framing::Sse };
            self.killed_by("any recording of stream".to_owned())
                .change(&format!("{table}.framing"), other.name().into());
        }
        if let Some(usage) = &endpoint.usage {
            self.usage(operation, usage);
        }
    }

    /// Takes `key` out of a table, and says in its place that the wire has no such thing.
    fn claim(&mut self, table: &str, key: &str, lack: Lack, would_kill: String) {
        let key = format!("{table}.{key}");
        let excused = self.manifest.renamed(&key, Some(lack.key()));
        let excused = excused.and_then(|own| own.with(&format!("{table}.{}", lack.key()), "None is known.".into()));
        let excused =
            excused.and_then(|own| if lack == Lack::Refusal { Some(own) } else { own.with("format", 2.into()) });
        self.killed_by(would_kill).add(MistakeKind::Drop, &key, format!("claim that the wire has no {lack}"), excused);
    }

    fn mark(&mut self, endpoint: &Endpoint, mark: &Mark, expect: &str) {
        let operation = endpoint.operation;
        let alone = |what: String| format!("a recording of {operation} whose only mark is {what}, with {expect}");
        self.point_elsewhere(&mark.at, alone(mark.at.to_string())).drop(&mark.key, &format!("the mark at {}", mark.at));
        for (index, value) in mark.equals.iter().enumerate() {
            let key = format!("{}.equals.{index}", mark.key);
            let mut maker = self.killed_by(alone(format!("{value} at {}", mark.at)));
            if mark.equals.len() > 1 {
                maker.drop(&key, &format!("{value} from the mark at {}", mark.at));
            }
            // Its neighbours in the enum, and a word that isn't in it.
            let words: Vec<&str> = mark.at.words().collect();
            let position = words.iter().position(|word| value == word).unwrap_or(0);
            let neighbours = [position.checked_sub(1), Some(position + 1)].into_iter().filter_map(|at| words.get(at?));
            let others = neighbours.map(|word| Value::from(*word)).chain(near_miss(value));
            others.filter(|other| !mark.equals.contains(other)).for_each(|other| maker.change(&key, other));
        }
    }

    fn usage(&mut self, operation: Operation, usage: &UsagePlaces) {
        for place in &usage.at {
            self.place(
                place,
                format!("a recording of {operation} with counts that only {place} has, with `expect.usage`"),
            );
        }
        self.roots = self.roots.iter().filter_map(|root| usage.holder(root)).cloned().collect();
        for member in usage.members() {
            self.place(member, format!("a recording of {operation} in which {member} is above zero and unlike every other count, with `expect.usage`"));
        }
        let sums = [("input", usage.input.first()), ("output", usage.output.first()), ("cached", usage.cached.first())];
        let mut maker =
            self.killed_by(format!("a recording of {operation} whose counts all differ, with `expect.usage`"));
        for (index, (name, place)) in sums.iter().enumerate() {
            for (other_name, other) in sums.iter().skip(index + 1) {
                if let Some((place, other)) = place.zip(*other) {
                    maker.swap(place.key(), other.key(), &format!("usage {name} and {other_name}"));
                }
            }
        }
    }
}
