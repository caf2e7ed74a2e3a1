//! What takes a secret's place.

use std::sync::LazyLock;

use regex::bytes::Regex;
use sha2::{Digest, Sha256};

use crate::spelling::pattern;

/// For a key, in a recording.
pub const KEY: &str = "{key}";
/// For a cookie or an account id, in a recording.
pub const REDACTED: &str = "REDACTED";
/// For a key, in an answer or a message.
pub const MARK: &str = "[redacted]";

/// A recording's stand-in, which is group 1, and its fingerprint if it has one.
pub static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\{key\}|REDACTED)(?:~[0-9a-f]{8})?"));

/// What follows a stand-in to tell its value from others. 32 bits of a hash are of no use in finding a random value.
pub fn fingerprint(value: &[u8]) -> String {
    format!("~{}", hex::encode(&Sha256::digest(value)[..4]))
}
