//! Which standard calls to make. Whatever can be refused is refused here, before the first is paid for.

use std::collections::BTreeMap;

use wireproof_mapping::{Call, Capability, Endpoint, Error, Mapping, Operation, Result, StandardCall, codes};
use wireproof_runtime::Ai;

pub(super) struct Planned<'a> {
    pub standard: StandardCall,
    pub endpoint: &'a Endpoint,
    pub call: Call,
    /// False for a first turn that is made only so that the second can follow it.
    pub is_kept: bool,
}

/// The calls of `capability`, or of all that the package fills, narrowed to `only` unless that is empty.
pub(super) fn plan<'a>(
    mapping: &'a Mapping,
    ai: &Ai,
    capability: Option<Capability>,
    only: &[StandardCall],
    skipped: &mut BTreeMap<&'static str, String>,
) -> Result<Vec<Planned<'a>>> {
    let manifest = ai.package().manifest();
    let mut named = capability.into_iter().chain(only.iter().map(|standard| standard.capability()));
    if let Some(lacking) = named.find(|capability| !manifest.is_filling(*capability)) {
        let message = format!("{} doesn't fill `{lacking}`", ai.package().plain_name());
        return Err(Error::new(codes::AI_UNSUPPORTED, message)
            .remedy(format!("map its requests in package.toml, and add \"{lacking}\" to `fills`")));
    }
    if let Some(capability) = capability
        && let Some(other) = only.iter().find(|standard| standard.capability() != capability)
    {
        let message = format!("{} is no call of `{capability}`", other.name());
        return Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, message).remedy("leave out the capability"));
    }

    let capabilities = manifest.capabilities().filter(|own| capability.is_none_or(|named| named == *own));
    let mut calls = Vec::new();
    for &standard in capabilities.flat_map(StandardCall::of) {
        let is_kept = only.is_empty() || only.contains(&standard);
        let is_first_turn = standard == StandardCall::ToolCall && only.contains(&StandardCall::SecondTurn);
        if !is_kept && !is_first_turn {
            continue;
        }
        match prepare(mapping, ai, standard)? {
            Ok((endpoint, call)) => calls.push(Planned { standard, endpoint, call, is_kept }),
            Err(lack) if only.is_empty() => drop(skipped.insert(standard.name(), lack.message.clone())),
            Err(mut lack) => {
                lack.message = format!("{} can't be recorded: {}", standard.name(), lack.message);
                return Err(lack);
            }
        }
    }
    Ok(calls)
}

/// The call as it will be made. The inner error is something that a package or an app may rightly lack.
fn prepare<'a>(mapping: &'a Mapping, ai: &Ai, standard: StandardCall) -> Result<Result<(&'a Endpoint, Call)>> {
    let operation = standard.operation();
    let Some(endpoint) = mapping.endpoint(operation) else {
        let error = Error::new(codes::AI_UNSUPPORTED, format!("the package maps no {operation}"));
        return Ok(Err(error.remedy(format!("add [ai.{operation}] to package.toml"))));
    };
    let call =
        match ai.complete(&mapping.fitted(standard.call())).map_err(|error| error.with_code(codes::CONFORM_REFUSED)) {
            Ok(call) => call,
            Err(error) if operation == Operation::Embed => return Ok(Err(error)),
            Err(error) => return Err(error),
        };
    match mapping.request(&call) {
        Ok(_) => Ok(Ok((endpoint, call))),
        Err(error) if error.code == codes::AI_UNSUPPORTED && standard.capability() != Capability::Ai => Ok(Err(error)),
        Err(error) => Err(error),
    }
}
