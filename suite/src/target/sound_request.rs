//! What every request to the scripted upstream must be, whichever check made the call.

use wireproof_mapping::{Capability, Endpoint, Mapping};

use crate::finding::{Stop, Verdict, described};
use crate::observation::Observation;
use crate::subject::Subject;

pub(crate) fn require_sound_request(subject: &Subject, observed: &Observation) -> Verdict<()> {
    let checked = judge(subject, observed);
    // The body's own template is judged by `ai`, so here the fault is in what the capability adds to it.
    let is_of_result = observed.rejection().is_some_and(|rejection| rejection.reason.contains("result"));
    let adds = match subject.capability {
        Capability::Media => "ai.generate.turns.user",
        _ if is_of_result => "ai.generate.turns.results",
        _ if observed.has_results => "ai.generate.turns.assistant",
        _ => "ai.generate.tools",
    };
    checked.map_err(|stop| {
        stop.edit(|finding| {
            finding.key.iter_mut().filter(|_| subject.capability != Capability::Ai).for_each(|key| adds.clone_into(key))
        })
    })
}

fn judge(subject: &Subject, observed: &Observation) -> Verdict<()> {
    let operation = observed.operation;
    if observed.requests().is_empty() {
        return Err(no_call(observed));
    }
    if let Some((mapping, endpoint)) = subject.mapping().zip(subject.endpoint(operation))
        && !observed.is_through_gateway()
    {
        fits_own_type(mapping, endpoint, observed)?;
    }
    // A library may try again in another form, so only the last request counts.
    let Some(rejection) = observed.rejection() else { return Ok(()) };
    let (key, remedy) = match (subject.own.is_some(), rejection.is_of_schema) {
        (true, true) => {
            ("schema.mode", "choose the `schema.mode` that rewrites a schema into what the provider accepts")
        }
        (true, false) => ("body", "mend the body or `provider.headers`, or [wire.rejects] if the provider takes it"),
        (false, true) => ("schema", "rewrite the schema into what the provider accepts, or refuse it before sending"),
        (false, false) => ("body", "send a request that the dialect's provider accepts"),
    };
    let detail = format!("the provider would reject the {operation} request: {}", rejection.reason);
    Err(observed
        .finding(detail, "a request that it accepts", &rejection.reason)
        .at(format!("ai.{operation}.{key}"))
        .remedy(remedy)
        .endpoint_remedy("write a request that the upstream's provider accepts, or turn the call down with a 400"))
}

fn no_call(observed: &Observation) -> Stop {
    let operation = observed.operation;
    if let Some(request) = observed.other_requests().last() {
        let actual = format!("{} {}", request.method, request.path());
        return observed
            .finding(format!("{actual} isn't the dialect's {operation}"), "a path of the dialect", actual)
            .remedy("join `host` and the path as the dialect does, or name another dialect")
            .endpoint_remedy("send this kind of call to the path that the upstream has for it");
    }
    if observed.result.is_ok() && observed.upstream.as_ref().is_some_and(|upstream| upstream.stray.is_some()) {
        return observed
            .finding("the request that reached the fake lacks the user's last words", "those words, unchanged", "none")
            .endpoint_remedy("pass the text of every turn on unchanged");
    }
    let what = if observed.is_through_gateway() { "no request reached the fake" } else { "no request was sent" };
    let detail = format!("{what}, and the result is {}", described(&observed.result));
    let own_remedy = observed.result.as_ref().err().and_then(|error| error.remedy.as_deref());
    observed
        .finding(detail, "a request", "none")
        .at(format!("ai.{operation}"))
        .remedy(own_remedy.unwrap_or("send every call to its `host`"))
        .endpoint_remedy("pass this call on: it is sound, and both wires have a place for it")
}

fn fits_own_type(mapping: &Mapping, endpoint: &Endpoint, observed: &Observation) -> Verdict<()> {
    let Some((types, name)) = mapping.types.as_ref().zip(endpoint.request_type.as_ref()) else { return Ok(()) };
    let violation = types.violation(name, &observed.body).unwrap_or_else(|error| Some(error.message.clone()));
    let Some(violation) = violation else { return Ok(()) };
    Err(observed
        .finding(
            format!("the request doesn't fit the type `{name}`: {violation}"),
            format!("a valid `{name}`"),
            violation,
        )
        .at(format!("ai.{}.body", observed.operation))
        .remedy("mend the body, or the type in types.json"))
}
