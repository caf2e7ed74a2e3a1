//! `wireproof ai usage`.

use wireproof_mapping::Result;
use wireproof_runtime::App;

use crate::exit::Exit;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// How many days to show, today included
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
}

#[cfg(feature = "ledger")]
pub fn run(args: Args, app: &App, out: Output) -> Result<Exit> {
    use serde_json::json;
    use wireproof_runtime::UsageRow;

    let spending = app.spending(args.days)?;
    let limit = app.config().ai.as_ref().and_then(|ai| ai.limits.daily_tokens);
    let sum = |pick: fn(&UsageRow) -> u64| spending.rows.iter().map(pick).fold(0, u64::saturating_add);
    let [calls, unreported, input, output, cached] = [
        sum(|row| row.calls),
        sum(|row| row.unreported),
        sum(|row| row.input),
        sum(|row| row.output),
        sum(|row| row.cached),
    ];
    if out.json {
        out.json_line(&json!({
            "ok": true, "days": args.days,
            "calls": calls, "unreported": unreported, "input": input, "output": output, "cached": cached,
            "today": spending.today, "daily_tokens": limit, "rows": spending.rows,
        }));
        return Ok(Exit::DONE);
    }
    if calls > 0 {
        let row = |day: &str, connection: &str, model: &str, counts: [u64; 4]| {
            let [calls, input, output, cached] = counts.map(|count| count.to_string());
            [day.into(), connection.into(), model.into(), calls, input, output, cached]
        };
        let rows =
            spending.rows.iter().map(|r| row(&r.day, &r.connection, &r.model, [r.calls, r.input, r.output, r.cached]));
        let total = row("Total", "", "", [calls, input, output, cached]);
        out.table(["Day (UTC)", "Connection", "Model", "Calls", "Input", "Output", "Cached"], rows.chain([total]));
        out.line("");
    }
    let of = limit.map(|limit| format!(" of {limit}")).unwrap_or_default();
    out.line(format_args!("{}{of} tokens spent today", spending.today));
    if unreported > 0 {
        out.progress(&format!("{unreported} of {calls} calls failed or reported no usage, and count as 0 tokens"));
    }
    Ok(Exit::DONE)
}

#[cfg(not(feature = "ledger"))]
pub fn run(_: Args, _: &App, _: Output) -> Result<Exit> {
    Err(wireproof_mapping::Error::new(wireproof_mapping::codes::APP_LEDGER, "this build leaves out the usage ledger")
        .remedy("build with the `ledger` feature"))
}
