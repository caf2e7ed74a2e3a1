//! Finds keys, cookies and account ids, and takes them out of text. Other crates re-export its stable parts.
//!
//! A secret is known by its value ([`Keys`]), by its shape ([`find_secrets`]), or by the name that it stands under.
//! A [`Sweep`] uses all three on one exchange.

mod edit;
mod json;
mod keys;
mod looks;
pub mod names;
mod pieces;
mod secret;
mod shapes;
mod spelling;
pub mod stand_in;
mod sweep;

pub use edit::{Edit, apply};
pub use keys::Keys;
pub use looks::{humps, is_ordinary, is_placeholder, is_random, looks_like_key};
pub use pieces::Pieces;
pub use secret::Secret;
pub use shapes::{Found, find_secrets};
pub use sweep::{Part, Sweep};
