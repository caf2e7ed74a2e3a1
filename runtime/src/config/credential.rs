//! How a connection signs in.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use wireproof_mapping::Result;
use wireproof_secrets::Secret;

use super::setting::variable;
use crate::keychain;
use crate::sign_in::command::Command;

/// The variables that hold an access key's id and its secret.
pub(crate) const ACCESS_KEY: [&str; 2] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];

/// Where a key comes from: `env`, `keyring` or a `command`, never this file. With `sigv4`, requests are signed.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "where the key is kept")]
#[non_exhaustive]
pub struct Credential {
    /// The environment variable that holds it.
    pub env: Option<String>,
    /// The account that holds it in the OS keychain.
    pub keyring: Option<String>,
    /// Format 2: a program and its arguments, run without a shell. It prints a token, or with `sigv4` an access key.
    pub command: Option<Vec<String>>,
    /// Format 2: signs each request with AWS Signature Version 4.
    pub sigv4: Option<Sigv4>,
    /// The header that carries it, in place of the package's scheme.
    pub header: Option<String>,
}

/// Where a signature is valid.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sigv4 {
    /// The region. The default is `AWS_REGION`, or else `AWS_DEFAULT_REGION`.
    pub region: Option<String>,
    /// The service's signing name. The default is the package's `wire.signing_name`.
    pub service: Option<String>,
}

impl Credential {
    /// The key in `env` or `keyring`, unless that is unset or empty. Asking the keychain blocks. No command is run.
    pub fn key(&self) -> Result<Option<Secret>> {
        match (&self.env, &self.keyring) {
            (Some(name), _) => Ok(variable(name)),
            (None, Some(account)) => Ok(keychain::get(account)?.filter(|key| !key.expose().is_empty())),
            (None, None) => Ok(None),
        }
    }

    /// Whether its key is set, or its program exists for the app in `dir`. No command is run.
    #[doc(hidden)]
    pub fn is_there(&self, dir: &Path) -> Result<bool> {
        match (&self.command, &self.sigv4) {
            (Some(words), _) => Ok(Command::find(words, dir).is_some()),
            (None, Some(_)) => Ok(ACCESS_KEY.into_iter().all(|name| variable(name).is_some())),
            (None, None) => Ok(self.key()?.is_some()),
        }
    }
}

impl fmt::Display for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.env, self.command.iter().flatten().next()) {
            (Some(name), _) => write!(f, "the variable {name}"),
            // A whole command line may stand in the program's place, with private arguments.
            (None, Some(program)) => match program.split_once(' ') {
                Some((word, _)) => write!(f, "the program `{word} …`"),
                None => write!(f, "the program `{program}`"),
            },
            _ if self.sigv4.is_some() => write!(f, "the access key in {}", ACCESS_KEY.join(" and ")),
            _ => write!(f, "the keychain account `{}`", self.keyring.as_deref().unwrap_or_default()),
        }
    }
}
