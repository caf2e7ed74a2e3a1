//! Compares the output that a page shows with what was printed.

const GAP: &str = "…";

/// A `…` alone on a line stands for any number of lines, and one within a line for any part of that line.
pub fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([GAP, rest @ ..], _) => (0..=printed.len()).any(|left_out| matches(rest, &printed[left_out..])),
        ([line, rest @ ..], [first, others @ ..]) => line_matches(line, first.trim_end()) && matches(rest, others),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once(GAP) else { return shown == printed };
    let Some(printed) = printed.strip_prefix(start) else { return false };
    (0..=printed.len()).filter_map(|left_out| printed.get(left_out..)).any(|end| line_matches(rest, end))
}

#[test]
fn only_a_gap_leaves_lines_out() {
    assert!(matches(&["a", "…", "d", "…"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "c"], &["a", "b", "c"]));
    assert!(!matches(&["a"], &["a", "b"]));
    assert!(!matches(&[], &["a"]));
    assert!(!matches(&["…", "b", "…", "a"], &["a", "b"]));
}

#[test]
fn a_gap_within_a_line_stays_in_that_line() {
    assert!(matches(&["a…c…"], &["a · c · d"]));
    assert!(!matches(&["a…c"], &["a · c · d"]));
    assert!(!matches(&["a…c"], &["a", "c"]));
}
