//! `package conform … media --live` on models that can't see: nothing fails, and nothing is verified.

use serde_json::Value;

use crate::engines::{SKILL, live_cases, tool_apps};

#[test]
#[ignore = "needs scripts/engines.sh"]
fn a_text_model_is_skipped_and_verifies_nothing() {
    for (package, app) in tool_apps() {
        let (level, cases) = live_cases(&app, package, "media");
        // Ollama's own wire has no place for a file.
        let of_file = if package == "ollama" { "it is refused" } else { SKILL };
        for (case, reason) in [(&cases["image"], SKILL), (&cases["file"], of_file)] {
            assert_eq!(case["state"], "skipped", "{package}: {case}");
            assert!(case["detail"].as_str().unwrap().starts_with(reason), "{package}: {case}");
        }
        assert_eq!(level, Value::Null, "{package}");
    }
}
