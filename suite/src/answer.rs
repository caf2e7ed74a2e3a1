//! The type of the standard typed answer.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wireproof_mapping::{Call, StandardCall};

#[derive(Deserialize, Serialize)]
pub(crate) struct ConformanceAnswer {
    pub city: String,
    pub letters: i64,
}

impl ConformanceAnswer {
    pub fn is_asked_by(call: &Call) -> bool {
        // As text, because values are equal whatever the order of their members, and a request isn't.
        let text = |call: &Call| call.schema.as_ref().map(Value::to_string);
        call.schema.is_some() && text(call) == text(&StandardCall::TypedAnswer.call())
    }
}

/// Exactly the standard call's schema, which recordings store. A derived one would change with its library.
impl JsonSchema for ConformanceAnswer {
    fn schema_name() -> Cow<'static, str> {
        "ConformanceAnswer".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // The usual generator would add a `$schema` member afterwards.
        *generator = SchemaSettings::default().with(|settings| settings.meta_schema = None).into_generator();
        StandardCall::TypedAnswer.call().schema.and_then(|schema| schema.try_into().ok()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_sends_the_standard_schema_byte_for_byte() {
        let call = Call::generate("").schema(schemars::schema_for!(ConformanceAnswer).to_value());
        assert!(ConformanceAnswer::is_asked_by(&call) && !ConformanceAnswer::is_asked_by(&Call::generate("")));
    }
}
