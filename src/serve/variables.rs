//! The environment that points a program's SDKs at the server.

use std::collections::BTreeMap;

use wireproof_mapping::{Error, Package, Result, codes};

/// The key that SDKs are given when no real one is needed.
pub const DUMMY_KEY: &str = "wireproof-dummy-key";

pub(super) fn for_sdks(
    package: Option<&Package>,
    origin: &str,
    host: &str,
    records: bool,
) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::from([("WIREPROOF_HOST".to_owned(), host.to_owned())]);
    let Some(package) = package else { return Ok(variables) };
    let named = &package.manifest().wire.env;
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // The upstream needs the real key, and an SDK might prefer a dummy in one variable to the real one in another.
    let keeps_key = records && named.iter().any(|(name, template)| template == "{key}" && is_set(name));
    for (name, template) in named {
        let value = fill(template, origin, host).filter(|_| is_name(name)).ok_or_else(|| {
            Error::new(codes::PACKAGE_INVALID, format!("the variable {name:?} can't be set to {template:?}"))
                .at(package.locate("wire.env"))
                .remedy("use {key}, a plain word, or {host} or {origin} with a plain path after it")
        })?;
        if !(keeps_key && template == "{key}") {
            variables.insert(name.clone(), value);
        }
    }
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
