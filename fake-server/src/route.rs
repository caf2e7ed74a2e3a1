//! The markers that a client adds to its base URL.

use crate::Received;

const TEST_HEADER: &str = "x-wireproof-test";
const CASE_HEADER: &str = "x-wireproof-case";

/// A request's target, taken apart. Markers may stand anywhere in the path, since SDKs differ in how much of it they
/// take for the base URL.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Route<'a> {
    /// From `/_test/NAME`, or the header.
    pub(crate) test: &'a str,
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
                TEST_HEADER => route.test = value.to_str().unwrap_or_default(),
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
                "_test" => self.test = segments.next().unwrap_or_default(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_taken_from_anywhere_in_the_path_but_not_the_query() {
        for target in ["/_test/a/_case/b/v1/chat?x=/_test/c", "/v1/_case/b/_test/a/chat?x=/_test/c"] {
            let request = Received::new("POST", target, "");
            let route = Route::of(&request);
            assert_eq!((route.test, route.case, route.control), ("a", Some("b"), None));
            assert_eq!(route.unmarked.as_deref(), Some("/v1/chat?x=/_test/c"));
        }
    }
}
