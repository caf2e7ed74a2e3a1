//! Turns a staged reply into bytes and chunks.

use std::time::Duration;

use wireproof_fake_server::{End, HttpReply};
use wireproof_framing::{Event, Framing, encode};
use wireproof_mapping::Endpoint;

use super::staged::Staged;
use super::text;
use crate::{DecodedReply, Fault, Script};

/// Lets a client that reads from the socket see a cut as a cut. No verdict waits on it.
const PAUSE: Duration = Duration::from_millis(1);
const MOST_PAUSES: usize = 3;
/// Prime, so that the cuts fall on every kind of byte.
const SPLIT_EVERY: usize = 53;

pub(crate) fn reply(staged: &Staged, endpoint: &Endpoint, script: &Script) -> HttpReply {
    let mut reply = HttpReply::new(staged.status);
    if let Some(seconds) = script.error.as_ref().and_then(|failure| failure.retry_after) {
        reply = reply.header("retry-after", seconds.to_string());
    }
    match staged.decoded.framing {
        Some(framing) => stream(reply, &staged.decoded, framing, endpoint, script),
        // An error status is no stream, so a stream's fault leaves it whole.
        None if endpoint.framing.is_some() => whole(reply, &staged.decoded, None),
        None => whole(reply, &staged.decoded, script.twist),
    }
}

fn whole(reply: HttpReply, decoded: &DecodedReply, fault: Option<Fault>) -> HttpReply {
    let mut body = decoded.values().next().map(ToString::to_string).unwrap_or_default().into_bytes();
    if matches!(fault, Some(Fault::StopEarly | Fault::Abort | Fault::Hang)) {
        body.truncate(body.len() / 2);
    }
    reply.header("content-type", "application/json").send(body).end(ending(fault))
}

fn stream(
    mut reply: HttpReply,
    decoded: &DecodedReply,
    framing: Framing,
    endpoint: &Endpoint,
    script: &Script,
) -> HttpReply {
    reply = reply.header("content-type", framing.content_type());
    let hold = script.hold.as_ref().and_then(|gate| Some((text::piece_frames(decoded, endpoint).pop()?, gate)));
    let mut pauses = MOST_PAUSES;
    for (position, event) in decoded.events().iter().enumerate() {
        if let Some((_, gate)) = hold.filter(|(last_piece, _)| *last_piece == position) {
            reply = reply.hold(gate.clone());
        }
        let bytes = framed(framing, event, script.twist);
        reply = if script.twist == Some(Fault::Split) { split(reply, &bytes, &mut pauses) } else { reply.send(bytes) };
    }
    reply.end(ending(script.twist))
}

fn ending(fault: Option<Fault>) -> End {
    match fault {
        Some(Fault::Abort) => End::Abort,
        Some(Fault::Hang) => End::Hang,
        _ => End::Complete,
    }
}

fn framed(framing: Framing, event: &Event, fault: Option<Fault>) -> Vec<u8> {
    let bytes = encode(framing, event);
    // Compact JSON has no line break, so every line here is a field or the end of the event.
    let each_line =
        |edit: &dyn Fn(&str) -> String| String::from_utf8_lossy(&bytes).lines().map(edit).collect::<String>();
    match fault {
        Some(Fault::Crlf) => each_line(&|line| format!("{line}\r\n")).into_bytes(),
        Some(Fault::NoSpace) => each_line(&|line| match line.strip_prefix("data: ") {
            Some(data) => format!("data:{data}\n"),
            None => format!("{line}\n"),
        })
        .into_bytes(),
        Some(Fault::Comments) => [b": keep-alive\n\n", &bytes[..]].concat(),
        _ => bytes,
    }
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
