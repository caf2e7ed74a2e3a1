//! Generates conversations and batches that the provider takes.

use proptest::collection::vec;
use proptest::prelude::*;
use wireproof_mapping::manifest::Rejects;
use wireproof_mapping::{Call, Message, Operation, Role};

use super::texts;

const LONGEST_CONVERSATION: usize = 130;
/// Over the most that any known provider takes in one request.
const LARGEST_BATCH: usize = 2600;
/// Where a request takes few texts, more parts than this show nothing new.
const MOST_PARTS: usize = 40;
/// Some providers take no less, and some libraries refuse more without a stream.
const LIMITS: std::ops::Range<u64> = 16..20_000;

/// It opens and ends with the user, as every provider allows. Between them, any role may speak twice.
pub(crate) fn conversation(operation: Operation, rejects: Rejects) -> impl Strategy<Value = Call> {
    let role = prop_oneof![Just(Role::Assistant), Just(Role::User)];
    let few = vec((role, texts::any_length()), 0..6);
    let many = (0..LONGEST_CONVERSATION / 2).prop_map(|pairs| {
        let turn = |number: usize| ([Role::Assistant, Role::User][number % 2], format!("Turn {number}"));
        (0..pairs * 2).map(turn).collect()
    });
    let later = prop_oneof![8 => few, 1 => many];
    let instructions = proptest::option::of(texts::any_length());
    (instructions, texts::any_length(), later, any::<bool>(), proptest::option::of(LIMITS)).prop_map(
        move |(instructions, prompt, mut later, repeats, max_output)| {
            let prompt = texts::with_a_word(prompt);
            if later.last().is_some_and(|(role, _)| *role == Role::Assistant) {
                later.push((Role::User, if repeats { prompt.clone() } else { "Go on.".to_owned() }));
            }
            let mut call = Call::generate(prompt);
            call.messages.extend(later.into_iter().map(|(role, text)| Message::new(role, text)));
            fill_blank_turns(&mut call.messages, &rejects);
            let instructions = instructions.map(|text| if text.is_empty() { text } else { texts::with_a_word(text) });
            call.instructions = instructions.filter(|text| !rejects.rejects_turn(text));
            (call.op, call.max_output) = (operation, max_output);
            call
        },
    )
}

/// A blank turn stays only where the provider takes it, and where dropping or joining it can't be told from a fault.
fn fill_blank_turns(turns: &mut [Message], rejects: &Rejects) {
    let roles: Vec<Role> = turns.iter().map(|turn| turn.role).collect();
    for (position, turn) in turns.iter_mut().enumerate() {
        let neighbours = position.checked_sub(1).and_then(|before| roles.get(before)).zip(roles.get(position + 1));
        let stands_alone = neighbours.is_some_and(|(before, after)| *before != turn.role && *after != turn.role);
        if rejects.rejects_turn(&turn.content) || (turn.content.trim().is_empty() && !stands_alone) {
            turn.content.insert(0, 'a');
        }
    }
}

/// Texts to embed, in no order, some of them twice.
pub(crate) fn batch(rejects: Rejects) -> impl Strategy<Value = Vec<String>> {
    let few = (vec(texts::any_length(), 1..6), any::<bool>()).prop_map(|(mut texts, repeats)| {
        let again = texts.first().filter(|_| repeats).cloned();
        texts.extend(again);
        texts
    });
    let numbered = |count: usize| Vec::from_iter((0..count).map(|number| format!("Text {}", number * 7919 % 10_007)));
    let largest =
        rejects.texts_over.map_or(LARGEST_BATCH, |most| most.saturating_mul(MOST_PARTS).clamp(2, LARGEST_BATCH));
    let sizes =
        prop_oneof![12 => few, 4 => (1..largest.min(300)).prop_map(numbered), 1 => (1..largest).prop_map(numbered)];
    sizes.prop_map(move |texts| {
        let taken = |text: String| {
            if text.is_empty() && (rejects.empty_texts || rejects.rejects_turn("")) { "a".to_owned() } else { text }
        };
        texts.into_iter().map(taken).collect()
    })
}
