//! Makes the assistant's message from a reply's parts.

use std::collections::HashSet;

use super::parts::{OpenPart, Parts};
use crate::state::{Part, State};
use crate::{Call, Mapping, Message, Result, Role, Tool, ToolCall, drop_optional_nulls};

/// What the message needs to know of the call that it answers.
#[derive(Debug)]
pub(super) struct Asked<'a> {
    package: &'a str,
    /// The ids of the conversation's earlier calls.
    earlier: Vec<String>,
    /// The tools whose parameters were rewritten.
    rewritten: Vec<Tool>,
}

impl<'a> Asked<'a> {
    pub fn new(mapping: &'a Mapping, call: &Call) -> Self {
        let earlier = call.messages.iter().flat_map(|message| &message.tool_calls).map(|call| call.id.clone());
        let rewrites = mapping.offer.as_ref().is_some_and(|offer| offer.rewrite);
        let rewritten = if rewrites { call.tools.clone() } else { vec![] };
        Self { package: &mapping.name, earlier: earlier.collect(), rewritten }
    }

    pub fn message(&self, gathered: Parts<'_>, text: &str) -> Result<Message> {
        let mut message = Message::new(Role::Assistant, text);
        let wire_ids = gathered.parts.iter().filter_map(|part| match part {
            OpenPart::Call(call) => call.wire_id.clone(),
            _ => None,
        });
        let taken: HashSet<String> = wire_ids.chain(self.earlier.iter().cloned()).collect();
        let (mut given, mut number, mut parts) = (HashSet::new(), self.earlier.len(), vec![]);
        for part in gathered.parts {
            parts.push(match part {
                OpenPart::Text(text) => Part::Text { text },
                OpenPart::Block(block, text) if block.is_null() => Part::Text { text },
                OpenPart::Block(block, text) => Part::Block { block, text },
                OpenPart::Call(mut call) => {
                    let (name, mut arguments) = call.close()?;
                    if let Some(tool) = self.rewritten.iter().find(|tool| tool.name == name) {
                        drop_optional_nulls(&tool.parameters, &mut arguments);
                    }
                    number += 1;
                    // Results are paired by id, so one that a host gives twice is as good as none.
                    let id = call.wire_id.clone().filter(|id| given.insert(id.clone())).unwrap_or_else(|| {
                        while taken.contains(&made_id(number)) {
                            number += 1;
                        }
                        made_id(number)
                    });
                    message.tool_calls.push(ToolCall::new(&id, name, arguments));
                    Part::Call { id, wire_id: call.wire_id, keep: call.keep }
                }
            });
        }
        message.state = serde_json::to_value(State::new(self.package, parts, gathered.keep)).ok();
        Ok(message)
    }
}

/// Nine letters and digits, which the strictest host demands.
fn made_id(number: usize) -> String {
    format!("call{number:05}")
}
