//! Turns the places and marks of one table into checked ones.

use serde_json::Value;

use crate::kind::Kind;
use crate::manifest::validate::is_header_name;
use crate::nearest::suggest;
use crate::place::HEADER;
use crate::types::{Mismatch, Node, check_word, resolve};
use crate::{Error, Finish, Mark, Place, Result, TomlSource, Types, UsagePlaces, manifest};

/// A table of `package.toml`, and the type that its places start from.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub source: &'a TomlSource,
    table: String,
    root: char,
    typed: Option<(String, Node<'a>)>,
    in_events: bool,
}

impl<'a> Scope<'a> {
    pub fn new(source: &'a TomlSource, table: &str) -> Self {
        Self { source, table: table.to_owned(), root: '$', typed: None, in_events: false }
    }

    /// The same table, read against the type that `key` names.
    pub fn typed(&self, types: Option<&'a Types>, key: &str, name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Ok(self.clone()) };
        let types = types.ok_or_else(|| {
            self.error(key, format!("the type `{name}` is named, but the package has no types.json"))
                .remedy("run `wireproof package infer`, or remove `types`")
        })?;
        let node = types.node(name).ok_or_else(|| {
            self.error(key, format!("types.json has no type `{name}`")).remedy(suggest(name, &types.names()))
        })?;
        Ok(Self { typed: Some((name.to_owned(), node)), ..self.clone() })
    }

    /// The same table, for places that start with `root`.
    pub fn rooted_at(&self, root: char) -> Self {
        Self { root, ..self.clone() }
    }

    /// A table inside this one.
    pub fn table(&self, key: &str, root: char) -> Self {
        Self { table: format!("{}.{key}", self.table), root, ..self.clone() }
    }

    /// The same table, for places that start from a match of any of `places`.
    pub fn inside(&self, places: &[String]) -> Result<Self> {
        let nodes = places.iter().map(|place| Ok(self.resolved("at", place)?.1)).collect::<Result<Option<Vec<_>>>>()?;
        let node = nodes.and_then(|nodes| nodes.into_iter().reduce(Node::or));
        let typed = self.typed.as_ref().map(|(name, _)| name.clone()).zip(node);
        Ok(Self { root: '@', typed, in_events: false, ..self.clone() })
    }

    pub fn in_events(self, in_events: bool) -> Self {
        Self { in_events, ..self }
    }

    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        self.source.error(&format!("{}.{key}", self.table), message)
    }

    fn mismatch(&self, key: &str, mismatch: Mismatch) -> Error {
        let name = self.typed.as_ref().map_or("", |(name, _)| name);
        self.error(key, format!("the type `{name}` {}", mismatch.message)).remedy(mismatch.remedy)
    }

    fn resolved(&self, key: &str, text: &str) -> Result<(Place, Option<Node<'a>>)> {
        let mut place = Place::parse(text, self.root, format!("{}.{key}", self.table)).map_err(|message| {
            self.error(key, message).remedy(format!("write a place such as \"{}.items[0].text\"", self.root))
        })?;
        if self.in_events && !place.addresses_events() {
            let error = self.error(key, "a stream is a list of events, read one at a time");
            return Err(error.remedy("start the place with `$[*]`, or with a filter such as `$[?@.type=='delta']`"));
        }
        let Some((_, root)) = &self.typed else { return Ok((place, None)) };
        let node = resolve(&mut place, root, self.in_events).map_err(|mismatch| self.mismatch(key, mismatch))?;
        Ok((place, node))
    }

    /// A place whose member the types must allow to be one of `wanted`, if any are given.
    pub fn place(&self, key: &str, text: &str, wanted: &[Kind]) -> Result<Place> {
        let (place, _) = self.resolved(key, text)?;
        match (place.typed.kinds, wanted.first()) {
            (Some(kinds), Some(first)) if !wanted.iter().any(|kind| kinds.has(*kind)) => {
                let message = format!("has {kinds} at {place}, where {first} is needed");
                Err(self.mismatch(key, Mismatch { message, remedy: format!("point the place at {first}") }))
            }
            _ => Ok(place),
        }
    }

    pub fn places(&self, key: &str, texts: &[String], wanted: &[Kind]) -> Result<Vec<Place>> {
        texts.iter().enumerate().map(|(index, text)| self.place(&format!("{key}.{index}"), text, wanted)).collect()
    }

    pub fn check_value(&self, key: &str, place: &Place, value: &Value) -> Result<()> {
        if place.typed.closed {
            return check_word(value, &place.typed.words).map_err(|mismatch| self.mismatch(key, mismatch));
        }
        match place.typed.kinds.filter(|kinds| !kinds.admit(value)) {
            Some(kinds) => {
                let message = format!("has {kinds} at {place}, which can't equal {value}");
                Err(self.mismatch(key, Mismatch { message, remedy: format!("compare it with {kinds}") }))
            }
            None => Ok(()),
        }
    }

    pub fn mark(&self, key: &str, mark: &manifest::Mark) -> Result<Mark> {
        let (at, equals) = match (&mark.holds, &mark.at, &mark.equals) {
            (Some(place), None, None) => (self.place(&format!("{key}.holds"), place, &[])?, vec![]),
            (None, Some(place), Some(equals)) if equals.as_array().is_none_or(|values| !values.is_empty()) => {
                let values = equals.as_array().cloned().unwrap_or_else(|| vec![equals.clone()]);
                (self.place(&format!("{key}.at"), place, &[])?, values)
            }
            _ => {
                let error = self.error(key, "a mark has either `holds`, or `at` and at least one `equals` value");
                return Err(error.remedy("write `{ holds = PLACE }` or `{ at = PLACE, equals = VALUE }`"));
            }
        };
        for (index, value) in equals.iter().enumerate() {
            self.check_value(&format!("{key}.equals.{index}"), &at, value)?;
        }
        Ok(Mark { at, equals, example: mark.example.clone(), key: format!("{}.{key}", self.table) })
    }

    pub fn marks(&self, key: &str, marks: &[manifest::Mark]) -> Result<Vec<Mark>> {
        marks.iter().enumerate().map(|(index, mark)| self.mark(&format!("{key}.{index}"), mark)).collect()
    }

    pub fn finish(&self, finish: &manifest::Finish) -> Result<Finish> {
        let at = self.place("finish.at", &finish.at, &[Kind::String])?;
        if finish.normal.is_empty() {
            let error = self.error("finish.normal", "with no normal word, every answer would be an error");
            return Err(error.remedy("list the words of a finished answer"));
        }
        for (list, words) in [("normal", &finish.normal), ("failed", &finish.failed)] {
            for (index, word) in words.iter().enumerate() {
                self.check_value(&format!("finish.{list}.{index}"), &at, &word.as_str().into())?;
            }
        }
        if let Some(word) = finish.failed.iter().find(|word| finish.normal.contains(word)) {
            let error = self.error("finish.failed", format!("\"{word}\" is both normal and failed"));
            return Err(error.remedy("keep it in one list"));
        }
        Ok(Finish { at, normal: finish.normal.clone(), failed: finish.failed.clone() })
    }

    fn count(&self, key: &str, text: &str) -> Result<Place> {
        match text.strip_prefix(HEADER).map(str::trim) {
            None => self.place(key, text, &[Kind::Number]),
            Some(name) if is_header_name(name) => Ok(Place::in_header(name, format!("{}.{key}", self.table))),
            Some(_) => {
                Err(self.error(key, "this isn't the name of a header").remedy("write it like \"header:x-tokens\""))
            }
        }
    }

    pub fn usage(&self, usage: &manifest::Usage) -> Result<UsagePlaces> {
        let at = self.places("usage.at", &usage.at, &[Kind::Object])?;
        let is_in_body = [&usage.input, &usage.output, &usage.cached, &usage.cached_first]
            .into_iter()
            .flat_map(|places| places.iter())
            .chain(&usage.total)
            .any(|place| !place.starts_with(HEADER));
        if usage.input.is_empty() || (usage.at.is_empty() && is_in_body) {
            let error = self.error("usage", "usage needs a place in `at` and in `input`");
            return Err(
                error.remedy("add the missing one; if the wire doesn't count the input, say `no_usage` instead")
            );
        }
        if !usage.cached.is_empty() && !usage.cached_first.is_empty() {
            return Err(self
                .error("usage.cached_first", "`cached_first` stands in place of `cached`")
                .remedy("keep one"));
        }
        // The objects at `at` are alternatives of one shape, so the first one's type stands for all.
        let inside = self.inside(usage.at.get(..1).unwrap_or_default())?;
        let counts = |key: &str, texts: &[String]| {
            let count = |(index, text): (usize, &String)| inside.count(&format!("usage.{key}.{index}"), text);
            texts.iter().enumerate().map(count).collect::<Result<Vec<_>>>()
        };
        let places = UsagePlaces {
            at,
            input: counts("input", &usage.input)?,
            output: counts("output", &usage.output)?,
            cached: [counts("cached", &usage.cached)?, counts("cached_first", &usage.cached_first)?].concat(),
            cached_is_first: !usage.cached_first.is_empty(),
            total: counts("total", usage.total.as_slice())?.pop(),
            omitted_when_zero: counts("omitted_when_zero", &usage.omitted_when_zero)?,
        };
        for list in [&places.input, &places.output, &places.cached] {
            if let Some((_, again)) =
                list.iter().enumerate().find(|(n, place)| list.iter().take(*n).any(|p| p == *place))
            {
                return Err(self.source.error(again.key(), format!("{again} is counted twice")).remedy("list it once"));
            }
        }
        Ok(places)
    }
}
