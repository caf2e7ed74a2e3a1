//! What `wireproof serve` needs of a package, ready to use. The [manifest](crate::manifest::Serve) says what each member
//! means.
#![allow(missing_docs)]

use std::collections::BTreeMap;

use serde_json::Value;

use crate::manifest::ErrorName;
use crate::request::PathTemplate;
use crate::{Mark, Place};

#[derive(Debug)]
pub struct Serving {
    pub json_when: Option<Mark>,
    pub text_beside_calls: Vec<Place>,
    pub answers_from: Vec<String>,
    pub stop_word: Option<String>,
    pub stop_sequence_at: Vec<Place>,
    pub repeated_members: Vec<String>,
    pub repeated_within: Vec<Place>,
    pub errors: ErrorNames,
    pub routes: Vec<Route>,
}

#[derive(Debug)]
pub struct ErrorNames {
    pub code_at: Option<Place>,
    pub type_at: Option<Place>,
    pub status_at: Option<Place>,
    pub type_header: Option<String>,
    pub(crate) statuses: BTreeMap<u16, ErrorName>,
}

impl ErrorNames {
    /// The names of a status, or else of the first status of its class.
    pub fn of(&self, status: u16) -> Option<&ErrorName> {
        self.statuses.get(&status).or_else(|| self.statuses.get(&(status / 100 * 100)))
    }
}

#[derive(Debug)]
pub struct Route {
    pub(crate) method: String,
    pub(crate) path: PathTemplate,
    pub reply: Value,
    pub model: Option<Value>,
}

impl Route {
    /// Whether a request is for this route, and with which model if its path names one.
    pub fn recognise(&self, method: &str, target: &str) -> Option<Option<String>> {
        self.path.recognise(target).filter(|_| method == self.method)
    }
}
