//! What a call puts on the wire.

use serde_json::Value;
use wireproof_fake_server::Received;
use wireproof_mapping::Level::{Minimum, Strict};
use wireproof_mapping::{Call, Message, Operation, Role, pointers_to};
use wireproof_recordings::Origin;

use super::calls::{TEXT_OPERATIONS, nonce, ordinary, plain};
use super::words::WORDS;
use crate::catalogue::Check;
use crate::finding::{RECORD, Verdict, finding, quoted, several, shown, skip};
use crate::reference::Sample;
use crate::rig::{CANARY, Rig};
use crate::seen::Seen;
use crate::stage::{Script, descendants, vector};

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.request.model", Minimum)
        .because("The model that the caller names is in the request of every operation.")
        .mend("send `{model}` in the body or the path")
        .mend_adapter("pass the call's `model` on to the provider")
        .offline(|rig| Box::pin(model(rig))),
    Check::new("ai.request.messages", Minimum)
        .because("The instructions, every turn in order and under its own role, and every text to embed are in the request.")
        .mend("send `{instructions}`, each of `messages` with its `{role}` and `{content}`, and `{texts}`")
        .mend_adapter("pass the call's `instructions`, `messages` and `texts` on to the provider")
        .offline(|rig| Box::pin(messages(rig))),
    Check::new("ai.request.key", Minimum)
        .because("The connection's key is in the request, where the provider reads it.")
        .mend("send the key in the provider's header")
        .offline(|rig| Box::pin(key(rig))),
    Check::new("ai.request.recorded", Minimum)
        .because("Given the call that a recording stores, the mapping sends that recording's request. The provider answered that one, and maybe no other.")
        .mend("undo the change to the request, or record again with `wireproof package record`")
        .offline(|rig| Box::pin(recorded(rig))),
    Check::new("ai.request.trailing_slash", Strict)
        .because("A host with a trailing slash gives the same path as one without.")
        .mend("trim the host's trailing slash before joining the path")
        .offline(|rig| Box::pin(trailing_slash(rig))),
];

/// A pointer to the first string of the body that holds `text`, and its position in document order.
fn find_text(body: &Value, text: &str) -> Option<(String, (usize, usize))> {
    let mut values = descendants(body).into_iter().enumerate();
    let (position, value, offset) =
        values.find_map(|(position, value)| Some((position, value, value.as_str()?.find(text)?)))?;
    Some((pointers_to(body, &[value]).pop()?, (position, offset)))
}

async fn model(rig: &Rig) -> Verdict {
    for operation in rig.offered(&Operation::ALL) {
        let embeds = operation == Operation::Embed;
        let usual = if embeds { &rig.bench.embedding_model } else { &rig.bench.model };
        // Another real name where there is one, since libraries choose their behaviour by name.
        let mut table = rig.subject.primary.package.manifest().ai.models.iter();
        let other =
            table.find(|row| row.embedding == embeds && !usual.contains(&row.name) && !row.name.contains(usual));
        let other = other.map_or_else(|| format!("{usual}-{}", nonce(&mut rig.random())), |row| row.name.clone());
        for name in [usual.clone(), other] {
            let seen = rig.ask(&plain(operation).model(&name), &ordinary(operation)).await?;
            let target = seen.requests.last().map_or("", |request| request.target.as_str());
            let in_path = percent_encoding::percent_decode_str(target).decode_utf8_lossy().contains(&name);
            if !in_path && find_text(&seen.body, &name).is_none() {
                let detail = format!("the model isn't in the {operation} request");
                return Err(seen.finding(detail, quoted(&name), shown(&seen.body)).at(format!("ai.{operation}.body")));
            }
        }
    }
    Ok("the model is in every request".to_owned())
}

/// The `role` of the nearest object around a member that has one.
fn role_at<'a>(body: &'a Value, pointer: &str) -> Option<&'a Value> {
    let ancestors = pointer.rmatch_indices('/').filter_map(|(end, _)| body.pointer(pointer.get(..end)?));
    ancestors.into_iter().find_map(|ancestor| ancestor.get("role"))
}

/// Where each of `texts` is. They must be in the request in this order.
fn in_order(seen: &Seen, texts: &[(&str, &String)]) -> Verdict<Vec<String>> {
    let key = format!("ai.{}.body", seen.operation);
    let mut found: Vec<(String, (usize, usize))> = vec![];
    for (name, text) in texts {
        let lost = |how: &str| {
            seen.finding(format!("{name} {how} the {} request", seen.operation), quoted(text), shown(&seen.body))
                .at(&key)
        };
        let (pointer, position) = find_text(&seen.body, text).ok_or_else(|| lost("didn't reach"))?;
        if found.last().is_some_and(|(_, before)| *before >= position) {
            return Err(lost("is out of order in"));
        }
        found.push((pointer, position));
    }
    Ok(found.into_iter().map(|(pointer, _)| pointer).collect())
}

async fn messages(rig: &Rig) -> Verdict {
    let mut random = rig.random();
    let [instructions, first, earlier, prompt] = ["Be brief", "Où est \"it\"?", "Over {model} there", "And\nnow?"]
        .map(|text| format!("{text} {}", nonce(&mut random)));
    for operation in rig.offered(TEXT_OPERATIONS) {
        let mut call = Call::generate(&first).instructions(&instructions);
        call.op = operation;
        call.messages.extend([Message::new(Role::Assistant, &earlier), Message::new(Role::User, &prompt)]);
        let seen = rig.ask(&call, &ordinary(operation)).await?;
        in_order(&seen, &[("the instructions", &instructions)])?;
        let turns = in_order(
            &seen,
            &[("the first turn", &first), ("the model's earlier turn", &earlier), ("the prompt", &prompt)],
        )?;
        let roles: Vec<_> = turns.iter().map(|pointer| role_at(&seen.body, pointer)).collect();
        let is_one_text = turns.first() == turns.last();
        let others = [&WORDS.assistant, &WORDS.user, &WORDS.assistant];
        let mut named = roles.iter().zip(others).filter_map(|(role, other)| Some(((*role)?.as_str()?, other)));
        if let Some((role, _)) = named.find(|(role, other)| other.has(role) && !is_one_text) {
            let detail = format!("a turn is sent under the other side's role, \"{role}\"");
            return Err(seen
                .finding(detail, "each turn under its own role", shown(&seen.body))
                .at(format!("ai.{operation}.roles")));
        }
        if let [Some(user), Some(assistant), _] = roles[..]
            && user == assistant
            && !is_one_text
        {
            let detail = format!("the user's and the model's turns both have the role {user}");
            return Err(seen.finding(detail, "two roles", shown(&seen.body)).at(format!("ai.{operation}.body")));
        }
    }
    if rig.endpoint(Operation::Embed).is_ok() {
        let seen = rig.ask(&Call::embed([&first]), &Script::vectors(vec![vector(1, 8)])).await?;
        in_order(&seen, &[("the text", &first)])?;
    }
    Ok("instructions, turns and texts are in every request".to_owned())
}

async fn key(rig: &Rig) -> Verdict {
    for operation in rig.offered(&Operation::ALL) {
        let wire = &rig.wire(operation).package;
        let Some((name, value)) = wire.manifest().provider.credential.header_for(CANARY) else {
            return skip("the provider takes no key");
        };
        let others = &wire.manifest().wire;
        let carries = |request: &Received| {
            let in_header = |name: &String| {
                request.header(name).is_some_and(|own| own == CANARY || own == format!("Bearer {CANARY}"))
            };
            let in_query =
                others.key_query.as_ref().is_some_and(|name| request.target.contains(&format!("{name}={CANARY}")));
            request.header(&name) == Some(&value)
                || (rig.is_adapter() && (others.key_headers.iter().any(in_header) || in_query))
        };
        let seen = rig.ask(&plain(operation), &ordinary(operation)).await?;
        if !seen.requests.iter().all(carries) {
            let actual = seen
                .requests
                .last()
                .and_then(|request| request.header(&name))
                .map_or("no such header", |_| "another value");
            let detail = format!("the key isn't in the {operation} request's `{name}` header");
            return Err(seen.finding(detail, "the connection's key", actual).at("provider.credential"));
        }
    }
    Ok("the key is in every request".to_owned())
}

async fn recorded(rig: &Rig) -> Verdict {
    rig.mapping()?;
    let mut count = 0;
    let samples = rig.subject.samples();
    // A copy's further recordings hold the request of the package that it came from, until it has recorded its own.
    let is_outdated = |sample: &Sample| {
        let is_newer = |other: &Sample| {
            other.standard.is_some()
                && other.operation == sample.operation
                && other.recording.origin == Origin::Recorded
        };
        sample.recording.origin == Origin::Inherited && sample.standard.is_none() && samples.iter().any(is_newer)
    };
    for sample in samples.iter().filter(|sample| sample.recording.origin != Origin::Imported && !is_outdated(sample)) {
        if rig.endpoint(sample.operation).is_err() || (sample.call.is_none() && sample.standard.is_none()) {
            continue;
        }
        if sample.call.is_none() {
            return Err(finding(format!("{} doesn't store the call that it answers", sample.file), "a `call`", "none")
                .remedy(RECORD));
        }
        let seen = rig.replay(rig.wire(sample.operation), sample).await?;
        if let Some((part, key, recorded, sent)) =
            seen.requests.last().and_then(|sent| first_difference(rig, sample, sent, &seen.body))
        {
            let detail = format!("the request differs from the one in {} at {part}", sample.file);
            return Err(seen.finding(detail, recorded, sent).at(key));
        }
        count += 1;
    }
    if count == 0 {
        skip("no recording stores its call")
    } else {
        Ok(format!("the request is the recorded one in {}", several(count, "recording")))
    }
}

/// The part that differs, the key that writes it, and the recorded and the sent value.
fn first_difference(
    rig: &Rig,
    sample: &Sample,
    sent: &Received,
    body: &Value,
) -> Option<(String, String, String, String)> {
    let (recorded, table) = (&sample.recording.request, format!("ai.{}", sample.operation));
    let base = rig.subject.primary.base_path();
    let path = sent.target.strip_prefix(&base).unwrap_or(&sent.target);
    let decoded = |path: &str| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned();
    if decoded(path) != decoded(&recorded.path) {
        return Some(("its path".to_owned(), format!("{table}.path"), recorded.path.clone(), path.to_owned()));
    }
    if let Some((place, recorded, sent)) = json_difference("$", recorded.body.as_ref(), Some(body)) {
        return Some((place, format!("{table}.body"), recorded, sent));
    }
    let provider = &rig.subject.package.manifest().provider;
    let key_header = provider.credential.header_for("").filter(|_| !provider.credential.optional).map(|(name, _)| name);
    // A recording without any header says nothing about them.
    let own = provider.headers.keys().chain(&key_header).filter(|_| !recorded.headers.is_empty());
    let is_the_clients = |name: &&String| {
        ["content-type", "accept", "accept-encoding", "user-agent"].contains(&name.to_lowercase().as_str())
    };
    recorded.headers.keys().chain(own).filter(|name| !is_the_clients(name)).find_map(|name| {
        let before =
            recorded.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone());
        let now = sent.header(name).map(|value| value.replace(CANARY, "{key}"));
        let key = if [&before, &now].into_iter().flatten().any(|value| value.contains("{key}")) {
            "credential"
        } else {
            "headers"
        };
        let told = |value: &Option<String>| value.as_deref().map_or_else(|| "absent".to_owned(), quoted);
        (before != now).then(|| (format!("the header `{name}`"), format!("provider.{key}"), told(&before), told(&now)))
    })
}

fn json_difference(place: &str, left: Option<&Value>, right: Option<&Value>) -> Option<(String, String, String)> {
    match (left, right) {
        _ if left == right => None,
        (Some(Value::Number(left)), Some(Value::Number(right))) if left.as_f64() == right.as_f64() => None,
        (Some(Value::Object(left)), Some(Value::Object(right))) => left
            .keys()
            .chain(right.keys())
            .find_map(|name| json_difference(&format!("{place}.{name}"), left.get(name), right.get(name))),
        (Some(Value::Array(left)), Some(Value::Array(right))) => (0..left.len().max(right.len()))
            .find_map(|index| json_difference(&format!("{place}[{index}]"), left.get(index), right.get(index))),
        _ => {
            let told = |value: Option<&Value>| value.map_or_else(|| "absent".to_owned(), shown);
            Some((place.to_owned(), told(left), told(right)))
        }
    }
}

async fn trailing_slash(rig: &Rig) -> Verdict {
    let mut connection = rig.bench.ai.connection().clone();
    connection.host.push('/');
    let slashed = rig.bench.ai.with_connection(connection);
    for operation in rig.offered(&Operation::ALL) {
        let (call, script) = (plain(operation), ordinary(operation));
        let usual = rig.ask(&call, &script).await?;
        let responder = rig.responder(rig.wire(operation).stage(operation, &script)?);
        let seen = rig.exchange(&slashed, &call, responder, &mut |_| ()).await?;
        let [wanted, got] = [&usual, &seen].map(|seen| seen.requests.last().map_or("", |request| request.path()));
        if wanted != got {
            return Err(seen.finding(format!("a host with a trailing slash gives the path {got}"), wanted, got));
        }
    }
    Ok("a trailing slash changes no path".to_owned())
}
