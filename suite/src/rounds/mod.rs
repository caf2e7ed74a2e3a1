//! Generated rounds: a call and a reply from a seeded generator, judged one by one, and shrunk when one fails.
//!
//! proptest generates and shrinks. Its loop is synchronous and its values can't leave their thread, so it runs on a
//! thread of its own, and hands each round over to be played.

pub(crate) mod calls;
pub(crate) mod plan;
pub(crate) mod replies;
mod round;
pub(crate) mod schemas;
pub(crate) mod texts;

use std::sync::mpsc;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseError, TestRng, TestRunner};
use wireproof_mapping::{Error, codes};
use wireproof_runtime::BoxFuture;

pub(crate) use self::round::Round;
use crate::finding::{Stop, Verdict, several};
use crate::report::Smallest;
use crate::target::Target;

/// Plays one round.
pub(crate) type Judge = for<'a> fn(&'a Target, &'a Round) -> BoxFuture<'a, Verdict<()>>;

/// A count and no time, so that a slow machine finds the same smallest round.
const MOST_SHRINKS: u32 = 1500;

/// Plays the run's rounds for the check `id`.
pub(crate) async fn play<S: Strategy<Value = Round>>(
    target: &Target,
    id: &str,
    generator: impl FnOnce() -> S + Send + 'static,
    judge: Judge,
) -> Verdict {
    let plan = &target.plan;
    if plan.is_long {
        target.tell(&format!("{id}: {}", several(plan.count as usize, "round")));
    }
    let (send_round, mut rounds) = tokio::sync::mpsc::channel(1);
    let (send_verdict, verdicts) = mpsc::channel();
    let mut runner = runner(plan.count, plan.seed, id);
    let generate = move || {
        let hand_over = |round| match send_round.blocking_send(round).ok().and_then(|()| verdicts.recv().ok()) {
            Some(true) => Ok(()),
            Some(false) => Err(TestCaseError::fail("the round failed")),
            None => Err(TestCaseError::reject("the check is over")),
        };
        // The side that plays has seen every verdict, and needs no summary.
        let _ = runner.run(&generator(), hand_over);
    };
    let thread = std::thread::Builder::new().spawn(generate).map_err(|error| no_verdict(id, &error.to_string()))?;

    let (mut number, mut passed, mut shrinks, mut skipped) = (0, 0, 0, None);
    let mut smallest: Option<(Round, Stop)> = None;
    while let Some(round) = rounds.recv().await {
        plan.tell_progress(number);
        number += u32::from(smallest.is_none());
        shrinks += u32::from(smallest.is_some());
        let has_passed = match judge(target, &round).await {
            Ok(()) => {
                passed += 1;
                true
            }
            Err(Stop::Skip(reason)) => {
                skipped = Some(reason);
                true
            }
            Err(abort @ Stop::Abort(_)) => return Err(abort),
            Err(failure) => {
                smallest = Some((round, failure));
                false
            }
        };
        // Each step of shrinking a hang would wait out a deadline.
        if target.is_hanging() || shrinks >= MOST_SHRINKS || send_verdict.send(has_passed).is_err() {
            break;
        }
    }
    plan.tell_progress(plan.count);
    if let Some((round, failure)) = smallest {
        let smallest = Smallest {
            round: number,
            call: round.call_as_json(),
            reply: round.reply_as_json(),
            command: plan.command(id, number),
        };
        return Err(failure.edit(|finding| finding.smallest = Some(smallest)));
    }
    if number < plan.count || thread.join().is_err() {
        return Err(no_verdict(id, "their generator stopped"));
    }
    let told = format!("{} passed", several(passed, "generated round"));
    match skipped {
        Some(reason) if passed == 0 => Err(Stop::Skip(reason)),
        Some(reason) => Ok(format!("{told}, and {} skipped: {reason}", (number as usize).saturating_sub(passed))),
        None => Ok(told),
    }
}

/// Every setting that proptest would take from the environment and that changes a round is fixed here.
fn runner(count: u32, seed: u64, id: &str) -> TestRunner {
    let config = Config {
        cases: count,
        // At a limit of its own, it would say so on stderr.
        max_shrink_iters: u32::MAX - 1,
        max_shrink_time: 0,
        max_global_rejects: 0,
        max_local_rejects: u32::MAX,
        max_flat_map_regens: 0,
        failure_persistence: None,
        verbose: 0,
        ..Config::default()
    };
    // Each check has rounds of its own, whichever others run.
    let mixed = id.bytes().fold(seed, |mixed, byte| fastrand::Rng::with_seed(mixed ^ u64::from(byte)).u64(..));
    let bytes = fastrand::Rng::with_seed(mixed).u128(1..).to_le_bytes();
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &bytes))
}

fn no_verdict(id: &str, why: &str) -> Stop {
    let error = Error::new(codes::IO_FAILED, format!("the rounds of {id} couldn't be played: {why}"));
    Stop::Abort(error.remedy("check that this program may start a thread, and run it again"))
}
