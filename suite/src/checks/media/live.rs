//! What a real host can show of `media`. Whether an image is understood is up to the model.

use std::sync::Arc;

use wireproof_mapping::StandardCall;

use super::samples::{Kind, with_a_word};
use super::sending::refusal;
use crate::checks::probes::{PROBE_LIMIT, require_accepted, up_to_the_model};
use crate::finding::{Stop, Verdict, quoted, skip};
use crate::observation::Observation;
use crate::report::Against;
use crate::target::Target;

/// A host that drops an image may leave a few words in its place.
const FEWEST_TOKENS: u64 = 16;

fn says(observed: &Observation, word: &str) -> bool {
    let text = observed.result.as_ref().map(|reply| reply.text.to_lowercase()).unwrap_or_default();
    text.split(|c: char| !c.is_alphabetic()).any(|own| own == word)
}

/// The answer about the one word in an image or file, and whether it has that word.
async fn ask_for_word(target: &Target, kind: Kind) -> Verdict<(Arc<Observation>, bool)> {
    let (call, word) = with_a_word(kind);
    let observed = target.once(&format!("media: {}", kind.name()), &call).await?;
    // A package's own request may be what a provider finds wrong, but a server gets a sound one.
    if refusal(&observed).is_some() || target.against == Against::Server {
        require_accepted(&observed)?;
    }
    let has_word = says(&observed, word);
    Ok((observed, has_word))
}

pub(super) async fn reads_the_word(target: &Target, kind: Kind) -> Verdict {
    let (observed, has_word) = ask_for_word(target, kind).await?;
    let what = format!("the reply to the {}", kind.name());
    let text = quoted(&observed.reply(&what).map_err(|stop| stop.at("ai.generate.turns.user"))?.text);
    if has_word {
        return Ok(format!("the model says {text}"));
    }
    up_to_the_model(&format!("the provider accepted the {}, but the model says {text}", kind.name()))
}

pub(super) async fn is_not_dropped(target: &Target) -> Verdict {
    let (asked, has_word) = match ask_for_word(target, Kind::Image).await {
        Err(Stop::Fail(_)) => return skip("the image isn't accepted"),
        asked => asked?,
    };
    if has_word {
        return Ok("the model sees the image".to_owned());
    }
    if asked.result.is_err() {
        return skip("the image isn't accepted");
    }
    let with = target.action(StandardCall::Image);
    let mut without = with.clone().max_output(PROBE_LIMIT);
    without.messages.iter_mut().for_each(|message| message.media.clear());
    let (with, without) = (target.call("with an image", &with).await?, target.call("without it", &without).await?);
    let input = |observed: &Observation| {
        observed.result.as_ref().ok()?.usage.map(|usage| usage.input).filter(|input| *input > 0)
    };
    let Some((more, less)) = input(&with).zip(input(&without)) else { return skip("the replies give no usage") };
    let knows_colour = says(&with, "red") && !says(&without, "red");
    // Some providers count an image's tokens apart, so the answer must be blind too. Some also count the same prompt
    // lower the second time, so a count that falls shows nothing.
    if (less..less.saturating_add(FEWEST_TOKENS)).contains(&more) && !knows_colour {
        let detail =
            format!("the image is dropped, with a 200: the prompt has {more} tokens with it, and {less} without");
        return Err(with
            .finding(detail, "an answer about the image, or a 4xx", "a blind answer")
            .at("ai.generate.turns.user"));
    }
    if more > less && knows_colour {
        return Ok("the image counts as input, and the model tells its colour".to_owned());
    }
    up_to_the_model("it tells neither the word nor the colour of an image")
}
