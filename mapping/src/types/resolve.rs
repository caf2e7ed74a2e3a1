//! Checks a place against a type, and turns its field names into wire spellings.

use jsonpath_rust::parser::model::{
    Comparable, Comparison, Filter, FilterAtom, Literal, Segment, Selector, SingularQuery, SingularQuerySegment, Test,
};
use serde_json::Value;

use super::Node;
use crate::Place;
use crate::nearest::suggest;
use crate::place::Typed;
use crate::place::make::equalities;

/// What is wrong with a place, and how to mend it.
#[derive(Debug)]
pub(crate) struct Mismatch {
    pub message: String,
    pub remedy: String,
}

type Resolved<'a> = Result<Option<Node<'a>>, Mismatch>;

/// Resolves `place` from `root`, which for a stream is one event. `None` where the types stop describing it.
pub(crate) fn resolve<'a>(place: &mut Place, root: &Node<'a>, in_events: bool) -> Resolved<'a> {
    let mut node = root.clone();
    let (mut siblings, mut in_union, mut required) = (None, false, false);
    for (position, segment) in place.query.segments.iter_mut().enumerate() {
        siblings = match segment {
            Segment::Selector(Selector::Name(name)) => Some((name.clone(), other_names(&node, name))),
            _ => None,
        };
        in_union = node.is_union();
        required = siblings.as_ref().and_then(|(name, _)| node.spelling(name)).is_some_and(|wire| node.requires(wire));
        let next = match segment {
            Segment::Selector(selector) if in_events && position == 0 => among(selector, node)?,
            segment => step(segment, &node)?,
        };
        let Some(next) = next else { return Ok(None) };
        node = next;
    }
    place.typed =
        Typed { kinds: node.kinds(), words: node.words(), closed: node.is_closed(), siblings, in_union, required };
    Ok(Some(node))
}

fn other_names(node: &Node<'_>, name: &str) -> Vec<String> {
    let own = node.spelling(name);
    let mut names: Vec<String> =
        node.properties().map(|(wire, _)| wire).filter(|wire| Some(*wire) != own).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

fn step<'a>(segment: &mut Segment, node: &Node<'a>) -> Resolved<'a> {
    match segment {
        Segment::Selector(selector) => select(selector, node),
        Segment::Selectors(selectors) => {
            selectors.iter_mut().try_for_each(|selector| select(selector, node).map(drop))?;
            Ok(None)
        }
        Segment::Descendant(_) => Ok(None),
    }
}

fn select<'a>(selector: &mut Selector, node: &Node<'a>) -> Resolved<'a> {
    match selector {
        Selector::Name(name) => member(name, node).map(Some),
        Selector::Index(_) | Selector::Slice(..) => node.items().map(Some).ok_or_else(|| not_a_list(node)),
        Selector::Wildcard | Selector::Filter(_) => among(selector, node.children().ok_or_else(|| not_a_list(node))?),
    }
}

/// The items that a wildcard or filter leaves.
fn among<'a>(selector: &mut Selector, mut item: Node<'a>) -> Resolved<'a> {
    if let Selector::Filter(filter) = selector {
        check_filter(filter, &item)?;
        for (names, value) in equalities(filter) {
            if let [name] = names.as_slice() {
                item.narrow(name, &value);
            }
        }
    }
    Ok(Some(item))
}

fn member<'a>(name: &mut String, node: &Node<'a>) -> Result<Node<'a>, Mismatch> {
    if let Some(wire) = node.spelling(name) {
        wire.clone_into(name);
    }
    node.member(name).ok_or_else(|| {
        let fields = node.properties().filter_map(|(_, schema)| schema.get("x-field")?.as_str());
        let mut known: Vec<&str> = node.properties().map(|(wire, _)| wire).chain(fields).collect();
        known.sort_unstable();
        known.dedup();
        let remedy = match node.items() {
            Some(_) if known.is_empty() => format!("it is a list here: write `[0].{name}` or `[*].{name}`"),
            _ if known.is_empty() => "end the place before it, or add the member to types.json".to_owned(),
            _ => suggest(name, &known),
        };
        Mismatch { message: format!("has no member `{name}` there"), remedy }
    })
}

fn not_a_list(node: &Node<'_>) -> Mismatch {
    let kinds = node.kinds().unwrap_or_default();
    Mismatch {
        message: format!("has {kinds} where the place looks for a list"),
        remedy: "remove the brackets".to_owned(),
    }
}

fn check_filter(filter: &mut Filter, item: &Node<'_>) -> Result<(), Mismatch> {
    match filter {
        Filter::And(parts) | Filter::Or(parts) => parts.iter_mut().try_for_each(|part| check_filter(part, item)),
        Filter::Atom(FilterAtom::Filter { expr, .. }) => check_filter(expr, item),
        Filter::Atom(FilterAtom::Test { expr, .. }) => {
            let Test::RelQuery(segments) = &mut **expr else { return Ok(()) };
            let mut node = Some(item.clone());
            for segment in segments {
                node = node.map_or(Ok(None), |node| step(segment, &node))?;
            }
            Ok(())
        }
        Filter::Atom(FilterAtom::Comparison(comparison)) => {
            let tests_a_word = matches!(**comparison, Comparison::Eq(..) | Comparison::Ne(..));
            let (Comparison::Eq(left, right)
            | Comparison::Ne(left, right)
            | Comparison::Gt(left, right)
            | Comparison::Gte(left, right)
            | Comparison::Lt(left, right)
            | Comparison::Lte(left, right)) = &mut **comparison;
            match (compared(left, item)?.or(compared(right, item)?), &*left, &*right) {
                (Some(node), Comparable::Literal(Literal::String(word)), _)
                | (Some(node), _, Comparable::Literal(Literal::String(word)))
                    if tests_a_word && node.is_closed() =>
                {
                    check_word(&word.as_str().into(), &node.words())
                }
                _ => Ok(()),
            }
        }
    }
}

fn compared<'a>(side: &mut Comparable, item: &Node<'a>) -> Resolved<'a> {
    let Comparable::SingularQuery(SingularQuery::Current(segments)) = side else { return Ok(None) };
    let next = |node: Node<'a>, segment: &mut SingularQuerySegment| match segment {
        SingularQuerySegment::Name(name) => member(name, &node),
        SingularQuerySegment::Index(_) => node.items().ok_or_else(|| not_a_list(&node)),
    };
    segments.iter_mut().try_fold(item.clone(), next).map(Some)
}

/// Checks that a value is one of an enum's words.
pub(crate) fn check_word(value: &Value, words: &[Value]) -> Result<(), Mismatch> {
    if words.contains(value) {
        return Ok(());
    }
    let known: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
    let remedy = suggest(value.as_str().unwrap_or_default(), &known);
    Err(Mismatch { message: format!("has no value {value} there"), remedy })
}
