//! The case `usage`.

use wireproof_mapping::Level::{Minimum, Standard, Strict};
use wireproof_mapping::Operation::{Generate, Stream};
use wireproof_mapping::{Endpoint, Error, Lack, Operation, Outcome, Place, Reply, StandardCall, Usage, codes};
use wireproof_stand_in::json::descendants;
use wireproof_stand_in::{DecodedReply, RecordingFile};

use super::calls::{counts_cached, if_it_lacks, ordinary, plain, replay_standard, typed_script};
use super::cut_off::{CLEARLY_OVER, ignores_limit};
use super::words::WORDS;
use crate::check::{Check, Need};
use crate::finding::{Parts, Stop, Verdict, counted, finding, several, skip};
use crate::target::Target;

pub(super) const CHECKS: &[Check] = &[
    Check::new("ai.usage.counts", Minimum)
        .because("Input 12, output 7 and cached 3 come back exactly, and so do other counts. Live, input and output are positive.")
        .mend("map `usage` so that input counts all prompt tokens and output all generated ones")
        .mend_adapter("print all prompt tokens as `input`, cached ones included, and all generated ones as `output`")
        .mend_endpoint("count every prompt token once as input, with cached ones where the wire has them, and every generated one as output")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(counts(target, target.answering())))
        .without_upstream(|target| Box::pin(counts_live(target, StandardCall::TypedAnswer)))
        .decides_case()
        .on_dialect(),
    Check::new("ai.usage.cut_off", Minimum)
        .because("The cut-off call has a long prompt and a limit of 16, so its input is above 16 and its output about 16, and at most 64. Swapped members show here, and so does a prompt that never arrived.")
        .mend("point `usage.input` at the prompt's tokens and `usage.output` at the generated ones")
        .mend_adapter("print the prompt's tokens as `input`, and the generated ones as `output`")
        .mend_endpoint("give the prompt's tokens as input, and the generated ones as output")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(cut_off(target)))
        .without_upstream(|target| Box::pin(cut_off_live(target))),
    Check::new("ai.usage.arithmetic", Minimum)
        .because("In every recording, cached is at most input, and input plus output is the provider's own total. A missing summand shows here.")
        .mend("add the members that the provider counts apart, such as cache reads or reasoning, to `input` or `output`")
        .mend_endpoint("make the total the sum of input and output, with cached and reasoning tokens in those")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(arithmetic(target)))
        .without_upstream(|target| Box::pin(arithmetic_live(target))),
    Check::new("ai.usage.streamed", Standard)
        .because("Counts come back exactly from a stream too. The fake sends them only when they are asked for, where the provider does.")
        .mend("map `usage` in [ai.stream], ask for it in the request, and read on after the last piece")
        .mend_adapter("ask for a stream's usage, and read on after its last piece")
        .mend_endpoint("end a stream with the same counts that a whole reply would have, and never add up running ones")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(counts(target, Stream)))
        .without_upstream(|target| Box::pin(counts_live(target, StandardCall::Stream)))
        .on_dialect(),
    Check::new("ai.usage.complete", Strict)
        .because("Where the types or the standard recordings have a total, cache reads or reasoning that is counted apart, the mapping maps them. Leaving `total` out would leave the arithmetic unchecked.")
        .mend("map the member in `usage.total`, `usage.cached` or `usage.output`")
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { complete(target) })),
    Check::new("ai.usage.vouched", Strict)
        .because("Each usage member is above zero in some recording whose `expect` gives the counts. A member that is always zero proves nothing.")
        .mend("add a recording in which the member is above zero, with `expect.usage`")
        .needs(&[Need::Recordings, Need::Mapping])
        .runs(|target| Box::pin(async { vouched(target) })),
];

pub(super) fn unmapped(operation: Operation) -> Stop {
    let stop = finding(format!("[ai.{operation}] maps no `usage`"), "usage", "none");
    stop.at(format!("ai.{operation}")).note(if_it_lacks(Lack::Usage))
}

async fn counts(target: &Target, operation: Operation) -> Verdict {
    target.require_has(operation, Lack::Usage)?;
    let Some(places) = &target.endpoint(operation)?.usage else { return Err(unmapped(operation)) };
    if let Some(both) = places.output.iter().find(|place| places.input.contains(place) || places.cached.contains(place))
    {
        let detail = format!("{both} is counted as output and as prompt tokens too");
        return Err(finding(detail, "a member of its own for output", both).at(both.key()));
    }
    let has_cached = counts_cached(target, operation)?;
    let mut random = target.random();
    let seeded = Usage::new(random.u64(2000..9000), random.u64(100..900), random.u64(1000..1900));
    let (call, script) = if operation == Generate {
        (target.action(StandardCall::TypedAnswer), typed_script())
    } else {
        (plain(operation), ordinary(operation))
    };
    let rounds = [Usage::new(12, 7, 3), seeded]
        .map(|usage| Usage::new(usage.input, usage.output, if has_cached { usage.cached } else { 0 }));
    for usage in rounds {
        let observed = target.ask(&call, &script.clone().usage(usage).spread_usage()).await?;
        let what = format!("a {operation} reply with {usage}");
        observed.reads_usage(observed.reads(Outcome::Answered, &what)?, usage, &what)?;
        require_in_ledger(target, usage).await?;
    }
    Ok(counted(rounds.first().copied()))
}

async fn counts_live(target: &Target, standard: StandardCall) -> Verdict {
    let operation = target.action(standard).op;
    target.require_has(operation, Lack::Usage)?;
    let observed = target.run_action(standard).await?;
    match observed.reply(&format!("the {operation} reply"))?.usage {
        Some(usage) if usage.input > 0 && usage.output > 0 => {
            require_in_ledger(target, usage).await?;
            Ok(usage.to_string())
        }
        other => {
            let detail = format!("the {operation} reply reads as {}", counted(other));
            Err(observed
                .finding(detail, "input and output above zero", counted(other))
                .at(format!("ai.{operation}.usage")))
        }
    }
}

/// The driver has read these counts rightly, so a ledger that lacks them is no fault of the package.
async fn require_in_ledger(target: &Target, usage: Usage) -> Verdict<()> {
    if target.ai.has_counted(usage).await.map_err(Stop::Abort)? == Some(false) {
        let message = format!("the scratch app's ledger has no call with {usage}, so there is no verdict");
        let remedy = "check that its folder's disk has room: the folder is in TMPDIR, or is that of --keep-scratch";
        return Err(Stop::Abort(Error::new(codes::APP_LEDGER, message).remedy(remedy)));
    }
    Ok(())
}

async fn cut_off(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    parts.add(cut_off_counts(target, StandardCall::CutOff).await)?;
    // An adapter's streamed usage is a matter for `standard`.
    if !target.has_foreign_code() {
        parts.add(cut_off_counts(target, StandardCall::StreamCutOff).await)?;
    }
    parts.verdict()
}

async fn cut_off_counts(target: &Target, standard: StandardCall) -> Verdict {
    let (file, observed) = replay_standard(target, standard).await?;
    let reply = observed.result.as_ref().ok();
    fits_the_essay(reply, file.operation, &file.path).map_err(|stop| observed.shows(stop))
}

async fn cut_off_live(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    let is_essay = |standard: &StandardCall| [StandardCall::CutOff, StandardCall::StreamCutOff].contains(standard);
    for standard in target.actions().filter(is_essay) {
        let name = if standard == StandardCall::CutOff { "the cut-off reply" } else { "the streamed cut-off" };
        let observed = target.run_action(standard).await?;
        parts.add(
            fits_the_essay(observed.result.as_ref().ok(), standard.operation(), name)
                .map_err(|stop| observed.shows(stop)),
        )?;
    }
    parts.verdict()
}

/// Whether counts can be those of the long essay on a small budget.
fn fits_the_essay(reply: Option<&Reply>, operation: Operation, name: &str) -> Verdict {
    const LIMIT: u64 = StandardCall::CUT_OFF_BUDGET;
    // The prompt has about 90 tokens, and some providers add a few thousand of their own.
    const MOST_INPUT: u64 = 50_000;
    let Some((reply, usage)) = reply.and_then(|reply| Some((reply, reply.usage?))) else {
        return skip(format!("{name} gives no usage"));
    };
    let (member, expected, note) = if usage.input <= LIMIT {
        let is_swapped = usage.output > LIMIT && !ignores_limit(reply);
        let note = if is_swapped {
            "input and output look swapped"
        } else {
            "the prompt has about 90 tokens, so either the count is wrong, or the prompt didn't reach the model"
        };
        ("input", format!("input above {LIMIT}, since the prompt is long"), Some(note))
    } else if usage.input > MOST_INPUT {
        ("input", "input of about a hundred tokens".to_owned(), None)
    } else if usage.output > CLEARLY_OVER && !ignores_limit(reply) {
        ("output", format!("output of about {LIMIT}, the call's limit"), None)
    } else if usage.output == 0 && !reply.text.is_empty() {
        ("output", "output above 0, since there is text".to_owned(), None)
    } else {
        return Ok(format!("{name} has {usage}"));
    };
    let stop = finding(format!("the usage in {name} reads as {usage}"), expected, usage);
    Err(note.into_iter().fold(stop, Stop::note).at(format!("ai.{operation}.usage.{member}")))
}

/// Whether the counts that were read agree with each other, and with the reply's own total.
fn adds_up(usage: Usage, decoded: Option<&DecodedReply>, endpoint: Option<&Endpoint>, name: &str) -> Result<(), Stop> {
    let key = |member: &str| format!("ai.{}.usage.{member}", endpoint.map_or(Generate, |endpoint| endpoint.operation));
    if usage.cached > usage.input {
        let detail =
            format!("the usage arithmetic fails in {name}: cached {} is more than input {}", usage.cached, usage.input);
        return Err(finding(detail, "input that includes the cached tokens", usage).at(key("input")));
    }
    let place = endpoint.and_then(|endpoint| endpoint.usage.as_ref()?.total.as_ref());
    let total =
        decoded.zip(endpoint).zip(place).and_then(|((decoded, endpoint), place)| decoded.count(endpoint, place));
    let sum = usage.input.saturating_add(usage.output);
    let Some(total) = total.filter(|total| *total != sum) else { return Ok(()) };
    let (input, output) = (usage.input, usage.output);
    let detail = format!(
        "the usage arithmetic fails in {name}: input {input} + output {output} is {sum}, but the total is {total}"
    );
    let stop = finding(detail, total, sum).at(key("total"));
    Err(if total > sum {
        stop.note(format!("{} counted in neither", several((total - sum) as usize, "token")))
    } else {
        stop
    })
}

async fn arithmetic(target: &Target) -> Verdict {
    // A gateway writes a total of its own.
    if target.front().is_some() {
        return arithmetic_live(target).await;
    }
    target.mapping()?;
    let mut count = 0;
    for file in target.subject.recordings().iter().filter(|file| file.has_success_status()) {
        let Ok(endpoint) = target.endpoint(file.operation) else { continue };
        let observed = target.replay(target.wire(file.operation), file).await?;
        if let Some(usage) = observed.result.as_ref().ok().and_then(|reply| reply.usage) {
            adds_up(usage, file.decoded(endpoint), Some(endpoint), &file.path)?;
            count += 1;
        }
    }
    if count == 0 {
        skip("no recording gives usage")
    } else {
        Ok(format!("the counts add up in {}", several(count, "recording")))
    }
}

async fn arithmetic_live(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for (standard, observed) in target.run_actions().await? {
        if let Some(usage) = observed.result.as_ref().ok().and_then(|reply| reply.usage) {
            let endpoint = target.subject.endpoint(standard.operation());
            let name = format!("the {} reply", standard.name());
            parts.add(
                adds_up(usage, observed.decoded.as_ref(), endpoint, &name)
                    .map(|()| "the counts add up".to_owned())
                    .map_err(|stop| observed.shows(stop)),
            )?;
        }
    }
    parts.verdict()
}

fn complete(target: &Target) -> Verdict {
    let mut parts = Parts::default();
    for endpoint in target.mapping()?.endpoints().iter().filter(|endpoint| endpoint.operation != Operation::Embed) {
        let Some(usage) = &endpoint.usage else { continue };
        let standard =
            target.wire(endpoint.operation).sound_replies(endpoint).filter(|(file, _)| file.standard.is_some());
        let recorded = standard.flat_map(|(file, decoded)| {
            let objects = decoded.frames.iter().filter_map(|frame| usage.holder(&frame.root)).flat_map(descendants);
            let counts =
                objects.filter_map(|object| object.as_object()).flatten().filter(|(_, count)| count.is_number());
            counts.map(|(name, _)| (file.path.as_str(), name))
        });
        let typed = usage.members().flat_map(Place::sibling_names).map(|name| ("types.json", name));
        for (file, name) in recorded.chain(typed) {
            let rules = [
                ("total", &WORDS.total, usage.total.is_some()),
                ("cached", &WORDS.cached, !usage.cached.is_empty()),
                ("output", &WORDS.counted_apart, usage.output.iter().any(|place| place.member_name() == Some(name))),
            ];
            if let Some((key, ..)) = rules.iter().find(|(_, names, is_mapped)| !is_mapped && names.has(name)) {
                let detail = format!("{file} has `{name}`, but it isn't mapped in `usage.{key}`");
                return Err(finding(detail, format!("a place in `{key}`"), "none")
                    .at(format!("ai.{}.usage", endpoint.operation)));
            }
        }
        parts.add(Ok("no well-known count is left out".to_owned()))?;
    }
    parts.verdict()
}

fn vouched(target: &Target) -> Verdict {
    let mut count = 0;
    for endpoint in target.mapping()?.endpoints() {
        for member in endpoint.usage.iter().flat_map(|usage| usage.members()) {
            let gives_counts = |file: &RecordingFile| {
                file.recording
                    .expect
                    .as_ref()
                    .is_some_and(|expect| expect.confirmed && matches!(expect.usage, Some(Some(_))))
            };
            let mut replies = target.wire(endpoint.operation).replies(endpoint);
            if !replies.any(|(file, decoded)| {
                gives_counts(file) && decoded.count(endpoint, member).is_some_and(|count| count > 0)
            }) {
                let detail = format!("no recording of {} vouches for {member}", endpoint.operation);
                return Err(
                    finding(detail, "a confirmed `expect.usage`, with the member above zero", "none").at(member.key())
                );
            }
            count += 1;
        }
    }
    if count == 0 {
        return skip("the package maps no usage");
    }
    Ok(format!("recordings vouch for {}", several(count, "usage member")))
}
