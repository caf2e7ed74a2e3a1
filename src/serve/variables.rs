//! The environment that points a program's SDKs at the server.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use wireproof_mapping::{Error, Package, Result, codes};

/// The key that SDKs are given when no real one is needed.
pub const DUMMY_KEY: &str = "wireproof-dummy-key";

/// Adds the variables that a package names. One that `is_recorded` keeps the real key, if that is set.
pub(super) fn add_for_sdks(
    variables: &mut BTreeMap<String, String>,
    package: &Package,
    origin: &str,
    host: &str,
    is_recorded: bool,
) -> Result<()> {
    let named = &package.manifest().wire.env;
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // The upstream needs the real key, and an SDK might prefer a dummy in one variable to the real one in another.
    let keeps_key = is_recorded && named.iter().any(|(name, template)| template == "{key}" && is_set(name));
    for (name, template) in named {
        let value = fill(template, origin, host).filter(|_| is_name(name)).ok_or_else(|| {
            Error::new(codes::PACKAGE_INVALID, format!("the variable {name:?} can't be set to {template:?}"))
                .at(package.locate("wire.env"))
                .remedy("use {key}, a plain word, or {host} or {origin} with a plain path after it")
        })?;
        if keeps_key && template == "{key}" {
            variables.remove(name);
        } else {
            variables.insert(name.clone(), value);
        }
    }
    Ok(())
}

/// The keys that this process has for a package's provider. An agent may put one in a prompt for any provider.
pub(super) fn real_keys(package: &Package) -> Vec<String> {
    let manifest = package.manifest();
    let for_sdks = manifest.wire.env.iter().filter(|(_, template)| *template == "{key}").map(|(name, _)| name);
    for_sdks.chain(&manifest.provider.credential.env).filter_map(|name| std::env::var(name).ok()).collect()
}

/// The variable that a program must not inherit, if the package names one. Recording needs the real key in it.
pub(super) fn to_unset(package: &Package, is_recorded: bool) -> Option<String> {
    let manifest = package.manifest();
    let is_in_the_way = manifest.wire.serve.as_ref().is_some_and(|serve| serve.unset_credential_env);
    manifest.provider.credential.env.clone().filter(|_| is_in_the_way && !is_recorded)
}

/// Makes the server a program's proxy for all but loopback and `allowed_hosts`. It forwards nothing, so a client that
/// was not pointed at it fails instead of going live.
pub(super) fn for_guard(origin: &str, allowed_hosts: &[String]) -> Result<BTreeMap<String, String>> {
    // Clients differ in what they make of a port.
    let is_host = |host: &String| {
        let is_name = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        is_name || host.parse::<Ipv6Addr>().is_ok()
    };
    if !allowed_hosts.iter().all(is_host) {
        return Err(Error::new(
            codes::CLI_USAGE,
            "a host to allow is a bare name, without a scheme, a port, a path or `*`",
        )
        .remedy("write --allow-host example.com, which covers its subdomains too"));
    }
    let direct = ["localhost", "127.0.0.1", "::1"].into_iter().chain(allowed_hosts.iter().map(String::as_str));
    let direct = Vec::from_iter(direct).join(",");
    let proxies = [("HTTP_PROXY", origin), ("HTTPS_PROXY", origin), ("ALL_PROXY", origin), ("NO_PROXY", &direct)];
    let in_both_cases =
        |(name, value): (&str, &str)| [name.to_owned(), name.to_ascii_lowercase()].map(|name| (name, value.to_owned()));
    let mut variables = BTreeMap::from_iter(proxies.into_iter().flat_map(in_both_cases));
    // Node ignores those variables without it.
    variables.insert("NODE_USE_ENV_PROXY".to_owned(), "1".to_owned());
    Ok(variables)
}

/// A package is data. It may not hand a program another host, a file to load or options to obey.
fn fill(template: &str, origin: &str, host: &str) -> Option<String> {
    let is_word = |word: &str| is_name(&word.replace('-', "_")) && !word.starts_with('-');
    let url = |start: &str, path: &str| {
        let plain = path.is_empty() || path.strip_prefix('/')?.split('/').all(|word| word.is_empty() || is_word(word));
        plain.then(|| format!("{start}{path}"))
    };
    match (template, template.strip_prefix("{host}"), template.strip_prefix("{origin}")) {
        ("{key}", ..) => Some(DUMMY_KEY.to_owned()),
        (_, Some(path), _) => url(host, path),
        (_, _, Some(path)) => url(origin, path),
        _ => is_word(template).then(|| template.to_owned()),
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_gives_this_server_the_dummy_key_or_a_word() {
        let filled = |template| fill(template, "http://o", "http://o/v1");
        let right = ["{host}", "{origin}/v2/", "{key}", "eu-west-1"].map(filled).map(Option::unwrap);
        assert_eq!(right, ["http://o/v1", "http://o/v2/", DUMMY_KEY, "eu-west-1"]);
        for wrong in
            ["{origin}@example.com", "{host}:/lib", "{host}/../x", "./hook.so", "--inspect", "https://example.com", ""]
        {
            assert_eq!(filled(wrong), None, "{wrong}");
        }
    }
}
