//! The one way in which wireproof's crates read a text, write a file, print to a terminal and build an HTTP client. It has no stable API.

#[cfg(feature = "http")]
pub mod http;
mod place;
mod shell;
mod stray;
mod terminal;
mod text;
mod write;

pub use place::check_place_cost;
pub use shell::shell_word;
pub use stray::is_stray;
pub use terminal::{safe, safe_json, safe_line};
pub use text::{Text, text_of};
pub use write::{check_writable, stage, write_whole};
