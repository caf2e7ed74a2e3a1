//! A file of replies, in JSON, YAML or TOML.

use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};
use wireproof_mapping::{Error, Location, Result, TomlSource, clean_text, codes, with_likely_cause};

use super::members::{Members, Mistake, each, refuse_empty};
use super::queued::reply_from;
use super::scripted_reply::ScriptedReply;
use super::yaml_text::{self, Position};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 16 * 1024 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Yaml,
    Toml,
}

struct File {
    name: String,
    text: String,
    syntax: Syntax,
}

pub(super) fn read(path: &Path) -> Result<Vec<ScriptedReply>> {
    let file = File::read(path)?;
    let mut replies = replies_in(file.parse()?).map_err(|mistake| file.show(mistake))?;
    for (reply, number) in replies.iter_mut().zip(1..) {
        reply.source = format!("reply {number} of {}", file.name).into();
    }
    Ok(replies)
}

fn wrong(message: impl Into<String>) -> Error {
    Error::new(codes::SERVE_BAD_REPLY, message)
}

/// A list, or an object with that list as `replies`.
fn replies_in(document: Value) -> Result<Vec<ScriptedReply>, Mistake> {
    let no_list = || {
        Mistake::new("this file has no list of replies")
            .remedy("start each reply with `- ` in YAML, or with [[replies]] in TOML; in JSON, put them in [ ]")
    };
    let list =
        |replies| if let Value::Array(replies) = replies { each(replies, whole_reply_from) } else { Err(no_list()) };
    if let Some(newer) = document.get("format").and_then(Value::as_u64).filter(|format| *format > FORMAT) {
        let message =
            format!("this file has format {newer}, which is newer than this wireproof reads (format {FORMAT})");
        return Err(Mistake::new(message).remedy("upgrade wireproof").within("format"));
    }
    if document.get("replies").is_none() {
        return list(document);
    }
    let mut members = Members::new(document, "a file of replies", &["format", "replies"])?;
    members.take::<u64>("format")?;
    members.read("replies", list)?.ok_or_else(no_list)
}

/// In a file, a key without a value is unfinished. And a stray dash parts a `when` from its answer, which then answers
/// everything.
fn whole_reply_from(reply: Value) -> Result<ScriptedReply, Mistake> {
    refuse_empty(&reply, Value::is_null)?;
    let has_only_when = reply.as_object().is_some_and(|members| members.keys().eq(["when"]));
    let scripted = reply_from(reply)?;
    if has_only_when {
        let mistake = Mistake::new("this reply has only a `when`").within("when");
        return Err(mistake.remedy("put its answer in the same reply; `case` \"answer\" gives the default one"));
    }
    Ok(scripted)
}

/// JSON has no dates, so one goes as its text.
fn json_of(value: toml::Value) -> Result<Value, Mistake> {
    match value {
        toml::Value::Datetime(date) => Ok(date.to_string().into()),
        toml::Value::Float(number) if !number.is_finite() => {
            Err(Mistake::new(format!("JSON has no number {number}")).remedy("write another, or put it in quotes"))
        }
        toml::Value::Array(items) => each(items, json_of).map(Value::from),
        toml::Value::Table(members) => {
            let member = |(key, value): (String, _)| match json_of(value) {
                Ok(value) => Ok((key, value)),
                Err(mistake) => Err(mistake.within(key)),
            };
            members.into_iter().map(member).collect()
        }
        plain => Ok(json!(plain)),
    }
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let syntax = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("json") => Syntax::Json,
            Some("yaml" | "yml") => Syntax::Yaml,
            Some("toml") => Syntax::Toml,
            _ => {
                return Err(
                    wrong(format!("the name {name} doesn't say its syntax")).remedy("end it in .json, .yaml or .toml")
                );
            }
        };
        let mut bytes = vec![];
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::io("read", path, error))? as u64 > MAX_BYTES {
            return Err(wrong(format!("{name} is over the limit of 16 MiB"))
                .remedy("split it, and give --replies for each part"));
        }
        Ok(Self { text: clean_text(&name, &bytes, codes::SERVE_BAD_REPLY)?, name, syntax })
    }

    fn parse(&self) -> Result<Value> {
        let unreadable = |syntax: &str, why: &str, location: Location| {
            let why = why.rsplit_once(" at line ").map_or(why, |(start, _)| start);
            let remedy = match why.contains("mapping values are not allowed") {
                true => "put a text that holds `: ` in quotes, or else mend the indentation".to_owned(),
                false => format!("mend the {syntax} syntax here"),
            };
            with_likely_cause(
                wrong(format!("this can't be read as {syntax}: {why}")).at(location).remedy(remedy),
                syntax,
            )
        };
        if self.syntax != Syntax::Toml {
            yaml_text::refuse_ambiguity(codes::SERVE_BAD_REPLY, &self.name, &self.text)?;
        }
        match self.syntax {
            Syntax::Json => serde_json::from_str(&self.text).map_err(|error| {
                unreadable(
                    "JSON",
                    &error.to_string(),
                    Location::at_line(&self.name, &self.text, error.line(), error.column()),
                )
            }),
            Syntax::Toml => json_of(self.as_toml()?.parse_any_format()?).map_err(|mistake| self.show(mistake)),
            Syntax::Yaml => {
                // `text: No` is a text.
                let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
                serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
                    let (line, column) =
                        error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
                    let why = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                    unreadable("YAML", &why, self.at((line, column.saturating_sub(1), 1)))
                })
            }
        }
    }

    fn as_toml(&self) -> Result<TomlSource> {
        TomlSource::new(&self.name, self.text.as_bytes(), codes::SERVE_BAD_REPLY)
    }

    fn at(&self, position: Position) -> Location {
        yaml_text::location(&self.name, &self.text, position)
    }

    /// A mistake at the place that its keys lead to, or else the nearest around that.
    fn show(&self, mistake: Mistake) -> Error {
        let location = match self.as_toml() {
            Ok(toml) if self.syntax == Syntax::Toml => {
                toml.locate_keys(&Vec::from_iter(mistake.keys.iter().map(String::as_str)))
            }
            _ => self.at(yaml_text::find(&self.text, &mistake.keys)),
        };
        wrong(mistake.message).at(location).remedy(mistake.remedy.unwrap_or_else(|| "mend this line".to_owned()))
    }
}
