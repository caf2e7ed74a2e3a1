//! `--save` and `--hide-host`.

use std::path::{Path, PathBuf};

use wireproof_mapping::{Capability, Error, Package, Result, codes, write_whole};
use wireproof_plumbing::check_writable;
use wireproof_suite::{Against, Report};

/// Where a package's reports go. Asked before the run, so that nothing is spent in vain.
pub fn folder(package: &Package, is_live: bool) -> Result<PathBuf> {
    if package.dir().is_none() {
        let name = package.plain_name();
        return Err(Error::new(
            codes::CLI_PACKAGE_ARGUMENTS,
            format!("{name} is bundled, so it has no folder to save a report in"),
        )
        .remedy(format!("copy it into an app with `wireproof package add {name}`, or print the report with --json")));
    }
    let folder = Path::new(package.label()).join("conformance");
    if is_live {
        check_writable(&folder).map_err(|error| Error::io("write in", &folder, error).note("no call was made"))?;
    }
    Ok(folder)
}

/// The host's name, and its port if it has one.
fn authority(host: &str) -> &str {
    host.split_once("://").map_or(host, |(_, rest)| rest).split('/').next().unwrap_or_default()
}

/// One file for each capability, host and dialect, so that a report on one doesn't replace that on another.
pub fn write(folder: &Path, package: &Package, report: &Report) -> Result<PathBuf> {
    let kind = if report.against == Against::Live { "live" } else { "offline" };
    let dialect = report.dialect.as_deref().filter(|_| package.manifest().adapter.is_some());
    let capability = Some(report.capability.as_str()).filter(|name| *name != Capability::Ai.name());
    let parts: Vec<&str> =
        [capability, Some(kind), dialect, report.host.as_deref().map(authority)].into_iter().flatten().collect();
    let name = parts.join("-").replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let path = folder.join(format!("{name}.json"));
    if let Ok(old) = std::fs::read(&path)
        && let Err(error) = Report::parse(&path.display().to_string(), &old)
    {
        return Err(error.note("it is left as it is").remedy("move it away, or upgrade wireproof if it is newer"));
    }
    write_whole(&path, format!("{:#}\n", serde_json::json!(report)).as_bytes())?;
    Ok(path)
}

/// The report without its host, wherever a message repeats it.
pub fn without_host(mut report: Report) -> Report {
    let Some(host) = report.host.take() else { return report };
    let with_port = authority(&host);
    let name =
        with_port.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(with_port, |(name, _)| name);
    let hide = |text: &mut String| {
        *text = [host.as_str(), with_port, name].iter().fold(text.clone(), |text, part| text.replace(part, "[host]"));
    };
    report.notes.iter_mut().chain(report.cases.iter_mut().map(|case| &mut case.detail)).for_each(hide);
    for check in &mut report.checks {
        let parts = [&mut check.expected, &mut check.actual, &mut check.remedy].into_iter().flatten();
        parts.chain([&mut check.detail]).chain(&mut check.notes).for_each(hide);
        check.smallest.iter_mut().for_each(|smallest| hide(&mut smallest.command));
        if let Some(transcript) = &mut check.transcript {
            let messages =
                [&mut transcript.sent, &mut transcript.request, &mut transcript.reply, &mut transcript.came_back];
            messages.into_iter().flatten().chain([&mut transcript.result]).for_each(hide);
        }
    }
    report
}
