//! Writes a call as a provider's request.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::template::{Given, Item, Values};
use super::turns::Said;
use crate::manifest::SchemaForm;
use crate::sound::order_of;
use crate::state::State;
use crate::{Call, Capability, Endpoint, Error, Lack, Mapping, Operation, Result, Role, codes, merge};

/// Stands for the model where nobody has named one, and the wire needs none.
pub const UNNAMED_MODEL: &str = "unnamed-model";

/// A POST request, without the host, the key or any of a connection's options.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The path below the host, with its query.
    pub path: String,
    /// The package's fixed headers, by lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The JSON body.
    pub body: Value,
}

impl Mapping {
    /// The request for a call, which must name its model.
    pub fn request(&self, call: &Call) -> Result<Request> {
        let endpoint = self.require(call.op)?;
        let unnamed = endpoint.lacks(Lack::Model).map(|_| UNNAMED_MODEL);
        let model = call.model.as_deref().or(unnamed).ok_or_else(|| {
            Error::new(codes::AI_BAD_CALL, "the call names no model")
                .remedy("set `models` under [ai] in wireproof.toml")
        })?;
        if let Some(most) = endpoint.most_texts.filter(|most| call.texts.len() > *most) {
            let message = format!("{} texts are over the limit of {most} in one request", call.texts.len());
            return Err(Error::new(codes::AI_BAD_CALL, message).remedy("split the batch, as `Ai::embed` does"));
        }
        let model = self.bare_model(model);
        Ok(Request {
            path: endpoint.path.render(model)?,
            headers: self.headers_of(call.op, model),
            body: self.body(endpoint, call)?,
        })
    }

    /// The fixed headers of an operation, by lower-case name.
    #[doc(hidden)]
    pub fn headers_of(&self, operation: Operation, model: &str) -> BTreeMap<String, String> {
        let shared = self.provider.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone()));
        let own = self.endpoint(operation).into_iter().flat_map(|endpoint| &endpoint.headers);
        shared.chain(own.map(|(name, value)| (name.clone(), value.replace("{model}", model)))).collect()
    }

    /// A model's name as a request has it.
    #[doc(hidden)]
    pub fn bare_model<'m>(&self, model: &'m str) -> &'m str {
        let bare = self.provider.model_prefixes.iter().filter_map(|prefix| model.strip_prefix(prefix));
        bare.min_by_key(|bare| bare.len()).unwrap_or(model)
    }

    /// A standard call, without what the wire has no choice of.
    #[doc(hidden)]
    pub fn fitted(&self, mut call: Call) -> Call {
        let is_fixed = self.endpoint(call.op).is_some_and(|endpoint| endpoint.lacks(Lack::Dimensions).is_some());
        call.dimensions.take_if(|_| is_fixed);
        call
    }
}

fn unsupported(message: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::new(codes::AI_UNSUPPORTED, message).remedy(remedy)
}

impl Mapping {
    fn body(&self, endpoint: &Endpoint, call: &Call) -> Result<Value> {
        let schema = match (&call.schema, &endpoint.schema) {
            (Some(schema), Some(slot)) => Some((slot, slot.rules.rewrite(schema)?)),
            (Some(_), None) => {
                return Err(unsupported(
                    "the package maps no `schema`, so it can't ask for a typed answer",
                    format!("add `schema = {{ at = … }}` to [ai.{}] in its package.toml", endpoint.operation),
                ));
            }
            (None, _) => None,
        };
        let mut instructions = call.instructions.clone();
        if let Some((_, schema)) = schema.as_ref().filter(|(slot, _)| slot.form == SchemaForm::Instructions) {
            let lead = instructions.map(|text| text + "\n\n").unwrap_or_default();
            instructions = Some(format!("{lead}Answer only with JSON that fits this JSON Schema:\n{schema}"));
        }
        let states = call.messages.iter().map(|message| State::of(message, &self.name)).collect::<Result<Vec<_>>>()?;
        let values = self.values(endpoint, call, instructions.as_deref(), &states)?;
        let mut body = json!({});
        let envelope = schema.as_ref().and_then(|(slot, _)| slot.with.as_ref());
        for part in endpoint.body.iter().chain(envelope).filter_map(|template| template.render(&[&values])) {
            merge(&mut body, part);
        }
        let mut sent_schema = None;
        if let Some((at, slot, schema)) = schema.and_then(|(slot, schema)| Some((slot.at.as_ref()?, slot, schema))) {
            let schema = if slot.form == SchemaForm::Text { schema.to_string().into() } else { schema };
            sent_schema = (!call.tools.is_empty()).then(|| (at, schema.clone()));
            at.make(&mut body, schema).ok_or_else(|| {
                Error::new(
                    codes::PACKAGE_INVALID,
                    format!("the schema can't go at {at}: the body has another value in the way"),
                )
                .remedy("mend `schema.at` or `body` in package.toml")
            })?;
        }
        if !call.tools.is_empty() {
            merge(&mut body, self.offered(endpoint, call)?);
        }
        if sent_schema.is_some_and(|(at, schema)| at.select(&body) != [&schema]) {
            return Err(unsupported("the package sends a schema where it sends tools", "give one of them, not both"));
        }
        Ok(body)
    }

    fn offered(&self, endpoint: &Endpoint, call: &Call) -> Result<Value> {
        let offer = self.offer.as_ref().ok_or_else(|| {
            unsupported(
                "the package maps no `tools`, so it can't offer them",
                "use a package that fills `tools`, or add [ai.generate.tools] to its package.toml",
            )
        })?;
        offer.members(call, endpoint.schema.as_ref().map(|slot| &slot.rules))
    }

    fn values<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        call: &'a Call,
        instructions: Option<&'a str>,
        states: &'a [Option<State>],
    ) -> Result<Values<'a>> {
        let has_only_text =
            !(call.needs(Capability::Media) || call.messages.iter().any(|turn| turn.role == Role::Tool));
        if !has_only_text && !endpoint.sends("messages") {
            return Err(unsupported(
                "the package sends a conversation as text alone",
                "leave out media and tool calls",
            ));
        }
        let system = instructions.filter(|_| !endpoint.sends("instructions"));
        let texts = || system.into_iter().chain(call.messages.iter().map(|message| message.content.as_str()));
        let mut messages = Vec::from_iter(system.map(|text| plain(&endpoint.roles.system, "system", text)));
        messages.extend(self.conversation(endpoint, call, states)?);
        Ok(Values::default()
            .text("model", call.model.as_deref().map(|model| self.bare_model(model)))
            .text("text", call.texts.first())
            .text("instructions", instructions)
            .json("max_output", call.max_output.or(endpoint.default_max_output))
            .text(
                "prompt",
                endpoint.sends("prompt").then(|| Vec::from_iter(texts().filter(|text| !text.is_empty())).join("\n\n")),
            )
            .with("messages", Some(Given::List(messages)))
            .json("texts", Some(call.texts.clone()))
            .json("dimensions", call.dimensions))
    }

    fn conversation<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        call: &'a Call,
        states: &'a [Option<State>],
    ) -> Result<Vec<Item<'a>>> {
        let order = order_of(&call.messages)?;
        let mut rest = order.into_iter().filter_map(|position| call.messages.get(position).zip(states.get(position)));
        let (mut items, mut media) = (vec![], 0);
        while let Some((message, state)) = rest.next() {
            let said = Said { message, state: state.as_ref() };
            items.push(match message.role {
                Role::User if message.media.is_empty() => plain(&endpoint.roles.user, "user", &message.content),
                Role::User => self.turns.user(message, &mut media)?,
                _ => match self.turns.assistant(said)? {
                    Some(turn) => turn,
                    None => plain(&endpoint.roles.assistant, "assistant", &message.content),
                },
            });
            let results: Vec<_> = rest.by_ref().take(message.tool_calls.len()).map(|(result, _)| result).collect();
            if !results.is_empty() {
                items.push(self.turns.results(said, &results)?);
            }
        }
        Ok(items)
    }
}

/// A message that has only text.
fn plain<'a>(renamed: &'a Option<String>, role: &'a str, content: &'a str) -> Item<'a> {
    Item::Open(Values::default().text("role", Some(renamed.as_deref().unwrap_or(role))).text("content", Some(content)))
}
