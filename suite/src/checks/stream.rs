//! The case `stream`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use wireproof_fake_server::{End, Gate};
use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Stream;
use wireproof_mapping::{Endpoint, Outcome, Place, StandardCall, Usage, codes};
use wireproof_runtime::Ending;
use wireproof_stand_in::{Fault, RecordingFile, Script};

use super::calls::{PIECES, nonce, ordinary, plain, replay_standard};
use crate::check::{Check, Need};
use crate::finding::{Parts, Verdict, finding, quoted, several, skip};
use crate::observation::Observation;
use crate::target::Target;

/// How long a stream is held back for a caller that has seen no piece. Only a failing driver waits it out.
const PATIENCE: Duration = Duration::from_secs(10);
const PARSE_BY_SPEC: &str = "read the stream with a parser that follows the framing's specification";

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.stream.pieces", Minimum)
        .because("Three pieces placed at `pieces` arrive in order, and the result is their join, twice with different text. Live, some text does.")
        .mend("point `pieces` at each event's new text, and `done_when` at the stream's end")
        .mend_adapter("print each event's new text as a `piece` line, and their join as `text`")
        .mend_endpoint("send each new piece of text once and unchanged, and then the wire's end")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(pieces(target)))
        .without_upstream(|target| Box::pin(pieces_live(target)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.stream.recorded", Minimum)
        .because("The recorded stream reads as an answer as it is, and its text isn't a member that names or repeats something else.")
        .mend("point `pieces` at each event's new text, and classify the word that the recording ends with")
        .mend_adapter("print each event's new text as a `piece` line, and their join as `text`")
        .mend_endpoint("send each new piece of text once and unchanged, and then the wire's end")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(recorded(target))),
    Check::new("ai.stream.split", Standard)
        .because("A stream reads the same when its bytes are cut anywhere, inside a character too, as networks do.")
        .mend("decode text and events across chunks, not chunk by chunk")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(with_fault(target, Fault::Split, "a stream cut inside characters"))),
    Check::new("ai.stream.crlf", Standard)
        .because("A stream reads the same with CRLF line endings.")
        .mend(PARSE_BY_SPEC)
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(with_fault(target, Fault::Crlf, "a stream with CRLF"))),
    Check::new("ai.stream.comments", Standard)
        .because("SSE comments, which gateways send to keep a connection open, are ignored.")
        .mend(PARSE_BY_SPEC)
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(with_fault(target, Fault::Comments, "a stream with comments"))),
    Check::new("ai.stream.no_space", Standard)
        .because("The space after `data:` is optional in SSE, and a stream reads the same without it.")
        .mend(PARSE_BY_SPEC)
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(with_fault(target, Fault::NoSpace, "a stream without a space after `data:`"))),
    Check::new("ai.stream.empty_events", Standard)
        .because("An event without text neither ends the stream nor adds to it.")
        .mend("read on after an event without text")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(with_fault(target, Fault::EmptyEvents, "a stream with empty events"))),
    Check::new("ai.stream.last_event", Standard)
        .because("Text in the event that finishes the answer is part of the answer.")
        .mend("take an event's text before looking at its finish word")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(last_event(target))),
    Check::new("ai.stream.incremental", Standard)
        .because("A piece reaches the caller while the fake still holds the rest back, with either line ending.")
        .mend("deliver each piece as its event arrives, without buffering the body")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(incremental(target))),
    Check::new("ai.stream.early_end", Strict)
        .because("A stream that closes or breaks before its end is an error. The text so far must not pass for the answer.")
        .mend("require the provider's mark of the end: `done_when`, or a finish word")
        .mend_adapter("print an error when a stream ends without the provider's mark of the end")
        .mend_endpoint("when the upstream's stream stops before its end, send an error event or break the connection")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(early_end(target)))
        .on_dialect(),
    Check::new("ai.stream.no_done_line", Strict)
        .because("A stream that is complete but lacks `data: [DONE]` is an answer, with its usage. Several hosts never send that line.")
        .mend("map the event that ends the answer under `done_when`")
        .mend_adapter("take the event that finishes the answer for the stream's end")
        .mend_endpoint("take the event that finishes the upstream's answer for its end")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(no_done_line(target))),
    Check::new("ai.stream.end_mark", Strict)
        .because("Each recorded answer sets a `done_when` mark, and none before its last piece or its finish word.")
        .mend("point `done_when` at what only the end of a stream has")
        .needs(&[Need::Recordings, Need::Mapping, Need::Offers(Stream)])
        .runs(|target| Box::pin(async { end_mark(target) })),
];

async fn pieces(target: &Target) -> Verdict {
    let mut random = target.random();
    let seeded = [nonce(&mut random), "\n data: [DONE]\n".to_owned(), format!(" \"{}\" ", nonce(&mut random))];
    for wanted in [PIECES.map(str::to_owned), seeded] {
        let observed = target.ask(&target.action(StandardCall::Stream), &Script::pieces(&wanted)).await?;
        observed.reads_text(Outcome::Answered, "the stream")?;
        let arrived: Vec<&String> = observed.pieces.iter().filter(|piece| !piece.is_empty()).collect();
        // A library may regroup pieces. That it doesn't wait for all of them is another check's matter.
        if !target.has_foreign_code() && !arrived.iter().copied().eq(&wanted) {
            let detail = format!("{} arrived where 3 were sent", several(arrived.len(), "piece"));
            return Err(observed.finding(detail, format!("{wanted:?}"), format!("{arrived:?}")).at("ai.stream.pieces"));
        }
    }
    Ok("3 pieces arrived in order".to_owned())
}

async fn pieces_live(target: &Target) -> Verdict {
    let observed = target.run_action(StandardCall::Stream).await?;
    // A model that goes on to the limit has streamed all the same.
    let runs_on =
        observed.result.as_ref().is_ok_and(|reply| reply.outcome == Outcome::OverBudget && reply.text.len() > 100);
    let reply = observed.reads(if runs_on { Outcome::OverBudget } else { Outcome::Answered }, "the stream")?;
    if reply.text.trim().is_empty() || !observed.pieces_join {
        let detail =
            if observed.pieces_join { "no piece of text arrived" } else { "the pieces don't join to the text" };
        return Err(observed
            .finding(detail, "pieces that join to an answer", quoted(&reply.text))
            .at("ai.stream.pieces"));
    }
    if repeat(&observed.pieces) {
        let detail = format!("the stream reads as {}, whose pieces repeat each other", quoted(&reply.text));
        return Err(observed.finding(detail, "each event's new text", quoted(&reply.text)).at("ai.stream.pieces"));
    }
    Ok(format!("{} arrived", several(observed.pieces.len(), "piece")))
}

/// Whether each piece starts with the one before, as a role or the text so far does, or the last says all the others again.
fn repeat(pieces: &[String]) -> bool {
    let pieces: Vec<&str> = pieces.iter().map(String::as_str).filter(|piece| !piece.is_empty()).collect();
    let echoes = pieces.split_last().is_some_and(|(last, rest)| *last == rest.concat());
    let grow = pieces.windows(2).all(|pair| matches!(pair, [before, after] if after.starts_with(before)));
    pieces.len() > 2 && (echoes || grow)
}

async fn recorded(target: &Target) -> Verdict {
    let (file, observed) = replay_standard(target, StandardCall::Stream).await?;
    let reply = observed
        .reads_text(Outcome::Answered, "the recorded stream")
        .map_err(|stop| observed.blame_mark(stop, Outcome::Answered).note(format!("see {}", file.path)))?;
    // Without an `expect` the text itself is unknown, but a role, an id or a type is told by its form.
    let is_a_word_of_the_wire =
        |text: &str| !text.contains(char::is_whitespace) && text.is_ascii() && !text.ends_with(['.', '!']);
    let asked_standard = file.call.as_ref().is_some_and(|call| call.messages == StandardCall::Stream.call().messages);
    let is_not_an_answer =
        asked_standard && is_a_word_of_the_wire(&reply.text) && !reply.text.to_lowercase().contains("paris");
    let vouched = file
        .recording
        .expect
        .as_ref()
        .is_some_and(|expect| expect.confirmed && expect.text.as_ref() == Some(&reply.text));
    if reply.text.is_empty() || (!vouched && (is_not_an_answer || repeat(&observed.pieces))) {
        let detail = format!("the recorded stream reads as {}, which isn't the model's answer", quoted(&reply.text));
        let stop = observed.finding(detail, "the answer's text", quoted(&reply.text)).at("ai.stream.pieces");
        return Err(stop.note(format!("if it is, say so with `expect.text` in {}", file.path)));
    }
    if let Some(echo) = other_echo(target.endpoint(Stream)?, file, &reply.text).filter(|_| !vouched) {
        let detail = format!("the pieces of the recorded stream aren't the answer that it repeats at {}", echo.place);
        let stop = observed.finding(detail, quoted(&echo.text), quoted(&reply.text)).at("ai.stream.pieces");
        return Err(stop.note(format!("if they are right, say so with `expect.text` in {}", file.path)));
    }
    Ok(format!("{} reads as an answer as it is", file.path))
}

/// The whole answer, as a stream repeats it.
struct Echo<'a> {
    place: &'a Place,
    text: String,
}

/// A recording's first echo, unless one of its echoes is `text`.
fn other_echo<'a>(endpoint: &'a Endpoint, file: &RecordingFile, text: &str) -> Option<Echo<'a>> {
    let decoded = file.decoded(endpoint)?;
    let texts = |place| Vec::from_iter(decoded.select(place).filter_map(|value| value.as_str()));
    let is_text = |echo: &str| echo.trim() == text.trim();
    if endpoint.echoes.iter().map(texts).any(|own| is_text(&own.concat()) || own.iter().any(|echo| is_text(echo))) {
        return None;
    }
    endpoint.echoes.iter().map(|place| Echo { place, text: texts(place).concat() }).find(|echo| !echo.text.is_empty())
}

/// A gateway that garbles every stream isn't accused of each oddity too.
async fn require_plain_stream(target: &Target) -> Verdict<()> {
    let is_garbled = |observed: Observation| observed.reads_text(Outcome::Answered, "").is_err();
    if target.front().is_some() && is_garbled(target.ask(&plain(Stream), &ordinary(Stream)).await?) {
        return skip("a plain stream isn't passed on rightly either");
    }
    Ok(())
}

async fn with_fault(target: &Target, fault: Fault, what: &str) -> Verdict {
    require_plain_stream(target).await?;
    target.ask(&plain(Stream), &ordinary(Stream).fault(fault)).await?.reads_text(Outcome::Answered, what)?;
    Ok(format!("{what} reads the same"))
}

async fn last_event(target: &Target) -> Verdict {
    let (fault, what) = (Fault::TextInLastEvent, "a stream with text in its last event");
    // Where an answer ends with a token that isn't text, only a cut-off has text there.
    let cut_off = ordinary(Stream).outcome(Outcome::OverBudget).fault(fault);
    if target.rehearse(Stream, &ordinary(Stream).fault(fault)).is_ok() || target.rehearse(Stream, &cut_off).is_err() {
        return with_fault(target, fault, what).await;
    }
    require_plain_stream(target).await?;
    let observed = target.ask(&plain(Stream), &cut_off).await?;
    // Whether it reads as a cut-off is for `ai.cut_off.streamed`.
    let Ok(reply) = &observed.result else { return skip("only a cut-off has text there, and that isn't read") };
    observed.reads_text(reply.outcome, what)?;
    Ok(format!("{what} reads the same"))
}

async fn incremental(target: &Target) -> Verdict {
    require_plain_stream(target).await?;
    // A stream that yields no piece even when whole would only wait out the patience.
    target.ask(&plain(Stream), &ordinary(Stream)).await?.reads_text(Outcome::Answered, "the stream")?;
    let mut parts = Parts::default();
    for (fault, what) in [(None, "a stream"), (Some(Fault::Crlf), "a stream with CRLF")] {
        parts.add(held_back(target, fault, what).await)?;
    }
    parts.verdict()
}

async fn held_back(target: &Target, fault: Option<Fault>, what: &str) -> Verdict {
    let (gate, gave_up) = (Gate::new(), AtomicBool::new(false));
    let (call, mut script) = (plain(Stream), ordinary(Stream).hold(gate.clone()));
    script.twist = fault;
    let give_up = async {
        tokio::time::sleep(PATIENCE).await;
        gave_up.store(!gate.is_open(), Ordering::Relaxed);
        gate.open();
        std::future::pending().await
    };
    let observed = tokio::select! { biased; observed = target.ask_watching(&call, &script, Some(gate.clone())) => observed?, never = give_up => never };
    if gave_up.load(Ordering::Relaxed) {
        let detail = format!("no piece of {what} was delivered until all of it had been sent");
        return Err(observed.finding(detail, "the first piece while the last is held back", "no piece"));
    }
    observed.reads_text(Outcome::Answered, what)?;
    Ok("a piece arrived while the rest was held back".to_owned())
}

async fn early_end(target: &Target) -> Verdict {
    target.ask(&plain(Stream), &ordinary(Stream)).await?.reads(Outcome::Answered, "the same stream to its end")?;
    for (fault, what) in [(Fault::StopEarly, "a stream that closes early"), (Fault::Abort, "a stream that breaks")] {
        let observed = target.ask(&plain(Stream), &ordinary(Stream).fault(fault)).await?;
        observed.fails(what).map_err(|stop| stop.at("ai.stream.done_when"))?;
        require_end_told(target, &observed, what)?;
    }
    Ok("a stream that stops early is an error".to_owned())
}

/// A mapping takes a stream without its end for an error, but the vendors' SDKs take it for the answer. So a gateway's
/// client must be told no less than the fake told the gateway: of a broken connection, and of no end that didn't come.
pub(super) fn require_end_told(target: &Target, observed: &Observation, what: &str) -> Verdict<()> {
    let sent = observed.upstream.as_ref().and_then(|upstream| upstream.sent.as_ref());
    let Some(((exchange, decoded), sent)) = observed.exchange().zip(observed.decoded.as_ref()).zip(sent) else {
        return Ok(());
    };
    let has_error = observed.result.as_ref().is_err_and(|error| error.code == codes::AI_PROVIDER);
    // A body that ends by closing its connection has no other way to break.
    let can_break = exchange.headers.iter().any(|(name, _)| name == "transfer-encoding" || name == "content-length");
    let hides_break = sent.end == End::Abort && can_break;
    let is_finished =
        target.subject.endpoint(Stream).is_some_and(|own| own.done_when.iter().any(|mark| decoded.is_set(mark)));
    if has_error || exchange.end == Ending::Aborted || !(hides_break || is_finished || decoded.end_line.is_some()) {
        return Ok(());
    }
    let how = if is_finished {
        "as a finished answer"
    } else {
        "with no finish and no error, which SDKs take for the whole answer"
    };
    let detail = format!("{what} ends {how}");
    Err(observed.finding(detail, "an error event, or a broken connection", "a clean end"))
}

async fn no_done_line(target: &Target) -> Verdict {
    require_plain_stream(target).await?;
    let what = "a complete stream without [DONE]";
    let script = ordinary(Stream).usage(Usage::new(12, 7, 0));
    let without = target.ask(&plain(Stream), &script.clone().fault(Fault::NoDone)).await?;
    let reply = without.reads_text(Outcome::Answered, what)?;
    let with = target.ask(&plain(Stream), &script).await?;
    if let Some(usage) = with.reads(Outcome::Answered, "the stream")?.usage {
        without.reads_usage(reply, usage, what)?;
    }
    Ok(format!("{what} is an answer"))
}

fn end_mark(target: &Target) -> Verdict {
    let endpoint = target.endpoint(Stream)?;
    let Some(first) = endpoint.done_when.first() else { return skip("the package maps no `done_when`") };
    let finish = endpoint.finish.iter().map(|finish| finish.at.clone()).collect::<Vec<_>>();
    let mut parts = Parts::default();
    for (file, decoded) in target.wire(Stream).sound_replies(endpoint).filter(|(file, _)| file.standard.is_some()) {
        let set_at = |mark: &wireproof_mapping::Mark| decoded.frames.iter().position(|frame| mark.is_set(&frame.root));
        let Some((position, mark)) =
            endpoint.done_when.iter().filter_map(|mark| Some((set_at(mark)?, mark))).min_by_key(|(at, _)| *at)
        else {
            return Err(
                finding(format!("{} sets no `done_when` mark", file.path), "a mark of the end", "none").at(&first.key)
            );
        };
        let needed = decoded.with_text(&endpoint.text).last().copied().max(decoded.with_text(&finish).first().copied());
        if let Some(needed) = needed.filter(|needed| *needed > position) {
            let detail = format!("{} is set before the answer in {} is over", mark.at, file.path);
            return Err(finding(detail, format!("event {} or later", needed + 1), format!("event {}", position + 1))
                .at(&mark.key));
        }
        parts.add(Ok("the mark of the end comes after the answer".to_owned()))?;
    }
    parts.verdict()
}
