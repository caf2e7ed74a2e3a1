//! What the doctor looks at. Nothing here sends a request, runs a credential's command or writes to the app.

use std::path::Path;

use wireproof_mapping::{Capability, Error, Level, Operation, Package, Result, Shelf, codes};
use wireproof_registry::{Standing, saved_reports};
use wireproof_runtime::{App, Held};
use wireproof_suite::{Against, Report};

use super::findings::{Findings, State};
use crate::context::Context;

const APP_FILE: &str = "wireproof.toml";

pub async fn all(context: &Context, run_adapters: bool) -> Result<Findings> {
    let mut findings = Findings::default();
    // Each with the way to name it on the command line.
    let mut packages = Vec::new();
    match context.find_app() {
        Ok(Some(app)) => {
            findings.add(State::Passed, "app", APP_FILE, format!("in {}", app.dir().display()));
            match app.packages() {
                Ok(held) => packages.extend(held.into_iter().filter_map(|held| pin(held, &mut findings))),
                Err(error) => findings.fail("lock", "wireproof.lock", error),
            }
            app.config().connections.keys().for_each(|name| connection(&app, name, &mut findings));
            capability(&app, &mut findings);
            #[cfg(feature = "ledger")]
            if let Err(error) = app.spending(1) {
                findings.fail("ledger", "usage", error);
            }
        }
        Ok(None) if Path::new("package.toml").exists() => {
            findings.add(State::Skipped, "app", APP_FILE, "there is none, so the package in this folder is examined");
            match Package::open(".") {
                Ok(package) => packages.push((".".to_owned(), package)),
                Err(error) => findings.fail("suite", ".", error),
            }
        }
        Ok(None) => {
            findings.add(State::Skipped, "app", APP_FILE, "there is none, so the bundled packages are examined");
            let shelf = wireproof::shelf();
            for name in shelf.names() {
                packages.extend(shelf.find(name)?.map(|package| (name.to_owned(), package)));
            }
        }
        Err(error) if error.code == codes::APP_NOT_FOUND => return Err(error),
        Err(error) => findings.fail("app", APP_FILE, error),
    }
    let shelf = context.shelf();
    for (spelling, package) in &packages {
        suite(spelling, package, &shelf, run_adapters, &mut findings).await;
        reports(spelling, package, &mut findings);
    }
    Ok(findings)
}

fn pin(held: Held, findings: &mut Findings) -> Option<(String, Package)> {
    let package = held.package.map_err(|error| findings.fail("lock", &held.name, error)).ok()?;
    match held.pin {
        Some(_) => findings.add(State::Passed, "lock", &held.name, "matches its pin"),
        None => findings.add(State::Skipped, "lock", &held.name, "your own package, which has no pin"),
    }
    Some((held.name, package))
}

fn connection(app: &App, name: &str, findings: &mut Findings) {
    if let Err(error) = app.package_of(name) {
        return match findings.0.iter().any(|finding| finding.error.as_ref() == Some(&error)) {
            true => findings.add(State::Skipped, "connection", name, "its package can't be used"),
            false => findings.fail("connection", name, error),
        };
    }
    let Some(written) = app.config().connections.get(name) else { return };
    match app.connection(name) {
        Ok(connection) => {
            let detail = connection.redact(&format!("{} at {}", written.package, connection.host));
            match connection.check_ca_file() {
                Ok(()) => findings.add(State::Passed, "connection", name, detail),
                Err(error) => findings.fail("connection", name, error),
            }
            match written.credential.as_ref() {
                Some(source) if source.command.is_some() => {
                    findings.add(State::Passed, "key", name, format!("{source} exists, and wasn't run"));
                }
                Some(source) => findings.add(State::Passed, "key", name, format!("{source} is set")),
                None => findings.add(State::Skipped, "key", name, "none is sent"),
            }
        }
        Err(error) => findings.fail("connection", name, error),
    }
}

fn capability(app: &App, findings: &mut Findings) {
    let name = match app.ai_connection() {
        Ok(name) => name,
        Err(error) => return findings.add(State::Warning, "ai", APP_FILE, error.message.clone()),
    };
    let package = app.package_of(name).ok();
    let operation = package.as_ref().map_or(Operation::Generate, |package| package.first_operation());
    let models = app.config().ai.as_ref().map(|ai| &ai.models);
    let (key, model) = match operation {
        Operation::Embed => ("embedding", models.and_then(|models| models.embedding.as_ref())),
        _ => ("default", models.and_then(|models| models.default.as_ref())),
    };
    match model {
        Some(model) => findings.add(State::Passed, "ai", name, format!("the {key} model is {model}")),
        None if package.is_some_and(|package| !package.needs_model(operation)) => {
            findings.add(State::Passed, "ai", name, "its wire takes no model");
        }
        None => findings.add(State::Warning, "ai", name, format!("there is no {key} model; set [ai] models.{key}")),
    }
}

async fn suite(spelling: &str, package: &Package, shelf: &Shelf, run_adapters: bool, findings: &mut Findings) {
    let name = package.plain_name();
    if !package.manifest().is_filling(Capability::Ai) {
        return findings.add(State::Skipped, "suite", name, "it doesn't fill `ai`");
    }
    if package.manifest().adapter.is_some() && !run_adapters {
        return findings.add(State::Skipped, "suite", name, "an adapter is started only with --run-adapters");
    }
    let mut options = wireproof_suite::Options::new(shelf.clone(), wireproof::scratch_app_template());
    options.level = Some(Level::Minimum);
    for capability in package.manifest().capabilities() {
        options.capability = capability;
        match wireproof_suite::run(package, &options).await {
            Ok(report) if report.conforms => {
                findings.add(State::Passed, "suite", name, format!("{capability} conforms at minimum, offline"));
            }
            Ok(report) => findings.fail("suite", name, first_failure(spelling, &report)),
            // It would only stop the other capabilities too.
            Err(error) => return findings.fail("suite", name, error),
        }
    }
}

fn first_failure(spelling: &str, report: &Report) -> Error {
    let first = report.failures().next();
    let Report { package, capability, .. } = report;
    let mut error =
        Error::new(codes::CONFORM_FAILED, format!("{package} doesn't conform to `{capability}` at minimum"))
            .remedy(format!("see every failure with `wireproof package conform {spelling} {capability}`"));
    error.notes.extend(first.map(|check| format!("{}: {}", check.id, check.detail)));
    error.location = first.and_then(|check| check.location.clone());
    error
}

fn reports(spelling: &str, package: &Package, findings: &mut Findings) {
    for saved in saved_reports(package) {
        let (state, detail) = match saved.standing {
            Standing::Live(claim) if claim.conforms => {
                (State::Passed, format!("matches the digest; live at {}", claim.ran_at))
            }
            Standing::Live(claim) => (State::Warning, format!("the live run at {} didn't conform", claim.ran_at)),
            Standing::Stale => {
                let live = if saved.against == Some(Against::Live) { " --live" } else { "" };
                let capability = saved.capability.unwrap_or_default();
                let command = format!("wireproof package conform {spelling} {capability}{live} --save");
                (State::Warning, format!("stale: the package has changed since; remove it, or run `{command}`"))
            }
            Standing::Unusable(reason) => (State::Warning, reason),
            _ => (State::Passed, "matches the digest; offline".to_owned()),
        };
        findings.add(state, "report", package.plain_name(), format!("{}: {detail}", saved.file));
    }
}
