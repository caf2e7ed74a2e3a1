//! Holds the README and the manual to what the program really does.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[cfg(unix)]
mod examples;
mod links;
mod markdown;
#[cfg(unix)]
mod shown_output;
#[cfg(unix)]
mod terminal;
