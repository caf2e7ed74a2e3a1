//! Requests that a web page from elsewhere makes a browser send to loopback.

use wireproof::serve::Server;
use wireproof_fake_server::{FakeServer, HttpReply};

use crate::client::{Serving, chat, http};
use crate::support::Sandbox;

const FOREIGN: [(&str, &str); 4] = [
    ("host", "other.example:80"),
    ("origin", "https://other.example"),
    ("origin", "null"),
    ("sec-fetch-site", "cross-site"),
];

/// The statuses of a call, and of a look at the journal.
async fn visit(host: &str, (name, value): (&str, &str)) -> [u16; 2] {
    let call = http().post(format!("{host}/chat/completions")).body(chat("Hi").to_string());
    let look = http().get(format!("{host}/_wireproof/requests"));
    let status = async |request: reqwest::RequestBuilder| request.header(name, value).send().await.unwrap().status();
    [status(call).await.as_u16(), status(look).await.as_u16()]
}

#[tokio::test]
async fn a_recorder_forwards_nothing_for_a_stranger_unless_it_is_allowed() {
    let (sandbox, upstream) = (Sandbox::new(), FakeServer::start(HttpReply::new(200)).unwrap());
    let record = ["--record", "tapes", "--upstream", &upstream.origin()];
    let serving = Serving::start(&sandbox, &record);
    for header in FOREIGN {
        assert_eq!(visit(&serving.host, header).await, [403, 403], "{header:?}");
    }
    assert!(upstream.take_journal().is_empty());
    for header in [("host", "LocalHost:1"), ("host", "[::1]:1"), ("origin", "http://app.localhost:3000")] {
        assert_eq!(visit(&serving.host, header).await, [200, 200], "{header:?}");
    }

    let serving = Serving::start(
        &sandbox,
        &[&record[..], &["--allow-origin", "https://other.example", "--allow-origin", "*.test"]].concat(),
    );
    assert_eq!(visit(&serving.host, ("origin", "http://app.test")).await, [200, 200]);
    for (header, status) in FOREIGN.into_iter().zip([200, 200, 403, 403]) {
        assert_eq!(visit(&serving.host, header).await, [status; 2], "{header:?}");
    }
}

#[tokio::test]
async fn any_page_may_call_a_scripted_server_but_not_control_it() {
    let server = Server::package("openai").unwrap();
    assert_eq!(visit(server.host(), FOREIGN[0]).await, [403, 403]);
    assert_eq!(visit(server.host(), FOREIGN[1]).await, [200, 403]);
}
