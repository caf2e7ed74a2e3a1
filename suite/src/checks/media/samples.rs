//! Images and files to send.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use wireproof_mapping::{Call, Media, StandardCall};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Image,
    File,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Self::Image { "image" } else { "file" }
    }

    pub fn standard(self) -> StandardCall {
        if self == Self::Image { StandardCall::Image } else { StandardCall::File }
    }

    pub fn media_type(self) -> &'static str {
        if self == Self::Image { "image/png" } else { "application/pdf" }
    }

    /// The check that its others build on.
    pub fn first_check(self) -> String {
        format!("media.{}.bytes", self.name())
    }
}

/// One dot, in each of the other types. Libraries tell a type by its bytes, and some decode them.
const DOTS: [(&str, &[u8]); 3] = [
    ("image/jpeg", include_bytes!("dot.jpg")),
    ("image/gif", include_bytes!("dot.gif")),
    ("image/webp", include_bytes!("dot.webp")),
];

/// A sound image or file of this type, followed by `extra` bytes from `seed`, which readers of each type pass over.
pub(super) fn sample(media_type: &str, seed: u64, extra: usize) -> Media {
    let standard = [Kind::Image, Kind::File].into_iter().flat_map(|kind| kind.standard().call().messages);
    let standard = standard.flat_map(|message| message.media).find(|media| media.media_type == media_type);
    let dot = || DOTS.iter().find(|(own, _)| *own == media_type).map(|(_, bytes)| bytes.to_vec());
    let mut bytes =
        standard.and_then(|media| BASE64_STANDARD.decode(&*media.data?).ok()).or_else(dot).unwrap_or_default();
    let start = bytes.len();
    bytes.resize(start + extra, 0);
    fastrand::Rng::with_seed(seed).fill(bytes.split_at_mut(start).1);
    let media = Media::bytes(media_type, &bytes);
    // A name with a dot and a space, as real ones have.
    if media.is_image() { media } else { media.named(format!("Report {}.pdf", seed % 1000)) }
}

/// A question about the one word in an image or file, and that word. A blind model may well guess a colour.
pub(super) fn with_a_word(kind: Kind) -> (Call, &'static str) {
    let mut call = kind.standard().call();
    if kind == Kind::File {
        return (call, "lighthouse");
    }
    let image = Media::bytes(kind.media_type(), include_bytes!("word.png"));
    call.messages = Call::generate("What is the one word in this image?").media(image).messages;
    (call, "anchor")
}
