//! Writes the messages that hold more than text: media, tool calls, state and results.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::template::{Given, Item, Template, Values};
use crate::state::{Part, State};
use crate::{Error, Media, Message, Result, ToolCall, codes};

/// The names of the values that the templates get.
pub(crate) mod turn_values {
    pub const OF_TURN: [&str; 3] = ["parts", "content", "blocks"];
    pub const OF_CALL: [&str; 5] = ["id", "wire_id", "name", "arguments", "arguments_text"];
    pub const OF_MEDIA: [&str; 4] = ["media_type", "format", "name", "number"];
}

/// The templates of `turns`.
#[derive(Debug)]
pub(crate) struct Turns {
    pub user: Template,
    pub user_text: Option<Template>,
    pub image: Option<Template>,
    pub image_url: Option<Template>,
    pub file: Option<Template>,
    pub file_url: Option<Template>,
    pub assistant: Option<Template>,
    pub assistant_text: Option<Template>,
    pub call: Option<Template>,
    pub block: Option<Template>,
    pub without_state: Map<String, Value>,
    pub results: Template,
    pub result: Option<Template>,
    pub failure: Option<Template>,
}

/// An assistant's message with the state that this package left in it.
#[derive(Clone, Copy)]
pub(super) struct Said<'a> {
    pub message: &'a Message,
    pub state: Option<&'a State>,
}

/// A call, with what goes back beside it.
struct MadeCall<'a> {
    call: &'a ToolCall,
    wire_id: Option<&'a str>,
    keep: Option<&'a Map<String, Value>>,
}

fn needed<'a>(template: Option<&'a Template>, what: &str, key: &str) -> Result<&'a Template> {
    template.ok_or_else(|| {
        Error::new(codes::AI_UNSUPPORTED, format!("the package can't send {what}"))
            .remedy(format!("use a package that can; if the wire takes it, add `turns.{key}` to [ai.generate]"))
    })
}

fn text_part<'a>(template: Option<&'a Template>, text: &'a str) -> Option<Item<'a>> {
    let template = template.filter(|_| !text.trim().is_empty())?;
    Some(Item::Written(template, Values::default().text("text", Some(text))))
}

fn turn_of<'a>(parts: Vec<Item<'a>>, content: &'a str) -> Values<'a> {
    Values::default()
        .with("parts", (!parts.is_empty()).then_some(Given::List(parts)))
        .text("content", Some(content).filter(|text| !text.is_empty()))
}

fn with_kept<'a>(values: Values<'a>, keep: Option<&'a Map<String, Value>>) -> Values<'a> {
    keep.into_iter().flatten().fold(values, |values, (name, value)| values.borrowed(name, value))
}

impl<'a> MadeCall<'a> {
    fn values(&self, template: &Template) -> Values<'a> {
        let arguments = &self.call.arguments;
        let values = Values::default()
            .text("id", Some(&self.call.id))
            .text("wire_id", self.wire_id)
            .text("name", Some(&self.call.name))
            .borrowed("arguments", arguments)
            .text("arguments_text", template.names("arguments_text").then(|| arguments.to_string()));
        with_kept(values, self.keep)
    }
}

impl Turns {
    /// A user's message with media. `count` is of the media so far in the request.
    pub(super) fn user<'a>(&'a self, message: &'a Message, count: &mut usize) -> Result<Item<'a>> {
        let mut parts = Vec::from_iter(text_part(self.user_text.as_ref(), &message.content));
        for media in &message.media {
            *count += 1;
            parts.push(self.media(media, *count)?);
        }
        Ok(Item::Written(&self.user, turn_of(parts, &message.content)))
    }

    fn media<'a>(&'a self, media: &'a Media, number: usize) -> Result<Item<'a>> {
        let (template, what, key) = match (media.is_image(), media.url.is_some()) {
            (true, false) => (&self.image, "an image", "user.image"),
            (true, true) => (&self.image_url, "an image by URL", "user.image_url"),
            (false, false) => (&self.file, "a file", "user.file"),
            (false, true) => (&self.file_url, "a file by URL", "user.file_url"),
        };
        let what = media.name.as_ref().map_or(what.to_owned(), |name| format!("{what}, such as {name}"));
        let values = Values::default()
            .text("data", media.data.as_deref())
            .text("url", media.url.as_deref())
            .text("media_type", Some(&media.media_type))
            .text("format", Some(media.format()))
            .text("name", media.name_to_send())
            .json("number", Some(number));
        Ok(Item::Written(needed(template.as_ref(), &what, key)?, values))
    }

    fn calls<'a>(&'a self, said: Said<'a>) -> Vec<MadeCall<'a>> {
        let read = |part: &'a Part| match part {
            Part::Call { id, wire_id, keep } => Some((id.as_str(), (wire_id.as_deref(), keep))),
            _ => None,
        };
        let read: HashMap<_, _> = said.state.iter().flat_map(|state| &state.parts).filter_map(read).collect();
        let made = |(position, call): (usize, &'a ToolCall)| match read.get(call.id.as_str()) {
            Some((wire_id, keep)) => MadeCall { call, wire_id: *wire_id, keep: Some(keep) },
            None => MadeCall { call, wire_id: None, keep: (position == 0).then_some(&self.without_state) },
        };
        said.message.tool_calls.iter().enumerate().map(made).collect()
    }

    /// An assistant's message, unless it has only text to send.
    ///
    /// The state gives the order of the parts. Where the caller has changed the text or the calls, those count.
    pub(super) fn assistant<'a>(&'a self, said: Said<'a>) -> Result<Option<Item<'a>>> {
        let Said { message, state } = said;
        let read = state.map_or(&[][..], |state| &state.parts);
        let has_state = read.iter().any(|part| matches!(part, Part::Block { .. }))
            || state.is_some_and(|state| !state.keep.is_empty());
        if message.tool_calls.is_empty() && !(has_state && self.assistant.is_some()) {
            return Ok(None);
        }
        let whole = needed(self.assistant.as_ref(), "an earlier tool call", "assistant")?;
        let text = |text| text_part(self.assistant_text.as_ref(), text);
        let call = |made: MadeCall<'a>| {
            let template = needed(self.call.as_ref(), "an earlier tool call", "assistant.call")?;
            Ok::<_, Error>(Item::Written(template, made.values(template)))
        };
        let is_as_read = read.iter().map(Part::text).collect::<String>() == message.content;
        let mut new_text = (!is_as_read).then_some(message.content.as_str());
        let (mut calls, mut parts, mut blocks) = (self.calls(said).into_iter(), vec![], vec![]);
        for part in read {
            if !matches!(part, Part::Block { text, .. } if text.is_empty()) {
                parts.extend(new_text.take().and_then(text));
            }
            match part {
                Part::Call { .. } => parts.extend(calls.next().map(call).transpose()?),
                // Signed text that was changed would be rejected.
                _ if !is_as_read && !part.text().is_empty() => {}
                Part::Text { text: own } => parts.extend(text(own)),
                Part::Block { block, text: own } => {
                    blocks.push(block);
                    let written = |template| Item::Written(template, Values::default().borrowed("block", block));
                    parts.extend(self.block.as_ref().map(written).or_else(|| text(own)));
                }
            }
        }
        parts.extend(new_text.and_then(text));
        parts.extend(calls.map(call).collect::<Result<Vec<_>>>()?);
        let blocks =
            (whole.names("blocks") && !blocks.is_empty()).then(|| Value::from_iter(blocks.into_iter().cloned()));
        let values = turn_of(parts, &message.content).json("blocks", blocks);
        Ok(Some(Item::Written(whole, with_kept(values, state.map(|state| &state.keep)))))
    }

    /// The results of a message's calls, which are in the same order.
    pub(super) fn results<'a>(&'a self, said: Said<'a>, results: &[&'a Message]) -> Result<Item<'a>> {
        let part = |(made, result): (MadeCall<'a>, &&'a Message)| {
            let template = self.failure.as_ref().filter(|_| result.failed).or(self.result.as_ref());
            let template = needed(template, "a tool's result", "results.result")?;
            Ok(Item::Written(template, made.values(template).text("text", Some(&result.content))))
        };
        let parts = self.calls(said).into_iter().zip(results).map(part).collect::<Result<_>>()?;
        Ok(Item::Written(&self.results, turn_of(parts, "")))
    }
}
