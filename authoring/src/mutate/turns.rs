//! Mistakes in how a mapping writes tools, calls, results and media.

use serde_json::Value;
use wireproof_mapping::Capability;

use super::mutant::{Maker, Manifest, Mutant};
use super::writing::members;

/// Values of a template that are easily taken for each other.
const CONFUSED: [(&str, &str); 4] = [
    ("{id}", "{wire_id}"),
    ("{arguments}", "{arguments_text}"),
    ("{parts}", "{content}"),
    ("{media_type}", "{format}"),
];

/// The templates below `[ai.generate]`, each with what a call must have to use it.
const OF_TOOLS: [(&str, &str); 14] = [
    ("tools.with", "a tool with a description"),
    ("tools.auto", "the tool choice `auto`"),
    ("tools.none", "the tool choice `none`"),
    ("tools.required", "the tool choice `required`"),
    ("tools.named", "the choice of one tool"),
    ("tools.rewrite", "a tool with an optional parameter"),
    ("turns.assistant.as", "an earlier message with text, calls and state"),
    ("turns.assistant.text", "an earlier message with text and calls"),
    ("turns.assistant.call", "an earlier call, once with its state and once without"),
    ("turns.assistant.block", "an earlier message whose state has a block"),
    ("turns.assistant.without_state", "an earlier call without state"),
    ("turns.results.as", "two results"),
    ("turns.results.result", "a result"),
    ("turns.results.failure", "a failed result"),
];
const OF_MEDIA: [(&str, &str); 6] = [
    ("turns.user.as", "an image beside text"),
    ("turns.user.text", "an image beside text"),
    ("turns.user.image", "an image"),
    ("turns.user.image_url", "an image by URL"),
    ("turns.user.file", "two files"),
    ("turns.user.file_url", "a file by URL"),
];

pub(super) fn mutants(manifest: &Manifest) -> Vec<Mutant> {
    let mut made = vec![];
    let of_tools = OF_TOOLS.into_iter().map(|template| (Capability::Tools, template));
    for (capability, (name, shown_by)) in of_tools.chain(OF_MEDIA.map(|template| (Capability::Media, template))) {
        let would_kill = format!("a recording whose `call` has {shown_by}");
        let mut maker = Maker { manifest, made: &mut made, capability, would_kill };
        let key = format!("ai.generate.{name}");
        maker.drop(&key, &format!("`{name}`"));
        members(&mut maker, &key);
        confuse(&mut maker, &key);
    }
    made
}

/// Puts each value's look-alike in its place, and strips the fixed text around a value.
fn confuse(maker: &mut Maker<'_>, key: &str) {
    match maker.manifest.get(key) {
        Some(Value::Object(table)) => table.keys().for_each(|name| confuse(maker, &format!("{key}.{name}"))),
        Some(Value::Array(items)) => (0..items.len()).for_each(|index| confuse(maker, &format!("{key}.{index}"))),
        Some(Value::String(text)) => {
            for (one, other) in CONFUSED.into_iter().flat_map(|(left, right)| [(left, right), (right, left)]) {
                if text.contains(one) {
                    maker.change(key, text.replace(one, other).into());
                }
            }
            if let Some((_, last)) = text.rsplit_once('{').filter(|(before, _)| !before.is_empty()) {
                maker.change(key, format!("{{{last}").into());
            }
        }
        _ => {}
    }
}
