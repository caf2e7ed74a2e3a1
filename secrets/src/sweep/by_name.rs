//! Removing what stands under a credential's or an account's name: in headers, URLs, forms and JSON.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::bytes::Regex;
use url::{Position, Url, form_urlencoded};

use super::{A_COOKIE, A_KEY, AN_ID, Part, Sweep};
use crate::edit::{Edit, apply};
use crate::json::{self, Text};
use crate::looks::{has_word, is_generated, is_mixed, is_ordinary, is_random};
use crate::names::*;
use crate::spelling::pattern;
use crate::{Secret, stand_in};

/// Further values are removed where they stand, but not searched for.
const MOST_LEARNED: usize = 1000;

static FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w%][\w%.\[\]-]*=[^\n]*\s*$"));
static MULTIPART_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"form-data; name="([^"\r\n]+)"\r\n(?:[^\r\n]+\r\n){0,3}\r\n([^\r\n]+)\r\n--"#));
static XML_ELEMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"<([\w:.-]+)>([^<]+)</"));

impl Sweep {
    /// The keys that stand under a credential's name in a request's body.
    pub fn keys_in(body: &serde_json::Value) -> Vec<Secret> {
        let mut sweep = Self::default();
        sweep.by_name(&mut [body.to_string().into()], Part::Request);
        sweep.keys.into_iter().map(Secret::new).collect()
    }

    /// Learns a key that the exchange signs in with.
    pub fn own_key(&mut self, value: &str) {
        let key = split_scheme(value.trim()).1;
        self.own_keys.insert(key.to_owned());
        self.learn_key(value.trim());
    }

    fn learn_key(&mut self, value: &str) {
        let (scheme, key) = split_scheme(value);
        let basic = BASE64_STANDARD.decode(key).ok().filter(|_| scheme.eq_ignore_ascii_case("basic "));
        let basic = String::from_utf8(basic.unwrap_or_default()).unwrap_or_default();
        let password = basic.trim_end_matches(':').rsplit(':').next();
        // A provider's error may hold a dummy such as `invalid` by chance, but hardly `hunter2`.
        let distinct = password.into_iter().chain([key]).filter(|key| !is_ordinary(key) || is_mixed(key));
        self.keys.extend(distinct.filter(|key| !is_stand_in(key)).map(String::from));
    }

    /// Learns from a header, and gives its value without what it held, if that is private.
    pub fn header(&mut self, name: &str, value: &str) -> Option<String> {
        if is_cookie(name) {
            let values =
                value.split([';', ',']).filter_map(|pair| Some(pair.split_once('=')?.1.trim_matches([' ', '"'])));
            self.cookies.extend(values.filter(|value| value.len() >= 16 && is_random(value)).map(String::from));
            return Some(self.stand_in(A_COOKIE, value.as_bytes(), Part::Text));
        }
        if is_credential(name) {
            self.own_key(value);
            return self.key(value, Part::Text);
        }
        if is_account(name) && !is_ordinary(value) { self.id(value, Part::Text) } else { None }
    }

    /// A request's host, or its path, without the credentials in it.
    pub fn address(&mut self, address: &str) -> String {
        self.url(address, Part::Address)
    }

    /// Sweeps a body that arrived in `parts`.
    pub fn by_name(&mut self, parts: &mut [Vec<u8>], part: Part) {
        let body = parts.concat();
        let mut edits = Vec::new();
        // A client may well leave a space unescaped, but a reply with one is a sentence.
        let is_form = |text: &&str| FORM.is_match(text.as_bytes()) && (part == Part::Request || !text.contains(' '));
        if let Some(form) = str::from_utf8(&body).ok().filter(is_form) {
            let swept = self.pairs(form.trim_end(), '&', part);
            edits.extend((swept != form.trim_end()).then(|| Edit::new(0..form.trim_end().len(), swept)));
        } else if body.starts_with(b"--") || body.trim_ascii_start().starts_with(b"<") {
            let is_multipart = body.starts_with(b"--");
            let fields = if is_multipart { &MULTIPART_FIELD } else { &XML_ELEMENT };
            // In XML, `code` is an error's name or a program.
            for field in fields.captures_iter(&body).filter(|field| is_multipart || &field[1] != b"code") {
                let swept =
                    self.parameter(&String::from_utf8_lossy(&field[1]), &String::from_utf8_lossy(&field[2]), part);
                edits.extend(field.get(2).zip(swept).map(|(value, swept)| Edit::new(value.range(), swept)));
            }
        } else {
            // A tool's address may be anywhere in a request, and is no part of the prompt.
            let is_address = |text: &Text<'_>| part == Part::Request && last_word_is(text.name, "url uri");
            let is_swept =
                |text: &Text<'_>| !text.is_name && (!text.is_prose || part == Part::Failure || is_address(text));
            for text in json::strings(&body).into_iter().filter(|text| text.depth > 0 && is_swept(text)) {
                let quoted = text.range.start - 1..text.range.end + 1;
                let value = body.get(quoted.clone()).and_then(|quoted| serde_json::from_slice::<String>(quoted).ok());
                let swept = value.and_then(|value| self.member(&text, &value, part).filter(|swept| *swept != value));
                edits.extend(swept.map(|swept| Edit::new(quoted, serde_json::Value::from(swept).to_string())));
            }
        }
        apply(parts, edits);
    }

    fn member(&mut self, text: &Text<'_>, value: &str, part: Part) -> Option<String> {
        let Text { name, parent, depth, .. } = *text;
        let is_generated = || is_generated(split_scheme(value).1);
        // Under these names are also signatures and other state, which a client must send back as they came.
        let may_be_key = match part {
            Part::Request if parent == "metadata" => last_word_is(name, "token"),
            Part::Request => {
                (is_credential(name) && !last_word_is(name, "signature")) || (name == "code" && depth == 1)
            }
            _ => name == "token",
        };
        let is_held = holds_credentials(parent)
            && (is_credential(name) || is_cookie(name) || (name == "value" && is_generated()));
        let is_sure = is_surely_credential(name) || (name == "value" && is_surely_credential(parent));
        let is_envelope = depth == 1 || (part != Part::Reply && matches!(parent, "metadata" | "error"));
        // A setting, or an error's complaint about that member.
        let is_remark =
            "true false yes no none null required optional include omit".split(' ').any(|word| word == value)
                || (part == Part::Failure && split_scheme(value).1.contains(' ') && !is_random(value));
        if ((is_sure || is_held) && !is_remark) || (may_be_key && is_generated()) {
            self.key(value, part)
        } else if is_account(name) && name != "user" && is_envelope {
            match part {
                Part::Reply if !is_generated() => None,
                _ if is_ordinary(value) => None,
                // Metadata is the app's own, so an error that has the same words isn't speaking of an account.
                Part::Request if parent == "metadata" => self.id_stand_in(value, part),
                _ => self.id(value, part),
            }
        } else if value.contains("://") && !value.contains(' ') {
            // A tool's server or a webhook may take its token as a step of the path.
            if [name, parent].iter().any(|name| has_word(name, "server servers webhook")) {
                let steps = value.split(['?', '#']).take(1).flat_map(|start| start.split('/').skip(3));
                steps.filter(|step| step.len() >= 20 && is_random(step)).for_each(|step| self.learn_key(step));
            }
            let url = self.url(value, part);
            Some(if url.contains('?') { url } else { self.pairs(&url, ';', part) })
        } else {
            let is_connection_string = part == Part::Request && !value.starts_with("data:") && value.contains(';');
            is_connection_string.then(|| self.pairs(value, ';', part))
        }
    }

    fn url(&mut self, text: &str, part: Part) -> String {
        let (start, query) = text.split_at(text.find(['?', '#']).map_or(text.len(), |at| at + 1));
        let mut start = start.to_owned();
        let is_key = |user: &&str| is_random(user) || (part == Part::Address && !user.is_empty());
        if let Ok(url) = Url::parse(&start)
            && let Some(secret) = url.password().or(Some(url.username()).filter(is_key))
            && let Some(stand_in) = self.parameter("password", &decoded(secret), part)
        {
            let user = if part == Part::Address { String::new() } else { stand_in + "@" };
            start = format!("{}{user}{}", &url[..Position::BeforeUsername], &url[Position::BeforeHost..]);
        }
        start + &Vec::from_iter(query.split('#').map(|pairs| self.pairs(pairs, '&', part))).join("#")
    }

    /// Pairs that hold no secret stay as they were written.
    fn pairs(&mut self, text: &str, separator: char, part: Part) -> String {
        let pairs = text.split(separator).map(|pair| self.pair(pair, part).unwrap_or_else(|| pair.to_owned()));
        Vec::from_iter(pairs).join(&separator.to_string())
    }

    fn pair(&mut self, pair: &str, part: Part) -> Option<String> {
        let (name, value) = form_urlencoded::parse(pair.as_bytes()).next()?;
        let (written_name, written) = pair.split_once('=')?;
        // A `+` stands for a space, unless whoever wrote it didn't know that.
        let swept = self.parameter(&name, &decoded(written), part)?;
        self.parameter(&name, &value, part);
        Some(format!("{written_name}={swept}"))
    }

    fn parameter(&mut self, name: &str, value: &str, part: Part) -> Option<String> {
        if part == Part::Address && is_credential(name) {
            self.own_key(value);
            return self.key(value, part);
        }

        let may_be_key = is_credential(name) || name == "code";
        if is_surely_credential(name) || (may_be_key && is_generated(value)) {
            return self.key(value, part);
        }
        if part == Part::Address && is_account(name) { self.id(value, part) } else { None }
    }

    fn key(&mut self, value: &str, part: Part) -> Option<String> {
        let (scheme, key) = split_scheme(value);
        if self.keys.len() < MOST_LEARNED {
            self.learn_key(value);
        }
        if key.is_empty() || is_stand_in(key) {
            return Some(value.to_owned());
        }
        Some(scheme.to_owned() + &self.stand_in(A_KEY, key.as_bytes(), part))
    }

    fn id(&mut self, id: &str, part: Part) -> Option<String> {
        self.ids.extend((!is_stand_in(id) && self.ids.len() < MOST_LEARNED).then(|| id.to_owned()));
        self.id_stand_in(id, part)
    }

    fn id_stand_in(&mut self, id: &str, part: Part) -> Option<String> {
        (!id.is_empty() && !is_stand_in(id)).then(|| self.stand_in(AN_ID, id.as_bytes(), part))
    }
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Whether it has been scrubbed already.
fn is_stand_in(value: &str) -> bool {
    let rest = stand_in::PATTERN.replace_all(value.as_bytes(), b"");
    rest.len() < value.len() && !is_random(&String::from_utf8_lossy(&rest))
}
