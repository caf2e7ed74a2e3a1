//! The enum of finish words, and where to look for it when the mapping doesn't say yet.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use wireproof_mapping::{Endpoint, Operation, Place, pointer_as_place};

use super::places::skeleton;
use super::tree::Tree;

/// The finish words of one operation, which became an enum.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FinishWords {
    /// The operation.
    pub operation: Operation,
    /// Their place.
    pub at: String,
    /// The words that the recordings and the mapping have.
    pub words: Vec<String>,
    /// Those that the mapping calls neither normal, failed, refused, cut off nor the end of a tool call.
    pub unclassified: Vec<String>,
    /// Lines for `package.toml`, where the mapping has no `finish` and the recordings show one.
    pub suggested: Vec<String>,
}

/// Turns the finish words in `tree` into an enum. `pair` is a finished reply and a cut-off one, where both are recorded.
pub(super) fn close(endpoint: &Endpoint, pair: Option<(&Value, &Value)>, tree: &mut Tree) -> Option<FinishWords> {
    let mut suggested = Vec::new();
    let (at, mut classified): (Place, Vec<String>) = match &endpoint.finish {
        Some(finish) => (finish.at.clone(), [finish.normal.clone(), finish.failed.clone()].concat()),
        None => {
            let (at, normal, cut_off) = guess(endpoint, pair?)?;
            let place = json!(at.to_string());
            suggested.push(format!("finish = {{ at = {place}, normal = [\"{normal}\"] }}"));
            if endpoint.cut_off_when.is_empty() {
                suggested.push(format!("cut_off_when = [{{ at = {place}, equals = \"{cut_off}\" }}]"));
            }
            (at, vec![normal, cut_off])
        }
    };
    classified.extend(endpoint.calls.iter().flat_map(|calls| calls.finish.clone()));
    let mut words = Vec::new();
    tree.graft(&skeleton(&at, Value::Null)?, &mut |leaf| {
        classified.iter().for_each(|word| leaf.add_word(word));
        leaf.is_enum = true;
        words = leaf.words().to_vec();
    });
    let marks = [&endpoint.refused_when, &endpoint.cut_off_when, &endpoint.failed_when].into_iter().flatten();
    classified.extend(marks.flat_map(|mark| &mark.equals).filter_map(Value::as_str).map(str::to_owned));
    let unclassified = words.iter().filter(|word| !classified.contains(word)).cloned().collect();
    Some(FinishWords { operation: endpoint.operation, at: at.to_string(), words, unclassified, suggested })
}

/// The only place that holds one word in a finished reply and another in a cut-off one, with those two words.
fn guess(endpoint: &Endpoint, (finished, cut_off): (&Value, &Value)) -> Option<(Place, String, String)> {
    let streams = endpoint.operation == Operation::Stream;
    let lone_words = |root: &Value| {
        let mut found = BTreeMap::new();
        let bodies = root.as_array().filter(|_| streams).map_or(std::slice::from_ref(root), Vec::as_slice);
        bodies.iter().for_each(|body| strings(body, String::new(), &mut found));
        let lone = |(pointer, mut texts): (String, BTreeSet<String>)| {
            let word = texts.pop_first().filter(|word| texts.is_empty() && is_word(word))?;
            Some((pointer, word))
        };
        found.into_iter().filter_map(lone).collect::<BTreeMap<_, _>>()
    };
    let mut cut_off = lone_words(cut_off);
    let mut differing = lone_words(finished).into_iter().filter_map(|(pointer, normal)| {
        let other = cut_off.remove(&pointer).filter(|other| *other != normal)?;
        Some((pointer, normal, other))
    });
    let (Some((pointer, normal, other)), None) = (differing.next(), differing.next()) else { return None };
    let place = pointer_as_place(&pointer).replacen('$', if streams { "$[*]" } else { "$" }, 1);
    Some((place.parse().ok()?, normal, other))
}

/// Ids have digits or mixed case, and text has spaces.
fn is_word(text: &str) -> bool {
    let all = |letter: fn(&char) -> bool| text.chars().all(|c| letter(&c) || "_-".contains(c));
    all(char::is_ascii_lowercase) || all(char::is_ascii_uppercase)
}

/// Collects every non-empty string by its JSON pointer, looking only at the first item of a list.
fn strings(value: &Value, pointer: String, found: &mut BTreeMap<String, BTreeSet<String>>) {
    match value {
        Value::String(text) if !text.is_empty() => {
            found.entry(pointer).or_default().insert(text.clone());
        }
        Value::Array(items) => items.iter().take(1).for_each(|item| strings(item, format!("{pointer}/0"), found)),
        Value::Object(members) => members.iter().for_each(|(name, member)| {
            strings(member, format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), found);
        }),
        _ => {}
    }
}
