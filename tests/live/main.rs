//! Tests against real inference engines. `scripts/engines.sh` starts the engines and runs these.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod conformance;
mod engines;
mod llama_server;
mod media;
mod tools;
