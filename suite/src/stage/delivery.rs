//! Turns a staged reply into bytes and chunks.

use std::time::Duration;

use wireproof_fake_server::{End, Reply};
use wireproof_framing::{Event, Framing, encode};
use wireproof_mapping::Endpoint;

use super::{Staged, Twist, text};
use crate::doc::Doc;

/// Lets a client that reads from the socket see a cut as a cut. No verdict waits on it.
const PAUSE: Duration = Duration::from_millis(1);
const MOST_PAUSES: usize = 3;
/// Prime, so that the cuts fall on every kind of byte.
const SPLIT_EVERY: usize = 53;

pub(super) fn reply(doc: &Doc, staged: &Staged, endpoint: Option<&Endpoint>) -> Reply {
    let script = &staged.script;
    let mut reply = Reply::new(staged.status);
    if let Some(seconds) = script.error.as_ref().and_then(|failure| failure.retry_after) {
        reply = reply.header("retry-after", seconds.to_string());
    }
    let Some(framing) = doc.framing else {
        let body = doc.values().next().map(ToString::to_string).unwrap_or_default();
        return reply.header("content-type", "application/json").send(body);
    };
    reply = reply.header("content-type", framing.content_type());
    let last_piece = || text::piece_frames(doc, endpoint?).last().copied();
    let hold = script.hold.as_ref().and_then(|gate| Some((last_piece()?, gate)));
    let mut pauses = MOST_PAUSES;
    for (position, event) in doc.events().iter().enumerate() {
        if let Some((_, gate)) = hold.filter(|(before, _)| *before == position) {
            reply = reply.hold(gate.clone());
        }
        let bytes = framed(framing, event, script.twist);
        reply = if script.twist == Some(Twist::Split) { split(reply, &bytes, &mut pauses) } else { reply.send(bytes) };
    }
    reply.end(match script.twist {
        Some(Twist::Abort) => End::Abort,
        Some(Twist::Hang) => End::Hang,
        _ => End::Complete,
    })
}

fn framed(framing: Framing, event: &Event, twist: Option<Twist>) -> Vec<u8> {
    let bytes = encode(framing, event);
    // Compact JSON has no line break, so every line here is a field or the end of the event.
    let each_line =
        |edit: &dyn Fn(&str) -> String| String::from_utf8_lossy(&bytes).lines().map(edit).collect::<String>();
    match twist {
        Some(Twist::Crlf) => each_line(&|line| format!("{line}\r\n")).into_bytes(),
        Some(Twist::NoSpace) => each_line(&|line| match line.strip_prefix("data: ") {
            Some(data) => format!("data:{data}\n"),
            None => format!("{line}\n"),
        })
        .into_bytes(),
        Some(Twist::Comments) => [b": keep-alive\n\n", &bytes[..]].concat(),
        _ => bytes,
    }
}

/// Cuts an event in its first field's name, before its last byte, inside every character, and at intervals.
fn split(mut reply: Reply, bytes: &[u8], pauses: &mut usize) -> Reply {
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
