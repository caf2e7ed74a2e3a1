//! The case `typed_answer`.

use serde_json::{Value, json};
use wireproof_mapping::Level::{Minimum, Standard};
use wireproof_mapping::manifest::SchemaForm;
use wireproof_mapping::{Call, Outcome, Place, Reply, StandardCall};
use wireproof_stand_in::json::descendants;
use wireproof_stand_in::{Script, broken_schema_rule};

use super::calls::{TEXT_OPERATIONS, answer_json, nonce, replay_standard, typed_script};
use super::probes::{PROBE_LIMIT, require_accepted, up_to_the_model};
use crate::answer::ConformanceAnswer;
use crate::check::{Check, Need};
use crate::finding::{Parts, Stop, Verdict, quoted, shown};
use crate::observation::Observation;
use crate::same_call::{are_equal, same_schema, schema_read};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.typed_answer.decodes", Minimum)
        .because("JSON placed at `answer` decodes to exactly that value, twice with different values. Live, any value of the right shape does.")
        .mend("point `answer` at the member that holds the model's text")
        .mend_adapter("print the model's JSON as `text`, unchanged")
        .mend_endpoint("pass the model's JSON on unchanged, as the answer's text")
        .needs(&[Need::Upstream, Need::Answers])
        .runs(|target| Box::pin(decodes(target)))
        .without_upstream(|target| Box::pin(decodes_live(target)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.typed_answer.schema_sent", Minimum)
        .because("The caller's schema is in the request, where the provider reads it. Without it the model answers as it likes.")
        .mend("send the schema at the member that the provider documents for structured output")
        .mend_endpoint("send the schema where the upstream reads it")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(schema_sent(target))),
    Check::new("ai.typed_answer.recorded", Minimum)
        .because("The recorded typed answer decodes as it is. Nothing was placed in it, so a place that points at the wrong member shows.")
        .mend("point `answer` at the member that holds the model's text")
        .mend_adapter("print the model's JSON as `text`, unchanged")
        .mend_endpoint("pass the model's JSON on unchanged, as the answer's text")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("ai.typed_answer.nested_schema", Standard)
        .because("A schema with nested objects, a list, an enum and an optional member reaches the wire whole, with its meaning kept, in a form that the provider accepts. A server's streamed answer fits it.")
        .mend("choose the `schema.mode` that rewrites a schema into what the provider accepts")
        .mend_adapter("pass the whole schema on, and close its objects when asking for strict mode")
        .mend_endpoint("pass the whole schema on, in a form that the upstream accepts")
        .needs(&[Need::Upstream, Need::Answers])
        .runs(|target| Box::pin(nested_schema(target)))
        .on_server(|target| Box::pin(nested_schema_obeyed(target)))
        .spends(1),
];

fn value_of(reply: &Reply) -> Option<Value> {
    serde_json::from_str(&reply.text).ok().or(reply.value.clone())
}

fn answer_of(reply: &Reply) -> Option<ConformanceAnswer> {
    let mut value = value_of(reply)?;
    wireproof_mapping::drop_empty_fractions(&mut value);
    serde_json::from_value(value).ok()
}

pub(super) fn decodes_to(observed: &Observation, wanted: &Value) -> Verdict<()> {
    let reply = observed.reads(Outcome::Answered, "the typed answer")?;
    let is_wanted = |value: &Value| are_equal(value, wanted);
    if value_of(reply).as_ref().is_some_and(is_wanted) && reply.value.as_ref().is_none_or(is_wanted) {
        return Ok(());
    }
    let actual = reply.value.as_ref().filter(|value| !is_wanted(value)).map_or_else(|| quoted(&reply.text), shown);
    Err(observed.finding("the typed answer decodes to something else", shown(wanted), actual).at("ai.generate.answer"))
}

async fn decodes(target: &Target) -> Verdict {
    let mut random = target.random();
    let seeded = answer_json(&format!("São \"{}\"\n", nonce(&mut random)), random.i64(1 << 32..1 << 48));
    for answer in [answer_json("Lisbon", 6), seeded] {
        let observed = target.ask(&target.action(StandardCall::TypedAnswer), &Script::text(answer.to_string())).await?;
        decodes_to(&observed, &answer)?;
        observed.delivers("the typed answer")?;
    }
    let endpoint = target.endpoint(target.answering())?;
    let place = endpoint.typed_answer.first().or(endpoint.text.first()).map(Place::to_string).unwrap_or_default();
    Ok(format!("decoded from {place}"))
}

async fn decodes_live(target: &Target) -> Verdict {
    let observed = target.run_action(StandardCall::TypedAnswer).await?;
    require_whole_json(&observed)?;
    let reply = observed.reply("the typed answer")?;
    if reply.outcome != Outcome::OverBudget {
        observed.reads(Outcome::Answered, "the typed answer")?;
    }
    let Some(answer) = answer_of(reply) else {
        let how = "the answer isn't the JSON that was asked for";
        return Err(ignores_schema(&observed, how, "a city and its letters, as JSON"));
    };
    observed.delivers("the typed answer")?;
    Ok(format!("decoded {} with {} letters", quoted(&answer.city), answer.letters))
}

/// The schema that a request carries: where the provider reads it, or if that isn't known, where the mapping puts it.
fn schema_in(target: &Target, observed: &Observation) -> Option<Value> {
    if !observed.read_calls().is_empty() {
        return schema_read(target, observed);
    }
    let wire = target.wire(observed.operation);
    let slot = wire.endpoint(observed.operation)?.schema.as_ref()?;
    if slot.form == SchemaForm::Instructions {
        let texts = descendants(&observed.body).into_iter().filter_map(Value::as_str);
        let from_brace = texts.filter_map(|text| text.get(text.find('{')?..));
        return from_brace.filter_map(|text| serde_json::Deserializer::from_str(text).into_iter().next()?.ok()).next();
    }
    let found = slot.at.iter().flat_map(|place| place.select(&observed.body)).find(|value| !value.is_null())?;
    found.as_str().map_or_else(|| Some(found.clone()), |text| serde_json::from_str(text).ok())
}

/// The schema that was sent, which must still describe each of `members`.
fn sent_schema(target: &Target, observed: &Observation, members: &[&str]) -> Verdict<Value> {
    let key = format!("ai.{}.schema", observed.operation);
    let at = target.endpoint(observed.operation)?.schema.as_ref().and_then(|slot| slot.at.as_ref());
    let at = at.map_or_else(|| "in the instructions".to_owned(), |place| format!("at {place}"));
    let Some(schema) = schema_in(target, observed) else {
        return Err(observed
            .finding(
                format!("the request has no schema that the provider would read {at}"),
                "the caller's schema",
                "none",
            )
            .at(key));
    };
    let parts = descendants(&schema);
    let describes =
        |name: &&&str| parts.iter().any(|part| part.get("properties").is_some_and(|own| own.get(**name).is_some()));
    match members.iter().find(|name| !describes(name)) {
        Some(lost) => Err(observed
            .finding(format!("the schema {at} has lost `{lost}`"), "the caller's schema", shown(&schema))
            .at(key)),
        None => Ok(schema),
    }
}

async fn schema_sent(target: &Target) -> Verdict {
    // A member that can't be known beforehand tells the caller's schema from a fixed one.
    let member = nonce(&mut target.random());
    let schema = json!({ "title": "Answer", "type": "object", "properties": { &member: { "type": "string" } }, "required": [&member] });
    let mut seeded = Call::generate("Answer as JSON.").schema(schema);
    seeded.op = target.answering();
    sent_schema(
        target,
        &target.ask(&target.action(StandardCall::TypedAnswer), &typed_script()).await?,
        &["city", "letters"],
    )?;
    sent_schema(target, &target.ask(&seeded, &Script::text(json!({ &member: "yes" }).to_string())).await?, &[&member])?;
    Ok("the caller's schema is in the request".to_owned())
}

async fn recorded(target: &Target) -> Verdict {
    let (file, observed) = replay_standard(target, StandardCall::TypedAnswer).await?;
    let reply = observed
        .reads(Outcome::Answered, "the recorded typed answer")
        .map_err(|stop| observed.blame_mark(stop, Outcome::Answered).note(format!("see {}", file.path)))?;
    let schema = file.call.as_ref().and_then(|call| call.schema.as_ref());
    let is_standard = schema.is_none_or(|schema| Some(schema) == StandardCall::TypedAnswer.call().schema.as_ref());
    let decodes = if is_standard { answer_of(reply).is_some() } else { observed.delivered.is_ok() };
    if !decodes {
        let detail = format!("the recorded typed answer reads as {}, which doesn't decode", quoted(&reply.text));
        let stop = observed.finding(detail, "JSON that fits the call's schema", quoted(&reply.text));
        // Prose is the model's own text, read from the right place.
        return Err(if reply.text.contains(char::is_whitespace) {
            stop.at("ai.generate.schema")
                .note("the provider ignored the schema")
                .remedy("send the schema where this host reads it, then run `wireproof package record`")
        } else if reply.text.is_empty() {
            stop.at("ai.generate.answer")
                .note("if the provider gives it as an object and not as text, map that as `typed_answer`")
        } else {
            stop.at("ai.generate.answer")
        });
    }
    Ok(format!("{} decodes as it is", file.path))
}

fn cruise() -> Value {
    let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required });
    let stop = object(json!({ "harbour": { "type": "string" }, "nights": { "type": "integer" } }), &["harbour"]);
    let ship = object(json!({ "rigging": { "type": "string", "enum": ["sloop", "ketch"] } }), &["rigging"]);
    let mut schema = object(json!({ "ship": ship, "stops": { "type": "array", "items": stop } }), &["ship", "stops"]);
    wireproof_mapping::merge(&mut schema, json!({ "title": "Cruise" }));
    schema
}

async fn nested_schema_obeyed(target: &Target) -> Verdict {
    // The prompt says nothing of the shape, so only the schema can give it.
    let call = Call::stream("Plan a cruise with one stop.").schema(cruise()).max_output(PROBE_LIMIT);
    let observed = target.call("nested schema", &call).await?;
    require_accepted(&observed)?;
    require_whole_json(&observed)?;
    observed.reply("the answer with a nested schema")?;
    match &observed.delivered {
        Ok(reply) if reply.value.is_some() => Ok("a streamed answer fits a nested schema".to_owned()),
        _ => Err(ignores_schema(&observed, "a streamed answer doesn't fit a nested one", "JSON that fits")),
    }
}

/// A model may go on and on inside JSON that the schema allows.
fn require_whole_json(observed: &Observation) -> Verdict<()> {
    let is_json_so_far = |text: &str| text.trim().is_empty() || text.trim_start().starts_with('{');
    match &observed.result {
        Ok(reply) if reply.outcome == Outcome::OverBudget && is_json_so_far(&reply.text) => {
            up_to_the_model("its JSON runs to the limit")
        }
        _ => Ok(()),
    }
}

fn ignores_schema(observed: &Observation, how: &str, expected: &str) -> Stop {
    let text = observed.result.as_ref().map(|reply| quoted(&reply.text)).unwrap_or_default();
    observed
        .finding(format!("the provider ignored the schema: {how}"), expected, text)
        .at("ai.generate.schema")
        .remedy("check that this host and model have structured output, and read the schema where the package sends it")
        .endpoint_remedy("hold the model to the schema, or turn the request down with a 400")
}

async fn nested_schema(target: &Target) -> Verdict {
    let schema = cruise();
    let answer = json!({ "ship": { "rigging": "ketch" }, "stops": [{ "harbour": "Cork", "nights": 2 }] });
    let mut parts = Parts::default();
    let answering = [target.answering()];
    // An adapter's protocol leaves typed streams to the library.
    for operation in target.offered(if target.is_adapter() { &answering } else { TEXT_OPERATIONS }) {
        let mut call = Call::generate("Plan a cruise.").schema(schema.clone());
        call.op = operation;
        let observed = target.ask(&call, &Script::text(answer.to_string())).await?;
        let sent = sent_schema(target, &observed, &["ship", "rigging", "stops", "harbour", "nights"])?;
        if !sent.to_string().contains("sloop") {
            return Err(observed
                .finding("the schema has lost its enum", "sloop and ketch", shown(&sent))
                .at("ai.generate.schema"));
        }
        fits_the_dialect(target, &observed)?;
        same_schema(target, &observed, Some(&schema))?;
        parts.add(decodes_to(&observed, &answer).map(|()| "a nested schema reaches the wire whole".to_owned()))?;
    }
    parts.verdict()
}

/// A mapping's own rules are kept by every request. Its dialect's are evidence too, for a schema as plain as this one.
fn fits_the_dialect(target: &Target, observed: &Observation) -> Verdict<()> {
    let dialect = target.subject.dialect.as_ref().filter(|_| !target.is_adapter());
    let Some(broken) = dialect.and_then(|dialect| broken_schema_rule(&dialect.mapping.wire, &observed.body)) else {
        return Ok(());
    };
    let detail = format!("the dialect's provider would reject the request: {broken}");
    Err(observed.finding(detail, "a schema that it accepts", broken).at("ai.generate.schema.mode"))
}
