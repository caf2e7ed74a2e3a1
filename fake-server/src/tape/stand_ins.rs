//! Matching a recorded request whose secrets were scrubbed, when the request that comes has others in their place.

use memchr::memmem;
use wireproof_secrets::stand_in::{KEY, PATTERN, fingerprint};
use wireproof_secrets::{is_placeholder, is_random};

use super::matching::Key;
use crate::Received;

/// A recorded request with stand-ins in it.
pub(super) struct Scrubbed {
    pub key: Key,
    target: Gapped,
    body: Gapped,
    /// Format 1 has stand-ins for values of any kind, ordinary words among them.
    is_format_1: bool,
}

/// A text, as what comes before its first stand-in, and then each stand-in with what follows it.
struct Gapped(Vec<u8>, Vec<(String, Vec<u8>)>);

impl Scrubbed {
    pub fn new(key: &Key, format: u32) -> Option<Self> {
        (PATTERN.is_match(key.target.as_bytes()) || PATTERN.is_match(&key.body)).then(|| {
            let (target, body) = (Gapped::new(key.target.as_bytes()), Gapped::new(&key.body));
            Self { key: key.clone(), target, body, is_format_1: format == 1 }
        })
    }

    /// Whether `sent`, the key of `received`, differs only by what may be in a stand-in's place.
    /// With `can_record`, another real key is another request.
    pub fn matches(&self, sent: &Key, received: &Received, can_record: bool) -> bool {
        let fits = |stand_in: &str, value: &str, is_in_target: bool| {
            let bare = stand_in.split('~').next().unwrap_or_default();
            let is_sent_in_a_header = || received.headers.values().any(|own| ends_in_word(own.as_bytes(), value));
            if [stand_in, bare].contains(&value) || stand_in.ends_with(&fingerprint(value.as_bytes())) {
                true
            } else if self.is_format_1 {
                !value.contains(' ') || memmem::find(&sent.body, format!("\"{value}\"").as_bytes()).is_some()
            } else if value.contains(' ') {
                false
            } else if bare != KEY {
                let name = value.to_ascii_lowercase();
                is_in_target
                    && !can_record
                    && (is_placeholder(value) || name.starts_with("my-") || name.replace('_', "-").ends_with("-id"))
            } else if value.starts_with(KEY) || is_random(value) {
                !can_record
            } else {
                is_placeholder(value) || value == "%7Bkey%7D" || is_sent_in_a_header()
            }
        };
        sent.method == self.key.method
            && self.target.matches(sent.target.as_bytes(), |stand_in, value| fits(stand_in, value, true))
            && self.body.matches(&sent.body, |stand_in, value| fits(stand_in, value, false))
    }
}

fn ends_in_word(text: &[u8], word: &str) -> bool {
    text.rsplit(|byte| *byte == b' ').next() == Some(word.as_bytes())
}

impl Gapped {
    fn new(text: &[u8]) -> Self {
        let mut between = PATTERN.split(text).map(<[u8]>::to_vec);
        let stand_ins = PATTERN.find_iter(text).map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned());
        Self(between.next().unwrap_or_default(), stand_ins.zip(between).collect())
    }

    fn matches(&self, text: &[u8], fits: impl Fn(&str, &str) -> bool) -> bool {
        let Some(text) = text.strip_prefix(&*self.0) else { return false };
        let rest = self.1.iter().zip(1..).try_fold(text, |text, ((stand_in, follows), number)| {
            let is_last = number == self.1.len();
            let length =
                if is_last { text.strip_suffix(&**follows)?.len() } else { 1 + memmem::find(text.get(1..)?, follows)? };
            let (value, rest) = text.split_at(length);
            let value = str::from_utf8(value).ok().filter(|value| !value.is_empty() && !value.contains(['"', '&']))?;
            fits(stand_in, value).then(|| rest.split_at(follows.len()).1)
        });
        rest.is_some_and(<[u8]>::is_empty)
    }
}
