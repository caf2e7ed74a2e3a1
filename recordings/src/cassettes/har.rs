//! HAR, from browsers, proxies and Polly.js.

use super::exchange::Entry;
use super::node::Node;
use super::{Exchange, Tool, body, fields};

pub(super) fn read(document: &Node) -> Option<(Tool, Vec<Entry>)> {
    Some((Tool::Har, document.get("log")?.get("entries")?.list()?.iter().map(exchange).collect()))
}

fn exchange(entry: &Node) -> Entry {
    let request = entry.get("request").ok_or("it has no request")?;
    let response = entry.get("response").ok_or("it has no response")?;
    let content = response.get("content");
    let mut headers = fields::headers(response.get("headers"));
    if fields::header(&headers, "content-type").is_none()
        && let Some(mime) = content.and_then(|content| content.get("mimeType")).and_then(Node::text)
    {
        headers.push(("content-type".to_owned(), mime.to_owned()));
    }
    let encoded = fields::header(&headers, "content-encoding").is_some();
    Ok(Exchange {
        method: fields::method(request.get("method"))?,
        url: request.get("url").and_then(Node::text).ok_or("its request has no URL")?.to_owned(),
        request_headers: fields::headers(request.get("headers")),
        request_body: chunks(request.get("postData"), false)?.concat(),
        status: response.get("status").and_then(fields::status).ok_or("the request got no response")?,
        chunks: chunks(content, encoded)?,
        headers,
        date: entry.get("startedDateTime").and_then(Node::text).and_then(fields::date),
    })
}

fn chunks(content: Option<&Node>, has_content_encoding: bool) -> Result<Vec<Vec<u8>>, String> {
    let Some(content) = content else { return Ok(Vec::new()) };
    let Some(text) = content.get("text").and_then(Node::text) else {
        return match content.get_any(&["_file", "_sha1"]) {
            Some(_) => Err("its body is in another file; export the HAR with its content embedded".to_owned()),
            None => Ok(Vec::new()),
        };
    };
    // Polly.js writes a binary or compressed body as a JSON list of chunks: base64 now, hex before version 6.
    let listed = || serde_json::from_str::<Vec<String>>(text).ok();
    let parts = || listed().unwrap_or_else(|| vec![text.to_owned()]);
    let decode = |parts: Vec<String>, with: fn(&str) -> Option<Vec<u8>>| {
        parts.iter().map(|part| with(part)).collect::<Option<Vec<_>>>()
    };
    if content.get("encoding").and_then(Node::text) == Some("base64") {
        return decode(parts(), body::base64).ok_or_else(|| "its body isn't base64".to_owned());
    }
    if content.get("_isBinary").and_then(Node::text) == Some("true") {
        return decode(parts(), body::hex).ok_or_else(|| "its body isn't hex".to_owned());
    }
    let unlabelled = has_content_encoding.then(listed).flatten().filter(|parts| !parts.is_empty());
    let unlabelled = unlabelled.and_then(|parts| decode(parts.clone(), body::hex).or(decode(parts, body::base64)));
    Ok(unlabelled.unwrap_or_else(|| vec![text.as_bytes().to_vec()]))
}
