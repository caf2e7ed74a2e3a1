//! The case `typed_answer`.

use serde::Deserialize;
use serde_json::{Value, json};
use wireproof_mapping::Level::{Minimum, Standard as StandardLevel};
use wireproof_mapping::manifest::{SchemaForm, SchemaMode};
use wireproof_mapping::{Call, Operation, Outcome, Place, Reply, Standard};

use super::calls::{TEXT_OPERATIONS, answer_json, nonce, replay_standard, typed_script};
use crate::catalogue::Check;
use crate::finding::{Parts, Verdict, finding, quoted, shown};
use crate::live::Session;
use crate::rig::Rig;
use crate::seen::Seen;
use crate::stage::{Script, descendants};

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.typed_answer.decodes", Minimum)
        .because("JSON placed at `answer` decodes to exactly that value, twice with different values. Live, any value of the right shape does.")
        .mend("point `answer` at the member that holds the model's text")
        .mend_adapter("print the model's JSON as `text`, unchanged")
        .offline(|rig| Box::pin(decodes(rig)))
        .live(|session| Box::pin(decodes_live(session)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.typed_answer.schema_sent", Minimum)
        .because("The caller's schema is in the request, where the provider reads it. Without it the model answers as it likes.")
        .mend("send the schema at the member that the provider documents for structured output")
        .offline(|rig| Box::pin(schema_sent(rig))),
    Check::new("ai.typed_answer.recorded", Minimum)
        .because("The recorded typed answer decodes as it is. Nothing was placed in it, so a place that points at the wrong member shows.")
        .mend("point `answer` at the member that holds the model's text")
        .mend_adapter("print the model's JSON as `text`, unchanged")
        .offline(|rig| Box::pin(recorded(rig))),
    Check::new("ai.typed_answer.nested_schema", StandardLevel)
        .because("A schema with nested objects, a list, an enum and an optional member reaches the wire whole, with every object closed where the provider demands it.")
        .mend("choose the `schema.mode` that rewrites a schema into what the provider accepts")
        .mend_adapter("pass the whole schema on, and close its objects when asking for strict mode")
        .offline(|rig| Box::pin(nested_schema(rig))),
];

#[derive(Deserialize)]
struct ConformanceAnswer {
    city: String,
    letters: i64,
}

fn value_of(reply: &Reply) -> Option<Value> {
    serde_json::from_str(&reply.text).ok().or(reply.value.clone())
}

fn answer_of(reply: &Reply) -> Option<ConformanceAnswer> {
    serde_json::from_value(value_of(reply)?).ok()
}

fn decodes_to(seen: &Seen, wanted: &Value) -> Verdict<()> {
    let reply = seen.reads(Outcome::Answered, "the typed answer")?;
    if value_of(reply).as_ref() == Some(wanted) && reply.value.as_ref().is_none_or(|value| value == wanted) {
        return Ok(());
    }
    let actual = reply.value.as_ref().filter(|value| *value != wanted).map_or_else(|| quoted(&reply.text), shown);
    Err(seen.finding("the typed answer decodes to something else", wanted, actual).at("ai.generate.answer"))
}

async fn decodes(rig: &Rig) -> Verdict {
    let mut random = rig.random();
    let seeded = answer_json(&format!("São \"{}\"\n", nonce(&mut random)), random.i64(1 << 32..1 << 48));
    for answer in [answer_json("Lisbon", 6), seeded] {
        decodes_to(&rig.ask(&Standard::TypedAnswer.call(), &Script::text(answer.to_string())).await?, &answer)?;
    }
    let place = rig.endpoint(Operation::Generate)?.text.first().map(Place::to_string).unwrap_or_default();
    Ok(format!("decoded from {place}"))
}

async fn decodes_live(session: &Session) -> Verdict {
    let heard = session.hear(Standard::TypedAnswer).await?;
    let reply = heard.reads(Outcome::Answered, "the typed answer")?;
    let Some(answer) = answer_of(reply) else {
        let detail = "the provider ignored the schema: the answer isn't the JSON that was asked for";
        return Err(finding(detail, "a city and its letters, as JSON", quoted(&reply.text))
            .at("ai.generate.schema")
            .remedy(
                "check that this host and model have structured output, and read the schema where the package sends it",
            ));
    };
    Ok(format!("decoded {} with {} letters", quoted(&answer.city), answer.letters))
}

/// The schema that a request carries, wherever the package or its dialect may put it.
fn schema_in(rig: &Rig, seen: &Seen) -> Option<Value> {
    let wire = rig.wire(seen.operation);
    let slot = wire.endpoint(seen.operation)?.schema.as_ref()?;
    if slot.form == SchemaForm::Instructions {
        let texts = descendants(&seen.body).into_iter().filter_map(Value::as_str);
        let from_brace = texts.filter_map(|text| text.get(text.find('{')?..));
        return from_brace.filter_map(|text| serde_json::Deserializer::from_str(text).into_iter().next()?.ok()).next();
    }
    let others = wire.mapping.wire.schema_at.iter().chain(&wire.mapping.wire.tool_schema).filter(|_| rig.is_adapter());
    let found =
        slot.at.iter().chain(others).flat_map(|place| place.select(&seen.body)).find(|value| !value.is_null())?;
    found.as_str().map_or_else(|| Some(found.clone()), |text| serde_json::from_str(text).ok())
}

/// The schema that was sent, which must still describe each of `members`.
fn sent_schema(rig: &Rig, seen: &Seen, members: &[&str]) -> Verdict<Value> {
    let key = format!("ai.{}.schema", seen.operation);
    let at = rig.endpoint(seen.operation)?.schema.as_ref().and_then(|slot| slot.at.as_ref());
    let at = at.map_or_else(|| "in the instructions".to_owned(), |place| format!("at {place}"));
    let Some(schema) = schema_in(rig, seen) else {
        return Err(seen.finding(format!("the request has no schema {at}"), "the caller's schema", "none").at(key));
    };
    let parts = descendants(&schema);
    let describes =
        |name: &&&str| parts.iter().any(|part| part.get("properties").is_some_and(|own| own.get(**name).is_some()));
    match members.iter().find(|name| !describes(name)) {
        Some(lost) => Err(seen
            .finding(format!("the schema {at} has lost `{lost}`"), "the caller's schema", shown(&schema))
            .at(key)),
        None => Ok(schema),
    }
}

async fn schema_sent(rig: &Rig) -> Verdict {
    // A member that can't be known beforehand tells the caller's schema from a fixed one.
    let member = nonce(&mut rig.random());
    let schema = json!({ "title": "Answer", "type": "object", "properties": { &member: { "type": "string" } }, "required": [&member] });
    let seeded = Call::generate("Answer as JSON.").schema(schema);
    sent_schema(rig, &rig.ask(&Standard::TypedAnswer.call(), &typed_script()).await?, &["city", "letters"])?;
    sent_schema(rig, &rig.ask(&seeded, &Script::text(json!({ &member: "yes" }).to_string())).await?, &[&member])?;
    Ok("the caller's schema is in the request".to_owned())
}

async fn recorded(rig: &Rig) -> Verdict {
    let (sample, seen) = replay_standard(rig, Standard::TypedAnswer).await?;
    let reply = seen
        .reads(Outcome::Answered, "the recorded typed answer")
        .map_err(|stop| stop.note(format!("see {}", sample.file)))?;
    let schema = sample.call.as_ref().and_then(|call| call.schema.as_ref());
    let is_standard = schema.is_none_or(|schema| Some(schema) == Standard::TypedAnswer.call().schema.as_ref());
    if if is_standard { answer_of(reply).is_none() } else { seen.checked.is_err() } {
        let detail = format!("the recorded typed answer reads as {}, which doesn't decode", quoted(&reply.text));
        let stop = seen.finding(detail, "JSON that fits the call's schema", quoted(&reply.text));
        // Prose is the model's own text, read from the right place.
        return Err(if reply.text.contains(char::is_whitespace) {
            stop.at("ai.generate.schema")
                .note("the provider ignored the schema")
                .remedy("send the schema where this host reads it, then run `wireproof package record`")
        } else {
            stop.at("ai.generate.answer")
        });
    }
    Ok(format!("{} decodes as it is", sample.file))
}

async fn nested_schema(rig: &Rig) -> Verdict {
    let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required });
    let stop = object(json!({ "harbour": { "type": "string" }, "nights": { "type": "integer" } }), &["harbour"]);
    let ship = object(json!({ "rigging": { "type": "string", "enum": ["sloop", "ketch"] } }), &["rigging"]);
    let mut schema = object(json!({ "ship": ship, "stops": { "type": "array", "items": stop } }), &["ship", "stops"]);
    wireproof_mapping::merge(&mut schema, json!({ "title": "Voyage" }));
    let answer = json!({ "ship": { "rigging": "ketch" }, "stops": [{ "harbour": "Cork", "nights": 2 }] });
    let mut parts = Parts::default();
    // An adapter's protocol leaves typed streams to the library.
    for operation in rig.offered(if rig.is_adapter() { &[Operation::Generate] } else { TEXT_OPERATIONS }) {
        let mut call = Call::generate("Plan a voyage.").schema(schema.clone());
        call.op = operation;
        let seen = rig.ask(&call, &Script::text(answer.to_string())).await?;
        let sent = sent_schema(rig, &seen, &["ship", "rigging", "stops", "harbour", "nights"])?;
        if !sent.to_string().contains("sloop") {
            return Err(seen
                .finding("the schema has lost its enum", "sloop and ketch", shown(&sent))
                .at("ai.generate.schema"));
        }
        closed_if_demanded(rig, &seen, &sent)?;
        required_if_demanded(rig, &seen, &sent)?;
        parts.add(decodes_to(&seen, &answer).map(|()| "a nested schema reaches the wire whole".to_owned()))?;
    }
    parts.verdict()
}

/// A dialect that rewrites in the mode `strict` does so because its provider rejects optional members.
fn required_if_demanded(rig: &Rig, seen: &Seen, schema: &Value) -> Verdict<()> {
    let Some(dialect) = rig.subject.dialect.as_ref().filter(|_| !rig.is_adapter()) else { return Ok(()) };
    let mode =
        dialect.package.manifest().ai.generate.as_ref().and_then(|own| own.schema.as_ref()).map(|schema| schema.mode);
    let demanded = dialect
        .mapping
        .wire
        .closed_when
        .as_ref()
        .filter(|mark| mode == Some(SchemaMode::Strict) && mark.is_set(&seen.body));
    let has_optional = |part: &&Value| {
        let required = part.get("required").and_then(Value::as_array).map_or(0, Vec::len);
        part.get("properties").and_then(Value::as_object).is_some_and(|properties| properties.len() > required)
    };
    let Some((mark, object)) = demanded.zip(descendants(schema).into_iter().find(has_optional)) else { return Ok(()) };
    let detail = format!("the schema has an optional member, which the dialect's provider rejects under {}", mark.at);
    Err(seen.finding(detail, "every member required", shown(object)).at("ai.generate.schema.mode"))
}

fn closed_if_demanded(rig: &Rig, seen: &Seen, schema: &Value) -> Verdict<()> {
    let wires = [Some(rig.wire(seen.operation)), rig.subject.dialect.as_ref().filter(|_| !rig.is_adapter())];
    let mut marks = wires.into_iter().flatten().filter_map(|wire| wire.mapping.wire.closed_when.as_ref());
    let is_open = |part: &&Value| {
        part.get("properties").is_some_and(Value::is_object) && part.get("additionalProperties") != Some(&false.into())
    };
    let Some((mark, open)) =
        marks.find(|mark| mark.is_set(&seen.body)).zip(descendants(schema).into_iter().find(is_open))
    else {
        return Ok(());
    };
    let detail = format!("the schema has an open object, which the provider rejects under {}", mark.at);
    Err(seen
        .finding(detail, "`additionalProperties: false` in every object", shown(open))
        .at("ai.generate.schema.mode"))
}
