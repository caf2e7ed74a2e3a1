//! Turns `tools` and `turns` into templates.

use serde_json::{Map, Value};

use super::scope::Scope;
use crate::nearest::suggest;
use crate::request::turn_values::{OF_CALL, OF_MEDIA, OF_TURN};
use crate::request::{Offer, Template, Turns};
use crate::{Result, manifest};

fn template(scope: &Scope<'_>, key: &str, given: &Value, names: &[&str]) -> Result<Template> {
    Template::with_names(given, names, key).map_err(|fault| scope.error(&fault.key, fault.message).remedy(fault.remedy))
}

pub(super) fn offer(generate: &manifest::Endpoint, scope: &Scope<'_>) -> Result<Option<Offer>> {
    let Some(tools) = &generate.tools else { return Ok(None) };
    let table = |key: &str, given: &Map<String, Value>, names: &[&str]| {
        template(scope, &format!("tools.{key}"), &given.clone().into(), names)
    };
    let choice = |key, given: &Option<_>, names| given.as_ref().map(|given| table(key, given, names)).transpose();
    if tools.rewrite && generate.schema.is_none() {
        let error = scope.error("tools.rewrite", "there is no `schema`, whose mode would rewrite the parameters");
        return Err(error.remedy("add `schema`, or remove `rewrite`"));
    }
    Ok(Some(Offer {
        with: table("with", &tools.with, &["tools"])?,
        auto: choice("auto", &tools.auto, &[])?,
        none: choice("none", &tools.none, &[])?,
        required: choice("required", &tools.required, &[])?,
        named: choice("named", &tools.named, &["name"])?,
        rewrite: tools.rewrite,
    }))
}

/// `readers` are the tables whose `keep` names the templates may use.
pub(super) fn turns(turns: &manifest::Turns, readers: &[&manifest::Endpoint], scope: &Scope<'_>) -> Result<Turns> {
    let kept: Vec<&str> = readers.iter().flat_map(|table| table.keep.keys()).map(String::as_str).collect();
    let calls = readers.iter().filter_map(|table| table.calls.as_ref());
    let kept_of_call: Vec<&str> = calls.flat_map(|calls| calls.keep.keys()).map(String::as_str).collect();
    let part = |key: &str, given: &Option<Value>, names: &[&[&str]]| {
        given.as_ref().map(|given| template(scope, &format!("turns.{key}"), given, &names.concat())).transpose()
    };
    let whole = |key: &str, given: &Option<Value>, names: &[&[&str]]| {
        Ok(part(key, given, names)?.unwrap_or_else(|| Template::Value("parts".to_owned())))
    };
    let user = turns.user.clone().unwrap_or_default();
    let assistant = turns.assistant.clone().unwrap_or_default();
    let results = turns.results.clone().unwrap_or_default();
    if let Some(stray) = assistant.without_state.keys().find(|name| !kept_of_call.contains(&name.as_str())) {
        let key = format!("turns.assistant.without_state.{stray}");
        return Err(scope.error(&key, format!("`calls.keep` has no `{stray}`")).remedy(suggest(stray, &kept_of_call)));
    }
    Ok(Turns {
        user: whole("user.as", &user.whole, &[&OF_TURN])?,
        user_text: part("user.text", &user.text, &[&["text"]])?,
        image: part("user.image", &user.image, &[&OF_MEDIA, &["data"]])?,
        image_url: part("user.image_url", &user.image_url, &[&OF_MEDIA, &["url"]])?,
        file: part("user.file", &user.file, &[&OF_MEDIA, &["data"]])?,
        file_url: part("user.file_url", &user.file_url, &[&OF_MEDIA, &["url"]])?,
        assistant: match turns.assistant {
            Some(_) => Some(whole("assistant.as", &assistant.whole, &[&OF_TURN, &kept])?),
            None => None,
        },
        assistant_text: part("assistant.text", &assistant.text, &[&["text"]])?,
        call: part("assistant.call", &assistant.call, &[&OF_CALL, &kept_of_call])?,
        block: part("assistant.block", &assistant.block, &[&["block"]])?,
        without_state: assistant.without_state,
        results: whole("results.as", &results.whole, &[&OF_TURN])?,
        result: part("results.result", &results.result, &[&OF_CALL, &kept_of_call, &["text"]])?,
        failure: part("results.failure", &results.failure, &[&OF_CALL, &kept_of_call, &["text"]])?,
    })
}
