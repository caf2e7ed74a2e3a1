//! The files that a call's flags name: a schema, tools and a conversation.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;
use wireproof_mapping::{Error, Location, Message, REPLY_LIMIT, Result, Tool, codes, with_likely_cause};
use wireproof_plumbing::text_of;
use wireproof_stand_in::refuse_ambiguity;

/// What a file holds, for its errors.
struct Kind {
    name: &'static str,
    /// How it is written.
    shape: &'static str,
    /// What providers' own formats have, as the parser's message names it, and what to write in its place.
    foreign: &'static [(&'static str, &'static str)],
}

const SCHEMA: Kind = Kind { name: "the schema", shape: "a JSON Schema", foreign: &[] };

const TOOLS: Kind = Kind {
    name: "the list of tools",
    shape: r#"[{"name": …, "description": …, "parameters": …}]"#,
    foreign: &[
        ("field `type`", "leave out `type`, and move what is inside `function` up a level"),
        ("field `function`", "move what is inside `function` up a level"),
        ("field `input_schema`", "rename `input_schema` to `parameters`"),
        ("field `inputSchema`", "rename `inputSchema` to `parameters`"),
        ("field `functionDeclarations`", "give the list that is inside `functionDeclarations`"),
        ("field `toolSpec`", "give what is inside `toolSpec`, with its schema as `parameters`"),
    ],
};

const MESSAGES: Kind = Kind {
    name: "the conversation",
    shape: r#"[{"role": "user", "content": …}], with earlier `message`s and {"role": "tool", "id": …, "content": …}; `content` is text, so give JSON as a string, and a system message as --instructions"#,
    foreign: &[
        ("variant `model`", "the model's role is `assistant`"),
        ("field `tool_call_id`", "rename `tool_call_id` to `id`"),
        ("field `type`", CALL),
        ("field `function`", CALL),
        ("field `parts`", "give the text of `parts` as `content`"),
    ],
};

const CALL: &str = r#"a tool call is {"id": …, "name": …, "arguments": {…}}"#;

pub fn schema(file: &Path) -> Result<Value> {
    parse(file, &read(file)?, &SCHEMA)
}

pub fn tools(file: &Path) -> Result<Vec<Tool>> {
    list(file, &TOOLS)
}

pub fn messages(file: &Path) -> Result<Vec<Message>> {
    list(file, &MESSAGES)
}

fn list<T: DeserializeOwned>(file: &Path, kind: &Kind) -> Result<Vec<T>> {
    let text = read(file)?;
    // serde would take a list's items for an object's members, in their order.
    parse::<Vec<serde_json::Map<String, Value>>>(file, &text, kind)?;
    // Within a schema or arguments, serde would keep the last of two keys without a word.
    refuse_ambiguity(codes::AI_BAD_CALL, &file.display().to_string(), &text)?;
    parse(file, &text, kind)
}

fn read(file: &Path) -> Result<String> {
    read_text(file, std::fs::File::open(file).map_err(|error| Error::io("read", file, error))?)
}

pub fn read_text(name: &Path, from: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    from.take(REPLY_LIMIT as u64 + 1).read_to_end(&mut bytes).map_err(|error| Error::io("read", name, error))?;
    if bytes.len() > REPLY_LIMIT {
        let message = format!("{} is over the limit of {} MiB", name.display(), REPLY_LIMIT >> 20);
        return Err(Error::new(codes::AI_BAD_CALL, message).remedy("send less in one call"));
    }
    let text = text_of(&bytes).whole().map_err(|line| {
        Error::new(codes::AI_BAD_CALL, format!("{} isn't UTF-8 text: see line {line}", name.display()))
            .remedy("save it as UTF-8")
    })?;
    Ok(text.into_owned())
}

fn parse<T: DeserializeOwned>(file: &Path, text: &str, kind: &Kind) -> Result<T> {
    let Kind { name, shape, foreign } = kind;
    if text.trim().is_empty() {
        let message = format!("{name} is missing: {} is empty", file.display());
        return Err(Error::new(codes::AI_BAD_CALL, message).remedy(format!("write it as {shape}")));
    }
    serde_json::from_str(text).map_err(|error| {
        let said = error.to_string();
        let at = Location::at_line(file.display().to_string(), text, error.line(), error.column());
        let plain = [
            ("a sequence", "a list"),
            ("sequence,", "list,"),
            ("a map", "an object"),
            ("map,", "object,"),
            ("variant", "value"),
        ];
        let cause = plain.iter().fold(said.clone(), |cause, (term, word)| cause.replace(term, word));
        if !error.is_data() {
            let error = Error::new(codes::AI_BAD_CALL, format!("{name} isn't JSON: {cause}"));
            return with_likely_cause(error.at(at).remedy("mend the JSON on this line"), "JSON");
        }
        let change = foreign.iter().find(|(sign, _)| said.contains(sign));
        let note =
            change.map(|(_, change)| format!("this is a provider's format, and wireproof has one for all: {change}"));
        let error = Error::new(codes::AI_BAD_CALL, format!("{name} can't be read: {cause}")).at(at);
        note.into_iter().fold(error, Error::note).remedy(format!("write it as {shape}"))
    })
}
