//! What every request to the scripted upstream must be, whichever check made the call.

use wireproof_fake_server::Received;
use wireproof_mapping::{Endpoint, Mapping, Operation};
use wireproof_stand_in::{RecordedWire, is_call};

use crate::finding::{Verdict, described};
use crate::observation::Observation;
use crate::subject::Subject;

pub(super) fn require_sound_request(subject: &Subject, wire: &RecordedWire, observed: &Observation) -> Verdict<()> {
    let operation = observed.operation;
    let Some(request) = observed.requests().last() else {
        let detail = format!("no request was sent, and the result is {}", described(&observed.result));
        let own_remedy = observed.result.as_ref().err().and_then(|error| error.remedy.as_deref());
        return Err(observed
            .finding(detail, "a request", "none")
            .at(format!("ai.{operation}"))
            .remedy(own_remedy.unwrap_or("send every call to its `host`")));
    };
    match subject.mapping().zip(subject.endpoint(operation)) {
        Some((mapping, endpoint)) => fits_own_type(mapping, endpoint, observed),
        None => fits_dialect(&wire.mapping, request, observed),
    }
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

fn fits_dialect(dialect: &Mapping, request: &Received, observed: &Observation) -> Verdict<()> {
    let operation = observed.operation;
    // A library may stream in order to generate, but an embedding is another thing.
    let is_same_kind = |asked: &Operation| (*asked == Operation::Embed) == (operation == Operation::Embed);
    let asked =
        dialect.operation_of(&request.target, &observed.body).filter(|asked| is_call(request) && is_same_kind(asked));
    let Some(endpoint) = asked.and_then(|asked| dialect.endpoint(asked)) else {
        let actual = format!("{} {}", request.method, request.path());
        return Err(observed
            .finding(format!("{actual} isn't the dialect's {operation}"), "a path of the dialect", actual)
            .remedy("join `host` and the path as the dialect does, or name another dialect"));
    };
    // A library may send more than the dialect's closed types list, but not less than they require.
    let Some((types, name)) = dialect.types.as_ref().zip(endpoint.request_type.as_ref()) else { return Ok(()) };
    match types.required(name).into_iter().find(|member| observed.body.get(member).is_none()) {
        Some(member) => Err(observed
            .finding(format!("the request lacks `{member}`, which the dialect requires"), member, "absent")
            .remedy("send a whole request of the dialect's wire")),
        None => Ok(()),
    }
}
