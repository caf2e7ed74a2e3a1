//! `--explain`: a check in the catalogue's words.

use serde_json::json;
use wireproof_mapping::Result;
use wireproof_suite::{Check, find_checks};

use crate::exit::Exit;
use crate::output::Output;
use crate::output::style::{BOLD, paint};

fn runs(check: &Check) -> &'static str {
    match (check.runs_offline(), check.runs_live()) {
        (true, true) => "offline and live",
        (false, _) => "live only",
        (true, false) => "offline",
    }
}

pub fn run(pattern: &str, out: Output) -> Result<Exit> {
    let checks = find_checks(pattern)?;
    if out.json {
        let entry = |check: &&Check| {
            json!({
                "id": check.id, "case": check.case(), "level": check.level, "reason": check.reason,
                "remedy": check.remedy, "adapter_remedy": check.adapter_remedy,
                 "offline": check.runs_offline(), "live": check.runs_live(),
            })
        };
        out.json_pretty(&json!({ "ok": true, "checks": checks.iter().map(entry).collect::<Vec<_>>() }));
    } else {
        let entry = |check: &&Check| {
            let heading = format!("{} · {} · {}", paint(BOLD, check.id), check.level, runs(check));
            let in_adapter =
                check.adapter_remedy.map(|remedy| format!("\n  In an adapter: {remedy}.")).unwrap_or_default();
            format!("{heading}\n  {}\n  To mend it: {}.{in_adapter}", check.reason, check.remedy)
        };
        out.line(checks.iter().map(entry).collect::<Vec<_>>().join("\n\n"));
    }
    Ok(Exit::DONE)
}
