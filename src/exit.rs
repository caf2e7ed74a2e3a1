//! Exit codes, and the error codes that lead to each.

use std::process::ExitCode;

use wireproof_mapping::codes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const BAD_RESULT: Self = Self(1);
    pub const COULD_NOT_RUN: Self = Self(2);
    pub const INTERRUPTED: Self = Self(130);

    /// `DONE` for a good result, and `BAD_RESULT` for a bad one.
    pub fn verdict(good: bool) -> Self {
        if good { Self::DONE } else { Self::BAD_RESULT }
    }

    /// How a command ends that failed with this error code.
    pub fn of(code: &str) -> Self {
        match code {
            codes::CLI_INTERRUPTED => Self::INTERRUPTED,
            _ if BAD_RESULTS.contains(&code) => Self::BAD_RESULT,
            _ => Self::COULD_NOT_RUN,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}

pub const EXITS: [(Exit, &str); 4] = [
    (Exit::DONE, "Done, conforms, answered"),
    (Exit::BAD_RESULT, "It ran, and the result is bad: doesn't conform; refused, over budget, the provider failed"),
    (Exit::COULD_NOT_RUN, "It could not run"),
    (Exit::INTERRUPTED, "Interrupted"),
];

/// The errors of a command that ran, and whose result is bad. With any other, it could not run.
const BAD_RESULTS: &[&str] = &[
    codes::ADAPTER_FAILED,
    codes::AI_BAD_REPLY,
    codes::AI_INCOMPLETE,
    codes::AI_NETWORK,
    codes::AI_PROVIDER,
    codes::AI_SCHEMA_MISMATCH,
    codes::AI_TIMEOUT,
    codes::CONFORM_FAILED,
    codes::SERVE_MISS,
    codes::SERVE_UNUSED,
    codes::SERVE_UNUSED_RECORDING,
    codes::SERVE_UNUSED_REPLY,
];
