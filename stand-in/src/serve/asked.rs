//! A call as `serve` sees it. Each part is read when a reply first asks about it.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::Value;
use wireproof_fake_server::Received;

use crate::reading::{self, Latest, OfferedTool};
use crate::{Question, ReadCall, Stage};

/// A call that an earlier reply made, on a wire whose clients may refer to it and not repeat it.
#[derive(Debug, Clone)]
pub(super) struct Issued {
    pub id: String,
    pub tool: String,
    pub prompt: Option<Arc<str>>,
}

pub(super) struct Asked<'a> {
    pub question: Question<'a>,
    pub request: &'a Received,
    pub body: &'a Value,
    pub package: &'a str,
    pub stage: &'a Stage,
    issued: Arc<VecDeque<Issued>>,
    latest: OnceCell<Latest>,
    tools: OnceCell<Vec<OfferedTool<'a>>>,
    call: OnceCell<Option<ReadCall>>,
}

impl<'a> Asked<'a> {
    pub fn new(
        question: Question<'a>,
        request: &'a Received,
        body: &'a Value,
        package: &'a str,
        stage: &'a Stage,
        issued: Arc<VecDeque<Issued>>,
    ) -> Self {
        let (latest, tools, call) = Default::default();
        Self { question, request, body, package, stage, issued, latest, tools, call }
    }

    /// The whole call, if the wire says how it is read.
    pub fn call(&self) -> Option<&ReadCall> {
        let Question { wire, endpoint, .. } = self.question;
        self.call.get_or_init(|| wire.read_call(endpoint, &self.request.target, self.body)).as_ref()
    }

    /// Where its conversation stands. An embedding's texts stand for its prompt.
    pub fn latest(&self) -> &Latest {
        self.latest.get_or_init(|| {
            if let Some(batch) = &self.question.batch {
                return Latest { prompt: Some(batch.texts.join("\n")), ..Latest::default() };
            }
            let mut latest = self.question.wire.reads().map(|reads| Latest::read(reads, self.body)).unwrap_or_default();
            for result in latest.results.iter_mut().filter(|result| result.name.is_none()) {
                if let Some(issued) = self.issued.iter().rfind(|issued| result.id.as_ref() == Some(&issued.id)) {
                    result.name = Some(issued.tool.clone());
                    latest.prompt = latest.prompt.or(issued.prompt.as_deref().map(str::to_owned));
                }
            }
            latest
        })
    }

    pub fn prompt(&self) -> &str {
        self.latest().prompt.as_deref().unwrap_or_default()
    }

    pub fn tools(&self) -> &[OfferedTool<'a>] {
        self.tools.get_or_init(|| {
            self.question.wire.reads().map(|reads| reading::tools_in(reads, self.body)).unwrap_or_default()
        })
    }

    pub fn tool(&self, name: &str) -> Option<OfferedTool<'a>> {
        self.tools().iter().find(|tool| tool.name == name).copied()
    }

    /// `"none"`, `"required"` or `{"name"}`, unless the model is left to choose.
    pub fn tool_choice(&self) -> Option<Value> {
        reading::read_choice(self.question.wire.reads()?, self.body)
    }

    /// Whether it asks for JSON of no given schema.
    pub fn wants_json(&self) -> bool {
        self.question
            .wire
            .serving()
            .and_then(|serving| serving.json_when.as_ref())
            .is_some_and(|mark| mark.is_set(self.body))
    }

    /// The message with which its provider would reject it.
    pub fn rejection(&self) -> Option<String> {
        let rejection = self.question.wire.rejection(self.question.endpoint, self.request, self.body, self.call())?;
        Some(rejection.message())
    }
}
