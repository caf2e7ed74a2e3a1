//! Sends images and files, and judges what the provider would read.

use wireproof_mapping::Operation::{self, Generate};
use wireproof_mapping::{Call, Capability, Media, Message, Outcome, Role, StandardCall, codes};

use super::samples::{Kind, sample};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary, plain, typed_script};
use crate::checks::generated::ground::build_on;
use crate::finding::{Parts, Verdict, clipped, skip};
use crate::observation::Observation;
use crate::same_call::{same_history, same_media};
use crate::target::Target;

/// Enough that the base64 has every character.
const SOME_BYTES: usize = 700;
/// Under what any provider allows, and over what a careless reader of lines does.
const PHOTOGRAPH_BYTES: usize = 1_500_000;

/// Whether the wire has a place for all that the call holds, by the dialect's mapping.
pub(super) fn is_on_wire(target: &Target, call: &Call) -> bool {
    target.wire(call.op).mapping.request(&call.clone().model("any")).is_ok()
}

/// The driver's words, if it said before sending anything that it can't send this.
pub(super) fn refusal(observed: &Observation) -> Option<&str> {
    let error =
        observed.result.as_ref().err().filter(|error| error.code == codes::AI_UNSUPPORTED && observed.is_refused());
    error.map(|error| error.message.as_str())
}

/// Makes a call with media. To refuse them is honest, and skips the check.
pub(super) async fn send(target: &Target, call: &Call, follows_text: bool) -> Verdict<()> {
    judge(target, call, &target.attempt(call, &ordinary(call.op)).await?, follows_text)
}

fn judge(target: &Target, call: &Call, observed: &Observation, follows_text: bool) -> Verdict<()> {
    if let Some(words) = refusal(observed) {
        return skip(format!("it is refused: {}", clipped(words, 200)));
    }
    if target.has_foreign_code() && !is_on_wire(target, call) {
        if observed.result.is_err() {
            return skip("the wire has no place for it, and the call fails");
        }
        let detail = format!("the wire has no place for this, but the {} call is answered as if it had", call.op);
        let stop = observed.finding(detail, "an error", "an answer");
        return Err(stop.remedy("refuse it with the code `ai.unsupported`, before sending"));
    }
    // What is wrong with an image says more than that the provider's type rejects it.
    if observed.rejection().is_some() {
        same_media(target, observed, call, false)?;
    }
    target.require_sound(observed)?;
    same_history(target, observed, call, false)?;
    same_media(target, observed, call, follows_text)?;
    observed.reads_text(Outcome::Answered, "the answer").map(drop)
}

pub(super) fn with_one(target: &Target, operation: Operation, media_type: &str) -> Call {
    plain(operation).media(sample(media_type, target.random().u64(..), SOME_BYTES))
}

pub(super) async fn bytes(target: &Target, kind: Kind) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(TEXT_OPERATIONS) {
        // Each length of padding.
        for extra in SOME_BYTES..SOME_BYTES + 3 {
            let call = plain(operation).media(sample(kind.media_type(), target.random().u64(..), extra));
            parts.add(
                send(target, &call, false)
                    .await
                    .map(|()| format!("the {}'s bytes and type are in the request", kind.name())),
            )?;
        }
    }
    parts.verdict()
}

pub(super) async fn types(target: &Target) -> Verdict {
    build_on(target, &Kind::Image.first_check()).await?;
    let mut parts = Parts::default();
    for media_type in ["image/jpeg", "image/gif", "image/webp"] {
        let call = with_one(target, Generate, media_type);
        let observed = target.attempt(&call, &ordinary(Generate)).await?;
        // Every provider takes a JPEG. One that takes no GIF says so itself.
        if media_type == "image/jpeg" || observed.rejection().is_none() {
            parts.add(judge(target, &call, &observed, false).map(|()| "each image has its own type".to_owned()))?;
        }
    }
    parts.verdict()
}

pub(super) async fn place(target: &Target, kind: Kind) -> Verdict {
    build_on(target, &kind.first_check()).await?;
    let mut random = target.random();
    let mut next = || sample(kind.media_type(), random.u64(..), 30);
    let earlier = Call::generate("Compare these two.").instructions("Be brief.").media(next()).media(next());
    let earlier = earlier.message(Message::new(Role::Assistant, "They are alike."));
    let mut calls = vec![
        earlier.clone().message(Message::new(Role::User, "And this one?").media(next())),
        earlier.message(Message::new(Role::User, "Which is older?")),
    ];
    // Some providers want a text beside a file.
    calls.extend((kind == Kind::Image).then(|| Call::generate("").instructions("Be brief.").media(next())));
    for call in calls {
        send(target, &call, true).await?;
    }
    Ok(format!("each {} is in its place", kind.name()))
}

pub(super) async fn beside(target: &Target) -> Verdict {
    build_on(target, &Kind::Image.first_check()).await?;
    let image = sample(Kind::Image.media_type(), target.random().u64(..), SOME_BYTES);
    let mut calls = vec![(StandardCall::TypedAnswer, typed_script())];
    let fills_tools = target.subject.package.manifest().is_filling(Capability::Tools);
    calls.extend(fills_tools.then(|| (StandardCall::ToolCall, ordinary(Generate))));
    let mut parts = Parts::default();
    for (standard, script) in calls {
        // Whether such a call can be made at all is a matter for its own capability.
        if target.ask(&target.action(standard), &script).await.is_ok() {
            let call = target.action(standard).media(image.clone());
            let observed = target.attempt(&call, &script).await?;
            if refusal(&observed).is_none() {
                target.require_sound(&observed)?;
                let other =
                    if call.tools.is_empty() { "the call also has a schema" } else { "the call also offers a tool" };
                same_media(target, &observed, &call, false).map_err(|stop| stop.note(other))?;
                parts.add(Ok("an image is sent beside whatever else a call has".to_owned()))?;
            }
        }
    }
    parts.add(skip("no call with a schema or tools takes an image"))?;
    parts.verdict()
}

pub(super) async fn url(target: &Target, kind: Kind) -> Verdict {
    build_on(target, &kind.first_check()).await?;
    let Some(address) = target.fake_address() else { return skip("it needs the fake") };
    let extension = kind.media_type().rsplit('/').next().unwrap_or_default();
    let call = plain(Generate)
        .media(Media::url(kind.media_type(), format!("https://{address}/media/a%20b.{extension}?size=2&at=1")));
    let observed = target.attempt(&call, &ordinary(Generate)).await?;
    if target.has_foreign_code() && observed.is_refused() && refusal(&observed).is_none() {
        return skip("the URL is fetched on the way, which can't be shown offline");
    }
    judge(target, &call, &observed, false).map(|()| "the URL is in the request".to_owned())
}

pub(super) async fn large(target: &Target) -> Verdict {
    build_on(target, &Kind::Image.first_check()).await?;
    send(target, &plain(Generate).media(sample("image/png", target.random().u64(..), PHOTOGRAPH_BYTES)), false).await?;
    Ok("an image of 1.5 MB arrives whole".to_owned())
}
