//! A provider's requests: their path, body and schema.

mod nulls;
mod offer;
mod path;
mod recognise;
mod schema;
mod template;
mod turns;
mod write;

pub use nulls::drop_optional_nulls;
pub(crate) use offer::Offer;
pub(crate) use path::PathTemplate;
pub use path::is_version;
pub(crate) use schema::Rules;
pub(crate) use template::Template;
pub(crate) use turns::{Turns, turn_values};
pub use write::{Request, UNNAMED_MODEL};
