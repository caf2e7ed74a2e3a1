//! Seeded properties of staging and reading, over every bundled wire.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wireproof::{Call, Outcome, Package, Usage, shelf};
use wireproof_fake_server::{Received, Step};
use wireproof_stand_in::{Fault, Script, Stage};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20_261_225), failure_persistence: None, ..Config::default() }
}

fn wires() -> &'static [(Package, Stage)] {
    static WIRES: std::sync::LazyLock<Vec<(Package, Stage)>> = std::sync::LazyLock::new(|| {
        let packages = Vec::from_iter(crate::support::chat_packages().into_iter().map(crate::support::known_package));
        packages.into_iter().map(|package| (package.clone(), Stage::new(&package, &shelf()).unwrap())).collect()
    });
    &WIRES
}

fn staged(package: &Package, stage: &Stage, call: &Call, script: &Script) -> Option<Vec<u8>> {
    let request = package.mapping().unwrap().request(call).unwrap();
    let reply = match stage.reply(script, &Received::new("POST", request.path, request.body.to_string())) {
        Err(error) if error.code == "stage.unsupported" => return None,
        reply => reply.unwrap(),
    };
    Some(
        reply
            .steps
            .iter()
            .flat_map(|step| if let Step::Send(bytes) = step { bytes.to_vec() } else { vec![] })
            .collect(),
    )
}

fn pieces() -> impl Strategy<Value = Vec<String>> {
    let awkward = prop::sample::select(vec!["[DONE]", "\r\n\r\n", "data: {}", "\u{feff}", "{model}", "\0", "\u{2028}"]);
    prop::collection::vec(prop_oneof![3 => "\\PC{1,12}", 1 => awkward.prop_map(str::to_owned)], 1..6)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn what_is_placed_reads_back(
        pieces in pieces(),
        outcome in prop::sample::select(vec![Outcome::Answered, Outcome::OverBudget, Outcome::Refused]),
        (fresh, output, cached) in (1..1u64 << 40, 1..1u64 << 40, 0..1u64 << 40),
    ) {
        for ((package, stage), call) in wires().iter().flat_map(|wire| [(wire, Call::generate("Hi")), (wire, Call::stream("Hi"))]) {
            let (mapping, call) = (package.mapping().unwrap(), call.model("some-model"));
            let has_cached = !mapping.endpoint(call.op).unwrap().usage.as_ref().unwrap().cached.is_empty();
            let usage = Usage::new(fresh + cached, output, if has_cached { cached } else { 0 });
            let mut script = Script::pieces(&pieces).outcome(outcome);
            script.usage = Some(usage).filter(|_| outcome != Outcome::Refused);
            let Some(body) = staged(package, stage, &call, &script) else { continue };
            let reply = mapping.read(&call, 200, &body).unwrap();
            prop_assert_eq!(reply.outcome, outcome, "{} {}", package.plain_name(), call.op);
            if outcome != Outcome::Refused {
                prop_assert_eq!((reply.text, reply.usage), (pieces.concat(), Some(usage)), "{} {}", package.plain_name(), call.op);
            }
        }
    }

    #[test]
    fn a_stream_reads_the_same_however_its_bytes_are_split(
        pieces in pieces(),
        sizes in prop::collection::vec(1..40usize, 1..20),
        twist in prop::sample::select(vec![None, Some(Fault::Crlf), Some(Fault::Comments), Some(Fault::NoSpace)]),
    ) {
        for (package, stage) in wires() {
            let (mapping, call) = (package.mapping().unwrap(), Call::stream("Hi").model("some-model"));
            let mut script = Script::pieces(&pieces);
            script.twist = twist;
            let Some(body) = staged(package, stage, &call, &script) else { continue };
            let (mut reader, mut arrived, mut rest) = (mapping.reader(&call, 200).unwrap(), vec![], &body[..]);
            let mut keep = |piece: &str| arrived.push(piece.to_owned());
            for size in sizes.iter().cycle() {
                let chunk;
                (chunk, rest) = rest.split_at(rest.len().min(*size));
                reader.push(chunk, &mut keep).unwrap();
                if rest.is_empty() {
                    break;
                }
            }
            prop_assert_eq!(reader.finish(&mut keep).unwrap(), mapping.read(&call, 200, &body).unwrap());
            prop_assert_eq!(&arrived, &pieces, "{}", package.plain_name());
        }
    }

    #[test]
    fn a_stream_cut_before_its_finish_word_is_never_an_answer(pieces in pieces(), cut in any::<prop::sample::Index>()) {
        for (package, stage) in wires() {
            let (mapping, call) = (package.mapping().unwrap(), Call::stream("Hi").model("some-model"));
            let body = staged(package, stage, &call, &Script::pieces(&pieces)).unwrap();
            if let Ok(reply) = mapping.read(&call, 200, &body[..cut.index(body.len())]) {
                prop_assert_eq!(reply.text, pieces.concat(), "{}", package.plain_name());
            }
        }
    }

    #[test]
    fn damaged_bytes_cause_no_panic(pieces in pieces(), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8)) {
        for ((package, stage), call) in wires().iter().flat_map(|wire| [(wire, Call::generate("Hi")), (wire, Call::stream("Hi"))]) {
            let call = call.model("some-model");
            let mut body = staged(package, stage, &call, &Script::pieces(&pieces)).unwrap();
            damage.iter().for_each(|(at, byte)| *at.get_mut(&mut body) = *byte);
            if let Err(error) = package.mapping().unwrap().read(&call, 200, &body) {
                prop_assert!(["ai.bad_reply", "ai.incomplete", "ai.provider"].contains(&error.code), "{error:?}");
            }
        }
    }
}
