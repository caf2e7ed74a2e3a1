//! `wireproof package check`.

use std::path::Path;

use serde_json::{Value, json};
use wireproof_mapping::{Error, Package, Result};
use wireproof_runtime::is_path;
use wireproof_suite::{Inspected, State, files_to_publish, inspect};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::style::{BAD, GOOD, paint};
use crate::output::{Row, error_document, render_error, safe_line, states};

#[derive(clap::Args)]
pub struct Args {
    /// A path, or the name of a package that the app holds or that is bundled
    package: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let package = match context.package_with_any_secrets(&args.package) {
        Err(error) if !error.is_about_package() => return Err(error),
        loaded => loaded,
    };
    let label = match &package {
        Ok(package) => package.label().to_owned(),
        Err(_) if is_path(&args.package) => args.package.clone(),
        Err(error) => folder_of(error).unwrap_or_default(),
    };
    let files = files_to_publish(package.as_ref().ok(), Path::new(&label));
    let parts = inspect(package.as_ref(), &label, &files, &context.shelf());
    let count = |state| parts.iter().filter(|part| part.state == state).count();
    let is_sound = count(State::Failed) == 0;
    let out = context.out;
    let package = package.ok();
    let name = package.as_ref().map_or(args.package.as_str(), Package::plain_name);
    let version = package.as_ref().map(|package| package.manifest().version.as_str());
    if out.json {
        let digest = package.as_ref().map(Package::digest);
        let checks: Vec<Value> = parts.iter().map(as_json).collect();
        let mut document =
            json!({ "ok": is_sound, "package": name, "version": version, "digest": digest, "checks": checks });
        if let Some(first) = parts.iter().flat_map(|part| &part.problems).next() {
            wireproof_mapping::merge(&mut document, error_document(first));
        }
        out.json_pretty(&document);
        return Ok(Exit::verdict(is_sound));
    }
    parts.iter().flat_map(|part| &part.problems).for_each(|problem| out.line(format!("{}\n", render_error(problem))));
    if !out.quiet {
        out.line(states("Package check", parts.iter().map(|part| Row::new(part.state, part.name, &part.detail))));
    }
    let word =
        if is_sound { paint(GOOD.bold(), "the package is sound") } else { paint(BAD, "the package isn't sound") };
    let counts =
        format!("{} passed, {} failed, {} skipped", count(State::Passed), count(State::Failed), count(State::Skipped));
    out.line(format!(
        "{word} · {} · {counts}",
        safe_line(format!("{name} {}", version.unwrap_or_default()).trim_end())
    ));
    Ok(Exit::verdict(is_sound))
}

fn as_json(part: &Inspected) -> Value {
    let problems: Vec<Value> =
        part.problems.iter().filter_map(|problem| error_document(problem).get("error").cloned()).collect();
    json!({ "name": part.name, "state": part.state, "detail": part.detail, "problems": problems })
}

fn folder_of(error: &Error) -> Option<String> {
    Some(Path::new(&error.location.as_ref()?.file).parent()?.display().to_string())
}
