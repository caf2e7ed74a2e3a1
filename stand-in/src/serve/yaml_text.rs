//! What only a file's text shows, and its values don't. JSON is YAML too, and only YAML's parser says where each part is.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};
use wireproof_mapping::{Error, Location, Result};

use super::members::Mistake;

/// A line, how many of its characters come first, and a length.
pub(super) type Position = (usize, usize, usize);

/// A scalar or an alias, or the start of a list or map.
struct Node<'a> {
    /// How many lists and maps are around it.
    depth: usize,
    role: Role,
    /// A scalar's.
    text: Option<Cow<'a, str>>,
    is_unquoted: bool,
    /// Whether nothing was written for it, so that it reads as null.
    is_omitted: bool,
    /// The text that follows it.
    rest: &'a str,
    position: Position,
}

#[derive(PartialEq)]
enum Role {
    Root,
    Item(usize),
    Key,
    Value,
}

/// The nodes in order, as far as the text can be read.
fn nodes(source: &str) -> impl Iterator<Item = Node<'_>> {
    /// A list or map whose end hasn't come yet. A map's keys and values alternate.
    struct Open {
        is_map: bool,
        children: usize,
    }
    let mut open = Vec::<Open>::new();
    Parser::new_from_str(source).map_while(Result::ok).filter_map(move |(event, span)| {
        let (text, is_unquoted, opens_map) = match event {
            Event::Scalar { value, style, .. } => (Some(value), matches!(style, ScalarStyle::Plain { .. }), None),
            Event::Alias { .. } => (None, false, None),
            Event::SequenceStart { .. } => (None, false, Some(false)),
            Event::MappingStart { .. } => (None, false, Some(true)),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                return None;
            }
            _ => return None,
        };
        let role = match open.last() {
            None => Role::Root,
            Some(Open { is_map: false, children }) => Role::Item(*children),
            Some(Open { children, .. }) if children % 2 == 0 => Role::Key,
            Some(_) => Role::Value,
        };
        let depth = open.len();
        if let Some(parent) = open.last_mut() {
            parent.children += 1;
        }
        open.extend(opens_map.map(|is_map| Open { is_map, children: 0 }));
        let position = (span.start.line(), span.start.col(), span.end.col().saturating_sub(span.start.col()).max(1));
        let is_omitted = is_unquoted && text.as_deref() == Some("~") && span.slice(source) != Some("~");
        let rest = span.end.byte_offset().and_then(|end| source.get(end..)).unwrap_or_default();
        Some(Node { depth, role, text, is_unquoted, is_omitted, rest, position })
    })
}

pub(super) fn location(file: &str, source: &str, (line, skipped, length): Position) -> Location {
    let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let offset = |count: usize| text.chars().take(count).map(char::len_utf8).sum::<usize>();
    let mut location = Location::at_line(file, source, line, offset(skipped) + 1);
    location.span.end = offset(skipped + length).clamp(location.span.start, location.text.len());
    location
}

/// Fails with `code` if a file of YAML or JSON is ambiguous, as when it gives a key twice.
pub fn refuse_ambiguity(code: &'static str, file: &str, text: &str) -> Result<()> {
    let Some((mistake, position)) = first_ambiguity(text) else { return Ok(()) };
    let error = Error::new(code, mistake.message).at(location(file, text, position));
    Err(mistake.remedy.into_iter().fold(error, Error::remedy))
}

/// The first thing that would be read as other than its writer may have meant: a key given twice or without a value,
/// a text that a `#` cuts short, or digits such as a postcode's, whose leading zero a number loses.
fn first_ambiguity(text: &str) -> Option<(Mistake, Position)> {
    // The keys so far of each list or map around the node.
    let mut keys = Vec::new();
    let mut last_key = None;
    nodes(text).find_map(|node| {
        keys.resize_with(node.depth, HashSet::new);
        let text = node.text?;
        let mistake = match node.role {
            Role::Key if keys.last_mut()?.insert(text.clone()) => {
                last_key = Some((text, node.rest, node.position));
                return None;
            }
            Role::Value if node.is_omitted => {
                let (key, rest, position) = last_key.take()?;
                let remedy = match rest.trim_start().starts_with(':') {
                    true => "fill it in, or remove it",
                    false => "inside { }, put a text that holds a comma in quotes, and a space after each key's colon",
                };
                return Some((Mistake::new(format!("`{key}` is empty")).remedy(remedy), position));
            }
            Role::Key => Mistake::new(format!("`{text}` is given twice")).remedy("remove one"),
            _ if node.is_unquoted && !node.is_omitted && goes_on_after_hash(node.rest) => {
                Mistake::new(format!("the `#` after `{text}` starts a comment, which cuts the text short"))
                    .remedy("put the text in quotes or, if it is a comment, a space after the `#`")
            }
            _ if node.is_unquoted && has_leading_zero(&text) => {
                Mistake::new(format!("as a number, {text} would lose its leading zero"))
                    .remedy("put it in quotes, or leave the zero out")
            }
            _ => return None,
        };
        Some((mistake, node.position))
    })
}

/// As in `order #12`. A comment that is meant has a space after its sign, or more signs.
fn goes_on_after_hash(rest: &str) -> bool {
    rest.trim_start_matches([' ', '\t']).strip_prefix('#').is_some_and(|after| after.starts_with(char::is_alphanumeric))
}

fn has_leading_zero(text: &str) -> bool {
    let rest = text.trim_start_matches(['+', '-']).strip_prefix('0');
    rest.is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The last key, or list item, that `keys` lead through.
pub(super) fn find(text: &str, keys: &[String]) -> Position {
    let (mut found, mut position) = (0, (1, 0, 1));
    for node in nodes(text) {
        let has_left_found = node.depth < found || (node.depth == found && found > 0 && node.role != Role::Value);
        let Some(key) = keys.get(found).filter(|_| !has_left_found) else { break };
        let is_wanted = match node.role {
            Role::Key => node.text.as_deref() == Some(key),
            Role::Item(index) => index.to_string() == *key,
            Role::Root | Role::Value => false,
        };
        if node.depth == found + 1 && is_wanted {
            (found, position) = (found + 1, node.position);
        }
    }
    position
}
