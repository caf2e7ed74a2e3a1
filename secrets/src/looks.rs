//! Whether a value was generated, or is something that a person would write.

/// Words by which a person marks a value as not the real one.
const PLACEHOLDERS: &str = "dummy fake test mock stub example sample placeholder your changeme required needed unused";

/// Whether much of it is neither words nor short numbers.
pub fn is_random(text: &str) -> bool {
    let noise = noise(text);
    noise >= 8 && noise * 4 >= text.bytes().filter(u8::is_ascii_alphanumeric).count() && !is_one_character(text)
}

/// As [`is_random`], for a value whose name already suggests a key.
pub(crate) fn is_generated(text: &str) -> bool {
    !text.contains([' ', '(', '\n']) && (is_random(text) || runs(text).any(|run| run.len() >= 16 && is_mixed(run)))
}

/// Whether it says that it isn't real, as `test-project` and `00000000` do.
pub fn is_placeholder(text: &str) -> bool {
    is_one_character(text) || (!is_random(text) && (has_word(text, PLACEHOLDERS) || text.contains("abc123")))
}

/// Whether a key is such as local servers take: `none`, `12345678`, `not-needed`. An answer may hold it by chance.
pub fn is_ordinary(key: &str) -> bool {
    let is_short_number = key.len() < 16 && key.bytes().all(|byte| byte.is_ascii_digit());
    let most_words = if key.len() < 12 { 2 } else { 1 };
    let is_words = key.is_ascii() && humps(key).all(|hump| is_word(hump) || hump.len() <= 2);
    key.len() < 8 || is_short_number || (is_words && humps(key).count() <= most_words) || is_placeholder(key)
}

/// Whether `text` holds a run of characters too random to be a name.
pub fn looks_like_key(text: &str) -> bool {
    let is_key = |run: &str| {
        let count = |class: fn(&u8) -> bool| run.bytes().filter(class).count();
        let mixed_case = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) > run.len() / 4;
        let digits = count(u8::is_ascii_digit);
        let is_named = has_word(run, "key token secret");
        run.len() >= 16 && (mixed_case || (digits >= 3 && digits < run.len())) && is_random(run) && !is_named
    };
    let mut words = text.split(|c: char| c.is_whitespace() || "\"'`=,{}[]#".contains(c));
    words.any(|word| word.len() >= 12 && word.starts_with("sk-")) || runs(text).any(is_key)
}

/// How many of its letters and digits are in no word and no short number.
pub(crate) fn noise(text: &str) -> usize {
    let of_run = |run: &str| {
        let switches = run.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        if run.len() <= 3 || (run.len() <= 8 && run.bytes().all(|byte| byte.is_ascii_digit())) {
            0
        } else if switches.count() >= 4 || humps(run).count() * 5 > run.len() * 2 {
            // What reads as a word in so choppy a run is there by chance.
            run.len()
        } else {
            humps(run).filter(|hump| !is_word(hump)).map(<[u8]>::len).sum()
        }
    };
    runs(text).map(of_run).sum()
}

pub(crate) fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// `myAPIKey_2` is `my`, `API`, `Key` and `2`.
pub fn humps(text: &str) -> impl Iterator<Item = &[u8]> {
    let goes_on = |one: &u8, next: &u8| {
        one.is_ascii_digit() == next.is_ascii_digit() && !(one.is_ascii_lowercase() && next.is_ascii_uppercase())
    };
    let humps = runs(text).flat_map(move |run| run.as_bytes().chunk_by(goes_on)).flat_map(|hump| {
        let (acronym, word) =
            hump.split_at(hump.iter().position(u8::is_ascii_lowercase).unwrap_or(0).saturating_sub(1));
        [acronym, word]
    });
    humps.filter(|hump| !hump.is_empty())
}

pub(crate) fn has_word(text: &str, words: &str) -> bool {
    humps(text).any(|hump| is_one_of(hump, words))
}

pub(crate) fn is_one_of(hump: &[u8], words: &str) -> bool {
    words.split(' ').any(|word| word.as_bytes().eq_ignore_ascii_case(hump))
}

/// Whether it has both a letter and a digit.
pub(crate) fn is_mixed(text: &str) -> bool {
    text.contains(char::is_numeric) && text.contains(char::is_alphabetic)
}

fn is_word(hump: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(&letter.to_ascii_lowercase());
    let can_be_said = hump.iter().any(is_vowel) && hump.split(is_vowel).all(|consonants| consonants.len() <= 3);
    (3..16).contains(&hump.len()) && can_be_said
}

fn is_one_character(text: &str) -> bool {
    let mut characters = text.chars().filter(|c| c.is_alphanumeric());
    characters.next().is_some_and(|first| characters.all(|other| other == first))
}
