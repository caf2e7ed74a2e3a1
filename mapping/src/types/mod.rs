//! `types.json`: the JSON Schemas of a package's requests, replies and events.

mod node;
mod resolve;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use node::{Node, resolve as resolve_reference};
pub(crate) use resolve::{Mismatch, check_word, resolve};
use serde_json::{Map, Value, json};

use crate::nearest::suggest;
use crate::source::clean_text;
use crate::{Error, Location, Result, codes, pointer_as_place};

/// A package's named types.
#[derive(Debug)]
pub struct Types {
    file: String,
    document: Value,
    validators: Mutex<BTreeMap<(String, Unknown), Arc<jsonschema::Validator>>>,
}

/// What a validator makes of members that a type doesn't list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    AsTheTypeSays,
    Allowed,
}

impl Types {
    pub(crate) fn parse(file: String, bytes: &[u8]) -> Result<Self> {
        let text = clean_text(&file, bytes, codes::PACKAGE_INVALID)?;
        let document: Value = serde_json::from_str(&text).map_err(|error| {
            let location = Location::at_line(&file, &text, error.line(), error.column());
            Error::new(codes::PACKAGE_INVALID, format!("types.json isn't JSON: {error}"))
                .at(location)
                .remedy("mend the JSON syntax")
        })?;
        if !document.get("$defs").is_some_and(Value::is_object) {
            let error = Error::new(codes::PACKAGE_INVALID, format!("{file} has no `$defs` object"));
            return Err(error.remedy("write { \"$defs\": { \"NAME\": SCHEMA } }, or run `wireproof package infer`"));
        }
        let types = Self { file, document, validators: Mutex::default() };
        let mut references = vec![];
        references_in(&types.document, &mut references);
        if let Some(broken) = references.into_iter().find(|name| resolve_reference(&types.document, name).is_none()) {
            let start = text.find(&format!("\"{broken}\"")).unwrap_or_default();
            let error = Error::new(
                codes::PACKAGE_INVALID,
                format!("`{broken}` isn't in types.json, which may refer only to itself"),
            );
            let remedy = suggest(broken.rsplit('/').next().unwrap_or_default(), &types.names());
            return Err(error.at(Location::new(&types.file, &text, start..start + broken.len() + 2)).remedy(remedy));
        }
        Ok(types)
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.document
            .get("$defs")
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
            .collect()
    }

    pub(crate) fn node(&self, name: &str) -> Option<Node<'_>> {
        Some(Node::new(&self.document, [self.document.get("$defs")?.get(name)?]))
    }

    /// The members that every value of the named type has.
    pub fn required(&self, name: &str) -> Vec<&str> {
        let required = || self.document.get("$defs")?.get(name)?.get("required")?.as_array();
        required().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// Whether the named type is a valid JSON Schema. Loading doesn't tell, since that is slow and few runs need it.
    pub fn check(&self, name: &str) -> Result<()> {
        self.validator(name, Unknown::AsTheTypeSays).map(drop)
    }

    /// The first way in which `value` breaks the named type, if it does.
    pub fn violation(&self, name: &str, value: &Value) -> Result<Option<String>> {
        self.first_violation(name, value, Unknown::AsTheTypeSays)
    }

    /// As [`violation`](Self::violation), but members that the type doesn't list are allowed.
    #[doc(hidden)]
    pub fn violation_in_known_members(&self, name: &str, value: &Value) -> Result<Option<String>> {
        self.first_violation(name, value, Unknown::Allowed)
    }

    /// Whether the named type lists this member.
    #[doc(hidden)]
    pub fn lists(&self, name: &str, member: &str) -> bool {
        self.members(name).contains(&member)
    }

    /// The members that the named type lists.
    #[doc(hidden)]
    pub fn members(&self, name: &str) -> Vec<&str> {
        self.node(name).map(|node| node.properties().map(|(own, _)| own).collect()).unwrap_or_default()
    }

    fn first_violation(&self, name: &str, value: &Value, unknown: Unknown) -> Result<Option<String>> {
        let validator = self.validator(name, unknown)?;
        // Nearly every value is valid, and this answers sooner than looking for the place of a fault.
        if validator.is_valid(value) {
            return Ok(None);
        }
        let describe = |error: jsonschema::ValidationError<'_>| {
            format!("at {}: {}", pointer_as_place(error.instance_path().as_str()), error.masked_with("the value"))
        };
        Ok(validator.validate(value).err().map(describe))
    }

    fn validator(&self, name: &str, unknown: Unknown) -> Result<Arc<jsonschema::Validator>> {
        let mut validators = self.validators.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), unknown);
        if let Some(validator) = validators.get(&key) {
            return Ok(validator.clone());
        }
        let mut schema = self.alone(name);
        if unknown == Unknown::Allowed {
            open_objects(&mut schema);
        }
        let validator = jsonschema::draft202012::options().offline().build(&schema).map_err(|error| {
            Error::new(
                codes::PACKAGE_INVALID,
                format!("the type `{name}` in {} isn't a JSON Schema: {error}", self.file),
            )
            .note(format!("it is at {}", pointer_as_place(error.instance_path().as_str())))
            .remedy("mend it by JSON Schema draft 2020-12")
        })?;
        Ok(validators.entry(key).or_insert(Arc::new(validator)).clone())
    }

    /// A schema of one type with only the types that it uses, since compiling costs by size.
    fn alone(&self, name: &str) -> Value {
        let reference = format!("#/$defs/{}", name.replace('~', "~0").replace('/', "~1"));
        let (mut used, mut pending) = (Map::new(), vec![reference.as_str()]);
        while let Some(next) = pending.pop() {
            let own = next.strip_prefix("#/$defs/").and_then(|rest| rest.split('/').next());
            let Some((own, schema)) = own.and_then(|own| Some((own, self.document.get("$defs")?.get(own)?))) else {
                return json!({ "$ref": reference, "$defs": self.document.get("$defs") });
            };
            if used.insert(own.to_owned(), schema.clone()).is_none() {
                references_in(schema, &mut pending);
            }
        }
        json!({ "$ref": reference, "$defs": used })
    }
}

fn open_objects(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.retain(|keyword, value| keyword != "additionalProperties" || *value != false);
            members.values_mut().for_each(open_objects);
        }
        Value::Array(items) => items.iter_mut().for_each(open_objects),
        _ => {}
    }
}

fn references_in<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::Object(members) => {
            found.extend(members.get("$ref").and_then(Value::as_str));
            members.values().for_each(|member| references_in(member, found));
        }
        Value::Array(items) => items.iter().for_each(|item| references_in(item, found)),
        _ => {}
    }
}
