//! The checks of the capability `media`. Those of images and of files are the same but for their kind.

mod evidence;
mod generated;
mod live;
mod samples;
mod sending;

use wireproof_mapping::Level::{Minimum, Standard, Strict};

use self::samples::Kind::{File, Image};
use crate::check::{Check, Need};

pub(super) const AREAS: &[&[Check]] = &[CHECKS, evidence::CHECKS, generated::CHECKS];

const IN_ORDER: &str = "write `{parts}` in `turns.user.as`";
const AFTER_TEXT: &str = "send each message's media in that message, after its text and in their order";
const BY_URL: &str = "pass the URL on, or refuse it with the code `ai.unsupported`";

const CHECKS: &[Check] = &[
    Check::new("media.image.bytes", Minimum)
        .because("A PNG reaches the provider with its bytes and its media type, in the form that the wire takes, whole and streamed. Live, the model reads a word in one.")
        .mend("write `{data}` and `{media_type}` in `turns.user.image`, as the provider reads them")
        .mend_adapter("send the image's base64 unchanged, with its own media type, in the form that the provider takes")
        .mend_endpoint("pass an image on unchanged, with its own media type, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::bytes(target, Image)))
        .without_upstream(|target| Box::pin(live::reads_the_word(target, Image)))
        .decides_case(),
    Check::new("media.image.not_dropped", Standard)
        .because("An image that a real host accepts reaches the model: its word is read, or it adds to the input tokens and its colour is told. A host that drops it answers blind, with a 200.")
        .mend("use a model that sees, or send the image where this host reads it")
        .mend_endpoint("answer an image with a 400 when the model can't see")
        .needs(&[Need::RealHost])
        .runs(|target| Box::pin(live::is_not_dropped(target)))
        .spends(2)
        .decides_case(),
    Check::new("media.image.types", Standard)
        .because("A JPEG, a GIF and a WebP each keep their own media type. Providers reject an image whose type isn't that of its bytes.")
        .mend("write `{media_type}` or `{format}` in `turns.user.image`, and no fixed type")
        .mend_adapter("send each image's own `media_type`")
        .mend_endpoint("send each image under its own media type")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::types(target))),
    Check::new("media.image.place", Standard)
        .because("Each image stays in its own message, after that message's text and in its order, in earlier turns and without any text too.")
        .mend(IN_ORDER)
        .mend_adapter(AFTER_TEXT)
        .mend_endpoint("keep each message's images and files in that message, after its text and in their order")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::place(target, Image))),
    Check::new("media.image.beside", Standard)
        .because("An image is still sent when the call also has a schema, or offers tools. Libraries often build those requests by another path.")
        .mend(IN_ORDER)
        .mend_adapter("send a message's media whatever else the call has")
        .mend_endpoint("send a message's images whatever else the request has")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::beside(target))),
    Check::new("media.image.url", Standard)
        .because("An image by URL reaches the provider as that URL, or is refused. It is never dropped, nor sent as if it were bytes.")
        .mend("write `{url}` in `turns.user.image_url`, or remove that so that it is refused")
        .mend_adapter(BY_URL)
        .mend_endpoint("pass the URL on, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::url(target, Image))),
    Check::new("media.image.large", Strict)
        .because("An image of the size of a photograph arrives whole, and unchanged.")
        .mend("write `{data}` once in `turns.user.image`")
        .mend_adapter("read a call's line whatever its length, and send the base64 as it is")
        .mend_endpoint("take a request of some megabytes, and pass its base64 on as it is")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::large(target))),
    Check::new("media.file.bytes", Minimum)
        .because("A PDF reaches the provider as a file, with its bytes and its media type, or is refused. Live, the model reads its word.")
        .mend("write `{data}` and `{media_type}` in `turns.user.file`, or remove that so that files are refused")
        .mend_adapter("send the file as the provider takes one, or refuse it with the code `ai.unsupported`")
        .mend_endpoint("pass a file on unchanged, as a file, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::bytes(target, File)))
        .without_upstream(|target| Box::pin(live::reads_the_word(target, File)))
        .decides_case(),
    Check::new("media.file.place", Standard)
        .because("Each file stays in its own message, after that message's text and in its order, in earlier turns too.")
        .mend(IN_ORDER)
        .mend_adapter(AFTER_TEXT)
        .mend_endpoint("keep each message's images and files in that message, after its text and in their order")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::place(target, File))),
    Check::new("media.file.url", Standard)
        .because("A file by URL reaches the provider as that URL, or is refused.")
        .mend("write `{url}` in `turns.user.file_url`, or remove that so that it is refused")
        .mend_adapter(BY_URL)
        .mend_endpoint("pass the URL on, or turn the request down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(sending::url(target, File))),
];
