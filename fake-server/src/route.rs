//! The markers that a client adds to its base URL.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::Received;

const TEST_HEADER: &str = "x-wireproof-test";
const CASE_HEADER: &str = "x-wireproof-case";

/// A request's target, taken apart. Markers may stand anywhere in the path, since SDKs differ in how much of it they
/// take for the base URL.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Route<'a> {
    /// From `/_test/NAME`, or the header, as it was sent.
    pub(crate) test: Cow<'a, str>,
    /// From `/_for/NAME`.
    pub(crate) package: Option<&'a str>,
    /// From `/_case/NAME`.
    pub(crate) case_in_url: &'a str,
    /// From the header, or else from the URL.
    pub(crate) case: Option<&'a str>,
    /// From `/_wireproof/VERB`.
    pub(crate) control: Option<&'a str>,
    /// The target without its markers, if it had any.
    pub(crate) unmarked: Option<String>,
}

impl<'a> Route<'a> {
    pub(crate) fn of(request: &'a Received) -> Self {
        let mut route = Self::default();
        if request.target.starts_with('/') && request.target.contains("/_") {
            route.read_markers(&request.target);
        }
        route.case = Some(route.case_in_url).filter(|case| !case.is_empty());
        // One pass over a few headers costs less than hashing two names.
        for (name, value) in &request.headers {
            match name.as_str() {
                TEST_HEADER => route.test = text_of(value.as_bytes()),
                CASE_HEADER => route.case = Some(value.to_str().unwrap_or_default()),
                _ => {}
            }
        }
        route
    }

    fn read_markers(&mut self, target: &'a str) {
        let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
        let mut unmarked = String::new();
        let mut segments = path.split('/').skip(1);
        while let Some(segment) = segments.next() {
            match segment {
                "_test" => {
                    let count = segments_of_name(segments.clone());
                    self.test = Vec::from_iter(segments.by_ref().take(count)).join("/").into();
                }
                "_for" => self.package = segments.next(),
                "_case" => self.case_in_url = segments.next().unwrap_or_default(),
                "_wireproof" => self.control = Some(segments.next().unwrap_or_default()),
                _ => unmarked.extend(["/", segment]),
            }
        }
        if unmarked.is_empty() {
            unmarked.push('/');
        }
        self.unmarked = Some(unmarked + query);
    }
}

/// A test's name, the same whether or not its client percent-encoded it.
pub(crate) fn decoded(name: &str) -> Cow<'_, str> {
    percent_decode_str(name).decode_utf8().unwrap_or(name.into())
}

/// A header's value. Some clients write it as UTF-8, and others as Latin-1.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::from)
}

/// How many segments a test's name takes: one, unless it is a pytest node id such as `tests/test_a.py::test_b[c/d]`.
fn segments_of_name<'a>(segments: impl Iterator<Item = &'a str>) -> usize {
    let (mut is_node_id, mut open_brackets) = (false, 0_usize);
    for (segment, count) in segments.map(decoded).zip(1..) {
        is_node_id |= segment.contains(".py::");
        open_brackets = (open_brackets + segment.matches('[').count()).saturating_sub(segment.matches(']').count());
        if is_node_id && open_brackets == 0 {
            return count;
        }
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_taken_from_anywhere_in_the_path_but_not_the_query() {
        for target in ["/_for/p/_test/a/_case/b/v1/chat?x=/_test/c", "/v1/_case/b/_test/a/_for/p/chat?x=/_test/c"] {
            let request = Received::new("POST", target, "");
            let route = Route::of(&request);
            assert_eq!((&*route.test, route.case, route.package, route.control), ("a", Some("b"), Some("p"), None));
            assert_eq!(route.unmarked.as_deref(), Some("/v1/chat?x=/_test/c"));
        }
    }

    #[test]
    fn a_node_id_is_one_name_however_it_is_encoded() {
        for name in ["t/test_a.py::b[c/é]", "t/test_a.py%3A%3Ab%5Bc/%C3%A9%5D", "t%2Ftest_a.py%3A%3Ab%5Bc%2F%C3%A9%5D"]
        {
            let request = Received::new("POST", format!("/_test/{name}/model/arn::x/chat"), "");
            let route = Route::of(&request);
            assert_eq!(decoded(&route.test), "t/test_a.py::b[c/é]");
            assert_eq!(route.unmarked.as_deref(), Some("/model/arn::x/chat"));
        }
    }
}
