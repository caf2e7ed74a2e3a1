//! A `types.json` that is there already, changed in place so that the rest of its text stays as its author wrote it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde_json::Value;
use wireproof_mapping::{Error, Result, codes};

const BOM: char = '\u{feff}';

pub(super) struct Existing {
    text: String,
    types: Value,
}

impl Existing {
    /// `file` is its name in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let unusable = |why: String| {
            Error::new(codes::PACKAGE_INVALID, format!("no types can be added to {file}, which {why}"))
                .remedy("mend it, or replace all of it with --force and no --operation")
        };
        let text = String::from_utf8(bytes.to_vec()).map_err(|_| unusable("isn't UTF-8".to_owned()))?;
        let document: Value = serde_json::from_str(text.trim_start_matches(BOM))
            .map_err(|error| unusable(format!("isn't JSON: {error}")))?;
        let types = document.get("$defs").filter(|types| types.is_object()).cloned();
        Ok(Self { text, types: types.ok_or_else(|| unusable("has no `$defs` object".to_owned()))? })
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.types.get(name)
    }

    /// These names, and those of all the types that they refer to.
    pub fn reached_from(&self, names: BTreeSet<String>) -> BTreeSet<String> {
        let mut pending = Vec::from_iter(names.iter().filter_map(|name| self.get(name)));
        let mut reached = names;
        while let Some(value) = pending.pop() {
            pending.extend(value.as_array().into_iter().flatten());
            pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
            let reference = value.get("$ref").and_then(Value::as_str);
            if let Some(name) = reference.and_then(|reference| reference.strip_prefix("#/$defs/")?.split('/').next())
                && reached.insert(name.to_owned())
            {
                pending.extend(self.get(name));
            }
        }
        reached
    }

    /// Its text with these types, each in place of its namesake or else at the end.
    pub fn with<'a>(self, types: impl IntoIterator<Item = (&'a String, &'a Value)>) -> Result<String> {
        let put = |text: String, (name, schema): (&String, &Value)| with_type(&text, name, schema);
        let mut changed = types.into_iter().filter(|(name, schema)| self.get(name) != Some(schema));
        changed.try_fold(self.text.clone(), put).ok_or_else(|| {
            Error::new(codes::PACKAGE_INVALID, "types.json can't be changed in place")
                .remedy("replace all of it with --force and no --operation")
        })
    }
}

fn with_type(text: &str, name: &str, schema: &Value) -> Option<String> {
    let all = members(text, text.len() - text.trim_start_matches(BOM).len()..text.len())?.remove("$defs")?;
    let types = members(text, all.clone())?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new_line = |beside: usize, deeper: &str| {
        let line = text.get(..beside)?.rsplit('\n').next()?;
        Some(format!("{line_end}{}{deeper}", line.strip_suffix(line.trim_start())?))
    };
    let pretty = |new_line: &str| format!("{schema:#}").replace('\n', new_line);
    let quoted = Value::from(name);
    let (replaced, written) = match (types.get(name), types.values().max_by_key(|span| span.end)) {
        (Some(own), _) => (own.clone(), pretty(&new_line(own.start, "")?)),
        (None, Some(last)) => {
            let new_line = new_line(last.start, "")?;
            (last.end..last.end, format!(",{new_line}{quoted}: {}", pretty(&new_line)))
        }
        (None, None) => {
            let (inner, outer) = (new_line(all.start, "  ")?, new_line(all.start, "")?);
            (all, format!("{{{inner}{quoted}: {}{outer}}}", pretty(&inner)))
        }
    };
    Some([text.get(..replaced.start)?, &written, text.get(replaced.end..)?].concat())
}

/// Where in `text` the value of each member of an object is.
fn members(text: &str, object: Range<usize>) -> Option<HashMap<String, Range<usize>>> {
    let mut members = HashMap::new();
    let mut rest = text.get(object.clone())?;
    // The text is known to be JSON, so only these signs lie between its names and values.
    let mut next = |signs: &[char]| {
        rest = rest.trim_start().strip_prefix(signs)?.trim_start();
        let start = object.end - rest.len();
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let value = values.next()?.ok()?;
        rest = rest.get(values.byte_offset()..)?;
        Some((value, start..object.end - rest.len()))
    };
    while let Some((name, _)) = next(&['{', ',']) {
        members.insert(name.as_str()?.to_owned(), next(&[':'])?.1);
    }
    Some(members)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_text_of_the_given_type_changes() {
        for (before, after) in [
            (r#"{"$defs":{"A":1e2 , "B":[ ]}}"#, "{\"$defs\":{\"A\":1e2 , \"B\":{\n  \"a\": 1\n}}}"),
            ("{\n  \"$defs\": { }\n}", "{\n  \"$defs\": {\n    \"B\": {\n      \"a\": 1\n    }\n  }\n}"),
            (
                "\u{feff}{\"$defs\": {\r\n\t\"é\": {\"B\": \"}\"}\r\n}, \"B\": 0}",
                "\u{feff}{\"$defs\": {\r\n\t\"é\": {\"B\": \"}\"},\r\n\t\"B\": {\r\n\t  \"a\": 1\r\n\t}\r\n}, \"B\": 0}",
            ),
        ] {
            assert_eq!(with_type(before, "B", &json!({ "a": 1 })).unwrap(), after);
        }
    }
}
