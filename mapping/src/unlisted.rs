//! What `[wire.reads]` and `[wire.rejects]` name and the request types don't list.
//!
//! A provider takes more than its package's types may list, so this refuses no package. But a misspelt place matches
//! nothing, and so turns its rule off unseen.

use jsonpath_rust::parser::model::Segment;
use serde_json::Value;

use crate::nearest::QUESTION;
use crate::reads::{Reads, Selection};
use crate::types::{Mismatch, Node, check_word, resolve};
use crate::{Mapping, Place};

/// What the types say may be at some places. Empty where they say nothing.
type Nodes<'a> = Vec<Node<'a>>;

impl Mapping {
    /// Each such place or word, with the listed one that was likely meant.
    #[doc(hidden)]
    pub fn unlisted_in_wire(&self) -> Vec<String> {
        let request_type = |endpoint: &crate::Endpoint| self.types.as_ref()?.node(endpoint.request_type.as_ref()?);
        let requests: Nodes<'_> = self.endpoints.iter().map(request_type).collect::<Option<_>>().unwrap_or_default();
        let mut search = Search::default();
        if let Some(reads) = &self.wire.reads {
            let turns = search.reads(reads, &requests);
            // The types of a package that sends neither need not list them.
            if self.offer.is_some() {
                search.tools(reads, &requests, &turns);
            }
            if self.turns.image.is_some() || self.turns.file.is_some() {
                search.media(reads, &turns);
            }
        }
        // Those of `[wire]` itself are format 1's, which gave them no type.
        let is_of_rejects = |place: &Place| place.key().starts_with("wire.rejects");
        for rule in self.wire.schema_rules.iter().filter(|rule| rule.schemas.at.iter().all(is_of_rejects)) {
            search.selection(&rule.schemas, &requests);
        }
        let mut unlisted = search.unlisted;
        unlisted.dedup();
        unlisted
    }
}

#[derive(Default)]
struct Search {
    unlisted: Vec<String>,
}

impl Search {
    /// Gives what the types say of a turn.
    fn reads<'a>(&mut self, reads: &Reads, requests: &Nodes<'a>) -> Nodes<'a> {
        for places in [&reads.model, &reads.instructions, &reads.prompt, &reads.limit, &reads.stop, &reads.dimensions] {
            self.places(places, requests);
        }
        reads.schema.iter().for_each(|schema| self.selection(schema, requests));
        let turns = self.places(&reads.turns, requests);
        let roles = self.places(&reads.role, &turns);
        for word in [&reads.roles.system, &reads.roles.user, &reads.roles.assistant].into_iter().flatten() {
            self.word(&word.as_str().into(), &roles);
        }
        // `text` also reads an object to embed.
        let embedded = self.places(&reads.texts, requests);
        if !turns.is_empty() {
            self.places(&reads.text, &[turns.clone(), embedded].concat());
        }
        turns
    }

    fn tools(&mut self, reads: &Reads, requests: &Nodes<'_>, turns: &Nodes<'_>) {
        let Reads { tools, calls, results, .. } = reads;
        self.within(&tools.at, &[&tools.name, &tools.description, &tools.parameters], requests);
        self.places(&reads.choice.name, requests);
        self.within(&calls.each.at, &[&calls.id, &calls.name, &calls.arguments], turns);
        self.within(&results.each.at, &[&results.id, &results.name, &results.content], turns);
        self.places(&reads.state, turns);
    }

    fn media(&mut self, reads: &Reads, turns: &Nodes<'_>) {
        let media = &reads.media;
        self.within(&media.at, &[&media.source, &media.media_type], turns);
    }

    /// Places that start from a match of `at`. Each list needs one that is listed: the others are other spellings.
    fn within(&mut self, at: &[Place], members: &[&Vec<Place>], roots: &Nodes<'_>) {
        let items = self.places(at, roots);
        for places in members {
            let mut search = Self::default();
            search.places(places, &items);
            if search.unlisted.len() == places.len() {
                self.unlisted.extend(search.unlisted);
            }
        }
    }

    /// A place is listed if any of `roots` has it.
    fn places<'a>(&mut self, places: &[Place], roots: &Nodes<'a>) -> Nodes<'a> {
        let mut found = vec![];
        for place in places {
            let (mut is_listed, mut mismatches) = (roots.is_empty(), vec![]);
            for root in roots {
                match resolve(&mut first_spelling(place), root, false) {
                    Ok(node) => {
                        is_listed = true;
                        found.extend(node);
                    }
                    Err(mismatch) => mismatches.push(mismatch),
                }
            }
            if !is_listed {
                self.unlisted.push(told(place, &mismatches));
            }
        }
        found
    }

    fn selection(&mut self, selection: &Selection, roots: &Nodes<'_>) {
        if let Some(mark) = &selection.when {
            let nodes = self.places(std::slice::from_ref(&mark.at), roots);
            mark.equals.iter().for_each(|word| self.word(word, &nodes));
        }
        self.places(&selection.at, roots);
    }

    fn word(&mut self, word: &Value, nodes: &Nodes<'_>) {
        let words: Vec<Value> = nodes.iter().flat_map(Node::words).collect();
        if !nodes.is_empty()
            && nodes.iter().all(Node::is_closed)
            && let Err(mismatch) = check_word(word, &words)
        {
            self.unlisted.push(told(word, &[mismatch]));
        }
    }
}

/// Where a step names several spellings of one member, a type need list only the first.
fn first_spelling(place: &Place) -> Place {
    let mut place = place.clone();
    for segment in &mut place.query.segments {
        if let Segment::Selectors(spellings) = segment
            && let Some(first) = spellings.first()
        {
            *segment = Segment::Selector(first.clone());
        }
    }
    place
}

fn told(what: impl std::fmt::Display, mismatches: &[Mismatch]) -> String {
    match mismatches.iter().find(|mismatch| mismatch.remedy.starts_with(QUESTION)) {
        Some(near) => format!("{what} ({})", near.remedy),
        None => what.to_string(),
    }
}
