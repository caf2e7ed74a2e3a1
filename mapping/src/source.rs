//! A TOML file that users write, and errors that point into it.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::nearest::suggest;
use crate::{Cause, Error, Location, Result, with_likely_cause};
use wireproof_plumbing::text_of;

/// The text of a file that a person may have saved: without a BOM, and with LF line endings.
#[doc(hidden)]
pub fn clean_text(file: &str, bytes: &[u8], code: &'static str) -> Result<String> {
    let damaged =
        |line| Error::new(code, format!("{file} isn't UTF-8 text: see line {line}")).remedy("save it as UTF-8");
    Ok(text_of(bytes).whole().map_err(damaged)?.replace("\r\n", "\n"))
}

/// A TOML file's text, under the name that errors give it.
#[derive(Debug, Clone)]
pub struct TomlSource {
    file: String,
    text: String,
    code: &'static str,
    /// The newest `format` of this kind of file.
    newest: i64,
}

impl TomlSource {
    /// Takes a file's bytes. `code` is the code of the errors about it.
    pub fn new(file: impl Into<String>, bytes: &[u8], code: &'static str) -> Result<Self> {
        let file = file.into();
        Ok(Self { text: clean_text(&file, bytes, code)?, file, code, newest: 1 })
    }

    /// For a kind of file that has had later formats than the first.
    #[doc(hidden)]
    #[must_use]
    pub fn up_to_format(self, newest: i64) -> Self {
        Self { newest, ..self }
    }

    /// The text, without a BOM and with LF line endings.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads the file, which must say a `format` that this release reads.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_edited(|_| ())
    }

    /// Reads a file that need not say its `format`.
    #[doc(hidden)]
    pub fn parse_any_format<T: DeserializeOwned>(&self) -> Result<T> {
        self.deserialize(self.table()?)
    }

    fn table(&self) -> Result<Spanned<DeTable<'_>>> {
        DeTable::parse(&self.text).map_err(|error| self.located(&error).remedy("mend the TOML syntax on this line"))
    }

    fn deserialize<T: DeserializeOwned>(&self, table: Spanned<DeTable<'_>>) -> Result<T> {
        T::deserialize(Deserializer::from(table)).map_err(|error| reword(self.located(&error)))
    }

    pub(crate) fn parse_edited<T: DeserializeOwned>(&self, edit: impl FnOnce(&mut DeTable<'_>)) -> Result<T> {
        let mut table = self.table()?;
        self.check_format(table.get_ref())?;
        edit(table.get_mut());
        self.deserialize(table)
    }

    fn check_format(&self, table: &DeTable<'_>) -> Result<()> {
        let newest = self.newest;
        let Some(format) = table.get("format") else {
            let error = Error::new(self.code, format!("{} doesn't say its format", self.file));
            return Err(error.at(self.location(0..0)).remedy(format!("add `format = {newest}` as its first line")));
        };
        let number = format.get_ref().as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
        let error = |message: String| Error::new(self.code, message).at(self.location(format.span()));
        match number {
            Some(known) if (1..=newest).contains(&known) => Ok(()),
            Some(newer) if newer > newest => {
                let message = format!(
                    "{} has format {newer}, which is newer than this wireproof reads (format {newest})",
                    self.file
                );
                Err(error(message).remedy("upgrade wireproof").caused_by(Cause::NewerFormat))
            }
            _ => Err(error("this isn't a format number".to_owned()).remedy(format!("write `format = {newest}`"))),
        }
    }

    fn located(&self, error: &toml::de::Error) -> Error {
        let location = self.location(error.span().unwrap_or(0..0));
        with_likely_cause(Error::new(self.code, error.message().trim()).at(location), "TOML")
    }

    fn location(&self, span: Range<usize>) -> Location {
        Location::new(&self.file, &self.text, span)
    }

    /// Where a dotted key such as `ai.generate.cut_off_when.0` is, or else the nearest table around it.
    pub fn locate(&self, key: &str) -> Location {
        self.locate_keys(&key.split('.').collect::<Vec<_>>())
    }

    /// As [`locate`](Self::locate), for keys that may hold a dot.
    pub fn locate_keys(&self, keys: &[&str]) -> Location {
        let Ok(table) = DeTable::parse(&self.text) else { return self.location(0..0) };
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let mut found = &root;
        for key in keys {
            let next = match found.get_ref() {
                DeValue::Table(table) => table.get(*key),
                DeValue::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
                _ => None,
            };
            let Some(next) = next else { break };
            found = next;
        }
        self.location(found.span())
    }

    /// An error at a dotted key.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        Error::new(self.code, message).at(self.locate(key))
    }
}

/// Puts serde's messages in a user's words, with the nearest right name.
fn reword(mut error: Error) -> Error {
    let message = error.message.clone();
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let (message, remedy) = match names.split_first() {
        Some((&"format", _)) if message.starts_with("unknown field") => {
            ("`format` is inside a table".to_owned(), "move it to the top of the file, above every [table]".to_owned())
        }
        Some((name, known)) if message.starts_with("unknown field") => {
            (format!("unknown key `{name}`"), suggest(name, known))
        }
        Some((name, known)) if message.starts_with("unknown variant") => {
            (format!("unknown value `{name}`"), suggest(name, known))
        }
        Some((name, _)) if message.starts_with("missing field") => {
            (format!("the key `{name}` is missing"), format!("add `{name} = …` to this table"))
        }
        _ => {
            let plain = [
                ("a nonzero usize", "a whole number above 0"),
                ("u64", "a whole number"),
                ("u32", "a whole number"),
                ("usize", "a whole number"),
                ("a sequence", "a list"),
                ("a map", "a table"),
            ];
            let reworded = |text: String, (rust, word): &(&str, &str)| {
                text.replace(&format!("expected {rust}"), &format!("expected {word}"))
            };
            let text = plain.iter().fold(message.clone(), reworded);
            let text =
                text.split_once("expected struct ").map_or(text.clone(), |(head, _)| format!("{head}expected a table"));
            let is_heading = error.location.as_ref().is_some_and(|at| at.text.trim_start().starts_with('['));
            match is_heading && text.ends_with("expected a list") {
                true => (text, "start each entry of a list with double brackets: [[NAME]]".to_owned()),
                false => (text, "write a value of the expected kind".to_owned()),
            }
        }
    };
    error.message = message;
    error.remedy(remedy)
}
