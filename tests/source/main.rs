//! Rules that the product's own source is held to.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod error_codes;
mod files;
mod no_provider;
