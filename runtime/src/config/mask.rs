//! Keeps a key that was pasted into `wireproof.toml` out of the error about it.

use wireproof_mapping::Error;
use wireproof_secrets::looks_like_key;

const SECRET_WORDS: [&str; 7] = ["cred", "key", "token", "secret", "passw", "auth", "bearer"];

/// Whether the file may not spell out the value of a header or query member of this name. A longer list would refuse
/// apps that work.
pub(crate) fn names_a_key(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let last = name.rsplit(['-', '_']).next().unwrap_or_default();
    matches!(last, "authorization" | "apikey" | "token" | "secret" | "password" | "cookie")
        || name == "key"
        || (last == "key" && ["api", "subscription", "access", "auth", "secret"].iter().any(|word| name.contains(word)))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "\"'`=,{}[]#".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn mentions_a_secret(line: &str) -> bool {
    let line = line.to_ascii_lowercase().replace("tokens", "");
    SECRET_WORDS.iter().any(|word| line.contains(word))
}

/// The words of a line that may be a key. Where keys are the subject, that is every value but a variable's name.
fn suspects(line: &str, keys_are_the_subject: bool) -> Vec<String> {
    let is_variable = |word: &str| word.contains('_') && word.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    let mut found = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find(|c| !is_separator(c)) {
        let (before, from) = rest.split_at(start);
        let (word, after) = from.split_at(from.find(is_separator).unwrap_or(from.len()));
        let first = rest.len() == line.len();
        let is_name = first
            || (after.trim_start().starts_with('=') && !before.ends_with(['"', '\'']) && before.contains([',', '{']));
        let has_password = word.contains("://") && word.contains('@');
        if looks_like_key(word)
            || has_password
            || (keys_are_the_subject && word.len() > 3 && !is_name && !is_variable(word))
        {
            found.push(word.to_owned());
        }
        rest = after;
    }
    found
}

/// Stars out whatever may be a key, in the line shown and wherever the wording repeats it.
pub(crate) fn mask(mut error: Error, file: &str) -> Error {
    let mut hidden: Vec<String> = words(&error.message).filter(|word| looks_like_key(word)).map(Into::into).collect();
    if let Some(location) = &mut error.location {
        let above: Vec<&str> = file.lines().take(location.line.saturating_sub(1)).collect();
        let table = above.iter().rev().find(|line| line.trim_start().starts_with('['));
        let continued =
            above.last().filter(|line| line.trim_end().ends_with(['=', '{', '[']) || line.contains("\"\"\""));
        let subject = mentions_a_secret(&location.text) || table.is_some_and(|line| line.contains(".cred"));
        let mut found = suspects(&location.text, subject);
        if continued.is_some_and(|line| mentions_a_secret(line)) && !location.text.contains('=') {
            found.extend(words(&location.text).map(String::from));
        }
        location.text = star(&location.text, &found);
        hidden.extend(found);
    }
    // The wording quotes what it repeats from the file, and its own words must stay.
    let in_wording = |text: &str| {
        let quoted = |(index, part): (usize, &str)| if index % 2 == 1 { star(part, &hidden) } else { part.to_owned() };
        text.split_inclusive(['"', '`']).enumerate().map(quoted).collect::<String>()
    };
    error.message = in_wording(&error.message);
    error.notes = error.notes.iter().map(|note| in_wording(note)).collect();
    error
}

/// As many stars as bytes, so that an underline stays in place.
fn star(text: &str, hidden: &[String]) -> String {
    let mut out = String::with_capacity(text.len());
    for part in text.split_inclusive(is_separator) {
        let word = part.trim_end_matches(is_separator);
        let secret = hidden.iter().any(|hidden| hidden == word);
        out.push_str(&if secret { part.replacen(word, &"*".repeat(word.len()), 1) } else { part.to_owned() });
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_beside_a_secret_word_are_suspect_and_names_are_not() {
        assert_eq!(suspects(r#"credential = { key = "hunter2=", env = "ACME_KEY" }"#, true), ["hunter2"]);
        assert_eq!(suspects(r#"host = "https://me:pw@example.test""#, false), ["https://me:pw@example.test"]);
        assert!(suspects("retries = three", false).is_empty());
    }
}
