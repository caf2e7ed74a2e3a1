//! The bundled packages: what they send, what they read, and the level that they verify.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bundled;
mod marks;
mod no_provider_in_source;
mod recordings;
mod requests;
mod schemas;
