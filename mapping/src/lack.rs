//! What an honest wire may say that it doesn't have.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Operation;

/// Something that most wires have, and a package may say that its own lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lack {
    /// A model in the request.
    Model,
    /// A mark of a refusal.
    Refusal,
    /// A mark of a cut-off.
    CutOff,
    /// Token counts.
    Usage,
    /// Words that say how an answer ended.
    Finish,
    /// A choice of a vector's size.
    Dimensions,
}

impl Lack {
    /// All that this release knows.
    pub const KNOWN: &[Self] = &[Self::Model, Self::Refusal, Self::CutOff, Self::Usage, Self::Finish, Self::Dimensions];

    /// The key of `package.toml` that says so.
    pub fn key(self) -> &'static str {
        match self {
            Self::Model => "no_model",
            Self::Refusal => "no_refusal",
            Self::CutOff => "no_cut_off",
            Self::Usage => "no_usage",
            Self::Finish => "no_finish",
            Self::Dimensions => "no_dimensions",
        }
    }

    /// Whether it is a part of the request, and not of the reply.
    #[doc(hidden)]
    pub fn is_of_request(self) -> bool {
        matches!(self, Self::Model | Self::Dimensions)
    }

    pub(crate) fn operations(self) -> &'static [Operation] {
        match self {
            Self::Model | Self::Usage => &Operation::ALL,
            Self::Dimensions => &[Operation::Embed],
            _ => &[Operation::Generate, Operation::Stream],
        }
    }
}

/// The thing itself, as it stands after "no".
impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Model => "choice of model",
            Self::Refusal => "refusal mark",
            Self::CutOff => "cut-off mark",
            Self::Usage => "usage",
            Self::Finish => "finish words",
            Self::Dimensions => "choice of dimensions",
        })
    }
}
