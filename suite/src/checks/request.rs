//! What a call puts on the wire.

use wireproof_mapping::Level::{Minimum, Strict};
use wireproof_mapping::{Call, Lack, Message, Operation, Role};
use wireproof_recordings::Origin;
use wireproof_stand_in::{RecordingFile, Script, vector};

use super::calls::{TEXT_OPERATIONS, if_it_lacks, nonce, ordinary, plain};
use super::difference::{Difference, first_difference};
use super::unread_request::{find_text, holds_conversation, in_order};
use crate::check::{Check, Need};
use crate::finding::{Parts, RECORD, Stop, Verdict, finding, quoted, several, shown, skip};
use crate::same_call::{carries_key, same_conversation, same_model, same_texts};
use crate::target::Target;
use crate::target::upstream::CANARY;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.request.model", Minimum)
        .because("The model that the caller names is in the request of every operation.")
        .mend("send `{model}` in the body or the path")
        .mend_adapter("pass the call's `model` on to the provider")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(model(target))),
    Check::new("ai.request.messages", Minimum)
        .because("The provider reads the instructions, every turn in order and under its own role, and every text to embed: unchanged, and with nothing added.")
        .mend("send `{instructions}`, each of `messages` with its `{role}` and `{content}`, and `{texts}`, where [wire.reads] says that the provider reads them")
        .mend_adapter("pass the call's `instructions`, `messages` and `texts` on to the provider")
        .mend_endpoint("pass the instructions and every turn on unchanged, in order and under their own roles")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(messages(target))),
    Check::new("ai.request.key", Minimum)
        .because("The connection's key is in the request, where the provider reads it.")
        .mend("send the key in the provider's header")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(key(target))),
    Check::new("ai.request.recorded", Minimum)
        .because("Given the call that a recording stores, the mapping sends that recording's request. The provider answered that one, and maybe no other.")
        .mend("undo the change to the request, or record again with `wireproof package record`")
        .needs(&[Need::Upstream, Need::Mapping])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("ai.request.trailing_slash", Strict)
        .because("A host with a trailing slash gives the same path as one without.")
        .mend("trim the host's trailing slash before joining the path")
        .needs(&[Need::Upstream, Need::Package])
        .runs(|target| Box::pin(trailing_slash(target))),
];

async fn model(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for operation in target.offered(&Operation::ALL) {
        parts.add(model_in(target, operation).await)?;
    }
    parts.verdict()
}

async fn model_in(target: &Target, operation: Operation) -> Verdict {
    target.require_has(operation, Lack::Model)?;
    let (embeds, mapping) = (operation == Operation::Embed, &target.reading_wire(operation).mapping);
    let usual = mapping.bare_model(target.model(operation).unwrap_or_default());
    // Another real name where there is one, since libraries choose their behaviour by name.
    let mut table = target.subject.primary.package.manifest().ai.models.iter();
    let other = table.find(|row| row.embedding == embeds && !usual.contains(&row.name) && !row.name.contains(usual));
    let other = other.map_or_else(|| format!("{usual}-{}", nonce(&mut target.random())), |row| row.name.clone());
    for name in [usual, &other] {
        let observed = target.ask(&plain(operation).model(name), &ordinary(operation)).await?;
        let noted = |stop: Stop| match target.subject.endpoint(operation) {
            Some(own) if !own.maps(Lack::Model) => stop.note(if_it_lacks(Lack::Model)),
            _ => stop,
        };
        same_model(target, &observed, name).map_err(noted)?;
        let path = observed.requests().last().map_or("", |request| request.target.as_str());
        let in_path = percent_encoding::percent_decode_str(path).decode_utf8_lossy().contains(name);
        if !in_path && find_text(&observed.body, name).is_none() {
            let detail = format!("the model isn't in the {operation} request");
            let stop = observed.finding(detail, quoted(name), shown(&observed.body));
            return Err(noted(stop.at(format!("ai.{operation}.body"))));
        }
    }
    Ok("the model is in every request".to_owned())
}

async fn messages(target: &Target) -> Verdict {
    let mut random = target.random();
    let [instructions, first, earlier, prompt] = ["Be brief", "Où est \"it\"?", "Over {model} there", "And\nnow?"]
        .map(|text| format!("{text} {}", nonce(&mut random)));
    for operation in target.offered(TEXT_OPERATIONS) {
        let mut call = Call::generate(&first).instructions(&instructions);
        call.op = operation;
        call.messages.extend([Message::new(Role::Assistant, &earlier), Message::new(Role::User, &prompt)]);
        let observed = target.ask(&call, &ordinary(operation)).await?;
        if observed.read_calls().is_empty() {
            holds_conversation(&observed, [&instructions, &first, &earlier, &prompt])?;
        }
        same_conversation(target, &observed, &call)?;
    }
    if target.endpoint(Operation::Embed).is_ok() {
        let observed = target.ask(&Call::embed([&first]), &Script::vectors(vec![vector(1, 8)])).await?;
        if observed.read_calls().is_empty() {
            in_order(&observed, &[("the text", &first)])?;
        }
        // Texts that came as tokens can't be judged, but the conversation was.
        if let Err(failure @ Stop::Fail(_)) = same_texts(&observed, std::slice::from_ref(&first)) {
            return Err(failure);
        }
    }
    Ok("instructions, turns and texts are in every request".to_owned())
}

async fn key(target: &Target) -> Verdict {
    for operation in target.offered(&Operation::ALL) {
        carries_key(target, &target.ask(&plain(operation), &ordinary(operation)).await?, CANARY)?;
    }
    Ok("the key is in every request".to_owned())
}

pub(super) async fn recorded(target: &Target) -> Verdict {
    let mut count = 0;
    let recordings = target.subject.recordings();
    // A copy's further recordings hold the request of the package that it came from, until it has recorded its own.
    let is_outdated = |file: &RecordingFile| {
        let is_newer = |other: &RecordingFile| {
            other.standard.is_some() && other.operation == file.operation && other.recording.origin == Origin::Recorded
        };
        file.recording.origin == Origin::Inherited && file.standard.is_none() && recordings.iter().any(is_newer)
    };
    for file in recordings.iter().filter(|file| file.recording.origin != Origin::Imported && !is_outdated(file)) {
        if target.endpoint(file.operation).is_err() || (file.call.is_none() && file.standard.is_none()) {
            continue;
        }
        if file.call.is_none() {
            return Err(finding(format!("{} doesn't store the call that it answers", file.path), "a `call`", "none")
                .remedy(RECORD));
        }
        let observed = target.replay(target.wire(file.operation), file).await?;
        let difference =
            observed.requests().last().and_then(|sent| first_difference(&target.subject, file, sent, &observed.body));
        if let Some(Difference { part, key, recorded, sent }) = difference {
            let detail = format!("the request differs from the one in {} at {part}", file.path);
            return Err(observed.finding(detail, recorded, sent).at(key));
        }
        count += 1;
    }
    if count == 0 {
        skip("no recording stores its call")
    } else {
        Ok(format!("the request is the recorded one in {}", several(count, "recording")))
    }
}

async fn trailing_slash(target: &Target) -> Verdict {
    let mut connection = target.ai.connection().clone();
    connection.host.push('/');
    let slashed = target.with_connection(connection);
    for operation in target.offered(&Operation::ALL) {
        let (call, script) = (plain(operation), ordinary(operation));
        let usual = target.ask(&call, &script).await?;
        let observed = slashed.ask(&call, &script).await?;
        let [wanted, got] =
            [&usual, &observed].map(|observed| observed.requests().last().map_or("", |request| request.path()));
        if wanted != got {
            return Err(observed.finding(format!("a host with a trailing slash gives the path {got}"), wanted, got));
        }
    }
    Ok("a trailing slash changes no path".to_owned())
}
