//! Fits a scripted reply to the call that it answers, and stages it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};
use wireproof_fake_server::HttpReply;
use wireproof_mapping::{Operation, Outcome, StandardCall};

use super::asked::{Asked, Issued};
use super::scripted_reply::{PIECES, ScriptedReply, WantedCall, pieces_of};
use super::{example, stop};
use crate::reading::OfferedTool;
use crate::staging::{self, form, text};
use crate::{Fault, Question, Script, ScriptedCall, Unstaged};

/// How many of its latest calls a prefix remembers.
const MAX_ISSUED: usize = 256;
/// Arguments are streamed in pieces of about this many bytes, and never in too many.
const PIECE_BYTES: usize = 8;
const MAX_PIECES: usize = 200;

/// What a prefix's earlier replies leave to its later ones.
#[derive(Default)]
pub(super) struct Conversation {
    replies: u64,
    calls: u64,
    issued: Arc<VecDeque<Issued>>,
}

impl Conversation {
    pub fn issued(&self) -> Arc<VecDeque<Issued>> {
        Arc::clone(&self.issued)
    }

    fn call(&mut self, wanted: &WantedCall, asked: &Asked<'_>, script: &Script) -> ScriptedCall {
        let plain = || example::arguments(asked.tool(&wanted.name).and_then(|tool| tool.parameters)).to_string();
        let arguments = wanted.arguments.clone().unwrap_or_else(plain);
        let parts = text::in_parts(&arguments, (arguments.len() / PIECE_BYTES).clamp(2, MAX_PIECES));
        let gap = script.has(Fault::EmptyEvents).then_some("");
        let pieces = parts.filter(|part| !part.is_empty()).flat_map(|part| std::iter::once(part).chain(gap));
        self.calls += 1;
        ScriptedCall {
            tag: format!("{:06}", self.calls),
            id: wanted.id.clone(),
            name: wanted.name.clone(),
            pieces: pieces.map(str::to_owned).collect(),
        }
    }

    fn remember(&mut self, ids: &[String], calls: &[ScriptedCall], prompt: Option<Arc<str>>) {
        let issued = Arc::make_mut(&mut self.issued);
        let made = ids.iter().zip(calls).map(|(id, call)| Issued {
            id: id.clone(),
            tool: call.name.clone(),
            prompt: prompt.clone(),
        });
        issued.extend(made);
        issued.drain(..issued.len().saturating_sub(MAX_ISSUED));
    }
}

pub(super) fn reply(
    asked: &mut Asked<'_>,
    scripted: &ScriptedReply,
    conversation: &mut Conversation,
) -> Result<HttpReply, Unstaged> {
    let mut script = Cow::Borrowed(&scripted.script);
    // Whether an answer goes as a tool's arguments is decided here, and not by the form of the request.
    let first_tool = asked.question.form.tool.take();
    let mut stopped_by = None;
    if script.error.is_some() || script.recorded.is_some() {
        // It is complete as it is.
    } else if let Some(batch) = &asked.question.batch {
        if script.vectors.is_none() {
            script.to_mut().vectors = Some(batch.unit_vectors(usual_size(&asked.question))?);
        }
    } else if !scripted.calls.is_empty() {
        borrow_calls_from_dialect(asked);
        script.to_mut().calls =
            scripted.calls.iter().map(|call| conversation.call(call, asked, &scripted.script)).collect();
    } else if let Some(call) = implied_call(asked, scripted, first_tool) {
        let call = conversation.call(&call, asked, &script);
        let script = script.to_mut();
        if asked.question.endpoint.calls.is_some() {
            (script.pieces, script.calls) = (None, vec![call]);
        } else {
            // A package without `calls` may still say, in `wire.forced_tool`, how one is written.
            (script.pieces, asked.question.form.tool) = (Some(call.pieces), Some(call.name.into()));
        }
    } else if script.pieces.is_none() {
        let mut text = open_answer(asked, scripted.script.outcome);
        stopped_by = stop::cut(&mut text, asked).filter(|_| script.outcome == Outcome::Answered);
        script.to_mut().pieces = Some(pieces_of(&text));
    }

    let Question { wire, endpoint, .. } = asked.question;
    let beside_calls = wire.serving().map(|serving| &serving.text_beside_calls).filter(|places| !places.is_empty());
    let text_apart = beside_calls
        .filter(|_| !script.calls.is_empty())
        .and_then(|places| Some((places, script.to_mut().pieces.take()?)));
    if text_apart.is_some() {
        // Such a wire says one or the other before its calls.
        script.to_mut().thinking = None;
    }
    if asked.question.schema.is_some() && !endpoint.typed_answer.is_empty() {
        script.to_mut().is_typed = true;
    }
    conversation.replies += 1;
    let mut staged = staging::stage_numbered(wire, endpoint, &script, Some(conversation.replies))?;
    if let Some((places, pieces)) = text_apart {
        text::spread(&mut staged.decoded, places, &pieces.concat());
    }
    if !script.calls.is_empty() && wire.reads().is_some_and(|reads| reads.refers_to_stored.is_some()) {
        conversation.remember(&staged.placed.ids, &script.calls, asked.latest().prompt.as_deref().map(Arc::from));
    }
    if let Some(serving) = wire.serving() {
        form::repeat_request(&mut staged, serving, asked.body);
        stopped_by.iter().for_each(|sequence| stop::mark(&mut staged.decoded, endpoint, serving, sequence));
    }
    Ok(asked.question.deliver(staged, &script))
}

/// The size of the model's vectors. A model that the package doesn't list has that of the first that it does.
fn usual_size(question: &Question<'_>) -> u64 {
    let sized = || question.wire.package.manifest().ai.models.iter().filter(|model| model.dimensions.is_some());
    let own = sized().filter(|model| question.form.model.contains(&model.name)).max_by_key(|model| model.name.len());
    own.or_else(|| sized().next()).and_then(|model| model.dimensions).unwrap_or(StandardCall::DIMENSIONS)
}

/// A package that maps no tool calls has its dialect's, since it gives that dialect's replies.
fn borrow_calls_from_dialect(asked: &mut Asked<'_>) {
    if asked.question.endpoint.calls.is_none()
        && let Some(dialect) = asked.stage.dialect()
        && let Some(mut question) = Question::read_as(dialect, asked.question.operation(), asked.request, asked.body)
    {
        question.form.tool = None;
        asked.question = question;
    }
}

/// The call that stands for an answer: where the request leaves the model no choice, or a `value` has no other way back.
///
/// `first_tool` is the forced or first tool, for a package that doesn't say how its requests are read.
fn implied_call(asked: &Asked<'_>, scripted: &ScriptedReply, first_tool: Option<Value>) -> Option<WantedCall> {
    let unread = first_tool.as_ref().and_then(Value::as_str).map(|name| OfferedTool { name, parameters: None });
    let tools = if asked.tools().is_empty() { unread.as_slice() } else { asked.tools() };
    if tools.is_empty() || scripted.script.outcome != Outcome::Answered {
        return None;
    }
    let choice = asked.tool_choice();
    let named = choice.as_ref().and_then(|choice| choice.get("name")?.as_str());
    let is_forced = named.is_some() || choice.as_ref().is_some_and(|choice| choice == "required");
    let call = |name: &str, arguments| WantedCall { name: named.unwrap_or(name).to_owned(), arguments, id: None };

    let Some(pieces) = &scripted.script.pieces else {
        return is_forced.then(|| next_tool(asked, tools)).flatten().map(|name| call(name, None));
    };
    let is_asked_as_text = asked.question.schema.is_some() || asked.wants_json();
    let is_free_value = scripted.is_value && choice.is_none() && asked.question.operation() == Operation::Generate;
    if is_asked_as_text || !(is_forced || is_free_value) {
        return None;
    }
    let text = pieces.concat();
    let Ok(Value::Object(value)) = serde_json::from_str(&text) else { return None };
    let fitting =
        tools.iter().find(|tool| tool.parameters.is_some_and(|schema| example::has_members_of(&value, schema)));
    Some(call(fitting.or(tools.first())?.name, Some(text)))
}

/// The first tool that the conversation hasn't called, or else the last. An agent that must always call one then gets
/// to its final tool.
fn next_tool<'a>(asked: &Asked<'_>, tools: &[OfferedTool<'a>]) -> Option<&'a str> {
    let calls = || asked.call().into_iter().flat_map(|call| &call.turns).flat_map(|turn| &turn.calls);
    let is_new = |tool: &&OfferedTool<'_>| calls().all(|call| call.name.as_deref() != Some(tool.name));
    tools.iter().find(is_new).or(tools.last()).map(|tool| tool.name)
}

/// The answer where none is scripted: one that fits the request's schema.
fn open_answer(asked: &Asked<'_>, outcome: Outcome) -> String {
    let mut text = match &asked.question.schema {
        Some(schema) => example::fitting(schema).to_string(),
        None if asked.wants_json() => json!({ "answer": PIECES.concat() }).to_string(),
        None => PIECES.concat(),
    };
    match outcome {
        Outcome::Refused => text.clear(),
        Outcome::OverBudget => text.truncate(text.floor_char_boundary(text.len() * 2 / 3)),
        _ => {}
    }
    text
}
