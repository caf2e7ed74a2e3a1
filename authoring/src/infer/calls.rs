//! Calls that between them use every template of a mapping, so that a request's type admits all that it may send.

use serde_json::{Value, json};
use wireproof_mapping::{Call, Capability, Media, Message, Operation, Role, StandardCall, Tool, ToolCall, ToolChoice};

/// A member's name by which the caller's own JSON is found again in a request.
const OWN: &str = "wireproof_own_member";

/// Whether a part of a request is a tool's parameters or a call's arguments, which may have any shape.
pub(super) fn is_callers_own(value: &Value) -> bool {
    value.get(OWN).is_some() || value.get("properties").is_some_and(|members| members.get(OWN).is_some())
}

/// The fullest and barest calls of an operation. `said` are the messages that were read from the recordings, whose
/// state goes back in a second turn. A call that the mapping can't send is simply refused by it.
pub(super) fn of(operation: Operation, said: &[Message]) -> Vec<Call> {
    let mut calls = match operation {
        // A wire that takes one text a request refuses the first.
        Operation::Embed => {
            vec![StandardCall::Embedding.call(), Call::embed(["text"]).dimensions(8), Call::embed(["text"])]
        }
        _ => {
            let standard = Capability::KNOWN.iter().flat_map(|capability| StandardCall::of(*capability));
            let standard = standard.filter(|standard| standard.operation() != Operation::Embed);
            let second_turns = said.iter().cloned().map(StandardCall::second_turn);
            let plain = standard.map(|standard| standard.call()).chain([Call::generate("text")]);
            plain.chain(with_tools()).chain(with_media()).chain(second_turns).collect()
        }
    };
    calls.iter_mut().for_each(|call| call.op = operation);
    calls
}

fn with_tools() -> Vec<Call> {
    let parameters = json!({ "type": "object", "properties": { OWN: { "type": "string" } }, "required": [OWN] });
    let offer = Call::generate("text").tool(Tool::new("tool", "", parameters));
    let choices = [ToolChoice::Auto, ToolChoice::None, ToolChoice::Required, ToolChoice::Named("tool".to_owned())];
    let mut calls = Vec::from(choices.map(|choice| offer.clone().tool_choice(choice)));
    for (text, result) in [("", "text"), ("text", "")] {
        let call = |id| ToolCall::new(id, "tool", json!({ OWN: "text" }));
        let said = Message::new(Role::Assistant, text).tool_call(call("first")).tool_call(call("second"));
        let answered = offer.clone().message(said).message(Message::result("first", result));
        calls.push(answered.message(Message::failure("second", result)));
    }
    calls
}

fn with_media() -> Vec<Call> {
    let mut calls = Vec::new();
    for (media_type, name) in [("image/png", None), ("image/png", Some("a.png")), ("application/pdf", Some("a.pdf"))] {
        for mut media in [Media::bytes(media_type, b"bytes"), Media::url(media_type, "https://media.invalid/a")] {
            media.name = name.map(str::to_owned);
            calls.extend(["", "text"].map(|text| Call::generate(text).media(media.clone())));
        }
    }
    calls
}
