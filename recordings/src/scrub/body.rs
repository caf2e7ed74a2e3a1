//! Scrubbing a response's body as one text, while keeping its chunks.

use serde_json::Value;
use wireproof_framing::{Framing, decode, rewrite_frame, split_frames};

use super::finder::{Finder, Scope};
use crate::{Chunk, Content, Response};

/// Nothing can be found in a compressed body. One that won't decompress is taken to be plain already, as many
/// cassettes keep the header of a body that they have decoded.
pub(super) fn decompress(response: &mut Response) {
    let Some(encoding) = response.headers.get("content-encoding") else { return };
    let Ok(packed) = response.body("") else { return };
    if let Some(body) = crate::decompress(encoding, &packed).ok().filter(|body| *body != packed) {
        let after_ms = response.chunks.iter().filter_map(|chunk| chunk.after_ms).reduce(u64::saturating_add);
        response.chunks = vec![Chunk { after_ms, ..Chunk::bytes(body) }];
    }
}

/// The body's JSON, or that of each of its events.
pub(super) fn values(response: &Response) -> Vec<Value> {
    let body = response.body("").unwrap_or_default();
    if let Ok(whole) = serde_json::from_slice(&body) {
        return vec![whole];
    }
    let events = response.apparent_framing().and_then(|framing| decode(framing, &body).ok()).unwrap_or_default();
    events.iter().filter_map(|event| serde_json::from_str(&event.data).ok()).collect()
}

pub(super) fn scrub(response: &mut Response, finder: &mut Finder, scope: Scope) {
    let binary = response.apparent_framing() == Some(Framing::AwsEventstream);
    let is_raw = |chunk: &Chunk| raw_bytes(chunk).is_some();
    for run in response.chunks.chunk_by_mut(|a, b| is_raw(a) && is_raw(b)) {
        if let [Chunk { content: Content::Json { json, event, .. }, .. }] = run {
            finder.json(json, scope);
            event.iter_mut().for_each(|name| finder.text(name, scope));
            continue;
        }
        let mut parts: Vec<Vec<u8>> = run.iter().filter_map(raw_bytes).map(<[u8]>::to_vec).collect();
        if binary {
            scrub_frames(&mut parts, finder, scope);
        } else {
            finder.parts(&mut parts, b"", scope);
        }
        for (chunk, bytes) in run.iter_mut().zip(parts) {
            if raw_bytes(chunk) != Some(&bytes) {
                chunk.content = Chunk::bytes(bytes).content;
            }
        }
    }
}

fn raw_bytes(chunk: &Chunk) -> Option<&[u8]> {
    match &chunk.content {
        Content::Text(text) => Some(text.as_bytes()),
        Content::Binary(bytes) => Some(bytes),
        Content::Json { .. } => None,
    }
}

/// Scrubs the texts inside binary frames, and frames them anew. A damaged frame, or part of one, is scrubbed as bytes.
fn scrub_frames(parts: &mut [Vec<u8>], finder: &mut Finder, scope: Scope) {
    let body = parts.concat();
    let (mut frames, rest) = split_frames(&body);
    frames.push(rest);

    let mut texts = Vec::new();
    for frame in &frames {
        edit_frame(frame, |text| {
            texts.push(text.to_vec());
            Vec::new()
        });
    }
    finder.parts(&mut texts, b"\n", scope);
    let mut texts = texts.into_iter();
    let rewritten: Vec<Vec<u8>> =
        frames.iter().map(|frame| edit_frame(frame, |_| texts.next().unwrap_or_default())).collect();

    // A boundary keeps its offset within its frame, and one at a frame's end stays at the end.
    let mut pairs = frames.iter().zip(&rewritten);
    let (mut old, mut new): (&[u8], &[u8]) = (&[], &[]);
    for part in parts {
        let mut wanted = std::mem::take(part).len();
        while wanted >= old.len() {
            wanted -= old.len();
            part.extend(new);
            let next = pairs.next();
            (old, new) = next.map(|(old, new)| (*old, new.as_slice())).unwrap_or_default();
            if next.is_none() {
                break;
            }
        }
        let (taken, left) = new.split_at(wanted.min(new.len()));
        part.extend(taken);
        (old, new) = (old.get(wanted..).unwrap_or_default(), left);
    }
}

fn edit_frame(frame: &[u8], mut edit: impl FnMut(&[u8]) -> Vec<u8>) -> Vec<u8> {
    rewrite_frame(frame, &mut edit).unwrap_or_else(|_| edit(frame))
}
