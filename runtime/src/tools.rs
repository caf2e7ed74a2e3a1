//! What holds of tools and their calls, whichever driver is used.

use std::collections::HashSet;

use wireproof_mapping::{Call, Cause, Error, Message, Outcome, Reply, Result, Role, codes, pointer_as_place};

/// Refuses parameters that aren't a JSON Schema, which a provider may otherwise ignore without a word.
pub(crate) fn check_parameters(call: &Call) -> Result<()> {
    for tool in &call.tools {
        jsonschema::options().offline().build(&tool.parameters).map_err(|error| {
            let place = pointer_as_place(error.instance_path().as_str());
            Error::new(
                codes::AI_BAD_CALL,
                format!("the parameters of `{}` aren't valid at {place}: {error}", tool.name),
            )
            .remedy("give a JSON Schema, whose types are string, integer, number, boolean, array and object, and that refers only to itself")
        })?;
    }
    Ok(())
}

/// The reply with calls only if it ended with them, and with a message if tools were offered.
pub(crate) fn with_sound_calls(mut reply: Reply, call: &Call) -> Result<Reply> {
    if !matches!(reply.outcome, Outcome::Answered | Outcome::ToolCalls) {
        (reply.tool_calls, reply.message) = (vec![], None);
        return Ok(reply);
    }
    if let Some(fault) = fault_of(&reply, call) {
        return Err(Error::new(codes::AI_BAD_REPLY, fault)
            .remedy("try again; if it goes on, run `wireproof package conform <package> tools`")
            .caused_by(Cause::BrokenCall));
    }
    let kept = reply.message.take();
    if !call.tools.is_empty() {
        // Of the driver's own message only the state counts, so that the message can't disagree with the reply.
        let mut message = Message::new(Role::Assistant, &reply.text);
        (message.state, message.written_by) = kept.map(|kept| (kept.state, kept.written_by)).unwrap_or_default();
        message.tool_calls = reply.tool_calls.clone();
        reply.message = Some(message);
    }
    Ok(reply)
}

fn fault_of(reply: &Reply, call: &Call) -> Option<String> {
    match (reply.outcome, reply.tool_calls.is_empty()) {
        (Outcome::ToolCalls, true) => return Some("the outcome is `tool_calls`, but there is no call".to_owned()),
        (Outcome::Answered, false) => return Some("there are tool calls, but the outcome is `answered`".to_owned()),
        (_, false) if call.tools.is_empty() => return Some("a tool was called, but none was offered".to_owned()),
        _ => {}
    }
    let mut ids = HashSet::new();
    reply.tool_calls.iter().find_map(|made| match &made.name {
        name if name.is_empty() => Some("a tool call has no name".to_owned()),
        name if made.id.is_empty() => Some(format!("the call of `{name}` has no id")),
        name if !made.arguments.is_object() => Some(format!("the arguments of the call of `{name}` aren't an object")),
        _ => (!ids.insert(&made.id)).then(|| format!("two tool calls have the id `{}`", made.id)),
    })
}
