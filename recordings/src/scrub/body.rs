//! Editing a response's body as one text, while keeping its chunks.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wireproof_framing::{Framing, rewrite_frame, split_frames};
use wireproof_secrets::{Edit, apply};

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

/// Edits a value as JSON. One that can't be read back is dropped, as it held a secret.
pub(super) fn edit_json<T: Serialize + DeserializeOwned>(value: &mut Option<T>, edit: impl FnOnce(&mut [Vec<u8>])) {
    let json = serde_json::to_vec(value).unwrap_or_default();
    let mut parts = [json.clone()];
    edit(&mut parts);
    if parts[0] != json {
        *value = serde_json::from_slice(&parts[0]).unwrap_or_default();
    }
}

pub(super) fn edit_body(response: &mut Response, edit: impl FnOnce(&mut [Vec<u8>])) {
    let bytes = |chunk: &Chunk| match &chunk.content {
        Content::Text(text) => text.clone().into_bytes(),
        Content::Binary(bytes) => bytes.clone(),
        Content::Json { json, event, .. } => format!("{}\n{json}\n", serde_json::json!(event)).into_bytes(),
    };
    let mut parts = Vec::from_iter(response.chunks.iter().map(bytes));
    if response.apparent_framing() == Some(Framing::AwsEventstream) {
        edit_frames(&mut parts, edit);
    } else {
        edit(&mut parts);
    }
    for (chunk, part) in response.chunks.iter_mut().zip(parts).filter(|(chunk, part)| bytes(chunk) != *part) {
        if let Content::Json { json, event, .. } = &mut chunk.content {
            let mut lines = part.split(|byte| *byte == b'\n');
            *event = serde_json::from_slice(lines.next().unwrap_or_default()).unwrap_or_default();
            *json = serde_json::from_slice(lines.next().unwrap_or_default()).unwrap_or_default();
        } else {
            chunk.content = Chunk::bytes(part).content;
        }
    }
}

/// Edits the texts inside binary frames, and frames them anew. What follows a damaged frame is edited as bytes.
fn edit_frames(parts: &mut [Vec<u8>], edit: impl FnOnce(&mut [Vec<u8>])) {
    let body = parts.concat();
    let mut frames = split_frames(&body).0;
    frames.truncate(frames.iter().take_while(|frame| rewrite_frame(frame, <[u8]>::to_vec).is_ok()).count());

    let mut texts = Vec::new();
    for frame in &frames {
        let _ = rewrite_frame(frame, |text| {
            texts.push([text, b"\n"].concat());
            Vec::new()
        });
    }
    let count = texts.len();
    // The rest keeps its boundaries, which may be those of JSON chunks.
    let mut framed: usize = frames.iter().map(|frame| frame.len()).sum();
    texts.extend(parts.iter_mut().map(|part| {
        let own = framed.min(part.len());
        framed -= own;
        part.split_off(own)
    }));
    edit(&mut texts);

    let unframed = texts.split_off(count);
    let mut texts = texts.iter().map(|text| text.strip_suffix(b"\n").unwrap_or(text).to_vec());
    let (mut edits, mut start) = (Vec::new(), 0);
    for frame in frames {
        let new = rewrite_frame(frame, |_| texts.next().unwrap_or_default()).unwrap_or_default();
        edits.extend((new != frame).then(|| Edit::new(start..start + frame.len(), new)));
        start += frame.len();
    }
    apply(parts, edits);
    parts.iter_mut().zip(unframed).for_each(|(part, rest)| part.extend(rest));
}
