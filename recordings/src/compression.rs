//! Undoing a `content-encoding`.

use std::io::{self, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::Error;

/// The size in bytes above which a decompressed body is refused.
pub const MAX_BODY_BYTES: usize = 64 * 1024 * 1024;

/// Undoes a `content-encoding`: `gzip`, `deflate`, `br`, `zstd`, `identity`, or a list of them.
pub fn decompress(encoding: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut body = bytes.to_vec();
    for coding in encoding.rsplit(',').map(|coding| coding.trim().to_ascii_lowercase()) {
        let packed = body.as_slice();
        let unpacked = match coding.as_str() {
            "" | "identity" => continue,
            _ if packed.is_empty() => continue,
            "gzip" | "x-gzip" => read_capped(MultiGzDecoder::new(packed)),
            // Some servers leave out the zlib wrapper that the standard asks for.
            "deflate" => read_capped(ZlibDecoder::new(packed)).or_else(|_| read_capped(DeflateDecoder::new(packed))),
            "br" => read_capped(brotli_decompressor::Decompressor::new(packed, 16 * 1024)),
            "zstd" => read_zstd(packed),
            _ => {
                return Err(Error::new(format!("the body has the unknown content-encoding `{coding}`"))
                    .with_remedy("ask the host for `accept-encoding: identity`"));
            }
        };
        body = unpacked.map_err(|error| Error::new(format!("the body is not valid {coding}: {error}")))?;
        if body.len() > MAX_BODY_BYTES {
            return Err(Error::new("the decompressed body is over the limit of 64 MiB"));
        }
    }
    Ok(body)
}

/// Reads until just past the limit.
fn read_capped(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    reader.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut body)?;
    Ok(body)
}

/// A body may be several frames, and the decoder stops after one.
fn read_zstd(mut packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    while !packed.is_empty() && body.len() <= MAX_BODY_BYTES {
        body.extend(read_capped(StreamingDecoder::new(&mut packed).map_err(io::Error::other)?)?);
    }
    Ok(body)
}
