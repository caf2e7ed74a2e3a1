//! `package new`, `record`, `import` and `infer`, through the real binary.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod import;
mod infer;
mod new;
mod provider;
mod record;
mod record_tools;
mod shared;
mod starters;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;
