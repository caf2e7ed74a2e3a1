//! An endpoint's path: filled in for a request, and recognised in one.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Error, Result, codes};

const MODEL: &str = "{model}";
/// A model whose slashes are the path's own, as RFC 6570 spells that.
const MODEL_WITH_SLASHES: &str = "{+model}";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const RESERVED_BESIDE_SLASHES: &AsciiSet = &RESERVED.remove(b'/').remove(b'@').remove(b':');

#[derive(Debug)]
pub(crate) struct PathTemplate(String);

impl PathTemplate {
    pub fn parse(path: &str) -> Result<Self, &'static str> {
        let fixed = path.replace(MODEL, "m").replace(MODEL_WITH_SLASHES, "m");
        if !fixed.starts_with('/') || fixed.starts_with("//") {
            Err("a path starts with one `/`")
        } else if percent_decode_str(&fixed).decode_utf8_lossy().contains("..") {
            Err("a path has no `..`")
        } else if fixed.contains(['{', '}']) {
            Err("the only value that a path may hold is `{model}`, or `{+model}` to keep its slashes")
        } else if path.starts_with("/{+") {
            Err("`{+model}` needs a fixed part before it, such as the host's last, to tell where the model starts")
        } else if !fixed.chars().all(|c| c.is_ascii_graphic() && !"#\\".contains(c)) {
            Err("a path has only visible ASCII characters, and no `#` or `\\`")
        } else {
            Ok(Self(path.to_owned()))
        }
    }

    pub fn has_model(&self) -> bool {
        self.0.contains('{')
    }

    pub fn render(&self, model: &str) -> Result<String> {
        // A URL parser folds these away, encoded or not.
        let is_folded = |segment: &str| ["", ".", ".."].contains(&segment);
        let keeps_slashes = self.0.contains(MODEL_WITH_SLASHES);
        if (self.has_model() && is_folded(model)) || (keeps_slashes && model.split('/').any(is_folded)) {
            return Err(
                Error::new(codes::AI_BAD_CALL, format!("`{model}` isn't a model's name")).remedy("name a model")
            );
        }
        let encoded = |reserved| utf8_percent_encode(model, reserved).to_string();
        Ok(self.0.replace(MODEL, &encoded(RESERVED)).replace(MODEL_WITH_SLASHES, &encoded(RESERVED_BESIDE_SLASHES)))
    }

    /// Whether a request's target ends in this path, on any base and API version, and with which model if any.
    pub fn recognise(&self, target: &str) -> Option<Option<String>> {
        let (own, path) = (without_version(without_query(&self.0)), without_query(target));
        if let Some((before, after)) = own.split_once(MODEL_WITH_SLASHES) {
            // Such a provider doesn't take an escaped slash for a slash.
            let path = path.replace("%2F", "%252F").replace("%2f", "%252f");
            let path = percent_decode_str(&path).decode_utf8_lossy();
            return Some(Some(path.strip_suffix(after)?.split_once(before)?.1.to_owned()));
        }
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
    let rest = version.and_then(|version| path.get(version.len() + 1..));
    rest.filter(|rest| !rest.is_empty() && !rest.starts_with("/{+")).unwrap_or(path)
}

/// Whether a path segment names an API version, such as `v1` or `v2beta`.
pub fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.chars().all(|c| c.is_ascii_alphanumeric())
    })
}
