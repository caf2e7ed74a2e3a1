//! The two promises: a program written against a release keeps working, and what was stored with one still opens.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod frozen;
mod interface;
mod stored;
#[path = "../support/mod.rs"]
mod support;

/// It holds by compiling. It is generated, so it is included rather than formatted.
#[allow(dead_code, unused_imports, deprecated, clippy::all)]
#[deny(ambiguous_glob_imports)]
mod api_of_0_1_0 {
    include!("0.1.0/api.rs");
}
