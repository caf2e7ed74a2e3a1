//! The suite's verdicts: right packages pass, and wrong ones fail in words that name what broke.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod broken_driver;
mod broken_tools;
mod cases;
mod catalogue;
mod check;
mod command;
mod copy;
mod dialects;
mod evidence;
mod levels;
mod live;
mod live_tools;
mod mutate;
mod properties;
mod reading;
mod reference_page;
mod rounds;
mod scratch;
mod screens;
#[path = "../support/mod.rs"]
mod support;
mod wires;
