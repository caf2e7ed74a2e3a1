//! `wireproof doctor`.

mod examine;
mod findings;

use serde_json::json;
use wireproof_mapping::Result;

use self::findings::{Finding, Findings, State};
use crate::context::Context;
use crate::exit::Exit;
use crate::output::style::{BAD, DIM, GOOD, WARNING, paint};
use crate::output::{Output, error_document, render_error, safe_line};

#[derive(clap::Args)]
pub struct Args {
    /// Start adapters for their offline runs. They are programs, and run with your rights
    #[arg(long)]
    run_adapters: bool,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let findings = examine::all(context, args.run_adapters).await?;
    let healthy = findings.count(State::Failed) == 0;
    if context.out.json {
        let document = |Finding { topic, subject, state, detail, error }: &Finding| {
            let error = error.as_ref().and_then(|error| error_document(error).get("error").cloned());
            json!({ "topic": topic, "subject": subject, "state": state, "detail": detail, "error": error })
        };
        context.out.json_line(&json!({ "ok": healthy, "findings": Vec::from_iter(findings.0.iter().map(document)) }));
    } else {
        show(&findings, context.out);
    }
    Ok(Exit::verdict(healthy))
}

fn show(findings: &Findings, out: Output) {
    for error in findings.0.iter().filter_map(|finding| finding.error.as_ref()) {
        out.line(format_args!("{}\n", render_error(error)));
    }
    let subjects = findings.0.iter().map(|finding| safe_line(&finding.subject).chars().count());
    let width = subjects.max().unwrap_or_default().min(40);
    for finding in findings.0.iter().filter(|finding| !out.quiet || finding.state == State::Warning) {
        let state = match finding.state {
            State::Passed => paint(GOOD, "✓ passed "),
            State::Warning => paint(WARNING, "! warning"),
            State::Failed => paint(BAD, "✗ failed "),
            State::Skipped => paint(DIM, "- skipped"),
        };
        let (subject, detail) = (safe_line(&finding.subject), safe_line(&finding.detail));
        out.line(format_args!("  {state}  {:10}  {subject:width$}  {detail}", finding.topic));
    }
    let counted = |state, noun| match findings.count(state) {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    };
    let (problems, warnings) = (counted(State::Failed, "problem"), counted(State::Warning, "warning"));
    out.line(format_args!("{problems} · {warnings} · nothing was sent"));
}
