//! Rewrites a caller's JSON Schema into the subset that a provider accepts.

mod definitions;
mod node;
mod rewrite;
mod rules;

pub(crate) use rules::Rules;
