//! Reads a request as its provider would, by the package's `[wire.reads]`, and rejects what that provider would.

mod borrowed;
mod call;
mod gate;
mod latest;
mod parts;
mod places;
mod schema_rules;
mod second_turn;
mod turn;

pub use call::ReadCall;
pub(crate) use call::{OfferedTool, read_choice, tools_in};
pub use gate::Rejection;
pub(crate) use latest::Latest;
pub use parts::{ReadMedia, ReadResult, ReadState, ReadToolCall};
pub(crate) use places::{dimensions_in, schema_in, schema_of, strings, texts_in};
pub use schema_rules::broken_schema_rule;
pub use second_turn::pair;
pub use turn::{Speaker, Turn};
