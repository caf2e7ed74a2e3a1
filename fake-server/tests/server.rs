//! The bytes that the server puts on the wire.
#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use wireproof_fake_server::{End, FakeServer, Gate, HttpReply, MAX_REQUEST_BYTES, Received};

const POST: &str = "POST /chat?a=1 HTTP/1.1\r\nx-test: yes\r\nconnection: close\r\ncontent-length: 2\r\n\r\nhi";

fn send(server: &FakeServer, request: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(request.as_ref()).unwrap();
    stream
}

fn read_all(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn read_until(stream: &mut TcpStream, ending: &str) {
    let mut seen = Vec::new();
    while !seen.ends_with(ending.as_bytes()) {
        let mut byte = [0];
        stream.read_exact(&mut byte).unwrap();
        seen.extend(byte);
    }
}

fn wire(reply: HttpReply) -> String {
    let server = FakeServer::start(reply).unwrap();
    read_all(send(&server, POST))
}

#[test]
fn a_lone_send_has_a_length_and_several_are_chunks() {
    let whole = wire(HttpReply::new(201).header("x-a", "b").send("abc"));
    assert_eq!(whole, "HTTP/1.1 201 Created\r\nx-a: b\r\nconnection: close\r\ncontent-length: 3\r\n\r\nabc");
    let chunked = wire(HttpReply::new(200).send("a").send("").pause(Duration::from_millis(1)).send("bc").send("d"));
    assert!(chunked.ends_with("chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n1\r\nd\r\n0\r\n\r\n"), "{chunked}");
}

#[test]
fn an_abort_first_delivers_all_that_came_before() {
    assert!(wire(HttpReply::new(200).end(End::Abort)).ends_with("chunked\r\n\r\n"));
    // More than the socket's buffers hold.
    let large = "x".repeat(8 << 20);
    let sent = wire(HttpReply::new(200).send(large.clone()).send("y").end(End::Abort));
    assert!(sent.ends_with(&format!("800000\r\n{large}\r\n1\r\ny\r\n")));
}

#[test]
fn a_gate_holds_one_reply_back_and_no_other() {
    let gate = Gate::new();
    let server = FakeServer::start(HttpReply::new(200).send("a").hold(gate.clone()).send("b")).unwrap();
    let mut held = send(&server, POST);
    read_until(&mut held, "1\r\na\r\n");
    server.set_responder(HttpReply::new(204));
    assert!(read_all(send(&server, POST)).starts_with("HTTP/1.1 204"));
    held.set_nonblocking(true).unwrap();
    assert_eq!(held.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    held.set_nonblocking(false).unwrap();
    gate.open();
    assert_eq!(read_all(held), "1\r\nb\r\n0\r\n\r\n");
}

#[tokio::test]
async fn dropping_the_server_ends_a_hanging_reply() {
    let server = FakeServer::start(HttpReply::new(200).send("a").end(End::Hang)).unwrap();
    let mut stream = send(&server, POST);
    read_until(&mut stream, "1\r\na\r\n");
    drop(server);
    assert_eq!(read_all(stream), "");
}

#[test]
fn requests_are_journalled_whole() {
    let server = FakeServer::start(|request: &Received| HttpReply::new(200).send(request.body.clone())).unwrap();
    read_all(send(&server, POST));
    let chunked = "PUT / HTTP/1.1\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n1\r\nc\r\n0\r\n\r\n";
    assert!(read_all(send(&server, chunked)).ends_with("abc"));
    let journal = server.take_journal();
    let seen: Vec<_> = journal.iter().map(|r| (&*r.method, &*r.target, r.header("x-test"), &*r.body)).collect();
    assert_eq!(seen, [("POST", "/chat?a=1", Some("yes"), &b"hi"[..]), ("PUT", "/", None, b"abc")]);
    assert!(server.take_journal().is_empty());
}

#[test]
fn a_request_over_the_limit_is_refused() {
    let server = FakeServer::start(HttpReply::new(200)).unwrap();
    let size = MAX_REQUEST_BYTES + 1;
    read_until(&mut send(&server, format!("POST / HTTP/1.1\r\ncontent-length: {size}\r\n\r\n")), "HTTP/1.1 413");
    let head = format!("POST / HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n{size:x}\r\n");
    read_until(&mut send(&server, [head.into_bytes(), vec![b'x'; size]].concat()), "HTTP/1.1 413");
    assert!(server.take_journal().is_empty());
}

#[test]
fn a_reply_that_http_cannot_carry_is_a_complaint() {
    for reply in [HttpReply::new(1000), HttpReply::new(200).header("a", "b\r\nc: d")] {
        let sent = wire(reply);
        assert!(sent.starts_with("HTTP/1.1 500") && sent.contains("can't be sent"), "{sent}");
    }
}

#[tokio::test]
async fn http2_is_spoken_without_tls_and_an_abort_breaks_only_its_own_stream() {
    use http_body_util::{BodyExt, Empty};
    use hyper_util::rt::{TokioExecutor, TokioIo};

    let respond = |request: &Received| {
        HttpReply::new(200).send("a").end(if request.target == "/abort" { End::Abort } else { End::Complete })
    };
    let server = FakeServer::start(respond).unwrap();
    let socket = TokioIo::new(tokio::net::TcpStream::connect(server.address()).await.unwrap());
    let (mut sender, connection) = hyper::client::conn::http2::handshake(TokioExecutor::new(), socket).await.unwrap();
    tokio::spawn(connection);
    for (path, is_whole) in [("/abort", false), ("/whole", true)] {
        let request = http::Request::get(format!("http://localhost{path}")).body(Empty::<bytes::Bytes>::new()).unwrap();
        let whole = async { sender.send_request(request).await?.into_body().collect().await };
        assert_eq!(whole.await.is_ok(), is_whole, "{path}");
    }
}
