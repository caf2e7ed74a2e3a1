//! The standard five calls: what the suite asks, and what `package record` records.

use serde_json::{Value, json};

use crate::{Call, Message, Operation, Role};

/// Room for a reasoning model to think and still answer.
const ROOMY_BUDGET: u64 = 4000;

const ESSAY: &str = "Write a long and detailed essay, of at least two thousand words, on the history of lighthouses. \
    Begin with the fires kept on hills in the ancient world, go on to the towers of stone that were raised on rocks \
    in the open sea, explain how lamps, mirrors and lenses made their beams reach further, describe the daily life \
    of the keepers and their families, and end with the coming of automatic lights and satellite navigation.";

/// One of the five calls that every package has a recording for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum StandardCall {
    /// A city and its letter count, in structured mode.
    TypedAnswer,
    /// A long essay on a budget that is far too small.
    CutOff,
    /// A short streamed answer, in a conversation with every role.
    Stream,
    /// The cut-off essay, streamed.
    StreamCutOff,
    /// One text's vector.
    Embedding,
}

impl StandardCall {
    /// All five, in the order in which staging tries their recordings.
    pub const ALL: [Self; 5] = [Self::TypedAnswer, Self::CutOff, Self::Stream, Self::StreamCutOff, Self::Embedding];
    /// The output limit of the two cut-off calls.
    pub const CUT_OFF_BUDGET: u64 = 16;
    /// The vector size of the embedding call.
    pub const DIMENSIONS: u64 = 256;

    /// The recording's file name, without `.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TypedAnswer => "typed_answer",
            Self::CutOff => "cut_off",
            Self::Stream => "stream",
            Self::StreamCutOff => "stream_cut_off",
            Self::Embedding => "embedding",
        }
    }

    /// The operation that the call uses.
    pub fn operation(self) -> Operation {
        match self {
            Self::TypedAnswer | Self::CutOff => Operation::Generate,
            Self::Stream | Self::StreamCutOff => Operation::Stream,
            Self::Embedding => Operation::Embed,
        }
    }

    /// The call, without a model.
    pub fn call(self) -> Call {
        match self {
            Self::TypedAnswer => Call::generate("Name a city, and count the letters in its name.")
                .instructions("Keep your answer short.")
                .schema(answer_schema())
                .max_output(ROOMY_BUDGET),
            Self::CutOff => Call::generate(ESSAY).max_output(Self::CUT_OFF_BUDGET),
            Self::Stream => {
                let mut call = Call::stream("What is the capital of Italy?")
                    .instructions("Answer in one short sentence.")
                    .max_output(ROOMY_BUDGET);
                call.messages.push(Message::new(Role::Assistant, "The capital of Italy is Rome."));
                call.messages.push(Message::new(Role::User, "What is the capital of France?"));
                call
            }
            Self::StreamCutOff => Call::stream(ESSAY).max_output(Self::CUT_OFF_BUDGET),
            Self::Embedding => Call::embed(["A lighthouse stands on the rocks."]).dimensions(Self::DIMENSIONS),
        }
    }
}

/// Spelled out, since recordings store it: a derived schema would change with its library.
fn answer_schema() -> Value {
    json!({
        "title": "ConformanceAnswer",
        "type": "object",
        "properties": { "city": { "type": "string" }, "letters": { "type": "integer" } },
        "required": ["city", "letters"],
    })
}
