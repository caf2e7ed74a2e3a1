//! An error as the terminal shows it, and a registry's page too.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use wireproof_mapping::{Error, Location};
use wireproof_plumbing::{safe, safe_line};

/// `error[code]: …`, the line at fault underlined, the notes and the remedy. It is styled and safe.
pub fn render_error(error: &Error) -> String {
    render(error, &Renderer::styled())
}

/// As [`render_error`], without styles.
pub fn render_plain_error(error: &Error) -> String {
    render(error, &Renderer::plain())
}

fn render(error: &Error, renderer: &Renderer) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(safe(&error.message)).id(error.code));
    if let Some(location) = &error.location {
        let (line, span) = safe_source(location);
        let snippet = Snippet::source(line).line_start(location.line).path(safe_line(&location.file));
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    group = group.elements(error.notes.iter().map(|note| Level::NOTE.no_name().message(safe(note))));
    group = group.elements(error.remedy.iter().map(|remedy| Level::HELP.message(safe(remedy))));
    renderer.render(&[group])
}

/// The line made safe, and where the span is in that.
fn safe_source(location: &Location) -> (String, std::ops::Range<usize>) {
    let text = &location.text;
    let length = |end: usize| safe(text.get(..text.floor_char_boundary(end)).unwrap_or(text)).len();
    (safe(text), length(location.span.start)..length(location.span.end.max(location.span.start)))
}
