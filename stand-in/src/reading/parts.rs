//! What a turn may hold besides text.

use serde_json::{Value, json};
use wireproof_mapping::reads::Reads;

use super::places::{all, first, first_string, present};

#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct ReadToolCall {
    pub id: Option<String>,
    pub name: Option<String>,
    /// Text that isn't JSON stays text.
    pub arguments: Value,
}

#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct ReadResult {
    pub id: Option<String>,
    pub name: Option<String>,
    /// Its texts and objects.
    pub content: Vec<Value>,
    pub failed: bool,
}

#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct ReadMedia {
    pub media_type: Option<String>,
    pub data: Option<String>,
    pub url: Option<String>,
    pub name: Option<String>,
    pub is_data_url: bool,
    /// Which of the places in `source` has it.
    pub source: Option<usize>,
    /// Whether a text comes after it in the same list.
    pub is_before_text: bool,
}

/// A string that the provider needs back, and where it is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub struct ReadState {
    pub text: String,
    /// Which of the places in `state` has it.
    pub place: usize,
    /// How many of its turn's calls come before it.
    pub calls_before: usize,
    /// Whether it is in the same item as the next of them.
    pub is_on_call: bool,
}

impl ReadToolCall {
    pub(super) fn read(reads: &Reads, call: &Value) -> Self {
        let places = &reads.calls;
        let decoded = |given: &Value| {
            given.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| given.clone())
        };
        let arguments = first(&places.arguments, call).map_or_else(|| json!({}), decoded);
        Self { id: first_string(&places.id, call), name: first_string(&places.name, call), arguments }
    }

    pub(super) fn to_json(&self) -> Value {
        present(json!({ "id": self.id, "name": self.name, "arguments": self.arguments }))
    }
}

#[doc(hidden)]
impl ReadResult {
    pub(super) fn read(reads: &Reads, result: &Value) -> Self {
        let places = &reads.results;
        let content = all(&places.content, result).into_iter().filter(|part| part.is_string() || part.is_object());
        Self {
            id: first_string(&places.id, result),
            name: first_string(&places.name, result),
            content: content.cloned().collect(),
            failed: places.failed.as_ref().is_some_and(|mark| mark.is_set(result)),
        }
    }

    /// Its content, with each object as JSON text.
    pub fn text(&self) -> String {
        self.content.iter().map(|part| part.as_str().map_or_else(|| part.to_string(), str::to_owned)).collect()
    }

    pub(super) fn to_json(&self) -> Value {
        let id = self.id.as_ref().or(self.name.as_ref());
        present(json!({ "role": "tool", "id": id, "content": self.text(), "failed": self.failed }))
    }
}

impl ReadMedia {
    pub(super) fn read(reads: &Reads, media: &Value, is_before_text: bool) -> Self {
        let places = &reads.media;
        let source = places.source.iter().position(|place| place.select(media).iter().any(|value| value.is_string()));
        let given = all(&places.source, media).into_iter().find_map(Value::as_str).unwrap_or_default();
        let in_url = given.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        let (media_type, data, url) = match in_url {
            Some((media_type, data)) => (Some(media_type.to_owned()), Some(data), None),
            // Base64 has no colon.
            None if given.contains(':') => (None, None, Some(given)),
            None => (None, Some(given), None),
        };
        Self {
            media_type: media_type.or_else(|| first_string(&places.media_type, media)),
            data: data.map(|data| {
                if reads.url_safe_base64 { data.replace('-', "+").replace('_', "/") } else { data.to_owned() }
            }),
            url: url.map(str::to_owned),
            name: first_string(&places.name, media),
            is_data_url: in_url.is_some(),
            source,
            is_before_text,
        }
    }

    pub(super) fn to_json(&self) -> Value {
        present(json!({ "media_type": self.media_type, "data": self.data, "url": self.url, "name": self.name }))
    }
}
