//! Gathers a reply's text, tool calls and blocks into parts, in the order in which they open.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::open_call::{OpenCall, is_empty};
use super::typed::read_all;
use crate::parts::{BlockPlaces, Fragments};
use crate::{Endpoint, Result};

#[derive(Debug)]
pub(super) enum OpenPart {
    Text(String),
    Call(OpenCall),
    /// A block, and the part of the answer that lies inside it.
    Block(Value, String),
}

/// The rule that matched a value. The earlier one takes what lies inside its match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rule {
    Calls,
    Block(usize),
    Text,
}

#[derive(Clone, Copy)]
struct Match {
    rule: Rule,
    may_open: bool,
}

type Matches = HashMap<*const Value, Vec<Match>>;

/// The match of an `at` around a value: its rule, and the position of its part.
type Around = Option<(Rule, usize)>;

#[derive(Debug)]
pub(super) struct Parts<'a> {
    endpoint: &'a Endpoint,
    pub parts: Vec<OpenPart>,
    pub keep: Map<String, Value>,
    /// The position of each rule's latest part with a key and, under `None`, of its latest with any.
    latest: HashMap<(Rule, Option<String>), usize>,
}

impl<'a> Parts<'a> {
    pub fn new(endpoint: &'a Endpoint) -> Self {
        Self { endpoint, parts: vec![], keep: Map::new(), latest: HashMap::new() }
    }

    /// Takes a body, or a list of one event. `texts` are the strings in it that belong to the answer.
    pub fn add(&mut self, root: &Value, texts: &[&Value]) -> Result<()> {
        let endpoint = self.endpoint;
        for (name, places) in &endpoint.keep {
            for text in read_all(places, root)?.into_iter().filter_map(Value::as_str).filter(|text| !text.is_empty()) {
                if let Value::String(kept) = self.keep.entry(name).or_insert("".into()) {
                    kept.push_str(text);
                }
            }
        }
        let calls = endpoint.calls.iter().map(|calls| (Rule::Calls, &calls.fragments));
        let blocks = endpoint.blocks.iter().enumerate().map(|(index, block)| (Rule::Block(index), &block.fragments));
        let mut matches = Matches::new();
        let mut note = |value: &Value, found: Match| {
            let own = matches.entry(value).or_default();
            if own.iter().all(|other| other.rule != found.rule) {
                own.push(found);
            }
        };
        for (rule, fragments) in calls.chain(blocks) {
            for (places, may_open) in [(&fragments.at, true), (&fragments.more, false)] {
                read_all(places, root)?.into_iter().for_each(|value| note(value, Match { rule, may_open }));
            }
        }
        texts.iter().for_each(|text| note(text, Match { rule: Rule::Text, may_open: true }));
        self.visit(root, &mut matches, None)
    }

    fn visit(&mut self, value: &Value, matches: &mut Matches, mut around: Around) -> Result<()> {
        for found in matches.remove(&std::ptr::from_ref(value)).unwrap_or_default() {
            let position = match found.rule {
                Rule::Text => {
                    self.add_text(value.as_str().unwrap_or_default(), around);
                    continue;
                }
                rule if around.is_some_and(|(outer, _)| outer < rule) => continue,
                Rule::Calls => self.add_to_call(value, found.may_open)?,
                Rule::Block(index) => self.add_to_block(index, value, found.may_open),
            };
            around = position.filter(|_| found.may_open).map(|position| (found.rule, position)).or(around);
        }
        let members = value.as_object().into_iter().flat_map(Map::values);
        for child in value.as_array().into_iter().flatten().chain(members) {
            if matches.is_empty() {
                break;
            }
            self.visit(child, matches, around)?;
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str, around: Around) {
        if let Some(OpenPart::Block(_, own)) = around.and_then(|(_, position)| self.parts.get_mut(position)) {
            own.push_str(text);
        } else if let Some(OpenPart::Text(own)) = self.parts.last_mut() {
            own.push_str(text);
        } else if !text.is_empty() {
            self.parts.push(OpenPart::Text(text.to_owned()));
        }
    }

    /// A fragment's key, and the position of the part that it would continue.
    fn continued(
        &self,
        rule: Rule,
        places: &Fragments,
        fragment: &Value,
        may_open: bool,
    ) -> (Option<String>, Option<usize>) {
        let values = places.key.iter().flat_map(|place| place.select(fragment)).filter(|value| !value.is_null());
        let key = values.map(Value::to_string).reduce(|all, next| all + "," + &next);
        let is_whole = may_open && places.key.is_empty();
        let position = self.latest.get(&(rule, key.clone())).copied().filter(|_| !is_whole);
        (key, position)
    }

    fn open(&mut self, rule: Rule, key: Option<String>, part: OpenPart) -> usize {
        let position = self.parts.len();
        self.parts.push(part);
        self.latest.extend([((rule, key), position), ((rule, None), position)]);
        position
    }

    fn add_to_call(&mut self, fragment: &Value, may_open: bool) -> Result<Option<usize>> {
        let Some(places) = &self.endpoint.calls else { return Ok(None) };
        let (key, position) = self.continued(Rule::Calls, &places.fragments, fragment, may_open);
        let brought = OpenCall::read(places, fragment)?;
        if let Some(OpenPart::Call(call)) = position.and_then(|position| self.parts.get_mut(position))
            && !(may_open && call.is_other_than(&brought, key.is_some()))
        {
            call.extend(brought);
            return Ok(position);
        }
        Ok(may_open.then(|| self.open(Rule::Calls, key, OpenPart::Call(brought))))
    }

    fn add_to_block(&mut self, index: usize, fragment: &Value, may_open: bool) -> Option<usize> {
        let BlockPlaces { fragments, shape, join } = self.endpoint.blocks.get(index)?;
        let (key, position) = self.continued(Rule::Block(index), fragments, fragment, may_open);
        let brought = || shape.as_ref().map_or_else(|| Some(fragment.clone()), |shape| shape.filled_from(fragment));
        if let Some(OpenPart::Block(block, _)) = position.and_then(|position| self.parts.get_mut(position)) {
            extend_block(block, brought()?, join, false);
            return position;
        }
        may_open
            .then(|| self.open(Rule::Block(index), key, OpenPart::Block(brought().unwrap_or_default(), String::new())))
    }
}

fn extend_block(own: &mut Value, brought: Value, join: &[String], is_joined: bool) {
    match (own, brought) {
        (Value::Object(own), Value::Object(brought)) => {
            for (name, value) in brought {
                let is_joined = join.contains(&name);
                extend_block(own.entry(name).or_insert(Value::Null), value, join, is_joined);
            }
        }
        (Value::String(own), Value::String(brought)) if is_joined => own.push_str(&brought),
        (own, brought) if own.is_null() || !is_empty(&brought) => *own = brought,
        _ => {}
    }
}
