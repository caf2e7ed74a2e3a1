//! Makes the member at a place, where a body lacks it.

use jsonpath_rust::parser::model::{
    Comparable, Comparison, Filter, FilterAtom, JpQuery, Literal, Segment, Selector, SingularQuery,
    SingularQuerySegment,
};
use jsonpath_rust::query::js_path_process;
use serde_json::{Map, Value};

use super::Place;

impl Place {
    /// Writes `value` at this place, making what leads to it. `None` if the place can't be made there.
    pub fn make(&self, root: &mut Value, value: Value) -> Option<()> {
        let mut made = root.clone();
        *reach(&mut made, &self.query.segments)? = value;
        (!self.select(&made).is_empty()).then(|| *root = made)
    }

    /// Adds `item` to the last list that this place searches. `None` if the place then matches nothing.
    pub fn add_item(&self, root: &mut Value, item: Value) -> Option<()> {
        let searches =
            |segment: &Segment| matches!(segment, Segment::Selector(Selector::Wildcard | Selector::Filter(_)));
        let (to_list, _) = self.query.segments.split_at(self.query.segments.iter().rposition(searches)?);
        let mut made = root.clone();
        list(reach(&mut made, to_list)?)?.push(item);
        (!self.select(&made).is_empty()).then(|| *root = made)
    }
}

fn reach<'a>(value: &'a mut Value, segments: &[Segment]) -> Option<&'a mut Value> {
    let Some((segment, rest)) = segments.split_first() else { return Some(value) };
    let Segment::Selector(selector) = segment else { return None };
    let next = match selector {
        Selector::Name(name) => member(value, name)?,
        Selector::Index(index) => {
            let (items, index) = (list(value)?, usize::try_from(*index).ok()?);
            if index == items.len() {
                items.push(Value::Null);
            }
            items.get_mut(index)?
        }
        Selector::Wildcard | Selector::Filter(_) => {
            list(value)?;
            let index = best_item(value, segment, rest);
            let items = list(value)?;
            if index.is_none() {
                items.push(skeleton(selector)?);
            }
            let last = items.len().saturating_sub(1);
            items.get_mut(index.unwrap_or(last))?
        }
        Selector::Slice(..) => return None,
    };
    reach(next, rest)
}

fn member<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    if value.is_null() {
        *value = Map::new().into();
    }
    Some(value.as_object_mut()?.entry(name).or_insert(Value::Null))
}

fn list(value: &mut Value) -> Option<&mut Vec<Value>> {
    if value.is_null() {
        *value = Value::Array(vec![]);
    }
    value.as_array_mut()
}

fn matches<'a>(segments: &[Segment], value: &'a Value) -> Vec<&'a Value> {
    let found = js_path_process(&JpQuery::new(segments.to_vec()), value).unwrap_or_default();
    found.into_iter().map(|found| found.val).collect()
}

/// Among the items that `segment` selects, the first that has the most of `rest` already.
fn best_item(items: &Value, segment: &Segment, rest: &[Segment]) -> Option<usize> {
    let depth = |item: &&Value| (1..=rest.len()).take_while(|n| !matches(rest.split_at(*n).0, item).is_empty()).count();
    let best = matches(std::slice::from_ref(segment), items).into_iter().rev().max_by_key(depth)?;
    items.as_array()?.iter().position(|item| std::ptr::eq(item, best))
}

/// The least item that passes a filter.
fn skeleton(selector: &Selector) -> Option<Value> {
    let mut item = Value::Null;
    if let Selector::Filter(filter) = selector {
        let filter = if let Filter::Or(choices) = filter { choices.first()? } else { filter };
        for (names, value) in equalities(filter) {
            *names.iter().try_fold(&mut item, |value, name| member(value, name))? = value;
        }
    }
    Some(item)
}

/// The `@.name == literal` tests that all must hold for a filter to pass.
pub(crate) fn equalities(filter: &Filter) -> Vec<(Vec<String>, Value)> {
    match filter {
        Filter::And(parts) => parts.iter().flat_map(equalities).collect(),
        Filter::Or(parts) if parts.len() == 1 => parts.iter().flat_map(equalities).collect(),
        Filter::Atom(FilterAtom::Filter { expr, not: false }) => equalities(expr),
        Filter::Atom(FilterAtom::Comparison(comparison)) => equality(comparison).into_iter().collect(),
        _ => vec![],
    }
}

fn equality(comparison: &Comparison) -> Option<(Vec<String>, Value)> {
    let (Comparison::Eq(Comparable::SingularQuery(SingularQuery::Current(path)), Comparable::Literal(literal))
    | Comparison::Eq(Comparable::Literal(literal), Comparable::SingularQuery(SingularQuery::Current(path)))) =
        comparison
    else {
        return None;
    };
    let name = |segment: &SingularQuerySegment| match segment {
        SingularQuerySegment::Name(name) => Some(name.clone()),
        SingularQuerySegment::Index(_) => None,
    };
    let value = match literal {
        Literal::Int(number) => Value::from(*number),
        Literal::Float(number) => Value::from(*number),
        Literal::String(text) => Value::from(text.as_str()),
        Literal::Bool(flag) => Value::from(*flag),
        Literal::Null => Value::Null,
    };
    Some((path.iter().map(name).collect::<Option<_>>()?, value))
}
