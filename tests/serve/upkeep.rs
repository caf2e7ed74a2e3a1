//! Keeping a folder of recordings up: unused ones, and those of a failed run.

use serde_json::json;
use wireproof::serve::Server;

use crate::client::{Serving, chat, post, serving};
use crate::support::Sandbox;

/// Runs tests, each a name and a prompt, and ends them with `ending`. It gives the exit code, what was said, and each
/// reply's id.
async fn run(sandbox: &Sandbox, flags: &[&str], tests: &[(&str, &str)], ending: &str) -> (i32, String, Vec<String>) {
    let serving = Serving::start(sandbox, &[&["openai", "--watch-stdin"], flags].concat());
    let mut ids = vec![];
    for (test, prompt) in tests {
        ids.push(
            post(&format!("{}/_test/{test}/chat/completions", serving.host), &chat(prompt)).await.1["id"].to_string(),
        );
    }
    let (exit, said) = serving.end(ending);
    (exit, said, ids)
}

fn folders(sandbox: &Sandbox) -> Vec<String> {
    let folder = |path: std::path::PathBuf| {
        path.parent().unwrap().strip_prefix(sandbox.path("tapes")).unwrap().display().to_string()
    };
    sandbox.files().into_keys().map(folder).map(|folder| folder.replace('\\', "/")).collect()
}

#[tokio::test]
async fn unused_recordings_are_listed_can_fail_a_run_and_are_pruned_but_for_those_that_are_borrowed() {
    let (sandbox, upstream) = (Sandbox::new(), Server::package("openai").unwrap());
    let record = ["--record", "tapes", "--upstream", upstream.host()];
    assert_eq!(run(&sandbox, &record, &[("lender", "Shared"), ("gone", "Old")], "0\n").await.0, 0);
    let replay = async |flags: &[&str], ending| {
        run(&sandbox, &[&["--replay", "tapes"], flags].concat(), &[("borrower", "Shared")], ending).await
    };

    let (exit, said, _) = replay(&[], "0\n").await;
    assert!(exit == 0 && said.contains("1 unused") && said.contains("test-gone") && !said.contains("lender"), "{said}");
    let (exit, said, _) = replay(&["--fail-unused"], "0\n").await;
    assert!(exit == 1 && said.contains("serve.unused_recording") && said.contains("test-gone"), "{said}");
    assert_eq!(replay(&["--fail-unused"], "0 partial\n").await.0, 0);
    // Neither a failed run, a partial one, nor one without requests knows what is needed.
    replay(&["--prune"], "1\n").await;
    replay(&["--prune"], "0 partial\n").await;
    run(&sandbox, &["--replay", "tapes", "--prune", "--allow-bypass"], &[], "0\n").await;
    assert_eq!(folders(&sandbox), ["test-gone", "test-lender"]);

    assert_eq!(replay(&["--prune"], "0\n").await.0, 0);
    assert_eq!((folders(&sandbox), sandbox.path("tapes/test-gone").exists()), (vec!["test-lender".to_owned()], false));
    assert_eq!(replay(&["--fail-unused"], "0\n").await.0, 0);

    // Recording everything anew leaves unused what wasn't asked for again.
    run(&sandbox, &[&record[..], &["--prune"]].concat(), &[("borrower", "Shared")], "0\n").await;
    assert_eq!(folders(&sandbox), ["test-borrower"]);
}

#[tokio::test]
async fn a_failed_runs_recordings_wait_until_they_are_accepted() {
    let (sandbox, upstream) = (Sandbox::new(), Server::package("openai").unwrap());
    let (record, replay) = (["--record", "tapes", "--upstream", upstream.host()], ["--replay", "tapes"]);
    let twice = [("a", "Hi"), ("a", "Hi")];
    let good = run(&sandbox, &record, &twice, "0\n").await.2;
    run(&sandbox, &record, &[("a", "Hi"), ("b", "New")], "1\n").await;
    let (exit, said, latest) = run(&sandbox, &record, &twice[..1], "1\n").await;
    assert!(exit == 1 && said.contains("set aside: 1") && said.contains("serve --accept tapes"), "{said}");
    assert_eq!(folders(&sandbox), [".pending/test-a", ".pending/test-b", "test-a", "test-a"]);
    assert_eq!(run(&sandbox, &replay, &twice, "0\n").await.2, good);

    let accepted = sandbox.run(&["serve", "--accept", "tapes", "--json"]).exits(0).json()["accepted"].take();
    assert_eq!(
        (accepted.as_array().unwrap().len(), folders(&sandbox)),
        (2, vec!["test-a".to_owned(), "test-b".to_owned()])
    );
    assert_eq!(run(&sandbox, &replay, &twice, "0\n").await.2, [&latest[..], &latest].concat());
    assert_eq!(sandbox.run(&["serve", "--accept", "tapes", "--json"]).exits(0).json()["accepted"], json!([]));
}

#[tokio::test]
async fn a_test_that_is_tried_again_keeps_the_answers_of_its_last_attempt() {
    let (sandbox, upstream) = (Sandbox::new(), Server::package("openai").unwrap());
    let attempt = async |server: &Server| {
        server.reset();
        let url = format!("{}/chat/completions", server.host());
        [post(&url, &chat("Hi")).await, post(&url, &chat("Hi")).await]
    };
    let recorder = serving(&["openai"]).record(sandbox.dir(), upstream.host()).start().unwrap();
    let (first, last) = (attempt(&recorder).await, attempt(&recorder).await);
    assert_eq!(recorder.finish().unwrap().saved, 2);
    let replayed = attempt(&serving(&["openai"]).replay(sandbox.dir()).start().unwrap()).await;
    assert!(replayed == last && replayed != first, "{replayed:?}");
}

#[tokio::test]
async fn a_package_that_is_not_served_keeps_its_recordings() {
    let (sandbox, upstream) = (Sandbox::new(), Server::package("openai").unwrap());
    run(&sandbox, &["--record", "tapes", "--upstream", upstream.host()], &[("a", "Hi")], "0\n").await;
    let recording = sandbox.files().into_values().next().unwrap();
    for package in ["anthropic", "openai"] {
        sandbox.write(&format!("tapes/for-{package}/test-gone/0002-a.json"), &recording);
    }
    assert_eq!(run(&sandbox, &["--replay", "tapes", "--prune"], &[("a", "Hi")], "0\n").await.0, 0);
    assert_eq!(folders(&sandbox), ["for-anthropic/test-gone", "test-a"]);
}
