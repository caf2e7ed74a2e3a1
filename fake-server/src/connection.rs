//! One client's connection: requests in, replies out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::request::Parts as Head;
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response, StatusCode, Version};
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};

use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::net::TcpStream;

use crate::body::Playing;
use crate::reply::Parts;
use crate::shared::Shared;
use crate::socket::{AbortSwitch, Socket};
use crate::{HttpReply, Received, cors};

/// The size in bytes above which a request's body is refused with 413.
pub const MAX_REQUEST_BYTES: usize = 64 * 1024 * 1024;

/// How much room is made for a body on the word of its `content-length`.
const ROOM_AHEAD: usize = 1024 * 1024;

/// How long the rest of a refused body is read and thrown away.
const DRAIN_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn serve(stream: TcpStream, shared: Arc<Shared>) {
    // Without it the chunks are late, but still right.
    let _ = stream.set_nodelay(true);
    let abort = AbortSwitch::default();
    let socket = TokioIo::new(Socket { stream, abort: abort.clone() });
    let service = service_fn(move |request| answer(request, Arc::clone(&shared), abort.clone()));
    // Some SDKs speak only HTTP/2, even without TLS.
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().auto_date_header(false).writev(false);
    builder.http2().auto_date_header(false);
    // A client that leaves or speaks nonsense ends its own connection, and no other.
    let _ = builder.serve_connection(socket, service).await;
}

async fn answer(
    request: Request<Incoming>,
    shared: Arc<Shared>,
    abort: AbortSwitch,
) -> hyper::Result<Response<Playing>> {
    let (head, body) = request.into_parts();
    // Other requests may share an HTTP/2 connection, so there only the stream is broken.
    let abort = (head.version != Version::HTTP_2).then_some(abort);
    let reply = match read_body(body).await? {
        Some(body) => shared.respond(Received {
            method: head.method.as_str().to_owned(),
            target: target(&head, &shared),
            headers: head.headers,
            body,
            at: Instant::now(),
            package: None,
            scrubber: None,
        }),
        None => HttpReply::complaint(413, "request_too_large", "the request's body is over the limit of 64 MiB")
            .header("connection", "close"),
    };
    let (reply, relayed) = match reply.relay {
        Some(relay) => {
            let (mut head, relayed) = relay.head().await;
            head.headers.retain(|(name, _)| !cors::is_permission(name));
            head.headers.extend(reply.headers);
            (head, relayed)
        }
        None => (reply, None),
    };
    Ok(response(reply, relayed, abort))
}

/// The path and query, or the whole URL or host where a client takes this server for a proxy.
fn target(Head { uri, version, .. }: &Head, shared: &Shared) -> String {
    // In HTTP/2 every request names its host.
    let is_own = *version == Version::HTTP_2 || uri.authority().is_none_or(|own| *own == *shared.address.to_string());
    uri.path_and_query().filter(|_| is_own).map_or_else(|| uri.to_string(), |target| target.as_str().to_owned())
}

/// The whole body, or none if it is over the limit.
async fn read_body(mut body: Incoming) -> hyper::Result<Option<Bytes>> {
    let mut whole = Vec::with_capacity(usize::try_from(body.size_hint().lower()).unwrap_or(0).min(ROOM_AHEAD));
    while body.size_hint().lower().saturating_add(whole.len() as u64) <= MAX_REQUEST_BYTES as u64 {
        let Some(frame) = body.frame().await.transpose()? else { return Ok(Some(whole.into())) };
        whole.extend_from_slice(&frame.into_data().unwrap_or_default());
    }
    // Closing with bytes unread would reset the connection before the client had seen why.
    tokio::spawn(tokio::time::timeout(DRAIN_TIME, async move { while let Some(Ok(_)) = body.frame().await {} }));
    Ok(None)
}

fn response(reply: HttpReply, relayed: Option<Parts>, abort: Option<AbortSwitch>) -> Response<Playing> {
    match head(reply.status, reply.headers) {
        Ok((status, headers)) => {
            let mut response = Response::new(Playing::new(reply.steps, relayed, reply.end, abort));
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
