//! The call that a request makes, as its provider reads it.

use serde_json::{Value, json};
use wireproof_mapping::reads::Reads;
use wireproof_mapping::{Endpoint, Operation, whole_number};

use super::places::{all, dimensions_in, first, first_string, present, schema_in, strings, texts_in};
use super::turn::{Speaker, Turn};
use crate::RecordedWire;

/// The call that a request makes.
#[derive(Debug, Clone, Default)]
#[doc(hidden)]
pub struct ReadCall {
    pub operation: Operation,
    pub model: Option<String>,
    /// Each text of the instructions: those outside the turns, then the system turns that open the conversation.
    pub instructions: Vec<String>,
    pub turns: Vec<Turn>,
    pub schema: Option<Value>,
    pub max_output: Option<u64>,
    pub stop: Vec<String>,
    /// `None` if they came as tokens.
    pub texts: Option<Vec<String>>,
    pub dimensions: Option<u64>,
    /// Each is `{name, description, parameters}`.
    pub tools: Vec<Value>,
    pub tool_choice: Option<Value>,
    /// Whether it allows one call at most.
    pub is_for_one_call: bool,
    /// Whether it refers to turns that the provider has stored, in place of repeating them.
    pub refers_to_stored: bool,
}

#[doc(hidden)]
impl RecordedWire {
    /// The call that a request to `endpoint` makes, if the wire says how it is read.
    pub fn read_call(&self, endpoint: &Endpoint, target: &str, body: &Value) -> Option<ReadCall> {
        let reads = self.reads()?;
        let model = endpoint.model_in_path(target).or_else(|| first_string(&reads.model, body));
        let call = ReadCall { operation: endpoint.operation, model, ..ReadCall::default() };
        if endpoint.operation == Operation::Embed {
            return Some(ReadCall { texts: texts_in(reads, body), dimensions: dimensions_in(reads, body), ..call });
        }
        let mut instructions = strings(&reads.instructions, body);
        let mut turns: Vec<Turn> = strings(&reads.prompt, body).into_iter().map(Turn::of_user).collect();
        turns.extend(all(&reads.turns, body).into_iter().map(|turn| Turn::read(reads, turn)));
        let opening = turns.iter().take_while(|turn| turn.speaker == Speaker::System).count();
        instructions.extend(turns.drain(..opening).flat_map(|turn| turn.texts));
        Some(ReadCall {
            instructions,
            turns,
            schema: schema_in(reads, body),
            max_output: all(&reads.limit, body).into_iter().find_map(whole_number),
            stop: strings(&reads.stop, body),
            tools: all(&reads.tools.at, body).into_iter().map(|tool| read_tool(reads, tool)).collect(),
            tool_choice: read_choice(reads, body),
            is_for_one_call: reads.choice.one_call.as_ref().is_some_and(|mark| mark.is_set(body)),
            refers_to_stored: reads.refers_to_stored.as_ref().is_some_and(|mark| mark.is_set(body)),
            ..call
        })
    }
}

#[doc(hidden)]
impl ReadCall {
    /// As the journal of `serve` shows it. What is absent is left out.
    pub fn to_json(&self) -> Value {
        present(json!({
            "op": self.operation,
            "model": self.model,
            "instructions": (!self.instructions.is_empty()).then(|| self.instructions.join("\n\n")),
            "messages": Vec::from_iter(self.turns.iter().flat_map(Turn::messages)),
            "schema": self.schema,
            "max_output": self.max_output,
            "stop": self.stop,
            "texts": self.texts,
            "dimensions": self.dimensions,
            "tools": self.tools,
            "tool_choice": self.tool_choice,
            "one_call": self.is_for_one_call.then_some(true),
            "state": Vec::from_iter(self.turns.iter().flat_map(|turn| &turn.state).map(|state| &state.text)),
            "refers_to_stored": self.refers_to_stored.then_some(true),
        }))
    }
}

/// A tool that a request offers, borrowed from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OfferedTool<'a> {
    pub name: &'a str,
    pub parameters: Option<&'a Value>,
}

pub(crate) fn tools_in<'a>(reads: &Reads, body: &'a Value) -> Vec<OfferedTool<'a>> {
    let places = &reads.tools;
    let read = |tool| {
        Some(OfferedTool { name: first(&places.name, tool)?.as_str()?, parameters: first(&places.parameters, tool) })
    };
    all(&places.at, body).into_iter().filter_map(read).collect()
}

fn read_tool(reads: &Reads, tool: &Value) -> Value {
    let places = &reads.tools;
    present(json!({
        "name": first(&places.name, tool),
        "description": first(&places.description, tool),
        "parameters": first(&places.parameters, tool),
    }))
}

pub(crate) fn read_choice(reads: &Reads, body: &Value) -> Option<Value> {
    let choice = &reads.choice;
    let marks = [("none", &choice.none), ("required", &choice.required)];
    let word = || marks.iter().copied().find(|(_, mark)| mark.as_ref().is_some_and(|mark| mark.is_set(body)));
    // A list of several allowed tools names no one of them.
    match &strings(&choice.name, body)[..] {
        [name] if word().is_none_or(|(word, _)| word != "none") => Some(json!({ "name": name })),
        _ => word().map(|(word, _)| word.into()),
    }
}
