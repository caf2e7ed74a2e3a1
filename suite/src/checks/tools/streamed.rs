//! The case `streamed`.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::Stream;
use wireproof_mapping::StandardCall;
use wireproof_mapping::manifest::CallStream;

use super::live;
use super::steps::{CLOCK, FORECAST, calling, expect_calls, one_call, three_calls};
use crate::check::{Check, Need};
use crate::checks::generated::ground::build_on;
use crate::finding::{Verdict, skip};
use crate::target::Target;

const FRAGMENTS: &str = "tools.streamed.fragments";
const NEEDS: &[Need] = &[Need::Upstream, Need::Offers(Stream)];

pub(super) const CHECKS: &[Check] = &[
    Check::new(FRAGMENTS, Minimum)
        .because("One call and three are read exactly from a stream, also when the arguments are cut after every character. Live, the model's call is.")
        .mend("point `calls` in [ai.stream] at each fragment, and `calls.key` at what tells the calls apart")
        .mend_adapter("join each call's pieces unchanged, and decode them when the stream has ended")
        .mend_endpoint("stream each call's pieces unchanged, under an index of its own")
        .needs(NEEDS)
        .runs(|target| Box::pin(fragments(target)))
        .without_upstream(|target| Box::pin(live::reads_the_call(target, StandardCall::StreamToolCall)))
        .decides_case()
        .on_dialect(),
    Check::new("tools.streamed.empty_fragment", Standard)
        .because("A call whose only piece of arguments is empty has the arguments `{}`, alone or before another call.")
        .mend("point `calls.arguments` at the pieces")
        .mend_adapter("read empty arguments as `{}`")
        .mend_endpoint("keep a call whose only piece of arguments is empty")
        .needs(NEEDS)
        .runs(|target| Box::pin(empty_fragment(target)))
        .on_dialect(),
    Check::new("tools.streamed.interleaved", Standard)
        .because("Where the fragments of several calls take turns, with an id only on each first, each joins the call that its key names.")
        .mend("point `calls.key` at the fragment's index")
        .mend_adapter("join a fragment to the call that its index names, and not to the latest")
        .mend_endpoint("join a fragment to the call that its index names, and not to the latest")
        .needs(NEEDS)
        .runs(|target| Box::pin(streamed_so(target, CallStream::Interleaved, "whose calls' fragments take turns")))
        .on_dialect(),
    Check::new("tools.streamed.shared_key", Strict)
        .because("Where a host streams separate calls under one index, a new id opens a new call.")
        .mend("map `calls.id`")
        .mend_adapter("open a new call when a fragment brings another id, even under the same index")
        .mend_endpoint("open a new call when a fragment brings another id, even under the same index")
        .needs(NEEDS)
        .runs(|target| Box::pin(streamed_so(target, CallStream::SharedKey, "with three calls under one key")))
        .on_dialect(),
    Check::new("tools.streamed.empty_ids", Strict)
        .because("Where later fragments have an empty id, they continue the open call, which keeps its id.")
        .mend("point `calls.key` at the fragment's index, and not at its id")
        .mend_adapter("take an empty id for none")
        .mend_endpoint("take an empty id for none")
        .needs(NEEDS)
        .runs(|target| Box::pin(streamed_so(target, CallStream::EmptyIds, "whose later fragments have an empty id")))
        .on_dialect(),
    Check::new("tools.streamed.one_event", Strict)
        .because("Where a host streams several whole calls in one event, each is read.")
        .mend("let `calls.at` match every call of an event, with `[*]` or a filter")
        .mend_adapter("read every call of an event, and not only its first")
        .mend_endpoint("read every call of an event, and not only its first")
        .needs(NEEDS)
        .runs(|target| Box::pin(streamed_so(target, CallStream::OneEvent, "with three calls in one event")))
        .on_dialect(),
];

async fn fragments(target: &Target) -> Verdict {
    // It has escapes to cut in two, pieces that are only a space, and pieces that repeat the one before.
    let text = r#"{"city": "Z\u00fcrich \ud83c\udf0d  \"}{\" 東京", "days": 100}"#;
    expect_calls(target, Stream, &one_call(target), "with one call").await?;
    expect_calls(target, Stream, &calling(target, [(FORECAST, text.chars())]), "with a call cut after every character")
        .await?;
    expect_calls(target, Stream, &three_calls(target), "with three calls").await?;
    Ok("calls are read exactly from their fragments".to_owned())
}

async fn empty_fragment(target: &Target) -> Verdict {
    build_on(target, FRAGMENTS).await?;
    if !target.rehearse(Stream, &one_call(target))?.is_in_pieces {
        return skip("the wire's calls are read whole");
    }
    let what = "with a call whose only piece is empty";
    expect_calls(target, Stream, &calling(target, [(CLOCK, [""])]), what).await?;
    expect_calls(target, Stream, &calling(target, [(CLOCK, [""]), (FORECAST, [r#"{"city": "Oslo"}"#])]), what).await
}

async fn streamed_so(target: &Target, way: CallStream, what: &str) -> Verdict {
    build_on(target, FRAGMENTS).await?;
    let mut script = three_calls(target);
    script.call_stream = Some(way);
    expect_calls(target, Stream, &script, what).await
}
