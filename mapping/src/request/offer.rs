//! Writes the tools that a call offers, and its choice among them.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::Rules;
use super::template::{Given, Item, Template, Values};
use crate::{Call, Error, Result, Tool, ToolChoice, codes, merge};

/// The templates of `tools`.
#[derive(Debug)]
pub(crate) struct Offer {
    pub with: Template,
    pub auto: Option<Template>,
    pub none: Option<Template>,
    pub required: Option<Template>,
    pub named: Option<Template>,
    pub rewrite: bool,
}

impl Offer {
    /// What to merge into the body. `rules` are those of the package's schema mode.
    pub fn members(&self, call: &Call, rules: Option<&Rules>) -> Result<Value> {
        let tools = call.tools.iter().map(|tool| item(tool, rules.filter(|_| self.rewrite))).collect::<Result<_>>()?;
        let values = Values::default().with("tools", Some(Given::List(tools)));
        let mut members = self.with.render(&[&values]).unwrap_or(json!({}));
        let Some(choice) = &call.tool_choice else { return Ok(members) };
        let (key, template, name) = match choice {
            ToolChoice::Auto if self.auto.is_none() => return Ok(members),
            ToolChoice::Auto => ("auto", &self.auto, None),
            ToolChoice::None => ("none", &self.none, None),
            ToolChoice::Required => ("required", &self.required, None),
            ToolChoice::Named(name) => ("named", &self.named, Some(name.as_str())),
        };
        let template = template.as_ref().ok_or_else(|| {
            let instead = if *choice == ToolChoice::None { "offer no tools" } else { "choose otherwise" };
            Error::new(codes::AI_UNSUPPORTED, format!("the package can't send the tool choice {choice}"))
                .remedy(format!("{instead}; if the wire has this choice, add `tools.{key}` to [ai.generate]"))
        })?;
        merge(&mut members, template.render(&[&Values::default().text("name", name)]).unwrap_or(json!({})));
        Ok(members)
    }
}

fn item<'a>(tool: &'a Tool, rules: Option<&Rules>) -> Result<Item<'a>> {
    let of_tool = |error: Error| error.note(format!("it is in the parameters of `{}`", tool.name));
    let parameters = match rules {
        Some(rules) => Cow::Owned(rules.rewrite(&tool.parameters).map_err(of_tool)?),
        None => Cow::Borrowed(&tool.parameters),
    };
    let values = Values::default()
        .text("name", Some(&tool.name))
        .text("description", Some(&tool.description).filter(|text| !text.is_empty()))
        .with("parameters", Some(Given::Json(parameters)));
    Ok(Item::Open(values))
}
