//! The standard calls: what the suite asks, and what `package record` records.

use serde_json::{Value, json};

use crate::{Call, Capability, Media, Message, Operation, Role, Tool, ToolCall};

/// Room for a reasoning model to think and still answer.
const ROOMY_BUDGET: u64 = 4000;

const ESSAY: &str = "Write a long and detailed essay, of at least two thousand words, on the history of lighthouses. \
    Begin with the fires kept on hills in the ancient world, go on to the towers of stone that were raised on rocks \
    in the open sea, explain how lamps, mirrors and lenses made their beams reach further, describe the daily life \
    of the keepers and their families, and end with the coming of automatic lights and satellite navigation.";

/// One of the calls that a package has a recording for, if it fills their capability.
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
    /// A question that a tool answers.
    ToolCall,
    /// The same, streamed.
    StreamToolCall,
    /// That question, with the call and its result.
    SecondTurn,
    /// A question about an image.
    Image,
    /// A question about a PDF.
    File,
}

impl StandardCall {
    /// The five of `ai`, in the order in which staging tries their recordings.
    pub const ALL: [Self; 5] = [Self::TypedAnswer, Self::CutOff, Self::Stream, Self::StreamCutOff, Self::Embedding];
    /// The output limit of the two cut-off calls.
    pub const CUT_OFF_BUDGET: u64 = 16;
    /// The vector size of the embedding call.
    pub const DIMENSIONS: u64 = 256;

    /// Those of one capability, in the order in which they are made.
    pub fn of(capability: Capability) -> &'static [Self] {
        match capability {
            Capability::Ai => &Self::ALL,
            Capability::Tools => &[Self::ToolCall, Self::StreamToolCall, Self::SecondTurn],
            Capability::Media => &[Self::Image, Self::File],
        }
    }

    /// The capability that it belongs to.
    pub fn capability(self) -> Capability {
        Capability::KNOWN.iter().copied().find(|own| Self::of(*own).contains(&self)).unwrap_or_default()
    }

    /// The recording's path below `recordings/`, without `.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TypedAnswer => "typed_answer",
            Self::CutOff => "cut_off",
            Self::Stream => "stream",
            Self::StreamCutOff => "stream_cut_off",
            Self::Embedding => "embedding",
            Self::ToolCall => "tools/call",
            Self::StreamToolCall => "tools/stream_call",
            Self::SecondTurn => "tools/second_turn",
            Self::Image => "media/image",
            Self::File => "media/file",
        }
    }

    /// The operation that the call uses.
    pub fn operation(self) -> Operation {
        match self {
            Self::TypedAnswer | Self::CutOff | Self::ToolCall | Self::SecondTurn | Self::Image | Self::File => {
                Operation::Generate
            }
            Self::Stream | Self::StreamCutOff | Self::StreamToolCall => Operation::Stream,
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
            Self::ToolCall => {
                Call::generate("What is the weather in Paris?").max_output(ROOMY_BUDGET).tool(weather_tool())
            }
            Self::StreamToolCall => Call { op: Operation::Stream, ..Self::ToolCall.call() },
            Self::SecondTurn => {
                let call = ToolCall::new("call00001", weather_tool().name, json!({ "city": "Paris" }));
                Self::second_turn(Message::new(Role::Assistant, "").tool_call(call))
            }
            Self::Image => Call::generate("What colour is this image? Answer in one word.")
                .media(Media::bytes("image/png", include_bytes!("../samples/red.png")))
                .max_output(ROOMY_BUDGET),
            Self::File => Call::generate("What is the one word in this file?")
                .media(Media::bytes("application/pdf", include_bytes!("../samples/word.pdf")).named("word.pdf"))
                .max_output(ROOMY_BUDGET),
        }
    }

    /// The second turn after this reply to [`Self::ToolCall`], with a result for each of its calls.
    pub fn second_turn(said: Message) -> Call {
        let results: Vec<_> =
            said.tool_calls.iter().map(|call| Message::result(&call.id, "Sunny, 21 degrees.")).collect();
        results.into_iter().fold(Self::ToolCall.call().message(said), Call::message)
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

fn weather_tool() -> Tool {
    let parameters = json!({
        "type": "object",
        "properties": { "city": { "type": "string", "description": "The city's name." } },
        "required": ["city"],
    });
    Tool::new("get_weather", "Gives the weather in a city right now.", parameters)
}
