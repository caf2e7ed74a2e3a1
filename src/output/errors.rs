//! An error as a JSON document.

use serde_json::{Value, json};
use wireproof_mapping::Error;

/// `{"ok":false,"error":{"code","message","details"}}`. The place, notes and remedy are among the details.
pub fn error_document(error: &Error) -> Value {
    let mut details = error.details.clone();
    if let Some(at) = &error.location {
        details.extend(
            [("file", json!(at.file)), ("line", json!(at.line)), ("column", json!(at.column))]
                .map(|(k, v)| (k.into(), v)),
        );
    }
    if !error.notes.is_empty() {
        details.insert("notes".into(), json!(error.notes));
    }
    details.extend(error.remedy.iter().map(|remedy| ("remedy".into(), json!(remedy))));
    json!({ "ok": false, "error": { "code": error.code, "message": error.message, "details": details } })
}
