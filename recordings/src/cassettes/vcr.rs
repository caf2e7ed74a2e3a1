//! The VCR family: vcrpy and its serializers, Ruby VCR, Betamax and go-vcr. They share one outline, a request
//! and a response each with headers and a body, and differ in how they spell them.

use super::exchange::Entry;
use super::node::Node;
use super::{Exchange, Tool, body, fields};

pub(super) fn read(document: &Node) -> Option<(Tool, Vec<Entry>)> {
    if let Some(interactions) = document.get("http_interactions") {
        return Some((Tool::RubyVcr, interactions.list()?.iter().map(interaction).collect()));
    }
    if let Some(interactions) = document.get("interactions") {
        let interactions = interactions.list()?;
        let go = interactions.iter().any(|one| one.get("response").is_some_and(|reply| reply.get("code").is_some()));
        return Some((if go { Tool::GoVcr } else { Tool::Vcrpy }, interactions.iter().map(interaction).collect()));
    }
    // vcrpy hands a custom serializer two parallel lists, and some write them as they come.
    let (requests, responses) = (document.get("requests")?.list()?, document.get("responses")?.list()?);
    let pairs = requests.iter().enumerate().map(|(index, request)| exchange(Some(request), responses.get(index)));
    Some((Tool::Vcrpy, pairs.collect()))
}

fn interaction(node: &Node) -> Entry {
    let mut exchange = exchange(node.get("request"), node.get("response"))?;
    exchange.date = node.get("recorded_at").and_then(Node::text).and_then(fields::date);
    Ok(exchange)
}

fn exchange(request: Option<&Node>, response: Option<&Node>) -> Entry {
    let request = request.ok_or("it has no request")?;
    let response = response.ok_or("it has no response")?;
    let status = [response.get_any(&["code", "status_code"]), response.get("status")]
        .into_iter()
        .flatten()
        .find_map(|status| fields::status(status.get("code").unwrap_or(status)));
    Ok(Exchange {
        method: fields::method(request.get("method"))?,
        url: request.get_any(&["uri", "url"]).and_then(Node::text).ok_or("its request has no URL")?.to_owned(),
        request_headers: fields::headers(request.get_any(&["headers", "_headers"])),
        request_body: stored_body(request)?.concat(),
        status: status.ok_or("its response has no status")?,
        headers: fields::headers(response.get("headers")),
        chunks: stored_body(response)?,
        date: None,
    })
}

fn stored_body(message: &Node) -> Result<Vec<Vec<u8>>, String> {
    if let Some(parsed) = message.get("parsed_body") {
        return Ok(vec![body::json(parsed)]);
    }
    // `content` is where older vcrpy kept an httpx response's body.
    message.get_any(&["body", "_body", "content"]).map_or(Ok(Vec::new()), chunks)
}

fn chunks(stored: &Node) -> Result<Vec<Vec<u8>>, String> {
    if let Some(bytes) = stored.bytes() {
        return Ok(vec![bytes.to_vec()]);
    }
    if let Some(parts) = stored.list().and_then(|parts| parts.iter().map(Node::bytes).collect::<Option<Vec<_>>>()) {
        return Ok(parts.into_iter().map(<[u8]>::to_vec).collect());
    }
    if let Some(encoded) = stored.get("base64_string").and_then(Node::text).filter(|text| !text.is_empty()) {
        return Ok(vec![body::base64(encoded).ok_or("its body isn't base64")?]);
    }
    if let Some(string) = stored.get("string") {
        return chunks(string);
    }
    // A pickled BytesIO: its buffer, then its position.
    if let Some(buffer) = stored.get("state").and_then(Node::list).and_then(<[Node]>::first).and_then(Node::bytes) {
        return Ok(vec![buffer.to_vec()]);
    }
    match (stored.get("type").and_then(Node::text), stored.get("content")) {
        (Some("json"), Some(content)) => Ok(vec![body::json(content)]),
        (Some("text"), Some(content)) => chunks(content),
        (Some("binary"), Some(Node::Bytes(bytes))) => Ok(vec![bytes.to_vec()]),
        (Some("binary"), Some(content)) => {
            let decoded = content.text().and_then(|text| body::hex(text).or_else(|| body::base64(text)));
            Ok(vec![decoded.ok_or("its body is neither hex nor base64")?])
        }
        (Some("none" | "json" | "text" | "binary"), None) => Ok(Vec::new()),
        _ if stored.members().iter().any(|(key, _)| matches!(key.text(), Some("string" | "base64_string"))) => {
            Ok(Vec::new())
        }
        // With aiohttp, vcrpy stores the `json=` argument itself.
        _ => Ok(vec![body::json(stored)]),
    }
}
