//! What the checks of a host share: calls beyond the standard ones.

use std::sync::Arc;

use serde_json::{Map, Value};
use wireproof_mapping::{Call, codes};
use wireproof_stand_in::Script;

use crate::finding::{Stop, Verdict, clipped, skip};
use crate::observation::Observation;
use crate::sdk::RequestOptions;
use crate::target::Target;

/// The limit of such a call. It leaves a model some room to reason, and a slow one time to reach it.
pub(crate) const PROBE_LIMIT: u64 = 600;

pub(super) fn up_to_the_model<T>(seen: &str) -> Verdict<T> {
    skip(format!("it depends on the model's skill: {seen}"))
}

/// A host must obey what it accepts. It needn't accept everything.
pub(super) fn require_accepted(observed: &Observation) -> Verdict<()> {
    let Err(error) = &observed.result else { return Ok(()) };
    let words = clipped(&error.message, 300);
    let is_endpoint = observed.host.as_ref().is_some_and(|host| host.is_endpoint);
    match error.status() {
        None if error.code == codes::AI_UNSUPPORTED && is_endpoint => skip(words.replace("the package", "the wire")),
        None if error.code == codes::AI_UNSUPPORTED => skip(format!("it is refused: {words}")),
        Some(400..=499 | 501) => skip(format!("it is turned down: {words}")),
        _ => Ok(()),
    }
}

/// The members that ask for an option, on a wire that has it.
pub(super) fn members_for<'a>(
    target: &'a Target,
    name: &str,
    option: fn(&RequestOptions) -> &Option<Map<String, Value>>,
) -> Verdict<&'a Map<String, Value>> {
    let members = target.sdk.as_ref().and_then(|sdk| option(&sdk.options).as_ref());
    members.map_or_else(|| skip(format!("{} has no {name}", target.subject.package.plain_name())), Ok)
}

/// Makes a call through a gateway with an option's members, unless it turns that down.
pub(super) async fn send_with(
    target: &Target,
    members: &Map<String, Value>,
    call: &Call,
    script: &Script,
) -> Verdict<Observation> {
    let observed = target.with_members(members).attempt(call, script).await?;
    if observed.is_refused() {
        require_accepted(&observed)?;
    }
    target.require_sound(&observed).map(|()| observed)
}

/// Calls as they were observed, each with the name of its reply.
pub(super) type Replies = Vec<(String, Arc<Observation>)>;

/// Adds a call whose reply may be judged. One that can't be made, or that fails, is another check's matter.
pub(super) fn keep(replies: &mut Replies, name: String, observed: Verdict<impl Into<Arc<Observation>>>) -> Verdict<()> {
    match observed {
        Ok(observed) => replies.push((name, observed.into())),
        Err(Stop::Skip(_) | Stop::Fail(_)) => {}
        Err(stop) => return Err(stop),
    }
    Ok(())
}
