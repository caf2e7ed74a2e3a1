//! Rounds of tools, of calls and of second turns.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use wireproof_mapping::Level::Strict;
use wireproof_mapping::Operation::{self, Generate, Stream};
use wireproof_mapping::manifest::CallStream;
use wireproof_mapping::{Message, Role, Tool, codes};
use wireproof_stand_in::{Fault, Script, ScriptedCall, call_bases};

use super::steps::{CLOCK, FORECAST, RESULTS, after_calls, ask, offering, one_call, reads_calls, sends_history, tag};
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary, plain};
use crate::checks::generated::ground::{any_of, build_on, holds, spellings};
use crate::checks::generated::typed::has_a_hard_part;
use crate::checks::recordings::replays_as_expected;
use crate::finding::{Verdict, skip};
use crate::rounds::schemas::example;
use crate::rounds::{Round, play, texts};
use crate::same_call::same_tools;
use crate::target::Target;

const DEFINITIONS: &str = "tools.definition.generated";
const WHOLE: &str = "tools.call.generated";
const STREAMED: &str = "tools.streamed.generated";
const SECOND_TURNS: &str = "tools.second_turn.generated";
/// Names that every provider takes. A careless driver changes their case, or takes one for a keyword.
const NAMES: [&str; 6] = [
    "search",
    "getWeather",
    "get_weather_2",
    "Get-Time",
    "type",
    "a_name_that_is_as_long_as_providers_allow_which_is_64_characters",
];
/// With more, an index has two digits, and sorts otherwise as text.
const MANY_CALLS: usize = 12;

pub(super) const CHECKS: &[Check] = &[
    Check::new(DEFINITIONS, Strict)
        .because("Any tools, with any descriptions and schemas, keep their names, words and meaning, or are refused where the wire can't express them.")
        .mend("send `{parameters}` whole; if the provider takes only a subset of JSON Schema, set `tools.rewrite`")
        .mend_adapter("pass each tool on unchanged, or refuse it with the code `ai.unsupported`")
        .mend_endpoint("pass each tool on unchanged, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(definitions(target))),
    Check::new(WHOLE, Strict)
        .because("Any calls, with any arguments and any text beside them, come back exactly from a whole reply, in the shape of any recording.")
        .mend("point `calls` at every call and its members")
        .mend_adapter("print every call with its arguments unchanged")
        .mend_endpoint("give every call with its arguments unchanged")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(replies(target, Generate))),
    Check::new(STREAMED, Strict)
        .because("Any calls come back exactly from a stream, wherever their arguments and its bytes are cut, and however its hosts key them.")
        .mend("point `calls` in [ai.stream] at every fragment, and `calls.key` at what tells the calls apart")
        .mend_adapter("join each call's pieces unchanged, and decode them when the stream has ended")
        .mend_endpoint("stream each call's pieces unchanged, under an index of its own")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(replies(target, Stream))),
    Check::new(SECOND_TURNS, Strict)
        .because("Any calls go back with their arguments, and any results in any text under their own calls, with or without the user's words after them.")
        .mend("write the calls in `turns.assistant`, and their results in `turns.results`")
        .mend_adapter("send each call's arguments and each result's text unchanged")
        .mend_endpoint("pass each call's arguments and each result's text on unchanged")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(second_turns(target))),
];

async fn definitions(target: &Target) -> Verdict {
    if !target.reading_wire(Generate).reads().is_some_and(|reads| reads.has_tools()) {
        return skip("the package doesn't say how its provider reads tools");
    }
    build_on(target, "tools.definition.nested").await?;
    let operations = target.offered(TEXT_OPERATIONS);
    let generator = move || {
        let tools = vec((texts::short().prop_map(texts::with_a_word), example()), 1..3);
        (select(operations), subsequence(&NAMES[..], 2).prop_shuffle(), tools).prop_map(|(operation, names, tools)| {
            let mut call = plain(operation);
            call.tools = names
                .into_iter()
                .zip(tools)
                .map(|(name, (words, example))| Tool::new(name, words, example.schema))
                .collect();
            Round::new(call, ordinary(operation))
        })
    };
    play(target, DEFINITIONS, generator, |target, round| Box::pin(judge_definitions(target, round))).await
}

async fn judge_definitions(target: &Target, round: &Round) -> Verdict<()> {
    let call = &round.call;
    if call.tools.iter().any(|tool| tool.parameters.get("$defs").is_some()) {
        build_on(target, "tools.definition.references").await?;
    }
    let observed = target.attempt(call, &round.script).await?;
    let is_refused =
        observed.is_refused() && observed.result.as_ref().is_err_and(|error| error.code == codes::AI_UNSUPPORTED);
    if is_refused && (!target.has_foreign_code() || call.tools.iter().any(|tool| has_a_hard_part(&tool.parameters))) {
        return skip("the wire can't express these schemas");
    }
    target.require_sound(&observed)?;
    same_tools(target, &observed, call)
}

/// What the fixed checks have shown to be read, and so may be generated.
#[derive(Clone)]
struct Ground {
    most_calls: usize,
    has_text: bool,
    ways: Vec<Option<CallStream>>,
}

impl Ground {
    async fn of(target: &Target, operation: Operation) -> Verdict<Self> {
        build_on(target, if operation == Stream { "tools.streamed.fragments" } else { "tools.call.exact" }).await?;
        let are_apart = holds(target, "tools.parallel.apart").await? && holds(target, "tools.parallel.twins").await?;
        let with_text = Script::text("a").calls(one_call(target).calls);
        let has_text = holds(target, "tools.call.with_text").await? && target.rehearse(operation, &with_text).is_ok();
        let mut ways = vec![None];
        let odd = [
            (CallStream::Interleaved, "tools.streamed.interleaved"),
            (CallStream::SharedKey, "tools.streamed.shared_key"),
            (CallStream::EmptyIds, "tools.streamed.empty_ids"),
            (CallStream::OneEvent, "tools.streamed.one_event"),
        ];
        for (way, id) in odd.into_iter().filter(|_| operation == Stream) {
            ways.extend(holds(target, id).await?.then_some(Some(way)));
        }
        Ok(Self { most_calls: if are_apart { MANY_CALLS } else { 1 }, has_text, ways })
    }

    fn scripts(self) -> impl Strategy<Value = Script> {
        let call = |cuts| (select(vec![FORECAST, CLOCK]), example(), any::<bool>(), vec(any::<Index>(), 0..cuts));
        let count = prop_oneof![9 => vec(call(12), 1..=self.most_calls.min(3)), 1 => vec(call(3), 1..=self.most_calls)];
        let text = proptest::option::weighted(0.3, vec(texts::short().prop_map(texts::with_a_word), 1..4));
        (count, text, select(self.ways), any::<u64>()).prop_map(move |(calls, text, way, seed)| {
            let scripted = calls.into_iter().enumerate().map(|(number, (name, example, is_indented, cuts))| {
                let [arguments, ..] = example.answers;
                let text = if is_indented { format!("{arguments:#}") } else { arguments.to_string() };
                ScriptedCall { tag: tag(seed, number), name: name.to_owned(), pieces: cut(&text, &cuts), id: None }
            });
            let mut script = Script::default().calls(scripted);
            (script.pieces, script.call_stream) = (text.filter(|_| self.has_text), way);
            script
        })
    }
}

fn cut(text: &str, cuts: &[Index]) -> Vec<String> {
    let mut ends: Vec<usize> = cuts.iter().map(|cut| text.ceil_char_boundary(cut.index(text.len()))).collect();
    ends.extend([0, text.len()]);
    ends.sort_unstable();
    ends.iter().zip(ends.iter().skip(1)).filter_map(|(start, end)| text.get(*start..*end)).map(str::to_owned).collect()
}

async fn replies(target: &Target, operation: Operation) -> Verdict {
    let ground = Ground::of(target, operation).await?;
    let mut variety = spellings(target, operation).await?;
    // These two move text, and know nothing of calls.
    variety.faults.retain(|fault| !matches!(fault, Fault::EmptyEvents | Fault::TextInLastEvent));
    let wire = target.wire(operation);
    for file in call_bases(wire, target.endpoint(operation)?) {
        let is_vouched = file.recording.expect.as_ref().is_some_and(|expect| expect.confirmed);
        if is_vouched && replays_as_expected(target, wire, file).await.is_ok() {
            variety.recordings.push(file.path.clone());
        }
    }
    let generator = move || {
        variety.of(ground.scripts()).prop_map(move |mut script| {
            // Text and odd streams need a recording that has room for them.
            script.variation.recording.take_if(|_| script.pieces.is_some() || script.call_stream.is_some());
            Round::new(offering(operation), script)
        })
    };
    let id = if operation == Stream { STREAMED } else { WHOLE };
    play(target, id, generator, |target, round| Box::pin(judge_reply(target, round))).await
}

async fn judge_reply(target: &Target, round: &Round) -> Verdict<()> {
    let observed = ask(target, &round.call, &round.script).await?;
    reads_calls(target, &observed, &round.script, if round.call.op == Stream { "the stream" } else { "the reply" })
        .map(drop)
}

async fn second_turns(target: &Target) -> Verdict {
    build_on(target, RESULTS).await?;
    let may_fail = holds(target, "tools.second_turn.failure").await?;
    let keeps_text = holds(target, "tools.second_turn.loop").await?;
    let mut grounds = vec![];
    for operation in target.offered(TEXT_OPERATIONS) {
        let ground = Ground::of(target, operation).await.ok();
        grounds.extend(ground.map(|ground| (operation, Ground { has_text: ground.has_text && keeps_text, ..ground })));
    }
    if grounds.is_empty() {
        return skip("no call is read rightly");
    }
    let generator = move || {
        any_of(grounds.into_iter().map(move |(operation, ground)| {
            let results = vec((texts::any_length().prop_map(texts::with_a_word), proptest::bool::weighted(0.2)), 1..4);
            (ground.scripts(), results, proptest::bool::weighted(0.2)).prop_map(
                move |(script, results, speaks_again)| {
                    let result = |(text, fails): &(String, bool)| {
                        if *fails && may_fail { Message::failure("", text) } else { Message::result("", text) }
                    };
                    let mut then = Vec::from_iter(results.iter().cycle().take(script.calls.len()).map(result));
                    then.extend(speaks_again.then(|| Message::new(Role::User, "Be quick.")));
                    Round { then, ..Round::new(offering(operation), script) }
                },
            )
        }))
    };
    play(target, SECOND_TURNS, generator, |target, round| Box::pin(judge_second_turn(target, round))).await
}

async fn judge_second_turn(target: &Target, round: &Round) -> Verdict<()> {
    sends_history(target, &after_calls(target, &round.call, &round.script, round.then.clone()).await?, true).await
}
