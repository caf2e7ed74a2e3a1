//! `wireproof serve`, and the same server from Rust. Matching and the proxy are tested in fake-server/.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod client;
mod command;
mod matching;
mod provider;
mod queue;
mod real_traffic;
mod replies_file;
mod scrubbing;
mod several;
mod standalone;
mod strict;
mod tool_calls;
mod upkeep;
mod validate;
mod visitors;
