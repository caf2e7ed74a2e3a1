//! The package format: `package.toml`, places, types and the digest.
//!
//! A [`Package`] is loaded and checked once. Its [`Mapping`] writes a [`Call`] as a [`Request`], and a [`Reader`]
//! turns the provider's bytes into a [`Reply`]. Nothing here touches the network.

mod call;
mod capability;
pub mod codes;
mod compile;
mod dialect;
mod error;
mod files;
mod kind;
mod lack;
pub mod manifest;
mod mapping;
mod mark;
mod media;
mod merge;
mod message;
mod nearest;
mod number;
mod package;
#[doc(hidden)]
pub mod parts;
mod pasted;
mod place;
mod read;
#[doc(hidden)]
pub mod reads;
mod request;
#[doc(hidden)]
pub mod serving;
mod shape;
mod shelf;
mod sound;
mod source;
mod standard;
mod state;
mod tool;
mod types;
mod unlisted;
mod write;

pub use call::{Call, Operation, Outcome, Reply, Usage};
pub use capability::Capability;
#[doc(hidden)]
pub use dialect::{dialect_name, is_path};
pub use error::{Cause, Error, ErrorParts, Location, Result};
pub use files::Files;
pub use lack::Lack;
pub use manifest::{Level, Manifest};
pub use mapping::{Endpoint, Finish, Mapping, SchemaSlot, UsagePlaces, Wire};
pub use mark::Mark;
pub use media::Media;
pub use merge::merge;
pub use message::{Message, Role};
pub use nearest::nearest;
#[doc(hidden)]
pub use number::drop_empty_fractions;
pub use number::whole_number;
pub use package::Package;
#[doc(hidden)]
pub use pasted::with_likely_cause;
pub use place::{Place, pointer_as_place, pointers_to};
pub use read::{DONE, REPLY_LIMIT, Reader, decode_vector};
#[doc(hidden)]
pub use request::UNNAMED_MODEL;
pub use request::{Request, drop_optional_nulls, is_version};
pub use shape::Shape;
pub use shelf::Shelf;
pub use source::{TomlSource, clean_text};
pub use standard::StandardCall;
/// Its name in 0.1.0.
#[doc(hidden)]
pub use standard::StandardCall as Standard;
pub use tool::{Tool, ToolCall, ToolChoice};
pub use types::Types;
pub use write::write_whole;
