//! The calls that a reply is for.

use regex::Regex;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use wireproof_mapping::Operation;

use super::asked::Asked;
use super::members::{Members, Mistake, refuse_empty};

pub(super) const KEYS: [&str; 10] =
    ["prompt", "pattern", "instructions", "model", "tool", "result", "result_text", "schema", "op", "package"];

/// Conditions that must all hold, each with its key.
#[derive(Debug, Clone)]
pub(super) struct When(Vec<(&'static str, Condition)>);

#[derive(Debug, Clone)]
enum Condition {
    Prompt(Phrase),
    Pattern(Regex),
    Instructions(Phrase),
    Model(String),
    Tool(String),
    ResultOf(String),
    HasResult(bool),
    ResultText(Phrase),
    HasSchema(bool),
    Operation(Operation),
    Package(String),
}

/// Words to look for. A file may spell `é` as `e` and an accent, where the request has the one character.
#[derive(Debug, Clone)]
struct Phrase {
    written: String,
    composed: Option<String>,
}

impl Phrase {
    fn new(written: String) -> Self {
        let composed = Some(String::from_iter(written.nfc())).filter(|composed| *composed != written);
        Self { written, composed }
    }

    fn is_in(&self, text: &str) -> bool {
        text.contains(&self.written) || self.composed.as_ref().is_some_and(|composed| text.contains(composed))
    }
}

impl When {
    pub fn from(when: Value) -> Result<Self, Mistake> {
        // Taken for absent, an empty condition would let the reply answer anything.
        refuse_empty(&when, |value| value.is_null() || value.as_array().is_some_and(Vec::is_empty))?;
        let mut members = Members::new(when, "`when`", &KEYS)?;
        let mut conditions = vec![];
        for key in KEYS {
            let own = members
                .read(key, |value| conditions_of(key, value).map_err(|why| Mistake::new(format!("`{key}` {why}"))))?;
            conditions.extend(own.into_iter().flatten().map(|condition| (key, condition)));
        }
        Ok(Self(conditions))
    }

    /// The one package that it is for.
    pub fn package(&self) -> Option<&str> {
        self.0.iter().find_map(|(_, own)| if let Condition::Package(name) = own { Some(name.as_str()) } else { None })
    }

    /// Whether it is only for a turn that answers a tool.
    pub fn awaits_result(&self) -> bool {
        let is_of_result = |own: &Condition| {
            matches!(own, Condition::ResultOf(_) | Condition::HasResult(true) | Condition::ResultText(_))
        };
        self.0.iter().any(|(_, condition)| is_of_result(condition))
    }

    /// The keys of the conditions that a call doesn't meet.
    pub fn unmet(&self, asked: &Asked<'_>) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|(_, condition)| !condition.holds(asked)).map(|(key, _)| *key)
    }
}

fn conditions_of(key: &str, value: Value) -> Result<Vec<Condition>, String> {
    let of_text: fn(String) -> Condition = match (key, &value) {
        ("result", Value::Bool(flag)) => return Ok(vec![Condition::HasResult(*flag)]),
        ("schema", _) => return Ok(vec![Condition::HasSchema(value.as_bool().ok_or("is true or false")?)]),
        ("op", _) => {
            let operation = Operation::ALL.into_iter().find(|operation| value == operation.name());
            return Ok(vec![Condition::Operation(operation.ok_or("is generate, stream or embed")?)]);
        }
        ("pattern", Value::String(pattern)) => {
            let pattern = Regex::new(pattern).map_err(|error| format!("isn't a regular expression: {error}"))?;
            return Ok(vec![Condition::Pattern(pattern)]);
        }
        ("pattern", _) | ("model" | "package", Value::Array(_)) => return Err("is one text".to_owned()),
        ("prompt", _) => |text| Condition::Prompt(Phrase::new(text)),
        ("instructions", _) => |text| Condition::Instructions(Phrase::new(text)),
        ("model", _) => Condition::Model,
        ("tool", _) => Condition::Tool,
        ("result", _) => Condition::ResultOf,
        ("result_text", _) => |text| Condition::ResultText(Phrase::new(text)),
        _ => Condition::Package,
    };
    let texts = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
    let conditions = texts.iter().map(|text| text.as_str().map(|text| of_text(text.to_owned())));
    conditions.collect::<Option<_>>().ok_or_else(|| "is a text; put it in quotes".to_owned())
}

impl Condition {
    fn holds(&self, asked: &Asked<'_>) -> bool {
        let results = || asked.latest().results.iter();
        match self {
            Self::Prompt(text) => text.is_in(asked.prompt()),
            Self::Pattern(pattern) => pattern.is_match(asked.prompt()),
            Self::Instructions(text) => {
                asked.call().is_some_and(|call| call.instructions.iter().any(|own| text.is_in(own)))
            }
            Self::Model(model) => asked.question.form.model == *model,
            Self::Tool(name) => asked.tool(name).is_some(),
            Self::ResultOf(name) => results().any(|result| result.name.as_ref() == Some(name)),
            Self::HasResult(wanted) => results().next().is_some() == *wanted,
            Self::ResultText(text) => results().any(|result| text.is_in(&result.text())),
            Self::HasSchema(wanted) => asked.question.schema.is_some() == *wanted,
            Self::Operation(operation) => asked.question.operation() == *operation,
            Self::Package(name) => asked.package == name,
        }
    }
}
