//! Keeps other people's text from acting on a terminal.

/// Control codes, and the marks that reorder a line.
fn acts(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: &str, keep: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) && !keep(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

/// `text` with its control codes spelt out. Line breaks and tabs stay.
pub fn safe(text: &str) -> String {
    escaped(&text.replace("\r\n", "\n"), |c| matches!(c, '\n' | '\t'))
}

/// As [`safe`], on one line.
pub fn safe_line(text: &str) -> String {
    escaped(text, |_| false)
}

/// JSON text with the controls and line separators that JSON allows raw escaped too. It means the same.
pub fn safe_json(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if (acts(c) && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}') {
            out.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\u{9b}b\u{7f}\r\u{202e}é\r\n\tc";

    #[test]
    fn control_codes_are_spelt_out() {
        assert_eq!(safe(HOSTILE), "a\\u{1b}[2J\\u{9b}b\\u{7f}\\r\\u{202e}é\n\tc");
        assert_eq!(safe_line("a\nb"), "a\\nb");
    }

    #[test]
    fn json_keeps_its_meaning() {
        let text = safe_json(&serde_json::to_string(HOSTILE).unwrap());
        assert!(!text.chars().any(acts));
        assert_eq!(serde_json::from_str::<String>(&text).unwrap(), HOSTILE);
    }
}
