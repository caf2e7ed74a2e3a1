//! What only a file's text shows, and its values don't. JSON is YAML too, and only YAML's parser says where each part is.

use std::collections::HashSet;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span};

use super::members::Mistake;

/// A line, how many of its characters come first, and a length.
pub(super) type Position = (usize, usize, usize);

fn position_of(span: Span) -> Position {
    (span.start.line(), span.start.col(), span.end.col().saturating_sub(span.start.col()).max(1))
}

/// The first thing that would be read as other than its writer may have meant: a key given twice, or digits such as
/// a postcode's, whose leading zero a number loses.
pub(super) fn first_ambiguity(text: &str) -> Option<(Mistake, Position)> {
    // For each open list or map: a map's keys so far, and how many children it has had.
    let mut open = Vec::<(Option<HashSet<String>>, usize)>::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar { value, style, .. } = &event {
            if let Some((Some(keys), _)) = open.last_mut().filter(|(_, children)| children % 2 == 0) {
                if !keys.insert(value.to_string()) {
                    let mistake = Mistake::new(format!("`{value}` is given twice")).remedy("remove one");
                    return Some((mistake, position_of(span)));
                }
            } else if matches!(style, ScalarStyle::Plain { .. }) && has_leading_zero(value) {
                let mistake = Mistake::new(format!("as a number, {value} would lose its leading zero"));
                return Some((mistake.remedy("put it in quotes, or leave the zero out"), position_of(span)));
            }
        }
        match event {
            Event::SequenceStart { .. } => open.push((None, 0)),
            Event::MappingStart { .. } => open.push((Some(HashSet::new()), 0)),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::Scalar { .. } | Event::Alias { .. } => {
                if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                    open.pop();
                }
                open.last_mut().into_iter().for_each(|(_, children)| *children += 1);
            }
            _ => {}
        }
    }
    None
}

fn has_leading_zero(text: &str) -> bool {
    let rest = text.trim_start_matches(['+', '-']).strip_prefix('0');
    rest.is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The last key, or list item, that `keys` lead through.
pub(super) fn find(text: &str, keys: &[String]) -> Position {
    /// A list or map whose end hasn't come yet. A map's keys and values alternate.
    struct Open {
        is_map: bool,
        children: usize,
    }
    let (mut open, mut found, mut position) = (Vec::<Open>::new(), 0, (1, 0, 1));
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let (text, opens_map) = match &event {
            Event::Scalar { value, .. } => (Some(&**value), None),
            Event::Alias { .. } => (None, None),
            Event::SequenceStart { .. } => (None, Some(false)),
            Event::MappingStart { .. } => (None, Some(true)),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } if open.len() <= found + 1 => break,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let depth = open.len();
        if let Some(parent) = open.last_mut() {
            let Some(key) = keys.get(found) else { break };
            let is_wanted = if parent.is_map {
                parent.children % 2 == 0 && text == Some(key)
            } else {
                parent.children.to_string() == *key
            };
            if depth == found + 1 && is_wanted {
                found += 1;
                position = position_of(span);
            }
            parent.children += 1;
        }
        open.extend(opens_map.map(|is_map| Open { is_map, children: 0 }));
    }
    position
}
