//! Batches that are over a provider's limit.

use serde_json::json;
use wireproof_fake_server::{FakeServer, HttpReply};

use crate::provider::{body, failure, vectors};
use crate::support::{KEY, Sandbox, app_toml, scripted};

const EMBED: [&str; 6] = ["ai", "embed", "a", "b", "c", "--json"];

fn two_at_a_time(replies: [HttpReply; 2]) -> (Sandbox, FakeServer) {
    let (app, server) = (Sandbox::new().env("TEST_KEY", KEY), scripted(replies));
    app.copy_package("openai", "acme", &[("most_texts = 2048", "most_texts = 2")]);
    app.write("wireproof.toml", app_toml("acme", &server.origin(), ""));
    app.run(&["package", "add", "./acme"]).exits(0);
    (app, server)
}

fn first_two() -> HttpReply {
    vectors(&[(1, &[2.0]), (0, &[1.0])])
}

#[test]
fn the_parts_come_back_as_one_reply_in_order_with_their_usage_summed() {
    let (app, server) = two_at_a_time([first_two(), vectors(&[(0, &[3.0])])]);
    let reply = app.run(&EMBED).exits(0).json();
    assert_eq!((&reply["vectors"], &reply["usage"]["input"]), (&json!([[1.0], [2.0], [3.0]]), &json!(4)));
    let sent = Vec::from_iter(server.take_journal().iter().map(|request| body(request)["input"].take()));
    assert_eq!(sent, [json!(["a", "b"]), json!(["c"])]);
}

#[test]
fn a_part_that_fails_or_doesnt_fit_fails_the_call_and_what_was_spent_is_booked() {
    let endings = [
        (failure(400, "Too long"), "starts with text 3 of 3", 2),
        (vectors(&[(0, &[3.0, 3.0])]), "different sizes", 4),
    ];
    for (last, says, spent) in endings {
        let (app, _server) = two_at_a_time([first_two(), last]);
        app.run(&EMBED).exits(1).says(says).never_says("\"vectors\"");
        if cfg!(feature = "ledger") {
            assert_eq!(app.run(&["ai", "usage", "--json"]).json()["input"], spent);
        }
    }
}
