//! An endpoint's path: filled in for a request, and recognised in one.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Error, Result, codes};

const MODEL: &str = "{model}";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Debug)]
pub(crate) struct PathTemplate(String);

impl PathTemplate {
    pub fn parse(path: &str) -> Result<Self, &'static str> {
        let fixed = path.replace(MODEL, "m");
        if !fixed.starts_with('/') || fixed.starts_with("//") {
            Err("a path starts with one `/`")
        } else if percent_decode_str(&fixed).decode_utf8_lossy().contains("..") {
            Err("a path has no `..`")
        } else if fixed.contains(['{', '}']) {
            Err("the only value that a path may hold is `{model}`")
        } else if !fixed.chars().all(|c| c.is_ascii_graphic() && !"#\\".contains(c)) {
            Err("a path has only visible ASCII characters, and no `#` or `\\`")
        } else {
            Ok(Self(path.to_owned()))
        }
    }

    pub fn render(&self, model: &str) -> Result<String> {
        // A URL parser folds these away, encoded or not.
        if self.0.contains(MODEL) && ["", ".", ".."].contains(&model) {
            return Err(
                Error::new(codes::AI_BAD_CALL, format!("`{model}` isn't a model's name")).remedy("name a model")
            );
        }
        Ok(self.0.replace(MODEL, &utf8_percent_encode(model, RESERVED).to_string()))
    }

    /// Whether a request's target ends in this path, on any base and API version, and with which model if any.
    pub fn recognise(&self, target: &str) -> Option<Option<String>> {
        let (own, path) = (without_version(without_query(&self.0)), without_query(target));
        let Some((before, after)) = own.split_once(MODEL) else { return path.ends_with(own).then_some(None) };
        let path = percent_decode_str(path).decode_utf8_lossy();
        let (_, model) = path.strip_suffix(after)?.rsplit_once(before)?;
        Some(Some(model.to_owned()))
    }
}

fn without_query(target: &str) -> &str {
    target.split_once('?').map_or(target, |(path, _)| path)
}

fn without_version(path: &str) -> &str {
    let version = path.split('/').nth(1).filter(|first| is_version(first));
    version.and_then(|version| path.get(version.len() + 1..)).filter(|rest| !rest.is_empty()).unwrap_or(path)
}

/// Whether a path segment names an API version, such as `v1` or `v2beta`.
pub fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.chars().all(|c| c.is_ascii_alphanumeric())
    })
}
