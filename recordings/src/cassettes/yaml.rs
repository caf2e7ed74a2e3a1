//! YAML as recorders write it. It is read from the parser's events, because a serde value would lose
//! `!binary` tags and stop at Python's object tags. No tag makes anything run.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::body;
use super::error::{CassetteError, MAX_CASSETTE};
use super::node::{MAX_VALUES, Node};

const MAX_DEPTH: usize = 128;
/// Recorders use aliases only for the odd repeated header or body.
const MAX_ALIASED_VALUES: usize = 1_000_000;

/// What a node would take with every alias in it written out.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
    depth: usize,
}

/// A list or map whose end hasn't come yet. A map's keys and values alternate.
struct Open {
    is_map: bool,
    anchor: usize,
    children: Vec<Node>,
    size: Size,
}

#[derive(Default)]
struct Builder {
    documents: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, (Node, Size)>,
    values: usize,
    aliased_values: usize,
    bytes: usize,
}

/// Every document of a YAML file.
pub(super) fn documents(text: &str) -> Result<Vec<Node>, CassetteError> {
    let at = |marker: &Marker, problem: String| CassetteError::malformed(problem, marker.line(), marker.col() + 1);
    let mut builder = Builder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| at(error.marker(), format!("it isn't YAML: {}", error.info())))?;
        builder.take(event).map_err(|problem| at(&span.start, problem))?;
    }
    Ok(builder.documents)
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.count(1, value.len())?;
                let size = Size { values: 1, bytes: value.len(), depth: 0 };
                self.add(scalar(&value, style, tag.as_deref())?, size, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, size) = self.anchors.get(&anchor_id).cloned().ok_or("an alias refers to itself")?;
                self.aliased_values += size.values;
                if self.aliased_values > MAX_ALIASED_VALUES {
                    return Err(format!("its aliases expand past the limit of {MAX_ALIASED_VALUES} values"));
                }
                self.count(size.values, size.bytes)?;
                self.add(node, size, 0)
            }
            Event::SequenceStart { anchor_id, .. } => self.start(false, anchor_id),
            Event::MappingStart { anchor_id, .. } => self.start(true, anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            _ => Ok(()),
        }
    }

    fn count(&mut self, values: usize, bytes: usize) -> Result<(), String> {
        self.values += values;
        self.bytes += bytes;
        if self.values > MAX_VALUES {
            return Err(format!("it holds more than the limit of {MAX_VALUES} values"));
        }
        if self.bytes > MAX_CASSETTE {
            return Err("its aliases expand past the cassette limit of 256 MiB".to_owned());
        }
        Ok(())
    }

    fn start(&mut self, is_map: bool, anchor: usize) -> Result<(), String> {
        self.count(1, 0)?;
        self.check_depth(1)?;
        self.open.push(Open { is_map, anchor, children: Vec::new(), size: Size { values: 1, bytes: 0, depth: 1 } });
        Ok(())
    }

    fn end(&mut self) -> Result<(), String> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let node = if open.is_map { map(open.children) } else { Node::List(open.children.into()) };
        self.add(node, open.size, open.anchor)
    }

    fn check_depth(&self, more: usize) -> Result<(), String> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(format!("it nests deeper than the limit of {MAX_DEPTH}"));
        }
        Ok(())
    }

    fn add(&mut self, node: Node, size: Size, anchor: usize) -> Result<(), String> {
        self.check_depth(size.depth)?;
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.children.push(node);
                parent.size.values += size.values;
                parent.size.bytes += size.bytes;
                parent.size.depth = parent.size.depth.max(size.depth + 1);
            }
            None => self.documents.push(node),
        }
        Ok(())
    }
}

fn scalar(value: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Node, String> {
    Ok(match tag.map(Tag::suffix) {
        Some("binary" | "python/bytes" | "tag:yaml.org,2002:binary") => {
            Node::Bytes(body::base64(value).ok_or("a binary value isn't base64")?.into())
        }
        Some("int" | "float" | "bool" | "null" | "python/long") => Node::Plain(value.into()),
        None if matches!(style, ScalarStyle::Plain { .. }) => Node::Plain(value.into()),
        _ => Node::Text(value.into()),
    })
}

/// Pairs keys with values, and adds the members of a `<<` merge that the map doesn't set itself.
fn map(children: Vec<Node>) -> Node {
    let mut members = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match (&key, &value) {
            (Node::Plain(name), Node::Map(others)) if &**name == "<<" => merged.extend_from_slice(others),
            _ => members.push((key, value)),
        }
    }
    if !merged.is_empty() {
        let own: std::collections::HashSet<_> = members.iter().filter_map(|(key, _)| key.text()).collect();
        merged.retain(|(key, _)| key.text().is_none_or(|name| !own.contains(name)));
        members.append(&mut merged);
    }
    Node::Map(members.into())
}
