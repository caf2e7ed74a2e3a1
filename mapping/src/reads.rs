//! How a provider reads a request and what it rejects, ready to use. The [manifest](crate::manifest::Reads) says what
//! each member means.
#![allow(missing_docs)]

use crate::manifest::RoleWords;
use crate::{Mark, Place};

#[derive(Debug)]
pub struct Reads {
    pub model: Vec<Place>,
    pub instructions: Vec<Place>,
    pub prompt: Vec<Place>,
    pub turns: Vec<Place>,
    pub role: Vec<Place>,
    pub roles: RoleWords,
    pub default_role: Option<String>,
    pub text: Vec<Place>,
    pub schema: Vec<Selection>,
    pub limit: Vec<Place>,
    pub stop: Vec<Place>,
    pub texts: Vec<Place>,
    pub dimensions: Vec<Place>,
    pub tools: Tools,
    pub choice: Choice,
    pub calls: Calls,
    pub results: Results,
    pub media: Media,
    pub state: Vec<Place>,
    pub url_safe_base64: bool,
    pub refers_to_stored: Option<Mark>,
}

impl Reads {
    /// Whether it says where tools, calls and results are.
    pub fn has_tools(&self) -> bool {
        !(self.tools.at.is_empty() || self.calls.each.at.is_empty() || self.results.each.at.is_empty())
    }

    pub fn has_media(&self) -> bool {
        !self.media.at.is_empty()
    }
}

/// Places that count only where a mark is set.
#[derive(Debug)]
pub struct Selection {
    pub at: Vec<Place>,
    pub when: Option<Mark>,
}

impl Selection {
    /// What it matches, null aside.
    pub fn select<'a>(&self, root: &'a serde_json::Value) -> Vec<&'a serde_json::Value> {
        if self.when.as_ref().is_some_and(|mark| !mark.is_set(root)) {
            return vec![];
        }
        self.at.iter().flat_map(|place| place.select(root)).filter(|value| !value.is_null()).collect()
    }
}

#[derive(Debug)]
pub struct Tools {
    pub at: Vec<Place>,
    pub name: Vec<Place>,
    pub description: Vec<Place>,
    pub parameters: Vec<Place>,
}

#[derive(Debug)]
pub struct Choice {
    pub none: Option<Mark>,
    pub required: Option<Mark>,
    pub one_call: Option<Mark>,
    pub name: Vec<Place>,
}

#[derive(Debug)]
pub struct Calls {
    pub each: Selection,
    pub id: Vec<Place>,
    pub name: Vec<Place>,
    pub arguments: Vec<Place>,
}

#[derive(Debug)]
pub struct Results {
    pub each: Selection,
    pub id: Vec<Place>,
    pub name: Vec<Place>,
    pub content: Vec<Place>,
    pub failed: Option<Mark>,
}

#[derive(Debug)]
pub struct Media {
    pub at: Vec<Place>,
    pub source: Vec<Place>,
    pub media_type: Vec<Place>,
    pub name: Vec<Place>,
}

#[derive(Debug)]
pub struct SchemaRule {
    pub schemas: Selection,
    pub open_objects: bool,
    pub optional_members: bool,
    pub keywords: Vec<String>,
}

#[derive(Debug)]
pub struct RequestRule {
    pub rejected: Selection,
    pub unless: Option<Mark>,
    pub models: Vec<String>,
    pub because: String,
}
