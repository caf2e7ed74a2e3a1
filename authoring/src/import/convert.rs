//! One exchange of a cassette as a scrubbed recording of one of a package's operations.

use serde_json::Value;
use wireproof_framing::{Event, Framing, encode};
use wireproof_mapping::{Call, Endpoint, Mapping, Operation, is_version};
use wireproof_recordings::cassettes::Exchange;
use wireproof_recordings::{Chunk, Recording, Removed, Request, Response, Scrubber};

use crate::stored;

const CONTENT_TYPE: &str = "content-type";

/// The recording and what was scrubbed from it, or why the exchange is of no use to the package.
pub(super) fn recording<'a>(
    mapping: &'a Mapping,
    exchange: Exchange,
    note: &str,
) -> Result<(&'a Endpoint, Recording, Vec<Removed>), String> {
    let mut recording = exchange.to_recording();
    let Recording { request, response, .. } = &recording;
    let endpoint = endpoint(mapping, request, response).ok_or_else(|| unmapped(request))?;
    match response.status {
        200..300 if response.chunks.is_empty() => return Err("the cassette holds no body for its reply".to_owned()),
        300..400 => return Err(format!("its reply is a redirect (HTTP {})", response.status)),
        _ => {}
    }

    let target = std::mem::take(&mut recording.request.path);
    let (base, path) = split_base(mapping, endpoint, &target);
    recording.request.path = path.to_owned();
    recording.host = recording.host.map(|origin| origin + base);
    recording.operation = Some(stored::recorded_operation(endpoint.operation));
    recording.note = Some(note.to_owned());
    if let Some(framing) = endpoint.framing.filter(|_| stored::is_success(exchange.status)) {
        if frame_list(&mut recording.response, framing) {
            recording.note = Some(format!("{note} The stream came as one JSON list, and is framed here as {framing}."));
        }
        if stored::root(endpoint, &recording.response).is_some() {
            recording.response.framing = Some(framing);
        }
    }
    recording.response.infer_content_type();
    let scrubber = Scrubber::default().with_fingerprints();
    let removed = scrubber.keeping(&recording.response, |name| mapping.reads_header(name)).scrub(&mut recording);
    Ok((endpoint, recording, removed))
}

fn endpoint<'a>(mapping: &'a Mapping, request: &Request, response: &Response) -> Option<&'a Endpoint> {
    if request.method != "POST" {
        return None;
    }
    let header = |name: &str| request.headers.get(name).map(String::as_str);
    let operation =
        mapping.operation_with_headers(&request.path, request.body.as_ref().unwrap_or(&Value::Null), &header)?;
    // Some recorders drop the request's body, and only the reply then shows that it asked for a stream.
    let streamed = operation == Operation::Generate && response.apparent_framing().is_some();
    mapping.endpoint(if streamed { Operation::Stream } else { operation })
}

fn unmapped(request: &Request) -> String {
    let mut shown = Request::new(&request.method, request.path.split('?').next().unwrap_or_default());
    shown.headers = request.headers.clone();
    Scrubber::default().scrub_request(&mut shown);
    let line: String = format!("{} {}", shown.method, shown.path).chars().take(200).collect();
    format!("{line} is no operation that the package maps")
}

/// Some providers send a stream's events as one JSON list unless they are asked for a framing.
fn frame_list(response: &mut Response, framing: Framing) -> bool {
    let body = response.body(stored::ANY_MODEL).unwrap_or_default();
    let events = serde_json::from_slice::<Vec<Value>>(&body).unwrap_or_default();
    if events.is_empty() || framing == Framing::AwsEventstream {
        return false;
    }
    let framed = |event: &Value| Chunk::bytes(encode(framing, &Event::new(None, event.to_string())));
    response.chunks = events.iter().map(framed).collect();
    response.headers.remove(CONTENT_TYPE);
    true
}

/// Splits a request's target where the package's own path starts. What comes before is a part of the host.
fn split_base<'a>(mapping: &Mapping, endpoint: &Endpoint, target: &'a str) -> (&'a str, &'a str) {
    let mut call = Call::default().model(stored::ANY_MODEL);
    call.op = endpoint.operation;
    let own = mapping.request(&call).map(|request| request.path).unwrap_or_default();
    let first = own.split(['/', '?']).nth(1).unwrap_or_default();
    let path = target.split('?').next().unwrap_or_default();
    let starts = path.rmatch_indices('/').map(|(at, _)| at).find(|at| {
        let segment = path.split_at(at + 1).1.split('/').next().unwrap_or_default();
        segment == first || (is_version(segment) && is_version(first))
    });
    target.split_at(starts.unwrap_or(0))
}
