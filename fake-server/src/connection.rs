//! One client's connection: requests in, replies out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response, StatusCode, Uri};
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::body::Playing;
use crate::reply::Parts;
use crate::shared::Shared;
use crate::socket::{AbortSwitch, Socket};
use crate::{HttpReply, Received};

/// The size in bytes above which a request's body is refused with 413.
pub const MAX_REQUEST_BYTES: usize = 64 * 1024 * 1024;

/// How long the rest of a refused body is read and thrown away.
const DRAIN_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn serve(stream: TcpStream, shared: Arc<Shared>) {
    // Without it the chunks are late, but still right.
    let _ = stream.set_nodelay(true);
    let abort = AbortSwitch::default();
    let socket = TokioIo::new(Socket { stream, abort: abort.clone() });
    let service = service_fn(|request| answer(request, &shared, &abort));
    // A client that leaves or speaks nonsense ends its own connection, and no other.
    let _ = http1::Builder::new().auto_date_header(false).writev(false).serve_connection(socket, service).await;
}

async fn answer(request: Request<Incoming>, shared: &Shared, abort: &AbortSwitch) -> hyper::Result<Response<Playing>> {
    let (head, body) = request.into_parts();
    let reply = match read_body(body).await? {
        Some(body) => shared.respond(Received {
            method: head.method.as_str().to_owned(),
            target: target(&head.uri, shared),
            headers: head.headers,
            body,
            at: Instant::now(),
        }),
        None => HttpReply::complaint(413, "request_too_large", "the request's body is over the limit of 64 MiB")
            .header("connection", "close"),
    };
    let (reply, relayed) = match reply.relay {
        Some(relay) => relay.head().await,
        None => (reply, None),
    };
    Ok(response(reply, relayed, abort))
}

fn target(uri: &Uri, shared: &Shared) -> String {
    match uri.path_and_query() {
        Some(target) if uri.authority().is_none_or(|authority| *authority == *shared.address.to_string()) => {
            target.as_str().to_owned()
        }
        _ => uri.to_string(),
    }
}

/// The whole body, or none if it is over the limit.
async fn read_body(mut body: Incoming) -> hyper::Result<Option<Bytes>> {
    let mut whole = Vec::new();
    while body.size_hint().lower().saturating_add(whole.len() as u64) <= MAX_REQUEST_BYTES as u64 {
        let Some(frame) = body.frame().await.transpose()? else { return Ok(Some(whole.into())) };
        whole.extend_from_slice(&frame.into_data().unwrap_or_default());
    }
    // Closing with bytes unread would reset the connection before the client had seen why.
    tokio::spawn(tokio::time::timeout(DRAIN_TIME, async move { while let Some(Ok(_)) = body.frame().await {} }));
    Ok(None)
}

fn response(reply: HttpReply, relayed: Option<Parts>, abort: &AbortSwitch) -> Response<Playing> {
    match head(reply.status, reply.headers) {
        Ok((status, headers)) => {
            let mut response = Response::new(Playing::new(reply.steps, relayed, reply.end, abort.clone()));
            (*response.status_mut(), *response.headers_mut()) = (status, headers);
            response
        }
        Err(error) => {
            response(HttpReply::complaint(500, "bad_reply", &format!("the reply can't be sent: {error}")), None, abort)
        }
    }
}

fn head(status: u16, headers: Vec<(String, String)>) -> http::Result<(StatusCode, HeaderMap)> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        map.try_append(HeaderName::try_from(name)?, HeaderValue::try_from(value)?)?;
    }
    Ok((StatusCode::from_u16(status)?, map))
}
