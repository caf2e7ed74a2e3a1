//! A quick way to select with places that are only names, indexes and wildcards, as most are. The library builds a
//! path string at every step of a query, which doubles the time to read a long stream. A test holds the two to the
//! same results.

use jsonpath_rust::parser::model::{Segment, Selector};
use serde_json::Value;

/// What `segments` match, if they are all plain.
pub(super) fn select<'a>(segments: &[Segment], root: &'a Value) -> Option<Vec<&'a Value>> {
    let is_plain = |segment: &Segment| {
        matches!(segment, Segment::Selector(Selector::Name(_) | Selector::Index(0..) | Selector::Wildcard))
    };
    segments.iter().all(is_plain).then(|| {
        let mut found = vec![];
        walk(segments, root, &mut found);
        found
    })
}

fn walk<'a>(segments: &[Segment], value: &'a Value, found: &mut Vec<&'a Value>) {
    let Some((first, rest)) = segments.split_first() else { return found.push(value) };
    let enter = |child| walk(rest, child, found);
    match (first, value) {
        (Segment::Selector(Selector::Name(name)), _) => value.get(name).into_iter().for_each(enter),
        (Segment::Selector(Selector::Index(index)), _) => {
            usize::try_from(*index).ok().and_then(|index| value.get(index)).into_iter().for_each(enter);
        }
        (_, Value::Array(items)) => items.iter().for_each(enter),
        (_, Value::Object(members)) => members.values().for_each(enter),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use jsonpath_rust::parser::parse_json_path;
    use jsonpath_rust::query::js_path_process;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_short_place_reads_as_it_does_in_the_library() {
        const STEPS: [&str; 12] = [".a", ".b_2", "[0]", "[1]", "[*]", ".*", "['a']", "[-1]", "[01]", ".é", " ", "."];
        let leaf = json!({ "b_2": [1, null], "a": { "a": [], "0": 2 }, "é": 3 });
        let document = json!([{ "b_2": [leaf, [leaf]], "a": leaf }, [leaf, "text"]]);
        let queries = |steps: &[&str]| {
            let longer = |places: &Vec<String>| {
                Some(places.iter().flat_map(|place| steps.iter().map(move |step| format!("{place}{step}"))).collect())
            };
            let places = std::iter::successors(Some(vec!["$".to_owned()]), longer).take(4).flatten();
            Vec::from_iter(places.filter_map(|place| Some((parse_json_path(&place).ok()?, place))))
        };
        for (query, place) in queries(&STEPS) {
            let theirs: Vec<_> =
                js_path_process(&query, &document).unwrap().into_iter().map(|found| found.val).collect();
            assert!(select(&query.segments, &document).is_none_or(|own| own == theirs), "{place}");
        }
        let quick =
            queries(&STEPS[..5]).iter().filter(|(query, _)| select(&query.segments, &document).is_some()).count();
        assert_eq!(quick, 1 + 5 + 25 + 125);
    }
}
