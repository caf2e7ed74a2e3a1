//! The capability that an imported exchange is evidence for.

use serde_json::Value;
use wireproof_mapping::manifest::Manifest;
use wireproof_mapping::{Capability, Endpoint, Mapping, Operation, Place};
use wireproof_recordings::Recording;

use crate::{propose, stored};

/// One that the package fills. `tools` comes before `media`, since only tools change how a reply is read.
pub(super) fn of(manifest: &Manifest, mapping: &Mapping, endpoint: &Endpoint, recording: &Recording) -> Capability {
    if endpoint.operation == Operation::Embed {
        return Capability::Ai;
    }
    let (mut has_tools, mut has_media) = (false, false);
    if let Some((reads, body)) = mapping.wire.reads.as_ref().zip(recording.request.body.as_ref()) {
        // One of the provider's own tools has no parameters, and needs nothing of `tools` to be read.
        has_tools = select(&reads.tools.at, body).any(|tool| select(&reads.tools.parameters, tool).next().is_some());
        for turn in select(&reads.turns, body) {
            has_tools |= !reads.results.each.select(turn).is_empty();
            has_media |= select(&reads.media.at, turn).next().is_some();
        }
    }
    if let Some(root) = stored::root(endpoint, &recording.response) {
        has_tools |= propose::calls_a_tool(&root);
        has_tools |= endpoint.calls.iter().any(|calls| select(&calls.fragments.at, &root).next().is_some());
    }
    if has_tools && manifest.is_filling(Capability::Tools) {
        Capability::Tools
    } else if has_media && manifest.is_filling(Capability::Media) {
        Capability::Media
    } else {
        Capability::Ai
    }
}

fn select<'a>(places: &'a [Place], root: &'a Value) -> impl Iterator<Item = &'a Value> {
    places.iter().flat_map(|place| place.select(root)).filter(|value| !value.is_null())
}
