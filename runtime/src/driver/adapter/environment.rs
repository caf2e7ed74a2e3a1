//! The variables that an adapter is given. Everything else, keys above all, stays behind.

use std::ffi::OsString;
use std::path::Path;

/// What an interpreter needs to start and to find its libraries.
const ALWAYS: [&str; 29] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "TMPDIR",
    "TEMP",
    "TMP",
    "LD_LIBRARY_PATH",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PYTHONPATH",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "NODE_PATH",
    "JAVA_HOME",
    "DOTNET_ROOT",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
];
const PROXIES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
const CA_FILES: [&str; 4] = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"];

/// Later entries replace earlier ones.
pub(super) fn variables(
    inherited: impl Iterator<Item = (OsString, OsString)>,
    offline: bool,
    dialect: Option<&str>,
    ca_file: Option<&Path>,
) -> Vec<(OsString, OsString)> {
    let mut passed = Vec::new();
    let mut proxied = false;
    let mut no_proxy = OsString::from("localhost,127.0.0.1,::1");
    for (name, value) in inherited {
        let upper = name.to_string_lossy().to_ascii_uppercase();
        let upper = upper.as_str();
        let proxy = !offline && PROXIES.contains(&upper);
        let trust = !offline && (CA_FILES.contains(&upper) || upper == "SSL_CERT_DIR");
        proxied |= proxy;
        if upper == "NO_PROXY" && value == "*" {
            no_proxy = value;
        } else if upper == "NO_PROXY" && !value.is_empty() && no_proxy != "*" {
            no_proxy.push(",");
            no_proxy.push(value);
        } else if proxy || trust || ALWAYS.contains(&upper) {
            passed.push((name, value));
        }
    }
    if proxied {
        passed.extend(["NO_PROXY", "no_proxy"].map(|name| (name.into(), no_proxy.clone())));
    }
    if let Some(file) = ca_file.filter(|_| !offline) {
        passed.extend(CA_FILES.map(|name| (name.into(), file.into())));
    }
    passed.extend(dialect.map(|dialect| ("WIREPROOF_DIALECT".into(), dialect.into())));
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passed(offline: bool) -> Vec<String> {
        let inherited =
            [("PATH", "/bin"), ("ACME_API_KEY", "k"), ("https_proxy", "p"), ("NO_PROXY", "a"), ("SSL_CERT_DIR", "d")];
        let inherited = inherited.into_iter().map(|(name, value)| (name.into(), value.into()));
        let variables = variables(inherited, offline, Some("acme"), None);
        variables.iter().map(|(name, value)| format!("{}={}", name.display(), value.display())).collect()
    }

    #[test]
    fn offline_there_is_no_key_proxy_or_ca() {
        assert_eq!(passed(true), ["PATH=/bin", "WIREPROOF_DIALECT=acme"]);
    }

    #[test]
    fn live_the_proxy_passes_but_never_for_loopback() {
        assert_eq!(
            passed(false).join(" "),
            "PATH=/bin https_proxy=p SSL_CERT_DIR=d NO_PROXY=localhost,127.0.0.1,::1,a \
             no_proxy=localhost,127.0.0.1,::1,a WIREPROOF_DIALECT=acme"
        );
    }
}
