//! The side that answers: it reads a request, and stages the provider's reply from a package's recordings.
//!
//! A [`Script`] says what a reply holds, in no provider's terms. A [`Stage`] turns a script and a request into the
//! bytes of one wire, and a [`StandIn`] puts the named cases and queues of `wireproof serve` in front of that. The
//! suite, which judges, asks for its replies in the same way. Nothing here touches the network.
//!
//! ```
//! use wireproof_fake_server::Received;
//! use wireproof_mapping::{Package, Result, Shelf};
//! use wireproof_stand_in::{Script, Stage};
//!
//! fn answer(package: &Package, shelf: &Shelf, request: &Received) -> Result<u16> {
//!     let reply = Stage::new(package, shelf)?.reply(&Script::text("Paris"), request)?;
//!     Ok(reply.status)
//! }
//! ```

mod batch;
mod bundled;
mod decoded;
#[doc(hidden)]
pub mod json;
mod question;
mod reading;
mod recorded_call;
mod recording_file;
mod rehearsal;
mod script;
mod serve;
mod stage;
mod staging;
mod unstaged;
mod variation;
mod wire;

pub use script::{Failure, Fault, Script};
pub use serve::StandIn;
pub use stage::Stage;
// What only the suite and the commands need.
#[doc(hidden)]
pub use {
    bundled::bundled,
    decoded::{DecodedReply, Frame},
    question::{Question, is_call},
    reading::{
        ReadCall, ReadMedia, ReadResult, ReadState, ReadToolCall, Rejection, Speaker, Turn, broken_schema_rule, pair,
    },
    recording_file::{RecordingFile, read_recordings, standard_file},
    rehearsal::Rehearsal,
    script::ScriptedCall,
    serve::{Setup, errors_before, refuse_ambiguity},
    staging::Placed,
    staging::calls::call_bases,
    staging::faults::UNKNOWN_WORD,
    staging::marks::ways_to_mark,
    staging::text::THOUGHT,
    staging::vectors::{batch_items, vector, vector_of},
    unstaged::Unstaged,
    variation::{Nulls, Variation},
    wire::RecordedWire,
};
