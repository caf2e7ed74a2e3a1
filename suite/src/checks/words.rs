//! Well-known words, which are evidence that no mapping supplies.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
pub(super) struct Words {
    pub refusal: List,
    pub cut_off: List,
    pub failure: List,
    pub beyond_doubt: List,
    pub thinking: List,
    pub thinking_flag: List,
    pub user: List,
    pub assistant: List,
    pub counted_apart: List,
    pub not_text: List,
    pub input: List,
    pub output: List,
    pub total: List,
    pub cached: List,
    pub index: List,
    pub signature: List,
    pub model: List,
    pub dimensions: List,
    pub finish: List,
    pub part_of_ending: List,
    pub part_of_count: List,
    pub part_of_no_count: List,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct List(Vec<String>);

impl List {
    /// Whether one of these is a whole word of a name, such as `stop` of `stopReason`.
    pub fn is_in(&self, name: &str) -> bool {
        wireproof_secrets::humps(name).any(|word| self.0.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(word)))
    }

    pub fn has(&self, word: &str) -> bool {
        let letters = |word: &str| {
            word.bytes().filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase()).collect::<Vec<_>>()
        };
        let word = letters(word);
        self.0.iter().any(|own| letters(own) == word)
    }
}

pub(super) static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).unwrap_or_default());

#[cfg(test)]
mod tests {
    use super::WORDS;

    #[test]
    fn words_match_in_any_spelling() {
        assert!(
            WORDS.cut_off.has("MAX_TOKENS")
                && WORDS.refusal.has("contentFilter")
                && WORDS.thinking.has("reasoningContent")
        );
        assert!(!WORDS.cut_off.has("stop") && !WORDS.refusal.has("end_turn"));
    }
}
