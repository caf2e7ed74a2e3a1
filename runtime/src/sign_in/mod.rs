//! Signing in by other means than a fixed key: with what a command prints, or with a signature.

pub(crate) mod command;
pub(crate) mod issuer;
pub(crate) mod sigv4;
mod stderr;
