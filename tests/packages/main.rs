//! The bundled packages: what they send, what they read, and the level that they verify.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod captures;
mod levels;
mod marks;
mod mutants;
mod real_traffic;
mod recordings;
mod requests;
mod schemas;
