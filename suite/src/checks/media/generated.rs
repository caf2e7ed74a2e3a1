//! Rounds of conversations with images and files.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use wireproof_mapping::Level::Strict;
use wireproof_mapping::{Call, Message, Role};

use super::samples::{Kind, sample};
use super::sending::send;
use crate::check::{Check, Need};
use crate::checks::calls::{TEXT_OPERATIONS, ordinary};
use crate::checks::generated::ground::{build_on, holds};
use crate::finding::Verdict;
use crate::rounds::{Round, play, texts};
use crate::target::Target;

const IMAGES: &str = "media.image.generated";
const FILES: &str = "media.file.generated";
/// Some providers take no more files than five.
const MOST_A_MESSAGE: usize = 2;

pub(super) const CHECKS: &[Check] = &[
    Check::new(IMAGES, Strict)
        .because("Any images, the same one twice too, keep their bytes, types and places in any conversation.")
        .mend("write `{parts}` in `turns.user.as`, and `{data}` and `{media_type}` in `turns.user.image`")
        .mend_adapter("send each image unchanged in its own message, and keep none from one call to the next")
        .mend_endpoint("pass each image on unchanged, in its own message")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(conversations(target, Kind::Image))),
    Check::new(FILES, Strict)
        .because("Any files, with images among them, keep their bytes, types and places in any conversation.")
        .mend("write `{parts}` in `turns.user.as`, and `{data}` and `{media_type}` in `turns.user.file`")
        .mend_adapter("send each file and image unchanged in its own message, in their order")
        .mend_endpoint("pass each file and image on unchanged, in its own message and in their order")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(conversations(target, Kind::File))),
];

async fn conversations(target: &Target, kind: Kind) -> Verdict {
    build_on(target, &format!("media.{}.place", kind.name())).await?;
    let (id, other, of_other) = match kind {
        Kind::Image => (IMAGES, "image/jpeg", "media.image.types"),
        Kind::File => (FILES, "image/png", "media.image.place"),
    };
    let mut types = vec![kind.media_type()];
    types.extend(holds(target, of_other).await?.then_some(other));
    let operations = target.offered(TEXT_OPERATIONS);
    let generator = move || {
        // Few seeds, so that some are the same.
        let media = (select(types), 0..4_u64, prop_oneof![2 => Just(0), 3 => 0..9_usize, 1 => 0..80_000_usize]);
        let turn = |least| (texts::short().prop_map(texts::with_a_word), vec(media.clone(), least..=MOST_A_MESSAGE));
        (select(operations), turn(1), proptest::option::of(turn(0))).prop_map(|(operation, first, second)| {
            let mut call = Call::default();
            for (text, media) in [first].into_iter().chain(second) {
                let reply = (!call.messages.is_empty()).then(|| Message::new(Role::Assistant, "I see."));
                let media = media.into_iter().map(|(media_type, seed, extra)| sample(media_type, seed, extra));
                call.messages
                    .extend(reply.into_iter().chain([media.fold(Message::new(Role::User, text), Message::media)]));
            }
            call.op = operation;
            Round::new(call, ordinary(operation))
        })
    };
    play(target, id, generator, |target, round| Box::pin(send(target, &round.call, true))).await
}
