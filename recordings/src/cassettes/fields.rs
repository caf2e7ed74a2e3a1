//! The small fields that every kind of cassette has, in each of their spellings.

use super::node::Node;

pub(super) fn method(node: Option<&Node>) -> Result<String, String> {
    // Old Ruby cassettes write it as a symbol.
    let method = node.and_then(Node::text).ok_or("its request has no method")?.trim_start_matches(':');
    Ok(method.to_ascii_uppercase())
}

/// `200`, `"200"` or `"200 OK"`.
pub(super) fn status(node: &Node) -> Option<u16> {
    node.text()?.split(' ').next()?.parse().ok().filter(|status| (200..=599).contains(status))
}

/// Names and values, from a map of values or of lists, or from a list of `{name, value}` or of pairs.
pub(super) fn pairs(node: Option<&Node>) -> Vec<(String, String)> {
    let Some(node) = node else { return Vec::new() };
    let listed = node.list().unwrap_or_default().iter().filter_map(|item| match item.list() {
        Some([name, value]) => Some((name, value)),
        _ => Some((item.get("name")?, item.get("value")?)),
    });
    let mapped = node.members().iter().map(|(name, value)| (name, value));
    listed
        .chain(mapped)
        .flat_map(|(name, value)| {
            let values = value.list().unwrap_or(std::slice::from_ref(value));
            values.iter().filter_map(move |value| Some((name.text()?.to_owned(), value.text()?.to_owned())))
        })
        .collect()
}

pub(super) fn headers(node: Option<&Node>) -> Vec<(String, String)> {
    pairs(node).into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect()
}

pub(super) fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

/// The day of an ISO 8601 or HTTP time, as `2026-01-31`.
pub(super) fn date(time: &str) -> Option<String> {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let words: Vec<&str> = time.split([' ', '-']).take(4).collect();
    let (year, month, day): (u16, usize, u8) = match words.as_slice() {
        [weekday, day, month, year] if weekday.ends_with(',') => {
            (year.parse().ok()?, MONTHS.iter().position(|name| name == month)? + 1, day.parse().ok()?)
        }
        [year, month, day, ..] => (year.parse().ok()?, month.parse().ok()?, day.get(..2)?.parse().ok()?),
        _ => return None,
    };
    let real = (1970..=9999).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    real.then(|| format!("{year}-{month:02}-{day:02}"))
}
