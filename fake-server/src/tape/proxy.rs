//! Passing one exchange through to the upstream, and keeping it.

use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use reqwest::RequestBuilder;
use serde_json::json;
use tokio::sync::mpsc::UnboundedSender;
use wireproof_plumbing::http::causes;
use wireproof_recordings::{self as recordings, Chunk, MAX_BODY_BYTES, Origin, Recording, Request, Response, Scrubber};

use super::recorder::{Capture, Recorder, Slot};
use super::shared::SharedTape;
use super::upstream::is_passed_to_client;
use crate::received::joined_headers;
use crate::reply::{Part, Relay};
use crate::{End, Gate, HttpReply, Received};

/// Starts the exchange as a task of its own, which reads the whole response even if the client leaves.
pub(super) fn forward(
    tape: &Arc<SharedTape>,
    recorder: &Recorder,
    received: &Received,
    request: Request,
    slot: Slot,
) -> HttpReply {
    let about = format!("{} {} was not recorded", slot.key.method, slot.key.target);
    let Some(upstream) = recorder.upstreams.get(&slot.owner.package) else {
        let message = format!("{about}: its package has no upstream; give --upstream {}=URL", slot.owner.package);
        return tape.faults.complain(400, "not_forwarded", &message, json!({}));
    };
    let outgoing = match upstream.request(received, &request.path) {
        Ok(outgoing) => outgoing,
        Err(why) => return tape.faults.complain(400, "not_forwarded", &format!("{about}: {why}"), json!({})),
    };
    let Ok(runtime) = tokio::runtime::Handle::try_current() else {
        return tape.faults.complain(500, "not_forwarded", &format!("{about}: no server is running"), json!({}));
    };
    let (reply, client) = Relay::open();
    let (tape, host, scrubber, under_way) = (Arc::clone(tape), upstream.host(), received.scrubber(), recorder.begin());
    let exchange =
        Exchange { client: client.clone(), stopping: recorder.stopping.clone(), start: Instant::now(), elapsed_ms: 0 };
    runtime.spawn(async move {
        let _under_way = under_way;
        let last = match exchange.run(outgoing).await {
            Ok(response) => {
                let end = if response.end == recordings::End::Complete { End::Complete } else { End::Abort };
                // The client sees the end only once the file is there.
                let keep = move || tape.keep(capture(slot, host, request, response, &scrubber));
                Part::End(tokio::task::spawn_blocking(keep).await.map_or(End::Abort, |()| end))
            }
            Err(why) => {
                Part::Whole(tape.faults.complain(502, "upstream_failed", &format!("{about}: {why}"), json!({})))
            }
        };
        let _ = client.send(last);
    });
    reply
}

fn capture(slot: Slot, host: String, request: Request, response: Response, scrubber: &Scrubber) -> Capture {
    let mut recording = Recording::new(Origin::Recorded, request, response);
    recording.host = Some(host);
    recording.date = Some(jiff::Timestamp::now().strftime("%Y-%m-%d").to_string());
    let removed = scrubber.with_fingerprints().scrub(&mut recording);
    Capture { slot, recording, removed }
}

struct Exchange {
    /// Sending fails once the client has left, which changes nothing here.
    client: UnboundedSender<Part>,
    stopping: Gate,
    start: Instant,
    elapsed_ms: u64,
}

impl Exchange {
    async fn run(mut self, outgoing: RequestBuilder) -> Result<Response, String> {
        let mut incoming = tokio::select! {
            sent = outgoing.send() => sent.map_err(|error| format!("the upstream gave no reply: {}", causes(&error)))?,
            () = self.stopping.clone().opened() => return Err("the upstream had not replied by the end".to_owned()),
        };
        let mut response = Response::new(incoming.status().as_u16());
        response.headers = joined_headers(incoming.headers());
        response.framing = response.apparent_framing();
        let mut head = HttpReply::new(response.status);
        let passed = incoming.headers().iter().filter(|(name, _)| is_passed_to_client(name.as_str()));
        head.headers
            .extend(passed.filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned()))));

        // An upstream that compresses though asked not to is read whole, since a part of its body means nothing.
        match response.headers.remove("content-encoding").filter(|encoding| encoding != "identity") {
            Some(encoding) => {
                let mut packed = Vec::new();
                response.end = self.read(&mut incoming, |_, bytes| packed.extend(bytes)).await?;
                let body = recordings::decompress(&encoding, &packed).map_err(|error| error.message)?;
                let _ = self.client.send(Part::Head(head));
                response.chunks.push(self.pass_on(body.into()));
            }
            None => {
                let _ = self.client.send(Part::Head(head));
                let chunks = &mut response.chunks;
                response.end = self.read(&mut incoming, |this, bytes| chunks.push(this.pass_on(bytes))).await?;
            }
        }
        Ok(response)
    }

    async fn read(
        &mut self,
        incoming: &mut reqwest::Response,
        mut each: impl FnMut(&mut Self, Bytes),
    ) -> Result<recordings::End, String> {
        let mut size = 0;
        loop {
            let next = tokio::select! {
                next = incoming.chunk() => next.ok(),
                () = self.stopping.clone().opened() => None,
            };
            let Some(next) = next else { return Ok(recordings::End::Aborted) };
            let Some(bytes) = next else { return Ok(recordings::End::Complete) };
            size += bytes.len();
            if size > MAX_BODY_BYTES {
                return Err("the upstream's reply is over the limit of 64 MiB".to_owned());
            }
            each(self, bytes);
        }
    }

    fn pass_on(&mut self, bytes: Bytes) -> Chunk {
        // Gaps are differences of rounded totals, so that their rounding doesn't add up.
        let now = u64::try_from(self.start.elapsed().as_millis()).unwrap_or(u64::MAX);
        let chunk = Chunk::bytes(&bytes).after_ms(now - std::mem::replace(&mut self.elapsed_ms, now));
        let _ = self.client.send(Part::Data(bytes));
        chunk
    }
}
