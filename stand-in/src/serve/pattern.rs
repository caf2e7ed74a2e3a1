//! A plain text that a regular expression matches.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Repetitions may nest, so a text stops growing here.
const MAX_CHARACTERS: usize = 1000;

/// The shortest way through the pattern, with repetitions added until it has `least` characters. None for what
/// the regex crate can't read, such as a look-ahead.
pub(super) fn matching(pattern: &str, least: usize) -> Option<String> {
    let pattern = regex_syntax::parse(pattern).ok()?;
    let mut shortest = Text::default();
    shortest.write(&pattern);
    let mut text = Text { lacking: least.saturating_sub(shortest.letters.len()), ..Text::default() };
    text.write(&pattern);
    // A pattern need only be found in the text, unless it is anchored.
    let padding = std::iter::repeat_n('x', least.min(MAX_CHARACTERS).saturating_sub(text.letters.len()));
    Some(text.letters.into_iter().chain(padding).collect())
}

#[derive(Default)]
struct Text {
    letters: Vec<char>,
    /// How many characters optional repetitions are still to add.
    lacking: usize,
    steps: usize,
}

impl Text {
    fn is_full(&self) -> bool {
        self.letters.len() >= MAX_CHARACTERS || self.steps >= 100 * MAX_CHARACTERS
    }

    fn write(&mut self, pattern: &Hir) {
        self.steps += 1;
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.letters.extend(String::from_utf8_lossy(&literal.0).chars()),
            HirKind::Class(class) => self.letters.extend(plainest(class)),
            HirKind::Capture(group) => self.write(&group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(choices) => choices.iter().take(1).for_each(|choice| self.write(choice)),
            HirKind::Repetition(repetition) => {
                for count in 0..repetition.max.unwrap_or(u32::MAX) {
                    let is_optional = count >= repetition.min;
                    if self.is_full() || (is_optional && self.lacking == 0) {
                        break;
                    }
                    let (before, lacking) = (self.letters.len(), self.lacking);
                    self.write(&repetition.sub);
                    if is_optional {
                        self.lacking = lacking.saturating_sub(self.letters.len() - before);
                    }
                }
            }
        }
    }
}

/// A letter or digit if the class has one, else any visible character.
fn plainest(class: &Class) -> Option<char> {
    let ranges: Vec<(char, char)> = match class {
        Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
        Class::Bytes(class) => class.iter().map(|range| (range.start().into(), range.end().into())).collect(),
    };
    let mut preferred = ('a'..='z').chain('A'..='Z').chain('1'..='9').chain(' '..='~');
    preferred
        .find(|letter| ranges.iter().any(|(start, end)| (start..=end).contains(&letter)))
        .or(ranges.first().map(|(start, _)| *start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_matches_its_pattern_and_is_long_enough() {
        let patterns = [
            r"^[A-Z]{3}-\d+$",
            r"^(foo|bar)+\.[^a-z]*$",
            r"\s\w",
            r"^\p{Greek}{2,}$",
            r"^\+?[1-9]\d{1,14}$",
            "^(a*)*$",
        ];
        for (pattern, least) in patterns.into_iter().flat_map(|pattern| [(pattern, 0), (pattern, 9)]) {
            let text = matching(pattern, least).unwrap();
            assert!(
                regex::Regex::new(pattern).unwrap().is_match(&text) && text.chars().count() >= least,
                "{pattern}: {text}"
            );
        }
    }

    #[test]
    fn an_endless_pattern_gets_a_bounded_text() {
        for pattern in ["((a{1000}){1000}){1000}", "(((^){1000}){1000}){1000}", "()*"] {
            assert!(matching(pattern, usize::MAX).unwrap().len() <= MAX_CHARACTERS);
        }
    }
}
