//! A provider's requests: their path, body and schema.

mod nulls;
mod path;
mod schema;
mod template;
mod write;

pub use nulls::drop_optional_nulls;
pub(crate) use path::PathTemplate;
pub use path::is_version;
pub(crate) use schema::Rules;
pub(crate) use template::Template;
pub use write::Request;
