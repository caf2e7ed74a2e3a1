//! Tells what any client's request is for.

use serde_json::Value;

use super::template::Template;
use crate::{Endpoint, Mapping, Operation};

impl Mapping {
    /// The operation that a request asks for, on any host. `path` may have a query.
    pub fn operation_of(&self, path: &str, body: &Value) -> Option<Operation> {
        self.operation_with_headers(path, body, &|_| None)
    }

    /// As [`operation_of`](Self::operation_of), where only a header may tell. `header` gives one by lower-case name.
    #[doc(hidden)]
    pub fn operation_with_headers<'h>(
        &self,
        path: &str,
        body: &Value,
        header: &dyn Fn(&str) -> Option<&'h str>,
    ) -> Option<Operation> {
        // On one path, what only one of two operations sends tells them apart.
        let is_rather = |second: &Endpoint, first: &Endpoint| {
            let is_sent = |(name, value): (&str, &Value)| body.get(name) == Some(value);
            let lacks_first = first.fixed_unlike(second).next().is_some() && !first.fixed_unlike(second).any(is_sent);
            let is_own_header = |(name, value): (&String, &String)| {
                first.headers.get(name) != Some(value) && header(name) == Some(value.as_str())
            };
            let texts = second.member_for_texts().filter(|name| first.top_members().all(|(own, _)| own != name));
            match texts.filter(|_| body.is_object()) {
                Some(name) => body.get(name).is_some(),
                None => {
                    lacks_first || second.fixed_unlike(first).any(is_sent) || second.headers.iter().any(is_own_header)
                }
            }
        };
        let fitting = self.endpoints.iter().filter(|endpoint| endpoint.path.recognise(path).is_some());
        fitting.reduce(|first, second| if is_rather(second, first) { second } else { first }).map(|own| own.operation)
    }
}

impl Endpoint {
    /// The model that a request to this endpoint names, in its path or at the top of its body.
    pub fn model_of(&self, path: &str, body: &Value) -> Option<String> {
        self.model_in_path(path).or_else(|| body.get(self.member_for("model")?)?.as_str().map(str::to_owned))
    }

    /// The model that a request's path names.
    #[doc(hidden)]
    pub fn model_in_path(&self, path: &str) -> Option<String> {
        self.path.recognise(path).flatten()
    }

    /// Whether the request carries a value of the call, such as `max_output`.
    pub fn sends(&self, value: &str) -> bool {
        self.body.iter().any(|template| template.names(value))
    }

    /// The top-level member of the body that carries a value of the call.
    pub fn member_for(&self, value: &str) -> Option<&str> {
        self.top_members().find(|(_, template)| template.names(value)).map(|(name, _)| name.as_str())
    }

    /// The top-level member of the body that carries the texts to embed.
    #[doc(hidden)]
    pub fn member_for_texts(&self) -> Option<&str> {
        self.member_for("texts").or_else(|| self.member_for("text"))
    }

    fn top_members(&self) -> impl Iterator<Item = &(String, Template)> {
        self.body.iter().flat_map(|template| if let Template::Table(members) = template { &members[..] } else { &[] })
    }

    fn fixed_members(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.top_members().filter_map(|(name, template)| match template {
            Template::Fixed(value) => Some((name.as_str(), value)),
            _ => None,
        })
    }

    /// The fixed members that it sends, and `other` doesn't. Of two with one name, the later is sent.
    fn fixed_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let sends = |endpoint: &Self, member: &(&str, &Value)| {
            endpoint.fixed_members().filter(|(name, _)| *name == member.0).last() == Some(*member)
        };
        self.fixed_members().filter(move |member| sends(self, member) && !sends(other, member))
    }
}
