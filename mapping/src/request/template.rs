//! Body templates: JSON with a call's values in it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::nearest::suggest;

#[derive(Debug)]
pub(crate) enum Template {
    Fixed(Value),
    /// One value, with its own JSON type.
    Value(String),
    /// Text with values inside.
    Text(Vec<Template>),
    List(Vec<Template>),
    Table(Vec<(String, Template)>),
    Each(String, Box<Template>),
    When(String, Box<Template>),
}

/// A mistake in a template, at a dotted key.
pub(crate) struct Fault {
    pub key: String,
    pub message: String,
    pub remedy: String,
}

/// A call's values by name. One that is absent isn't listed.
#[derive(Debug, Default)]
pub(crate) struct Values<'a>(Vec<(&'a str, Given<'a>)>);

/// A value. It is borrowed, and a list is written only where it is used, so that an image is copied once.
#[derive(Debug)]
pub(crate) enum Given<'a> {
    Text(Cow<'a, str>),
    Json(Cow<'a, Value>),
    List(Vec<Item<'a>>),
}

/// An item of a list.
#[derive(Debug)]
pub(crate) enum Item<'a> {
    /// Values for the template of an `each`.
    Open(Values<'a>),
    /// One with a template of its own. A list that it yields is spliced in.
    Written(&'a Template, Values<'a>),
}

impl<'a> Values<'a> {
    pub fn with(mut self, name: &'a str, value: Option<Given<'a>>) -> Self {
        self.0.extend(value.map(|value| (name, value)));
        self
    }

    pub fn text(self, name: &'a str, text: Option<impl Into<Cow<'a, str>>>) -> Self {
        self.with(name, text.map(|text| Given::Text(text.into())))
    }

    pub fn json(self, name: &'a str, value: Option<impl Into<Value>>) -> Self {
        self.with(name, value.map(|value| Given::Json(Cow::Owned(value.into()))))
    }

    pub fn borrowed(self, name: &'a str, value: &'a Value) -> Self {
        self.with(name, Some(Given::Json(Cow::Borrowed(value))))
    }
}

impl Given<'_> {
    fn to_value(&self) -> Value {
        let as_table = |values: &Values<'_>| Some(values.0.iter().map(|(name, own)| (*name, own.to_value())).collect());
        match self {
            Self::Text(text) => text.as_ref().into(),
            Self::Json(value) => value.as_ref().clone(),
            Self::List(items) => written(items, as_table),
        }
    }
}

fn written(items: &[Item<'_>], open: impl Fn(&Values<'_>) -> Option<Value>) -> Value {
    let mut list = vec![];
    for item in items {
        match item {
            Item::Open(values) => list.extend(open(values)),
            Item::Written(template, values) => match template.render(&[values]) {
                Some(Value::Array(several)) => list.extend(several),
                one => list.extend(one),
            },
        }
    }
    list.into()
}

impl Template {
    pub fn compile(table: &Map<String, Value>, names: &[&str], key: &str) -> Result<Self, Fault> {
        members(table, names, key)
    }

    /// A template of any JSON that may use the values `names`.
    pub fn with_names(value: &Value, names: &[&str], key: &str) -> Result<Self, Fault> {
        compile(value, names, key)
    }

    /// Whether it uses the value `name`.
    pub fn names(&self, name: &str) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Value(own) => own == name,
            Self::Text(parts) | Self::List(parts) => parts.iter().any(|part| part.names(name)),
            Self::Table(members) => members.iter().any(|(_, member)| member.names(name)),
            Self::Each(own, inner) | Self::When(own, inner) => own == name || inner.names(name),
        }
    }

    /// Whether it uses values, and all of them are absent.
    fn is_idle(&self, scopes: &[&Values<'_>]) -> Option<bool> {
        let all =
            |parts: &mut dyn Iterator<Item = &Self>| parts.filter_map(|p| p.is_idle(scopes)).reduce(|a, b| a && b);
        match self {
            Self::Fixed(_) => None,
            Self::Value(name) | Self::Each(name, _) | Self::When(name, _) => Some(lookup(scopes, name).is_none()),
            Self::Text(parts) | Self::List(parts) => all(&mut parts.iter()),
            Self::Table(members) => all(&mut members.iter().map(|(_, member)| member)),
        }
    }

    /// `None` when it is to be left out.
    pub fn render(&self, scopes: &[&Values<'_>]) -> Option<Value> {
        match self {
            Self::Fixed(value) => Some(value.clone()),
            Self::Value(name) => lookup(scopes, name).map(Given::to_value),
            Self::Text(parts) => {
                let texts = parts.iter().map(|part| part.render_as_text(scopes));
                texts.collect::<Option<Vec<_>>>().map(|texts| texts.concat().into())
            }
            Self::List(items) => {
                let busy = items.iter().filter(|item| item.is_idle(scopes) != Some(true));
                let made: Vec<Value> = busy.filter_map(|item| item.render(scopes)).collect();
                (items.is_empty() || !made.is_empty()).then(|| made.into())
            }
            Self::Table(members) => {
                let member = |(name, member): &(String, Self)| Some((name.clone(), member.render(scopes)?));
                let made: Map<String, Value> = members.iter().filter_map(member).collect();
                (members.is_empty() || !made.is_empty()).then(|| made.into())
            }
            Self::Each(name, inner) => {
                let open = |own: &Values<'_>| inner.render(&[scopes, &[own]].concat());
                match lookup(scopes, name)? {
                    Given::List(items) => Some(written(items, open)),
                    Given::Json(texts) => {
                        let item = |text| open(&Values::default().borrowed("text", text));
                        Some(texts.as_array()?.iter().filter_map(item).collect())
                    }
                    Given::Text(_) => None,
                }
            }
            Self::When(name, inner) => lookup(scopes, name).and_then(|_| inner.render(scopes)),
        }
    }

    fn render_as_text<'a>(&self, scopes: &[&'a Values<'a>]) -> Option<Cow<'a, str>> {
        if let Self::Value(name) = self
            && let Given::Text(text) = lookup(scopes, name)?
        {
            return Some(Cow::Borrowed(text));
        }
        Some(match self.render(scopes)? {
            Value::String(text) => text.into(),
            other => other.to_string().into(),
        })
    }
}

fn lookup<'a>(scopes: &[&'a Values<'a>], name: &str) -> Option<&'a Given<'a>> {
    scopes.iter().rev().flat_map(|values| &values.0).find(|(own, _)| *own == name).map(|(_, value)| value)
}

fn compile(value: &Value, names: &[&str], key: &str) -> Result<Template, Fault> {
    match value {
        Value::String(text) => interpolated(text, names, key),
        Value::Array(items) => {
            let item = |(index, item)| compile(item, names, &format!("{key}.{index}"));
            items.iter().enumerate().map(item).collect::<Result<_, _>>().map(Template::List)
        }
        Value::Object(table) if table.contains_key("each") => each(table, names, key),
        Value::Object(table) if table.contains_key("when") && table.contains_key("as") => {
            let (name, inner) = directive(table, "when", names, key)?;
            Ok(Template::When(name.to_owned(), Box::new(compile(inner, names, &format!("{key}.as"))?)))
        }
        Value::Object(table) => members(table, names, key),
        _ => Ok(Template::Fixed(value.clone())),
    }
}

fn members(table: &Map<String, Value>, names: &[&str], key: &str) -> Result<Template, Fault> {
    let member =
        |(name, value): (&String, &Value)| Ok((name.clone(), compile(value, names, &format!("{key}.{name}"))?));
    table.iter().map(member).collect::<Result<_, _>>().map(Template::Table)
}

fn each(table: &Map<String, Value>, names: &[&str], key: &str) -> Result<Template, Fault> {
    let lists: Vec<&str> = names.iter().copied().filter(|name| ["messages", "texts", "tools"].contains(name)).collect();
    let (list, inner) = directive(table, "each", &lists, key)?;
    let own: &[&str] = match list {
        "messages" => &["role", "content"],
        "tools" => &["name", "description", "parameters"],
        _ => &["text"],
    };
    // Without the list itself, so that `each` can't nest and multiply the body.
    let names: Vec<&str> = names.iter().chain(own).copied().filter(|name| *name != list).collect();
    Ok(Template::Each(list.to_owned(), Box::new(compile(inner, &names, &format!("{key}.as"))?)))
}

/// The name and the `as` of `{ each = …, as = … }` or `{ when = …, as = … }`.
fn directive<'a>(
    table: &'a Map<String, Value>,
    word: &str,
    names: &[&str],
    key: &str,
) -> Result<(&'a str, &'a Value), Fault> {
    let (Some(name), Some(inner), 2) = (table.get(word).and_then(Value::as_str), table.get("as"), table.len()) else {
        let message = format!("`{word}` takes a name, and only `as` goes beside it");
        return Err(Fault {
            key: key.to_owned(), message, remedy: format!("write `{{ {word} = \"NAME\", as = … }}`")
        });
    };
    known(name, names, &format!("{key}.{word}")).map(|()| (name, inner))
}

fn known(name: &str, names: &[&str], key: &str) -> Result<(), Fault> {
    if names.contains(&name) {
        return Ok(());
    }
    Err(Fault {
        key: key.to_owned(),
        message: format!("there is no value `{name}` here"),
        remedy: match name {
            "text" if names.contains(&"texts") => {
                "use `{texts}`, or for one text a request, add `most_texts = 1`".to_owned()
            }
            _ => suggest(name, names),
        },
    })
}

fn interpolated(text: &str, names: &[&str], key: &str) -> Result<Template, Fault> {
    let (mut parts, mut literal, mut chars) = (vec![], String::new(), text.chars());
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        match rest.split_once('}').filter(|(name, _)| c == '{' && is_name(name)) {
            Some((name, after)) => {
                known(name, names, key)?;
                parts.extend((!literal.is_empty()).then(|| Template::Fixed(std::mem::take(&mut literal).into())));
                parts.push(Template::Value(name.to_owned()));
                chars = after.chars();
            }
            None => {
                literal.push(c);
                if "{}".contains(c) && rest.starts_with(c) {
                    chars.next();
                }
            }
        }
    }
    if parts.is_empty() || !literal.is_empty() {
        parts.push(Template::Fixed(literal.into()));
    }
    Ok(if parts.len() == 1 { parts.swap_remove(0) } else { Template::Text(parts) })
}
