//! Rounds of schemas, and of answers that fit them.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;
use wireproof_mapping::{Call, codes};
use wireproof_stand_in::{ReadCall, Script};

use super::ground::build_on;
use crate::checks::calls::{TEXT_OPERATIONS, plain};
use crate::checks::typed_answer::decodes_to;
use crate::finding::{Verdict, quoted, shown, skip};
use crate::observation::Observation;
use crate::rounds::schemas::{Example, example};
use crate::rounds::{Round, play};
use crate::same_call::{are_equal, same_limit, same_schema, schema_read};
use crate::target::Target;

pub(super) const SCHEMAS: &str = "ai.typed_answer.generated";

pub(super) async fn schemas(target: &Target) -> Verdict {
    build_on(target, "ai.typed_answer.decodes").await?;
    build_on(target, "ai.typed_answer.schema_sent").await?;
    // An adapter's protocol leaves typed streams to the library.
    let answering = [target.answering()];
    let operations = target.offered(if target.is_adapter() { &answering } else { TEXT_OPERATIONS });
    let generator = move || {
        let beside = (proptest::option::of(Just("Be brief.")), proptest::option::of(Just(500)));
        (select(operations), example(), any::<[bool; 2]>(), beside).prop_map(
            |(
                operation,
                Example { schema, answers: [full, absent, nulled] },
                [is_indented, is_sparse],
                (instructions, limit),
            )| {
                let mut call = plain(operation).schema(schema);
                (call.instructions, call.max_output) = (instructions.map(str::to_owned), limit);
                let script = Script::text(if is_indented { format!("{full:#}\n") } else { full.to_string() });
                Round {
                    sparse_answers: (is_sparse && absent != full).then_some([absent, nulled]),
                    ..Round::new(call, script)
                }
            },
        )
    };
    play(target, SCHEMAS, generator, |target, round| Box::pin(judge(target, round))).await
}

async fn judge(target: &Target, round: &Round) -> Verdict<()> {
    let call = &round.call;
    let observed = target.attempt(call, &round.script).await?;
    if is_fair_refusal(target, call, &observed) {
        return skip("the wire can't express these schemas");
    }
    target.require_sound(&observed)?;
    same_schema(target, &observed, call.schema.as_ref())?;
    if call.max_output.is_some() {
        same_limit(&observed, call.max_output)?;
    }
    keeps_the_callers_words(&observed, call)?;
    let text = round.script.pieces.as_deref().unwrap_or_default().concat();
    decodes_to(&observed, &serde_json::from_str(&text).unwrap_or_default())?;
    observed.delivers("the typed answer")?;
    match round.sparse_answers.as_ref().zip(schema_read(target, &observed)) {
        Some((answers, sent)) => judge_sparse(target, call, answers, &sent).await,
        None => Ok(()),
    }
}

/// A library may add words of its own about the schema.
fn keeps_the_callers_words(observed: &Observation, call: &Call) -> Verdict<()> {
    let has = |read: &ReadCall, wanted: &str| {
        read.instructions.iter().chain(read.turns.iter().flat_map(|turn| &turn.texts)).any(|text| text.contains(wanted))
    };
    let mut own = call.instructions.iter().chain(call.messages.iter().map(|turn| &turn.content));
    match own.find(|text| !observed.read_calls().iter().all(|read| has(read, text))) {
        Some(lost) => Err(observed.finding("a typed call loses its instructions or its prompt", quoted(lost), "none")),
        None => Ok(()),
    }
}

/// A model leaves an optional member out, or writes null for it: whichever the schema that it was sent allows.
async fn judge_sparse(target: &Target, call: &Call, answers: &[Value; 2], sent: &Value) -> Verdict<()> {
    let Ok(validator) = jsonschema::options().offline().build(sent) else { return Ok(()) };
    let Some(answer) = answers.iter().find(|answer| validator.is_valid(answer)) else { return Ok(()) };
    let observed = target.ask(call, &Script::text(answer.to_string())).await?;
    let what = "a typed answer without its optional members";
    let [mut wanted, mut got] = [answer.clone(), observed.delivers(what)?.value.clone().unwrap_or_default()];
    [&mut wanted, &mut got].into_iter().for_each(wireproof_stand_in::json::drop_nulls);
    if are_equal(&wanted, &got) {
        return Ok(());
    }
    Err(observed.finding(format!("{what} decodes to something else"), shown(&wanted), shown(&got)))
}

/// A schema may be refused in so many words before anything is sent. And one that the dialect's own mapping refuses is
/// beyond the wire, so any error will do, the provider's rejection too.
fn is_fair_refusal(target: &Target, call: &Call, observed: &Observation) -> bool {
    let Err(error) = &observed.result else { return false };
    let is_unsent = observed.requests().is_empty();
    let is_beyond_wire = || target.wire(call.op).mapping.request(&call.clone().model("any")).is_err();
    (is_unsent
        && error.code == codes::AI_UNSUPPORTED
        && (!target.has_foreign_code() || call.schema.as_ref().is_none_or(has_a_hard_part)))
        || ((is_unsent || observed.rejection().is_some()) && is_beyond_wire())
}

/// Whether a schema has anything that some provider lacks. Plain members and lists no library may refuse.
pub(crate) fn has_a_hard_part(schema: &Value) -> bool {
    const PLAIN: [&str; 7] = ["$schema", "title", "description", "type", "properties", "required", "items"];
    fn is_plain(schema: &Value) -> bool {
        let Some(node) = schema.as_object() else { return false };
        let members = node.get("properties").and_then(Value::as_object);
        let is_map = members.is_none() && node.get("type").is_some_and(|kind| kind == "object");
        let mut parts = members.into_iter().flat_map(|members| members.values()).chain(node.get("items"));
        let has_one_type = node.get("type").is_some_and(Value::is_string);
        has_one_type && !is_map && node.keys().all(|keyword| PLAIN.contains(&keyword.as_str())) && parts.all(is_plain)
    }
    !is_plain(schema)
}
