//! Turns a staged reply into bytes and chunks.

use std::time::Duration;

use wireproof_fake_server::{End, HttpReply};
use wireproof_framing::{Event, Framing, encode};
use wireproof_mapping::Endpoint;

use super::spelling::in_ascii;
use super::staged::Staged;
use super::{text, vectors};
use crate::json::compact;
use crate::{Fault, Script};

/// Lets a client that reads from the socket see a cut as a cut. No verdict waits on it.
const PAUSE: Duration = Duration::from_millis(1);
const MOST_PAUSES: usize = 3;
/// Prime, so that the cuts fall on every kind of byte.
const SPLIT_EVERY: usize = 53;
/// Chunks grow with a long reply, so that there are about this many at most.
const MOST_CHUNKS: usize = 400;

pub(crate) fn reply(staged: &Staged, endpoint: &Endpoint, script: &Script) -> HttpReply {
    let variation = &script.variation;
    let mut reply = HttpReply::new(staged.status);
    reply.headers.extend_from_slice(&staged.headers);
    for member in endpoint.usage.iter().flat_map(|usage| usage.members().chain(&usage.total)) {
        if let Some((name, count)) = member.header().zip(member.select(&staged.decoded.counts_in_headers).pop())
            && reply.headers.iter().all(|(own, _)| own != name)
        {
            reply = reply.header(name, count.to_string());
        }
    }
    if let Some(seconds) = script.error.as_ref().and_then(|failure| failure.retry_after) {
        reply = reply.header("retry-after", seconds.to_string());
    }
    reply = variation.headers.iter().fold(reply, |reply, (name, value)| reply.header(*name, *value));
    if let Some((content_type, body)) = &variation.error_body {
        return reply.header("content-type", *content_type).send(body.clone());
    }
    match staged.decoded.framing {
        Some(framing) => stream(reply, staged, framing, endpoint, script),
        // An error status is no stream, so a stream's fault leaves it whole.
        None if endpoint.framing.is_some() => whole(reply, staged, script, None),
        None => whole(reply, staged, script, script.twist),
    }
}

fn with_content_type(reply: HttpReply, media_type: &str, script: &Script) -> HttpReply {
    let charset = if script.variation.charset { "; charset=utf-8" } else { "" };
    reply.header("content-type", format!("{media_type}{charset}"))
}

fn whole(reply: HttpReply, staged: &Staged, script: &Script, fault: Option<Fault>) -> HttpReply {
    let variation = &script.variation;
    let spelt = |value| if variation.spaced { format!("\n \n{value:#}") } else { compact(value) };
    let text = staged.decoded.values().next().map(spelt).unwrap_or_default();
    let mut body = vectors::written_into(if variation.escaped { in_ascii(&text) } else { text }, staged);
    if matches!(fault, Some(Fault::StopEarly | Fault::Abort | Fault::Hang)) {
        body.truncate(body.len() / 2);
    }
    let length = body.len();
    in_chunks(with_content_type(reply, "application/json", script).end(ending(fault)), body, length, script)
}

fn stream(mut reply: HttpReply, staged: &Staged, framing: Framing, endpoint: &Endpoint, script: &Script) -> HttpReply {
    let (decoded, variation) = (&staged.decoded, &script.variation);
    let mut events = decoded.events();
    if variation.escaped {
        events.iter_mut().for_each(|event| event.data = in_ascii(&event.data));
    }
    let events: Vec<Vec<u8>> = if staged.is_list {
        reply = with_content_type(reply, "application/json", script);
        events.retain(|event| event.data != endpoint.end_line);
        as_one_list(&events, ending(script.twist) == End::Complete && !script.has(Fault::StopEarly))
    } else {
        reply = match framing {
            Framing::AwsEventstream => reply.header("content-type", framing.content_type()),
            _ => with_content_type(reply, framing.content_type(), script),
        };
        events.iter().map(|event| framed(framing, event, script)).collect()
    };
    reply = reply.end(ending(script.twist));
    if !variation.chunk_sizes.is_empty() || variation.broken_at.is_some() {
        // Half of the event that ends the answer is no end yet.
        let last = text::ending_frame(decoded, endpoint).unwrap_or(0);
        let before_end =
            events.iter().take(last).map(Vec::len).sum::<usize>() + events.get(last).map_or(0, Vec::len) / 2;
        return in_chunks(reply, events.concat(), before_end, script);
    }
    let hold = script.hold.as_ref().and_then(|gate| Some((text::piece_frames(decoded, endpoint).pop()?, gate)));
    let mut pauses = MOST_PAUSES;
    for (position, bytes) in events.into_iter().enumerate() {
        if let Some((_, gate)) = hold.filter(|(last_piece, _)| *last_piece == position) {
            reply = reply.hold(gate.clone());
        }
        reply = if script.has(Fault::Split) { split(reply, &bytes, &mut pauses) } else { reply.send(bytes) };
    }
    reply
}

/// Sends `body` in the script's chunks. If the script breaks it off, that is within its first `before_end` bytes.
fn in_chunks(mut reply: HttpReply, mut body: Vec<u8>, before_end: usize, script: &Script) -> HttpReply {
    if let Some((thousandths, end)) = script.variation.broken_at {
        body.truncate(before_end * thousandths.min(999) / 1000);
        reply = reply.end(end);
    }
    if script.variation.chunk_sizes.is_empty() {
        return reply.send(body);
    }
    let growth = body.len() / MOST_CHUNKS;
    let (mut rest, mut sizes) = (&body[..], script.variation.chunk_sizes.iter().cycle());
    while let Some((chunk, after)) = sizes.next().and_then(|size| rest.split_at_checked((size + growth).max(1))) {
        (reply, rest) = (reply.send(chunk.to_vec()), after);
    }
    reply.send(rest.to_vec())
}

/// With the line breaks of the real one, by which some clients cut it.
fn as_one_list(events: &[Event], is_whole: bool) -> Vec<Vec<u8>> {
    let events = events.iter().enumerate();
    let items =
        events.map(|(position, event)| format!("{}{}", if position == 0 { "[" } else { "\n,\r\n" }, event.data));
    items.chain(is_whole.then(|| "\n]".to_owned())).map(String::into_bytes).collect()
}

fn ending(fault: Option<Fault>) -> End {
    match fault {
        Some(Fault::Abort) => End::Abort,
        Some(Fault::Hang) => End::Hang,
        _ => End::Complete,
    }
}

fn framed(framing: Framing, event: &Event, script: &Script) -> Vec<u8> {
    let bytes = encode(framing, event);
    let [crlf, no_space, comments] = [Fault::Crlf, Fault::NoSpace, Fault::Comments].map(|fault| script.has(fault));
    if framing == Framing::AwsEventstream || !(crlf || no_space || comments) {
        return bytes;
    }
    let comment = if comments { ": keep-alive\n\n" } else { "" };
    let line_end = if crlf { "\r\n" } else { "\n" };
    // Compact JSON has no line break, so every line here is a field or the end of the event.
    let respelt = |line: &str| match line.strip_prefix("data: ").filter(|_| no_space) {
        Some(data) => format!("data:{data}{line_end}"),
        None => format!("{line}{line_end}"),
    };
    comment.lines().chain(String::from_utf8_lossy(&bytes).lines()).map(respelt).collect::<String>().into_bytes()
}

/// Cuts an event in its first field's name, before its last byte, inside every character, and at intervals.
fn split(mut reply: HttpReply, bytes: &[u8], pauses: &mut usize) -> HttpReply {
    let mut chunk = vec![];
    for (index, byte) in bytes.iter().enumerate() {
        let inside_character = byte & 0b1100_0000 == 0b1000_0000;
        if inside_character || index % SPLIT_EVERY == 2 || index + 1 == bytes.len() {
            reply = reply.send(std::mem::take(&mut chunk));
        }
        if inside_character && *pauses > 0 {
            *pauses -= 1;
            reply = reply.pause(PAUSE);
        }
        chunk.push(*byte);
    }
    reply.send(chunk)
}
