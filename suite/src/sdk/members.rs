//! The members that the SDKs' types declare.

use serde_json::Value;
use wireproof_mapping::Endpoint;
use wireproof_stand_in::DecodedReply;

use super::file::{Kind, Member, Sdk};

pub(crate) fn in_members(sdk: &Sdk, endpoint: &Endpoint, reply: &DecodedReply) -> Vec<String> {
    let mut faults = vec![];
    for class in &sdk.types {
        let places = class.places(endpoint.operation);
        let found = reply.frames.iter().flat_map(|frame| places.select(&frame.root));
        let objects = Vec::from_iter(found.filter_map(Value::as_object));
        let (mut absent, mut wrong) = (vec![], vec![]);
        for (name, member) in &class.needs {
            match objects.iter().map(|object| object.get(name)).find(|own| !own.is_some_and(|own| member.admits(own))) {
                Some(None) => absent.push(format!("`{name}`")),
                Some(Some(Value::Null)) => wrong.push(format!("`{name}` of {} is null", class.name)),
                Some(Some(_)) => wrong.push(format!("`{name}` of {} isn't {}", class.name, member.described())),
                None => {}
            }
        }
        faults.extend((!absent.is_empty()).then(|| format!("{} lacks {}", class.name, absent.join(", "))));
        faults.extend(wrong);
    }
    faults
}

impl Member {
    fn admits(&self, value: &Value) -> bool {
        match self {
            Self::OneOf(words) => words.iter().any(|word| value == word),
            Self::Kind(Kind::String) => value.is_string(),
            Self::Kind(Kind::Integer) => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Kind(Kind::Number) => value.is_number(),
            Self::Kind(Kind::Boolean) => value.is_boolean(),
            Self::Kind(Kind::Array) => value.is_array(),
            Self::Kind(Kind::Object) => value.is_object(),
            Self::Kind(Kind::Any) => !value.is_null(),
        }
    }

    fn described(&self) -> String {
        match self {
            Self::OneOf(words) => format!("\"{}\"", words.join("\" or \"")),
            Self::Kind(kind) => format!("of the type {kind:?}").to_lowercase(),
        }
    }
}
