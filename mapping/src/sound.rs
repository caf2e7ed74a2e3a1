//! What makes a call's tools and conversation fit to send, on any wire.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use crate::nearest::suggest;
use crate::{Call, Error, Message, Result, Role, ToolChoice, codes};

fn bad_call(message: String, remedy: impl Into<String>) -> Error {
    Error::new(codes::AI_BAD_CALL, message).remedy(remedy)
}

impl Call {
    /// The call as a driver gets it: each file named, and results in the order of their calls. One that no provider
    /// would take is refused.
    #[doc(hidden)]
    pub fn made_sound(mut self) -> Result<Self> {
        self.check_tools()?;
        for (message, number) in self.messages.iter_mut().zip(1..) {
            check_members(message, number)?;
            for (media, position) in message.media.iter_mut().zip(1..) {
                let label = media.name.clone().unwrap_or_else(|| format!("media {position} of message {number}"));
                media.check(&label)?;
                media.name = media.name_to_send();
            }
        }
        let order = order_of(&self.messages)?;
        let mut given: Vec<_> = std::mem::take(&mut self.messages).into_iter().map(Some).collect();
        self.messages = order.into_iter().filter_map(|position| given.get_mut(position)?.take()).collect();
        self.tool_choice = self.tool_choice.filter(|_| !self.tools.is_empty());
        Ok(self)
    }

    fn check_tools(&self) -> Result<()> {
        let mut names = HashSet::new();
        for (tool, number) in self.tools.iter().zip(1..) {
            let name = &tool.name;
            if name.trim().is_empty() {
                return Err(bad_call(format!("tool {number} has no name"), "give it a `name`"));
            }
            if !names.insert(name) {
                return Err(bad_call(format!("two tools are named `{name}`"), "give each tool a name of its own"));
            }
            // A table of members, without the schema around it, would be a schema of anything.
            let is_schema = |members: &Map<String, Value>| {
                members.is_empty()
                    || ["type", "properties", "$ref", "allOf", "anyOf", "oneOf"]
                        .iter()
                        .any(|word| members.contains_key(*word))
            };
            if !tool.parameters.as_object().is_some_and(is_schema)
                || tool.parameters.get("type").is_some_and(|kind| kind != "object")
            {
                let message = format!("the parameters of `{name}` aren't the schema of an object");
                return Err(bad_call(message, r#"write them as {"type": "object", "properties": {…}}"#));
            }
        }
        match &self.tool_choice {
            Some(choice @ (ToolChoice::Required | ToolChoice::Named(_))) if self.tools.is_empty() => {
                Err(bad_call(format!("the choice {choice} needs tools, and none is offered"), "offer a tool"))
            }
            Some(ToolChoice::Named(name)) if !names.contains(name) => {
                let offered: Vec<&str> =
                    self.tools.iter().map(|tool| tool.name.as_str()).chain(["auto", "none", "required"]).collect();
                Err(bad_call(format!("the chosen tool `{name}` isn't offered"), suggest(name, &offered)))
            }
            _ => Ok(()),
        }
    }
}

fn check_members(message: &Message, number: usize) -> Result<()> {
    let members = [
        ("media", !message.media.is_empty(), Role::User, "user"),
        ("tool_calls", !message.tool_calls.is_empty(), Role::Assistant, "assistant"),
        ("state", message.state.is_some(), Role::Assistant, "assistant"),
        ("id", message.id.is_some(), Role::Tool, "tool"),
        ("failed", message.failed, Role::Tool, "tool"),
    ];
    if let Some((name, .., role)) = members.iter().find(|(_, given, role, _)| *given && *role != message.role) {
        let fault = format!("message {number} has `{name}`, which only the role `{role}` may have");
        return Err(bad_call(fault, "remove it, or change the message's role"));
    }
    let mut ids = HashSet::new();
    for call in &message.tool_calls {
        let fault = match () {
            () if call.id.is_empty() || call.name.is_empty() => "lacks its id or its name",
            () if !ids.insert(&call.id) => "has the id of another",
            () if !call.arguments.is_object() => "has arguments that aren't an object",
            () => continue,
        };
        let fault = format!("the call `{}` of `{}` in message {number} {fault}", call.id, call.name);
        return Err(bad_call(fault, "pass the assistant's `message` back as it came"));
    }
    Ok(())
}

/// The messages' positions, with each message's results right after it and in the order of its calls.
pub(crate) fn order_of(messages: &[Message]) -> Result<Vec<usize>> {
    let mut order = Vec::with_capacity(messages.len());
    let mut rest = messages.iter().enumerate().peekable();
    while let Some((position, message)) = rest.next() {
        if message.role == Role::Tool {
            return Err(stray_result(message, position));
        }
        order.push(position);
        let mut results: HashMap<&str, Option<usize>> =
            message.tool_calls.iter().map(|call| (call.id.as_str(), None)).collect();
        while let Some((position, result)) = rest.next_if(|(_, next)| next.role == Role::Tool) {
            let id = result.id.as_deref().unwrap_or_default();
            if results.get_mut(id).ok_or_else(|| stray_result(result, position))?.replace(position).is_some() {
                return Err(bad_call(format!("the call `{id}` has two results"), "keep one result for each call"));
            }
        }
        for call in &message.tool_calls {
            order.push(results.get(call.id.as_str()).copied().flatten().ok_or_else(|| {
                bad_call(
                    format!("the call `{}` of `{}` in message {} has no result", call.id, call.name, position + 1),
                    format!(r#"add {{"role": "tool", "id": {:?}, "content": …}} right after that message"#, call.id),
                )
            })?);
        }
    }
    Ok(order)
}

fn stray_result(result: &Message, position: usize) -> Error {
    let fault = match &result.id {
        Some(id) => format!("message {} is a result for `{id}`, but no such call comes right before it", position + 1),
        None => format!("message {} is a result without an `id`", position + 1),
    };
    bad_call(fault, "put each result, with its call's `id`, right after the assistant's message that has the call")
}
