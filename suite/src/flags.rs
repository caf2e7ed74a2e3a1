//! Refuses options that a run couldn't act on, before anything is sent.

use wireproof_mapping::{Error, Level, Result, codes};

use crate::Options;
use crate::catalogue::find_checks_of;
use crate::report::Against;

pub(crate) fn check_flags(options: &Options, level: Level, against: Against) -> Result<()> {
    check_patterns(options, level, against)?;
    check_rounds(options, level, against)
}

fn check_patterns(options: &Options, level: Level, against: Against) -> Result<()> {
    for pattern in &options.skip {
        find_checks_of(options.capability, pattern)?;
    }
    for pattern in &options.only {
        let checks = find_checks_of(options.capability, pattern)?;
        let runs = |against| checks.iter().any(|check| check.runs_against(against));
        let lowest = checks.iter().filter(|check| check.runs_against(against)).map(|check| check.level).min();
        let (problem, remedy) = match (lowest, against) {
            (Some(lowest), _) if lowest <= level => continue,
            (Some(lowest), _) => {
                let message = format!("`{pattern}` names only checks above the level {level}");
                return Err(Error::new(codes::CLI_USAGE, message).remedy(format!("add `--level {lowest}`")));
            }
            (_, Against::Live) if runs(Against::Recordings) => ("need the fake server", "leave out `--live`"),
            (_, Against::Recordings) if runs(Against::Live) => ("need the real provider", "add `--live`"),
            (_, Against::Server) if runs(Against::Gateway) => ("need the fake behind a gateway", "add `--upstream`"),
            (_, Against::Gateway) if runs(Against::Server) => ("need a real model", "leave out `--upstream`"),
            (_, Against::Server | Against::Gateway) => ("judge a package", "use `wireproof package conform`"),
            _ => ("judge an endpoint", "use `wireproof endpoint conform`"),
        };
        return Err(
            Error::new(codes::CLI_USAGE, format!("`{pattern}` names only checks that {problem}")).remedy(remedy)
        );
    }
    Ok(())
}

fn check_rounds(options: &Options, level: Level, against: Against) -> Result<()> {
    let (problem, remedy) = match (against, level) {
        _ if options.rounds.is_none() && options.seed.is_none() => return Ok(()),
        (Against::Live, _) => ("a live run has none".to_owned(), "leave out `--live`"),
        (Against::Server, _) => ("a server gets none".to_owned(), "leave them out, or add `--upstream` for a gateway"),
        (_, Level::Strict) => return Ok(()),
        _ => (format!("the level {level} has none"), "add `--level strict`"),
    };
    Err(Error::new(codes::CLI_USAGE, format!("`--rounds` and `--seed` are for generated rounds, and {problem}"))
        .remedy(remedy))
}
