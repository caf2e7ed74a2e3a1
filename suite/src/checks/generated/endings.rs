//! Rounds of refusals and of cut-offs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;
use wireproof_mapping::Operation::{self, Generate, Stream};
use wireproof_mapping::{Call, Outcome, StandardCall};
use wireproof_stand_in::{Script, ways_to_mark};

use super::ground::{any_of, build_on, holds, spellings};
use crate::checks::calls::{answer_json, plain};
use crate::checks::refusal::keeps_wording;
use crate::finding::{Verdict, shown};
use crate::rounds::replies::Variety;
use crate::rounds::{Round, play, texts};
use crate::target::Target;

pub(super) const REFUSALS: &str = "ai.refusal.generated";
pub(super) const CUT_OFFS: &str = "ai.cut_off.generated";

/// What may be generated for one operation.
struct Choices {
    operation: Operation,
    /// Each mark's position, with each of its words.
    marks: Vec<(usize, Option<Value>)>,
    variety: Variety,
    typed_call: Option<Call>,
    /// Whether a refusal's wording is judged, or a cut-off may have no text.
    goes_further: bool,
}

pub(super) async fn endings(target: &Target, outcome: Outcome) -> Verdict {
    let [id, whole, streamed, typed, further] = match outcome {
        Outcome::Refused => {
            [REFUSALS, "ai.refusal.marks", "ai.refusal.streamed", "ai.refusal.typed", "ai.refusal.wording"]
        }
        _ => [CUT_OFFS, "ai.cut_off.marks", "ai.cut_off.streamed", "ai.cut_off.partial_json", "ai.cut_off.no_text"],
    };
    build_on(target, whole).await?;
    let mut all = vec![];
    for (operation, control) in [(target.answering(), whole), (Stream, streamed)] {
        if !holds(target, control).await? {
            continue;
        }
        let ways = ways_to_mark(target.endpoint(operation)?, outcome);
        let is_typed = operation == Generate && holds(target, typed).await?;
        all.push(Choices {
            operation,
            marks: ways.into_iter().map(|(position, _, word)| (position, word)).collect(),
            variety: spellings(target, operation).await?,
            typed_call: is_typed.then(|| target.action(StandardCall::TypedAnswer)),
            goes_further: holds(target, further).await?,
        });
    }
    all.retain(|choices| !choices.marks.is_empty());
    let generator = move || any_of(all.into_iter().map(move |choices| rounds(choices, outcome)));
    play(target, id, generator, |target, round| Box::pin(judge(target, round))).await
}

fn rounds(choices: Choices, outcome: Outcome) -> impl Strategy<Value = Round> {
    let Choices { operation, marks, variety, typed_call, goes_further } = choices;
    let scripts =
        (select(marks), texts::pieces(), texts::short()).prop_map(move |((position, word), mut pieces, wording)| {
            if !goes_further && pieces.concat().is_empty() {
                pieces.push("a".to_owned());
            }
            let mut script = Script::pieces(pieces).outcome(outcome).mark(position, word);
            script.refusal = (outcome == Outcome::Refused && goes_further).then(|| texts::with_a_word(wording));
            script
        });
    (variety.of(scripts), proptest::option::weighted(0.3, any::<Index>())).prop_map(move |(mut script, cut)| {
        let Some((call, cut)) = typed_call.clone().zip(cut) else { return Round::new(plain(operation), script) };
        // Any start of the JSON, or all of it: a limit may fall just after the last brace.
        let mut json = answer_json("Lisbon", 6).to_string();
        json.truncate(1 + cut.index(json.len()));
        script.pieces = Some(vec![json]);
        Round::new(call, script)
    })
}

async fn judge(target: &Target, round: &Round) -> Verdict<()> {
    let (call, outcome) = (&round.call, round.script.outcome);
    let observed = target.ask(call, &round.script).await?;
    let what = format!(
        "a {} reply {}",
        call.op,
        if outcome == Outcome::Refused { "that is refused" } else { "that is cut off" }
    );
    if outcome == Outcome::Refused {
        return keeps_wording(&observed, &what);
    }
    if call.schema.is_none() {
        return observed.reads_text(outcome, &what).map(drop);
    }
    // A library that decodes for its caller may have no text to give, but a value would be a repaired one.
    let text = round.script.pieces.as_deref().unwrap_or_default().concat();
    match observed.reads(outcome, &what)?.value.as_ref().filter(|_| serde_json::from_str::<Value>(&text).is_err()) {
        Some(value) => Err(observed.finding("half a JSON value was repaired", "no value", shown(value))),
        None => Ok(()),
    }
}
