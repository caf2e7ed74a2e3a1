//! The usage ledger and the daily limit.

use serde_json::json;

use crate::provider::*;
use crate::support::Run;

const GENERATE: [&str; 3] = ["ai", "generate", "x"];

#[test]
fn usage_sums_calls_and_keeps_unreported_ones_apart() {
    let (app, _server) = connected("", [answer("a"), failure(500, "down"), vectors(&[(0, &[0.5])])]);
    let before = app.files();
    app.run(&["ai", "usage"]).exits(0).says("0 tokens spent today");
    assert_eq!(app.files(), before);
    app.run(&GENERATE).exits(0);
    app.run(&GENERATE).exits(1);
    app.run(&["ai", "embed", "x"]).exits(0);
    let usage = app.run(&["ai", "usage", "--json"]).exits(0).json();
    let totals = ["calls", "unreported", "input", "output", "cached"].map(|key| usage[key].as_u64().unwrap());
    assert_eq!(totals, [3, 1, 14, 7, 3]);
    app.run(&["ai", "usage"]).says("some-embedder").says("1 of 3 calls");
}

#[test]
fn the_daily_limit_stops_the_next_call_before_it_is_sent() {
    let (app, server) = connected("", [answer("not JSON")]);
    app.edit("wireproof.toml", "[ai]", "[ai]\nlimits = { daily_tokens = 38 }");
    app.write("schema.json", r#"{"type":"object","properties":{}}"#);
    app.run(&GENERATE).exits(0);
    // An answer that is no use was paid for all the same.
    app.run(&["ai", "generate", "x", "--schema", "schema.json"]).exits(1);
    app.run(&GENERATE).exits(2).says("error[ai.limit]").says("38 of 38 tokens");
    assert_eq!(server.take_journal().len(), 2);
}

#[test]
fn commands_at_once_lose_no_row() {
    let (app, _server) = connected("", [answer("a")]);
    let running: Vec<_> = (0..12).map(|_| app.command(&GENERATE).spawn().unwrap()).collect();
    for child in running {
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
    let usage = app.run(&["ai", "usage", "--json"]).json();
    assert_eq!((&usage["calls"], &usage["input"]), (&json!(12), &json!(144)));
}

#[test]
fn a_damaged_or_newer_ledger_is_left_alone_and_nothing_is_sent() {
    let (app, server) = connected("", [answer("a")]);
    app.run(&GENERATE).exits(0);
    let file = ".wireproof/ledger.sqlite";
    let mut newer = std::fs::read(app.path(file)).unwrap();
    // The last byte of `user_version` in SQLite's header.
    newer[63] = 9;
    for (bytes, said) in [(newer, "upgrade wireproof"), (vec![b'x'; 4096], "move it away")] {
        app.write(file, &bytes);
        app.run(&GENERATE).exits(2).says("error[app.ledger]").says(said);
        assert_eq!(std::fs::read(app.path(file)).unwrap(), bytes);
    }
    only_request(&server);
}

#[test]
fn with_a_limit_no_call_is_made_that_the_ledger_could_not_count() {
    let (app, server) = connected("", [answer("a")]);
    app.edit("wireproof.toml", "[ai]", "[ai]\nlimits = { daily_tokens = 1000 }");
    app.run(&GENERATE).exits(0);
    let ledger = rusqlite::Connection::open(app.path(".wireproof/ledger.sqlite")).unwrap();
    assert_eq!(ledger.query_row("SELECT count(*) FROM ai_usage", [], |row| row.get(0)), Ok(1));
    ledger
        .execute_batch("CREATE TRIGGER full BEFORE INSERT ON ai_usage BEGIN SELECT raise(ABORT, 'full'); END")
        .unwrap();
    app.run(&GENERATE).exits(2).says("error[app.ledger]").says("daily_tokens");
    assert_eq!(server.take_journal().len(), 1);
}
