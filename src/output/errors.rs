//! An error as a screen and as a JSON document.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};
use wireproof_mapping::{Error, Location};

use super::{safe, safe_line};

/// `error[code]: …`, the line at fault underlined, the notes and the remedy. It is styled and safe.
pub fn render_error(error: &Error) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(safe(&error.message)).id(error.code));
    if let Some(location) = &error.location {
        let (line, span) = safe_source(location);
        let snippet = Snippet::source(line).line_start(location.line).path(safe_line(&location.file));
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    group = group.elements(error.notes.iter().map(|note| Level::NOTE.no_name().message(safe(note))));
    group = group.elements(error.remedy.iter().map(|remedy| Level::HELP.message(safe(remedy))));
    Renderer::styled().render(&[group])
}

/// The line made safe, and where the span is in that.
fn safe_source(location: &Location) -> (String, std::ops::Range<usize>) {
    let text = &location.text;
    let length = |end: usize| safe(text.get(..text.floor_char_boundary(end)).unwrap_or(text)).len();
    (safe(text), length(location.span.start)..length(location.span.end.max(location.span.start)))
}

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
