//! `--explain`: a check in the catalogue's words.

use serde_json::json;
use wireproof_mapping::Result;
use wireproof_suite::{Against, Check, find_checks};

use crate::exit::Exit;
use crate::output::Output;
use crate::output::style::{BOLD, paint};

pub fn run(pattern: &str, out: Output) -> Result<Exit> {
    let checks = find_checks(pattern)?;
    if out.json {
        let entry = |check: &&Check| {
            json!({
                "id": check.id, "case": check.case(), "level": check.level, "reason": check.reason,
                "remedy": check.remedy, "adapter_remedy": check.adapter_remedy,
                "endpoint_remedy": check.endpoint_remedy, "offline": check.runs_offline(), "live": check.runs_live(),
                "server": check.runs_against(Against::Server), "gateway": check.runs_against(Against::Gateway),
            })
        };
        out.json_pretty(&json!({ "ok": true, "checks": checks.iter().map(entry).collect::<Vec<_>>() }));
    } else {
        let entry = |check: &&Check| {
            let heading = format!("{} · {} · {}", paint(BOLD, check.id), check.level, check.kinds_of_run().join(", "));
            let in_adapter =
                check.adapter_remedy.map(|remedy| format!("\n  In an adapter: {remedy}.")).unwrap_or_default();
            let in_endpoint =
                check.endpoint_remedy.map(|remedy| format!("\n  In an endpoint: {remedy}.")).unwrap_or_default();
            format!("{heading}\n  {}\n  To mend it: {}.{in_adapter}{in_endpoint}", check.reason, check.remedy)
        };
        out.line(checks.iter().map(entry).collect::<Vec<_>>().join("\n\n"));
    }
    Ok(Exit::DONE)
}
