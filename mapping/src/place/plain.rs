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
        let longer =
            |places: Vec<String>| places.iter().flat_map(|place| STEPS.map(|step| format!("{place}{step}"))).collect();
        let places = std::iter::successors(Some(vec![String::new()]), |places| Some(longer(places.clone())));
        let mut quick = 0;
        for place in places.take(4).flatten() {
            let Ok(query) = parse_json_path(&format!("${place}")) else { continue };
            let theirs: Vec<_> =
                js_path_process(&query, &document).unwrap().into_iter().map(|found| found.val).collect();
            if let Some(own) = select(&query.segments, &document) {
                assert_eq!(own, theirs, "{place}");
                quick += 1;
            }
        }
        assert!(quick >= 1 + 5 + 25 + 125, "{quick}");
    }
}
