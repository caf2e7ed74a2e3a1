//! Whether the images and files that were read are those of the call.

use serde_json::json;
use wireproof_mapping::{Call, Media, StandardCall};
use wireproof_stand_in::{ReadMedia, RecordedWire};

use super::shared::{differs_at, holds_somewhere};
use crate::finding::Verdict;
use crate::observation::Observation;
use crate::target::Target;

const KEY: &str = "ai.generate.turns.user";

/// Whether two texts are the same base64, where the provider takes either alphabet, padded or not.
pub(crate) fn same_base64(made: &str, sent: &str, takes_url_safe: bool) -> bool {
    let plain = |text: &str| text.trim_end_matches('=').replace('-', "+").replace('_', "/");
    made == sent || (takes_url_safe && plain(made) == plain(sent))
}

/// How the mapping that knows the provider writes a standard image or file, as the provider reads that.
fn usual_form(wire: &RecordedWire, standard: StandardCall) -> Option<ReadMedia> {
    let request = wire.reader()?.request(&standard.call().model("any")).ok()?;
    let read = wire.read_call(wire.endpoint(standard.operation())?, &request.path, &request.body)?;
    read.turns.into_iter().flat_map(|turn| turn.media).next()
}

/// Each keeps its bytes or URL, its type and its order. `follows_text`: it must also come after its message's text.
pub(crate) fn same_media(target: &Target, observed: &Observation, call: &Call, follows_text: bool) -> Verdict<()> {
    let made = Vec::from_iter(call.messages.iter().flat_map(|message| &message.media));
    let wire = target.reading_wire(call.op);
    let Some(reads) = wire.reads().filter(|reads| reads.has_media()) else {
        let sources = made.iter().filter_map(|media| media.data.as_deref().or(media.url.as_deref()));
        return holds_somewhere(KEY, observed, &Vec::from_iter(sources.map(|source| ("the image or file", source))));
    };
    let [image, file] = [StandardCall::Image, StandardCall::File].map(|standard| usual_form(wire, standard));
    let rejected = observed
        .rejection()
        .zip(observed.requests().last())
        .and_then(|(_, request)| wire.read_call(wire.endpoint(call.op)?, &request.target, &observed.body));
    for read in observed.read_calls().iter().chain(&rejected) {
        let sent = Vec::from_iter(read.turns.iter().flat_map(|turn| &turn.media));
        if sent.len() != made.len() && observed.rejection().is_none() {
            let detail =
                format!("the {} request has {} of the call's {} images and files", call.op, sent.len(), made.len());
            return Err(differs_at(KEY, observed, detail, &json!(made.len()), &json!(sent.len())));
        }
        for ((own, sent), number) in made.iter().zip(sent).zip(1..) {
            let (noun, forms) = if own.is_image() { ("image", [&image, &file]) } else { ("file", [&file, &image]) };
            let fault = difference(own, sent, forms.map(Option::as_ref), reads.url_safe_base64).or_else(|| {
                (follows_text && sent.is_before_text).then(|| "comes before its message's text".to_owned())
            });
            if let Some(fault) = fault {
                let made = json!({ "media_type": own.media_type, "url": own.url, "length": own.data.as_ref().map(|data| data.len()) });
                let read = json!({ "media_type": sent.media_type.as_ref().or(own.url.as_ref().map(|_| &own.media_type)), "url": sent.url, "length": sent.data.as_ref().map(String::len) });
                return Err(differs_at(
                    KEY,
                    observed,
                    format!("{noun} {number} of the {} request {fault}", call.op),
                    &made,
                    &read,
                ));
            }
        }
    }
    Ok(())
}

/// `forms` are the usual one of its own kind, and that of the other kind.
fn difference(made: &Media, sent: &ReadMedia, forms: [Option<&ReadMedia>; 2], takes_url_safe: bool) -> Option<String> {
    let [usual, of_other_kind] = forms;
    let is_its_type = |sent: &String| *sent == made.media_type || sent == made.format();
    let Some(data) = &made.data else {
        return match &sent.media_type {
            _ if sent.url != made.url => Some("doesn't have its URL".to_owned()),
            Some(other) if !is_its_type(other) => Some(format!("has the type {other}, and not {}", made.media_type)),
            _ => None,
        };
    };
    Some(match usual {
        Some(usual) if usual.is_data_url && !sent.is_data_url => {
            "isn't a data URL, which the provider needs".to_owned()
        }
        Some(usual) if sent.is_data_url && !usual.is_data_url => {
            "is a data URL, where the provider takes bare base64".to_owned()
        }
        Some(usual)
            if sent.source != usual.source && of_other_kind.is_some_and(|other| other.source == sent.source) =>
        {
            format!("is sent as {}", if made.is_image() { "a file" } else { "an image" })
        }
        _ if !sent.data.as_ref().is_some_and(|sent| same_base64(data, sent, takes_url_safe)) => {
            "has other bytes".to_owned()
        }
        _ => match &sent.media_type {
            Some(other) if !is_its_type(other) => format!("has the type {other}, and not {}", made.media_type),
            None if usual.is_some_and(|usual| usual.media_type.is_some()) => "has no media type".to_owned(),
            _ => return None,
        },
    })
}
