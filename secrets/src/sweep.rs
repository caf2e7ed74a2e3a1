//! Scrubbing one exchange. Each of its parts is swept twice: [by name](Sweep::by_name), which learns the secrets, and
//! then [by value](Sweep::by_value), which finds them wherever else they are.

mod by_name;
mod by_value;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::Keys;
use crate::looks::{is_generated, is_random};
use crate::spelling::unescaped;
use crate::stand_in::{KEY, REDACTED, fingerprint};

const A_KEY: &str = "key";
const AN_ID: &str = "account id";
const A_COOKIE: &str = "cookie";

/// Whose words a text holds. The less likely they are a user's or a model's, the more is taken out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A request's host, or its path and query.
    Address,
    /// A request's body.
    Request,
    /// The body of a success.
    Reply,
    /// The body of an error.
    Failure,
    /// Anything else.
    Text,
}

/// The secrets of one exchange.
#[derive(Default)]
pub struct Sweep {
    /// Gives the stand-ins in a request their fingerprints, so that requests that differ stay different.
    pub takes_fingerprints: bool,
    /// Counts only what is random as removed, since a person who writes a file may well put a dummy there.
    pub counts_only_random: bool,
    /// What the request signs in with. These are no part of what it asks, so they get no fingerprint.
    own_keys: BTreeSet<String>,
    keys: BTreeSet<String>,
    cookies: BTreeSet<String>,
    ids: BTreeSet<String>,
    matchers: OnceCell<[Keys; 2]>,
    removed: BTreeSet<&'static str>,
}

impl Sweep {
    /// The kinds of thing removed since the last call, such as "key".
    pub fn take_removed(&mut self) -> BTreeSet<&'static str> {
        std::mem::take(&mut self.removed)
    }

    /// For the keys and for the cookies. They are built once, when all has been learned.
    fn matchers(&self) -> &[Keys; 2] {
        self.matchers
            .get_or_init(|| [&self.keys, &self.cookies].map(|all| Keys::in_text(all.iter().map(String::as_str))))
    }

    /// Counts `value` as removed, and gives what takes its place.
    fn stand_in(&mut self, kind: &'static str, value: &[u8], part: Part) -> String {
        let value = String::from_utf8_lossy(&unescaped(value)).into_owned();
        let is_random =
            (is_random(&value) || is_generated(&value)) && value.contains(|c: char| c.is_ascii_alphabetic());
        if is_random || !self.counts_only_random {
            self.removed.insert(kind);
        }
        // A weak password could be guessed from its fingerprint.
        let tells_apart = kind == AN_ID || (is_random && !self.own_keys.contains(&value));
        let is_marked = self.takes_fingerprints && tells_apart && matches!(part, Part::Address | Part::Request);
        let stand_in = if kind == A_KEY { KEY } else { REDACTED };
        stand_in.to_owned() + &if is_marked { fingerprint(value.as_bytes()) } else { String::new() }
    }
}
