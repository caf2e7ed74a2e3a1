//! Reads a user's JSON member by member, so that a mistake is reported with its place.

use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wireproof_mapping::{Error, nearest};

/// What is wrong with a reply, and where.
#[derive(Debug)]
pub(super) struct Mistake {
    /// The keys and positions that lead to it.
    pub keys: Vec<String>,
    pub message: String,
    pub remedy: Option<String>,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self { keys: vec![], message: message.into(), remedy: None }
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// The same mistake, seen from one level further out.
    pub fn within(mut self, key: impl ToString) -> Self {
        self.keys.insert(0, key.to_string());
        self
    }
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        Self { remedy: error.remedy.clone(), ..Self::new(error.message.clone()) }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

/// An object's members. Null counts as absent.
pub(super) struct Members(Map<String, Value>);

impl Members {
    pub fn new(value: Value, what: &str, keys: &[&str]) -> Result<Self, Mistake> {
        let all = || keys.join(", ");
        let Value::Object(mut members) = value else {
            return Err(Mistake::new(format!("{what} is an object with any of: {}", all())));
        };
        if let Some(key) = members.keys().find(|key| !keys.contains(&key.as_str())) {
            let hint = nearest(key, keys.iter().copied()).map(|name| format!("did you mean `{name}`?"));
            let mistake = Mistake::new(format!("{what} has no key `{key}`"));
            return Err(mistake.remedy(hint.unwrap_or_else(|| format!("use any of: {}", all()))).within(key));
        }
        members.retain(|_, value| !value.is_null());
        Ok(Self(members))
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// A member, as `read` makes it.
    pub fn read<T>(&mut self, key: &str, read: impl FnOnce(Value) -> Result<T, Mistake>) -> Result<Option<T>, Mistake> {
        self.0.remove(key).map(read).transpose().map_err(|mistake| mistake.within(key))
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Mistake> {
        self.read(key, |value| {
            serde_json::from_value(value).map_err(|error| {
                let why = error.to_string().replace("a sequence", "a list");
                let mistake = Mistake::new(format!(
                    "`{key}`: {}",
                    ["u16", "u32", "u64"].iter().fold(why, |why, name| why.replace(name, "a whole number"))
                ));
                if mistake.message.ends_with("expected a string") {
                    mistake.remedy("put the text in quotes")
                } else {
                    mistake
                }
            })
        })
    }
}

/// Refuses an object that has an empty member.
pub(super) fn refuse_empty(object: &Value, is_empty: impl Fn(&Value) -> bool) -> Result<(), Mistake> {
    match object.as_object().into_iter().flatten().find(|(_, value)| is_empty(value)) {
        Some((key, _)) => Err(Mistake::new(format!("`{key}` is empty")).remedy("fill it in, or remove it").within(key)),
        None => Ok(()),
    }
}

/// Each item of a list, as `read` makes it.
pub(super) fn each<I, T>(items: Vec<I>, read: impl Fn(I) -> Result<T, Mistake>) -> Result<Vec<T>, Mistake> {
    items
        .into_iter()
        .enumerate()
        .map(|(position, item)| read(item).map_err(|mistake| mistake.within(position)))
        .collect()
}
