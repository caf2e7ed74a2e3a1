//! What only a gateway can do to a call, since it keeps answers and writes requests anew.

use wireproof_mapping::Level::{Standard, Strict};
use wireproof_mapping::Operation::Generate;
use wireproof_mapping::{Call, Message, Outcome, Role, StandardCall};
use wireproof_stand_in::{RecordedWire, Script};

use super::calls::{TEXT_OPERATIONS, answer_json, ordinary, plain, typed_script};
use super::generated::ground::build_on;
use crate::check::{Check, Need};
use crate::finding::{Verdict, quoted, skip};
use crate::target::Target;

const NEEDS: &[Need] = &[Need::Upstream, Need::Endpoint];

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.cut_off.no_limit", Standard)
        .because("Where the upstream demands a limit and the front wire doesn't, a call without one is given one. Otherwise the plainest request fails.")
        .mend("send a limit of the gateway's own when the caller gives none")
        .needs(NEEDS)
        .runs(|target| Box::pin(no_limit(target))),
    Check::new("ai.request.not_cached", Standard)
        .because("Calls with the same last words, but other instructions, earlier turns, limits or schemas, each get their own answer. A careless cache gives one user another's.")
        .mend("key the cache by the whole request")
        .needs(NEEDS)
        .runs(|target| Box::pin(not_cached(target))),
    Check::new("ai.typed_answer.strict_kept", Strict)
        .because("Where both wires have a strict mode, a schema that is sent in it stays in it. Without that, the provider takes the schema as a hint.")
        .mend("pass `strict` on with the schema")
        .needs(NEEDS)
        .runs(|target| Box::pin(strict_kept(target))),
];

async fn no_limit(target: &Target) -> Verdict {
    if target.limit_demanded(Generate).is_none() {
        return skip("the upstream demands no limit");
    }
    for operation in target.offered(TEXT_OPERATIONS) {
        let observed = target.without_added_limit().ask(&plain(operation), &ordinary(operation)).await;
        observed.map_err(|stop| stop.edit(|finding| finding.endpoint_remedy = None))?;
    }
    Ok("a call without a limit is given one".to_owned())
}

async fn not_cached(target: &Target) -> Verdict {
    build_on(target, "ai.typed_answer.decodes").await?;
    let (target, first) = (target.with_one_tag(), plain(Generate).max_output(500));
    let mut later = first.clone();
    later.messages.splice(..0, [Message::new(Role::User, "Hello."), Message::new(Role::Assistant, "Hello to you.")]);
    let calls: [(&str, Call); 5] = [
        ("nothing", first.clone()),
        ("its instructions", first.clone().instructions("Be brief.")),
        ("its earlier turns", later),
        ("its limit", first.clone().max_output(400)),
        ("its schema", first.schema(StandardCall::TypedAnswer.call().schema.unwrap_or_default())),
    ];
    for ((difference, call), number) in calls.into_iter().zip(1..) {
        let observed = target.attempt(&call, &Script::text(answer_json("Lisbon", number).to_string())).await?;
        if let Some(reply) = observed.result.as_ref().ok().filter(|_| observed.requests().is_empty()) {
            let detail = format!("a call that differs from an earlier one in {difference} gets that one's answer");
            return Err(observed.finding(detail, "a request to the upstream", quoted(&reply.text)));
        }
    }
    Ok("calls that differ each reach the upstream".to_owned())
}

async fn strict_kept(target: &Target) -> Verdict {
    let strict_rules = |wire: &RecordedWire| wire.mapping.wire.schema_rules.iter().any(|rule| rule.optional_members);
    let behind = target.wire(Generate);
    if !target.front().is_some_and(strict_rules) || !strict_rules(behind) {
        return skip("one of the wires has no strict mode");
    }
    build_on(target, "ai.typed_answer.schema_sent").await?;
    let observed = target.ask(&target.action(StandardCall::TypedAnswer), &typed_script()).await?;
    observed.reads(Outcome::Answered, "the typed answer")?;
    let mut rules = behind.mapping.wire.schema_rules.iter().filter(|rule| rule.optional_members);
    if rules.all(|rule| rule.schemas.select(&observed.body).is_empty()) {
        return Err(observed.finding("the schema is sent on without strict mode", "strict mode", "none"));
    }
    Ok("the schema stays in strict mode".to_owned())
}
