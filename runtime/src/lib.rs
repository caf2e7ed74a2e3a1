//! The app, its lock, credentials and ledger, and the generate, stream and embed calls.
//!
//! An [`App`] is a folder with `wireproof.toml`. Its [`Ai`] sends each [`Call`](wireproof_mapping::Call) through a
//! [`Driver`], a mapping or an adapter, and then validates, counts and redacts what came back.

mod ai;
mod app;
mod certificates;
pub mod config;
mod connection;
mod driver;
mod entry;
mod init;
mod json_text;
pub mod keychain;
#[cfg(feature = "ledger")]
mod ledger;
mod lock;
mod meter;
mod notice;
mod packages;
mod pin;
mod redact;
mod resolver;
mod scratch;
mod sign_in;
mod state;
mod tools;
mod typed;

pub use ai::{Ai, AiOptions, Observed};
pub use app::App;
pub use config::{Config, looks_like_key};
pub use connection::{Connection, Timeouts};
pub use driver::{BoxFuture, Driven, Driver, Ending, Exchange, Library, OnPiece, TimedChunk};
pub use init::{Connected, InitOptions};
#[cfg(feature = "ledger")]
pub use ledger::{Spending, UsageRow};
pub use lock::Pin;
pub use notice::{Notice, Notify};
pub use packages::{Added, Held, find_package, is_path};
pub use typed::Typed;
pub use wireproof_secrets::Secret;
