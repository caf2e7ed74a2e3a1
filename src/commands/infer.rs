//! `wireproof package infer`.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use wireproof_authoring::{InferOptions, Inferred, infer, own_folder};
use wireproof_mapping::{Operation, Result, merge};
use wireproof_runtime::is_path;

use crate::context::Context;
use crate::exit::Exit;
use crate::output::safe_line;

#[derive(clap::Args)]
pub struct Args {
    /// A package of your own: its name in the app, or its path
    package: String,
    /// Infer only this operation's types, and leave the rest of types.json as it is; repeatable
    #[arg(long, value_name = "OPERATION", value_parser = operation())]
    operation: Vec<Operation>,
    /// Replace a types.json that is there already or, with --operation, that operation's types
    #[arg(long)]
    force: bool,
}

fn operation() -> impl TypedValueParser<Value = Operation> {
    PossibleValuesParser::new(Operation::ALL.map(Operation::name)).try_map(|name| serde_json::from_value(json!(name)))
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let app = if is_path(&args.package) { None } else { context.find_app()? };
    let dir = own_folder(&args.package, app.as_ref(), &wireproof::shelf())?;
    let mut options = InferOptions::default();
    options.force = args.force;
    options.operations = args.operation;
    let inferred = infer(&dir, &options)?;

    let file = dir.join("types.json");
    let mut document = json!({ "ok": true, "file": file.to_string_lossy() });
    merge(&mut document, json!(inferred));
    context.out.done(&document, &screen(&file, &inferred));
    Ok(Exit::DONE)
}

fn screen(file: &Path, inferred: &Inferred) -> String {
    let (count, types) = (inferred.recordings, inferred.types.join(", "));
    let mut lines =
        vec![format!("Wrote {} from {count} recording{}: {types}", file.display(), if count == 1 { "" } else { "s" })];
    let mut section = |heading: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.extend([String::new(), heading.to_owned()]);
            lines.extend(body.into_iter().map(|line| format!("  {line}")));
        }
    };
    section("Add to package.toml:", Operation::ALL.into_iter().flat_map(|op| lines_to_add(inferred, op)).collect());
    section("Other operations use these types too, so they stay as they were:", inferred.kept.clone());
    let words = inferred.finish.iter().map(|finish| format!("{}: {}", finish.at, finish.words.join(", ")));
    section(
        "The finish enums have only these words. Add the others from the provider's documentation:",
        words.collect(),
    );
    let unclassified = inferred.finish.iter().filter(|finish| !finish.unclassified.is_empty());
    section(
        "Say in package.toml whether these are normal, failed, refused or cut off:",
        unclassified.map(|finish| format!("[ai.{}] {}", finish.operation, finish.unclassified.join(", "))).collect(),
    );
    section(
        "No recording has these places, so the types take them on trust. Check their spelling:",
        inferred.unseen.clone(),
    );
    let unrecorded = inferred.unrecorded.iter().map(ToString::to_string);
    section("These operations have no recording, so their reply's type says nothing:", unrecorded.collect());
    lines.iter().map(|line| safe_line(line)).collect::<Vec<_>>().join("\n")
}

fn lines_to_add(inferred: &Inferred, operation: Operation) -> Vec<String> {
    let types = inferred.lines.iter().filter(|line| line.operation == operation).map(|line| &line.line);
    let finish = inferred.finish.iter().filter(|finish| finish.operation == operation);
    let lines = types.chain(finish.flat_map(|finish| &finish.suggested));
    lines.map(|line| format!("under [ai.{operation}]:  {line}")).collect()
}
