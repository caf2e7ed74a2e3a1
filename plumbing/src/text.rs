//! A file as text.

use std::borrow::Cow;

/// What [`text_of`] makes of a file.
pub struct Text<'a> {
    /// The text, with U+FFFD for bytes that are none. That is good enough to show or to search.
    pub lossy: Cow<'a, str>,
    is_damaged: bool,
}

/// Reads UTF-8, or the UTF-16 that a byte order mark announces. The mark is left out.
pub fn text_of(bytes: &[u8]) -> Text<'_> {
    let (lossy, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    Text { lossy, is_damaged }
}

impl<'a> Text<'a> {
    /// The text, or the number of the first line that is none.
    pub fn whole(self) -> Result<Cow<'a, str>, usize> {
        if !self.is_damaged && !self.lossy.contains('\0') {
            return Ok(self.lossy);
        }
        Err(1 + self.lossy.split('\n').take_while(|line| !line.contains([char::REPLACEMENT_CHARACTER, '\0'])).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_says_how_to_read_and_is_no_part_of_the_text() {
        for bytes in [&b"\xc3\xa9\n"[..], b"\xef\xbb\xbf\xc3\xa9\n", b"\xff\xfe\xe9\0\n\0", b"\xfe\xff\0\xe9\0\n"] {
            assert_eq!(text_of(bytes).whole(), Ok("é\n".into()));
        }
        assert_eq!(text_of(b"a\nb\n\xe9\n").whole(), Err(3));
    }
}
