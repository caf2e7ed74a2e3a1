use wireproof_fake_server::Received;
use wireproof_mapping::{Files, Level, Message, Package, Role};
use wireproof_runtime::config::Models;
use wireproof_stand_in::{Script, Stage};

use super::*;
use crate::check::{Check, Need};
use crate::set_up;

const SECOND_TURN: Check = Check::new("ai.test.second_turn", Level::Minimum).runs(|target| {
    Box::pin(async {
        let mut call = Call::generate("Name a city.");
        let answer = target.call("first turn", &call).await?.reply("the first turn")?.text.clone();
        call.messages.extend([Message::new(Role::Assistant, answer), Message::new(Role::User, "And another?")]);
        let second = target.call("second turn", &call).await?;
        Ok(second.body["messages"][1]["content"].as_str().unwrap().to_owned())
    })
});

fn package_and_options() -> (Package, Options) {
    let checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let bundled = |name: &'static str| (name, Files::read(&checkout.join("packages").join(name)).unwrap());
    let template = Files::read(&checkout.join("scratch-app-template")).unwrap();
    let options = Options::new(["openai", "openai-responses"].map(bundled).into_iter().collect(), template);
    (options.shelf.find("openai").unwrap().unwrap(), options)
}

#[tokio::test]
async fn one_check_takes_a_second_turn_with_and_without_a_scripted_upstream() {
    let (package, options) = package_and_options();
    let (scripted, _) = set_up::offline(&package, &options).await.unwrap();
    let recorded = scripted.call("", &Call::generate("Hello")).await.unwrap().result.unwrap().text;
    assert!(!recorded.is_empty());
    assert_eq!(SECOND_TURN.run(&scripted).await.unwrap(), recorded);

    let stage = Stage::new(&package, &options.shelf).unwrap();
    let says_oslo = Script::text("Oslo").usage(Usage::new(5, 2, 0));
    let host = start_fake(move |request: &Received| stage.reply(&says_oslo, request).unwrap()).unwrap();
    let subject = Subject::load(&package, options.capability, &options.shelf, None).unwrap();
    let models: Models = toml::from_str("default = 'some-model'").unwrap();
    let app = ScratchApp::lay_out(&subject, &models, &[], &options).unwrap();
    let ai = app.ai(Connection::new(host.origin()), &options, Against::Live, false).await.unwrap();
    let unscripted = Target::new(subject, app, ai, None, Against::Live, &options);
    assert_eq!(SECOND_TURN.run(&unscripted).await.unwrap(), "Oslo");
    assert_eq!(unscripted.spent(), Usage::new(10, 4, 0));

    let skipped = SECOND_TURN.needs(&[Need::Upstream]).run(&unscripted).await;
    assert!(matches!(skipped, Err(Stop::Skip(reason)) if reason.contains("script a reply")));
    assert_eq!(host.take_journal().len(), 2);
}
