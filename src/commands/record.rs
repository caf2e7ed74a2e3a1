//! `wireproof package record`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use wireproof_authoring::{Record, RecordOptions, Recorded, record};
use wireproof_mapping::{Capability, Result, StandardCall, merge};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::safe_line;

#[derive(clap::Args)]
pub struct Args {
    /// A package of your own: its name in the app, or its path
    package: String,
    /// The one capability to record, rather than all that it fills
    #[arg(value_parser = super::capability::parser())]
    capability: Option<Capability>,
    /// Record only these calls
    #[arg(long, value_name = "CALL", value_delimiter = ',', value_parser = standard_call())]
    only: Vec<StandardCall>,
    /// Leave the host's name out of the recordings
    #[arg(long)]
    hide_host: bool,
}

fn standard_call() -> impl TypedValueParser<Value = StandardCall> {
    let all = || Capability::KNOWN.iter().flat_map(|capability| StandardCall::of(*capability)).copied();
    PossibleValuesParser::new(all().map(StandardCall::name))
        .try_map(move |name| all().find(|call| call.name() == name).ok_or("no such call"))
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let package = context.package(&args.package)?;
    let mut options = RecordOptions::default();
    (options.only, options.hide_host, options.notify) = (args.only, args.hide_host, Some(context.out.notify()));
    options.capability = args.capability;
    let app = context.find_app()?;
    context.check_command_is_meant(app.as_ref(), &args.package)?;
    let record = record(&package, app.as_ref(), &options).await?;

    let is_any = !record.recorded.is_empty();
    let mut document = json!({ "ok": is_any, "package": package.plain_name() });
    merge(&mut document, json!(record));
    context.out.done(&document, &screen(package.label(), &record));
    for recorded in &record.recorded {
        recorded.warnings.iter().for_each(|warning| context.out.warning(&format!("{}: {warning}", recorded.file)));
    }
    if !is_any {
        return Ok(Exit::BAD_RESULT);
    }
    let unmapped = package.mapping().is_some_and(|mapping| {
        mapping.endpoints().iter().any(|endpoint| endpoint.text.is_empty() && endpoint.vector.is_none())
    });
    let first = match (unmapped, record.recorded.iter().any(|recorded| recorded.expect.is_some())) {
        (true, _) => "fill in the reply half of package.toml from these files, then ",
        (_, true) => "check each new `expect` against its reply and delete its \"confirmed\": false, then ",
        _ => "",
    };
    if app.is_some_and(|app| app.pin(package.plain_name()).is_ok_and(|pin| pin.is_some())) {
        let add = format!("wireproof package add {}", args.package);
        context.out.progress(&format!("The app's pinned copy is now out of date: renew it with `{add}`"));
    }
    let capability = options.capability.or(options.only.first().map(|call| call.capability())).unwrap_or_default();
    context.out.progress(&format!("Next: {first}`wireproof package conform {} {capability}`", args.package));
    Ok(Exit::DONE)
}

fn screen(folder: &str, record: &Record) -> String {
    let from = record.host.as_ref().map(|host| format!(" from {host}")).unwrap_or_default();
    let spent = record.tokens.map(|tokens| format!(", for {tokens} tokens")).unwrap_or_default();
    let verb = if record.recorded.is_empty() { "Nothing was recorded" } else { "Recorded" };
    let mut lines = vec![format!("{verb} into {folder}{from}{spent}")];
    lines.extend(record.recorded.iter().flat_map(describe));
    lines.extend(record.skipped.iter().map(|(name, reason)| format!("  skipped {name}: {reason}")));
    lines.iter().map(|line| safe_line(line)).collect::<Vec<_>>().join("\n")
}

fn describe(recorded: &Recorded) -> Vec<String> {
    let chunks = if recorded.chunks == 1 { "1 chunk".to_owned() } else { format!("{} chunks", recorded.chunks) };
    let shape = match (recorded.replaced, recorded.changes.is_empty()) {
        (None, _) => "new".to_owned(),
        (Some(origin), true) => format!("the same shape as the {} one that it replaces", origin.name()),
        (Some(origin), false) => format!("not the shape of the {} one that it replaces", origin.name()),
    };
    let mut lines = vec![format!("  {} ({chunks}): {shape}", recorded.file)];
    lines.extend(recorded.changes.iter().map(|change| format!("      {change}")));
    lines.extend(recorded.removed.iter().map(|removed| format!("      removed: {removed}")));
    lines
}
