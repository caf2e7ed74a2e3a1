//! `wireproof endpoint conform`, on servers and gateways of the tests' own.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod closing;
mod command;
mod faulty_gateways;
mod faulty_servers;
mod no_verdict;
mod relay;
mod right_endpoints;
mod runs;
mod sdk_files;
mod secrets;
#[path = "../support/mod.rs"]
mod support;
mod translator;
