//! Proves that an AI provider package reads and writes its provider's wire correctly.
//!
//! This crate is the `wireproof` command, and a small library over the same parts.
//!
//! ```no_run
//! use wireproof::{App, Call};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct City {
//!     name: String,
//! }
//!
//! # async fn example() -> wireproof::Result<()> {
//! let ai = App::open("my-app")?.ai()?;
//! if let Some(city) = ai.generate::<City>(Call::generate("Name a city.")).await?.value {
//!     println!("{}", city.name);
//! }
//! # Ok(())
//! # }
//! ```

mod bundled;
pub mod serve;

pub use bundled::{scratch_app_template, shelf};
pub use wireproof_mapping::{
    Call, Capability, Cause, Error, Files, Level, Media, Message, Outcome, Package, Reply, Result, Role, Shelf, Tool,
    ToolCall, ToolChoice, Usage, codes,
};
pub use wireproof_runtime::{Ai, AiOptions, App, Connection, Typed, find_package};

/// The guide's examples are compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
