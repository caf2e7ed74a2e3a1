//! A file of replies, in JSON, YAML or TOML.

use std::io::Read;
use std::path::Path;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};
use wireproof_mapping::{Error, Location, Result, TomlSource, clean_text, codes};

use super::members::{Members, Mistake, each};
use super::queued::reply_from;
use super::scripted_reply::ScriptedReply;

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
    let mut replies = replies_in(file.parse()?).map_err(|mistake| {
        let remedy = mistake.remedy.unwrap_or_else(|| "mend this line".to_owned());
        wrong(mistake.message).at(file.locate(&mistake.keys)).remedy(remedy)
    })?;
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
            .remedy("write a list; in TOML, start each reply with [[replies]]")
    };
    let list = |replies| if let Value::Array(replies) = replies { each(replies, reply_from) } else { Err(no_list()) };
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
            wrong(format!("this isn't {syntax}: {}", why.rsplit_once(" at line ").map_or(why, |(start, _)| start)))
                .at(location)
                .remedy(format!("mend the {syntax} syntax here"))
        };
        match self.syntax {
            Syntax::Json => serde_json::from_str(&self.text).map_err(|error| {
                unreadable(
                    "JSON",
                    &error.to_string(),
                    Location::at_line(&self.name, &self.text, error.line(), error.column()),
                )
            }),
            Syntax::Toml => self.as_toml()?.parse_any_format(),
            Syntax::Yaml => {
                // `text: No` is a text.
                let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
                serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
                    let (line, column) =
                        error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
                    let why = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                    unreadable("YAML", &why, self.at(line, column.saturating_sub(1), 1))
                })
            }
        }
    }

    fn as_toml(&self) -> Result<TomlSource> {
        TomlSource::new(&self.name, self.text.as_bytes(), codes::SERVE_BAD_REPLY)
    }

    /// Some characters of a line, after `skipped` others.
    fn at(&self, line: usize, skipped: usize, length: usize) -> Location {
        let text = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let offset = |count: usize| text.chars().take(count).map(char::len_utf8).sum::<usize>();
        let mut location = Location::at_line(&self.name, &self.text, line, offset(skipped) + 1);
        location.span.end = offset(skipped + length).clamp(location.span.start, location.text.len());
        location
    }

    /// Where `keys` lead, or else the nearest place around that.
    fn locate(&self, keys: &[String]) -> Location {
        match self.as_toml() {
            Ok(toml) if self.syntax == Syntax::Toml => {
                toml.locate_keys(&Vec::from_iter(keys.iter().map(String::as_str)))
            }
            // JSON is YAML too, and only YAML's parser says where each part is.
            _ => {
                let (line, skipped, length) = position_in_yaml(&self.text, keys);
                self.at(line, skipped, length)
            }
        }
    }
}

/// The line, column and length of the last key, or list item, that `keys` lead through.
fn position_in_yaml(text: &str, keys: &[String]) -> (usize, usize, usize) {
    /// A list or map whose end hasn't come yet. A map's keys and values alternate.
    struct Open {
        is_map: bool,
        children: usize,
    }
    let (mut open, mut found, mut position) = (Vec::<Open>::new(), 0, (1, 0, 1));
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let (text, opens_map) = match &event {
            Event::Scalar { value, .. } => (Some(&**value), None),
            Event::Alias { .. } => (None, None),
            Event::SequenceStart { .. } => (None, Some(false)),
            Event::MappingStart { .. } => (None, Some(true)),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } if open.len() <= found + 1 => break,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let depth = open.len();
        if let Some(parent) = open.last_mut() {
            let Some(key) = keys.get(found) else { break };
            let is_wanted = if parent.is_map {
                parent.children % 2 == 0 && text == Some(key)
            } else {
                parent.children.to_string() == *key
            };
            if depth == found + 1 && is_wanted {
                found += 1;
                position =
                    (span.start.line(), span.start.col(), span.end.col().saturating_sub(span.start.col()).max(1));
            }
            parent.children += 1;
        }
        open.extend(opens_map.map(|is_map| Open { is_map, children: 0 }));
    }
    position
}
