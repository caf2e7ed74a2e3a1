//! Images and files in a message.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use base64::read::DecoderReader;
use base64::write::EncoderStringWriter;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result, codes};

/// An image or a file. It has either `data` or a `url`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an image or file: an object with media_type, and data or url")]
#[non_exhaustive]
pub struct Media {
    /// One of [`Media::TYPES`].
    pub media_type: String,
    /// A file's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its bytes in base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Arc<str>>,
    /// Where the provider fetches it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Media {
    /// The media types that can be sent.
    pub const TYPES: &[&str] = &["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];
    /// The most bytes that one may have.
    pub const MOST_BYTES: u64 = 32 << 20;

    /// These bytes.
    pub fn bytes(media_type: impl Into<String>, bytes: &[u8]) -> Self {
        Self { media_type: media_type.into(), data: Some(BASE64_STANDARD.encode(bytes).into()), url: None, name: None }
    }

    /// What the provider fetches from a URL.
    pub fn url(media_type: impl Into<String>, url: impl Into<String>) -> Self {
        Self { media_type: media_type.into(), data: None, url: Some(url.into()), name: None }
    }

    /// Names a file.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Reads an image or a PDF. Its type is taken from its bytes, since names often lie.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (label, unreadable) = (path.display().to_string(), |error| Error::io("read", path, error));
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        check_size(&label, size)?;
        // A pipe has no size until it is read.
        let mut file = BufReader::new(file.take(Self::MOST_BYTES + 1));
        let media_type = infer::get(file.fill_buf().map_err(unreadable)?).map(|kind| kind.mime_type());
        let media_type = check_type(&label, media_type)?;
        let mut encoder =
            EncoderStringWriter::from_consumer(String::with_capacity(size as usize / 3 * 4 + 4), &BASE64_STANDARD);
        check_size(&label, io::copy(&mut file, &mut encoder).map_err(unreadable)?)?;
        let mut media = Self::bytes(media_type, &[]);
        media.data = Some(encoder.into_inner().into());
        media.name = path.file_name().filter(|_| !media.is_image()).map(|name| name.to_string_lossy().into_owned());
        Ok(media)
    }

    /// Whether it is an image, and not a file.
    pub fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }

    /// The part of its media type after `/`.
    #[doc(hidden)]
    pub fn format(&self) -> &str {
        self.media_type.rsplit('/').next().unwrap_or_default()
    }

    /// Its name. A file that was given none gets one, which some providers need.
    pub(crate) fn name_to_send(&self) -> Option<String> {
        self.name.clone().or_else(|| (!self.is_image()).then(|| format!("document.{}", self.format())))
    }

    /// Refuses what can't be sent. `label` names it in the error.
    pub(crate) fn check(&self, label: &str) -> Result<()> {
        check_type(label, Some(&self.media_type))?;
        let (fault, remedy) = match (&self.data, &self.url) {
            (Some(data), None) => {
                match io::copy(&mut DecoderReader::new(data.as_bytes(), &BASE64_STANDARD), &mut io::sink()) {
                    Ok(0) => ("is empty".to_owned(), "put its bytes in `data`, as base64"),
                    Ok(size) => return check_size(label, size),
                    Err(error) => (
                        format!("has `data` that isn't base64: {error}"),
                        "give bare, padded base64: no `data:` before it, and no line breaks",
                    ),
                }
            }
            (None, Some(url)) if Url::parse(url).is_ok_and(|url| url.has_host()) => return Ok(()),
            (None, Some(_)) => ("has a `url` without a host".to_owned(), "give a whole URL, or its base64 as `data`"),
            _ => ("must have either `data` or `url`".to_owned(), "give one of them"),
        };
        Err(Error::new(codes::AI_BAD_CALL, format!("{label} {fault}")).remedy(remedy))
    }
}

fn check_size(label: &str, size: u64) -> Result<()> {
    if size <= Media::MOST_BYTES {
        return Ok(());
    }
    let message = format!("{label} is over the limit of {} MiB for an image or file", Media::MOST_BYTES >> 20);
    Err(Error::new(codes::AI_BAD_CALL, message).remedy("make it smaller, or give it by URL"))
}

fn check_type<'a>(label: &str, media_type: Option<&'a str>) -> Result<&'a str> {
    media_type.filter(|media_type| Media::TYPES.contains(media_type)).ok_or_else(|| {
        let message = match media_type {
            Some(other) => format!("{label} has the type {other}, which can't be sent"),
            None => format!("{label} is of an unknown type"),
        };
        Error::new(codes::AI_BAD_CALL, message).remedy(format!("send one of {}", Media::TYPES.join(", ")))
    })
}
