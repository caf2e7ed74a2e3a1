//! httpmock's recordings: one YAML document per exchange, a `when` and a `then`.

use super::exchange::Entry;
use super::node::Node;
use super::{Exchange, Tool, body, fields};

pub(super) fn read(document: &Node) -> Option<(Tool, Vec<Entry>)> {
    Some((Tool::Httpmock, vec![exchange(document.get("when")?, document.get("then")?)]))
}

fn exchange(when: &Node, then: &Node) -> Entry {
    let text = |name| when.get(name).and_then(Node::text);
    let mut url = String::new();
    if let Some(host) = text("host") {
        let port = text("port").map(|port| format!(":{port}")).unwrap_or_default();
        url = format!("{}://{host}{port}", text("scheme").unwrap_or("https"));
    }
    url.push_str(text("path").ok_or("it matches no exact path")?);
    let query = fields::pairs(when.get("query_param"));
    if !query.is_empty() {
        url.push('?');
        url.push_str(&url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish());
    }
    Ok(Exchange {
        method: fields::method(when.get("method"))?,
        url,
        request_headers: fields::headers(when.get("header")),
        request_body: stored_body(when)?,
        status: then.get("status").map_or(Some(200), fields::status).ok_or("its response has no status")?,
        headers: fields::headers(then.get("header")),
        chunks: vec![stored_body(then)?],
        date: None,
    })
}

fn stored_body(side: &Node) -> Result<Vec<u8>, String> {
    let not_base64 = || "its body isn't base64".to_owned();
    if side.get("body_from_file").is_some() {
        return Err("its body is in another file".to_owned());
    }
    if let Some(encoded) = side.get("body_base64").and_then(Node::text) {
        return body::base64(encoded).ok_or_else(not_base64);
    }
    match (side.get("body"), side.get("body_encoding").and_then(Node::text)) {
        (Some(stored), Some("base64")) => stored.text().and_then(body::base64).ok_or_else(not_base64),
        (Some(stored), _) => Ok(stored.bytes().map_or_else(|| body::json(stored), <[u8]>::to_vec)),
        (None, _) => Ok(side.get("json_body").map(body::json).unwrap_or_default()),
    }
}
