//! Rules that the product's own source is held to.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod circles;
mod error_codes;
mod files;
mod imports;
mod no_provider;
