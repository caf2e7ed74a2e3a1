//! From a connection's `credential` to its key, its signer or its command. No command is run here.

use std::path::Path;
use std::sync::Arc;

use wireproof_mapping::manifest::{Scheme, Signature};
use wireproof_mapping::{Error, Package, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_secrets::Secret;

use crate::config::validate::is_scope_name;
use crate::config::{ACCESS_KEY, Credential, Sigv4, variable};
use crate::sign_in::command::Command;
use crate::sign_in::issuer::Issuer;
use crate::sign_in::sigv4::{AccessKey, Scope, Signer};
use crate::{App, Connection};

/// Looks up the credential of the connection `name`.
pub(super) struct Lookup<'a> {
    pub app: &'a App,
    pub name: &'a str,
    pub package: &'a Package,
}

impl Lookup<'_> {
    pub(super) fn put_on(&self, connection: &mut Connection, credential: Option<&Credential>) -> Result<()> {
        let Some(credential) = credential else { return self.check_none_is_needed() };
        connection.key_header = credential.header.clone();
        let scope = credential.sigv4.as_ref().map(|sigv4| self.scope(sigv4)).transpose()?;
        match (&credential.command, scope) {
            (Some(words), scope) => {
                connection.issuer = Some(Arc::new(Issuer::new(self.command(credential, words)?, scope)))
            }
            (None, Some(scope)) => connection.signer = Some(Signer { scope, key: self.access_key()? }),
            (None, None) => connection.key = Some(self.key(credential)?),
        }
        Ok(())
    }

    fn error(&self, code: &'static str, keys: &[&str], message: impl Into<String>) -> Error {
        self.app.source().error(code, &[&["connections", self.name, "credential"], keys].concat(), message)
    }

    fn check_none_is_needed(&self) -> Result<()> {
        let wanted = &self.package.manifest().provider.credential;
        if wanted.scheme == Scheme::None || wanted.optional {
            return Ok(());
        }
        let message = format!("the connection `{}` has no credential, and its provider needs a key", self.name);
        Err(self.error(codes::APP_UNSET, &[], message).remedy("add `credential = { env = \"NAME\" }`"))
    }

    fn key(&self, credential: &Credential) -> Result<Secret> {
        credential.key()?.ok_or_else(|| {
            let remedy = match (&credential.env, &credential.keyring) {
                (Some(name), _) => format!("set {name} to your key"),
                (None, account) => format!("run `wireproof key set {}`", account.as_deref().unwrap_or_default()),
            };
            self.error(codes::APP_UNSET, &[], format!("there is no key: {credential} is unset or empty")).remedy(remedy)
        })
    }

    fn command(&self, credential: &Credential, words: &[String]) -> Result<Command> {
        let dir = self.app.dir();
        let real = dir.canonicalize().map_err(|error| Error::io("follow", dir, error))?;
        if let Some(package) = real.ancestors().find(|dir| is_package(dir)) {
            let message = "only an app may name a command, and this wireproof.toml is one of a package's files";
            return Err(self
                .error(codes::APP_INVALID, &["command"], message)
                .note(format!("the package is in {}", package.display()))
                .remedy("keep your app outside the package's folder, and name it with --app DIR"));
        }
        Command::find(words, dir).ok_or_else(|| {
            let remedy = match words.first().is_some_and(|program| program.contains(' ')) {
                true => "no shell reads it, so give each argument apart: [\"acme\", \"token\"]",
                false => "install it, or give its path: whole, or from the app's folder, as ./NAME",
            };
            self.error(codes::APP_UNSET, &["command"], format!("{credential} isn't there, or may not be run"))
                .remedy(remedy)
        })
    }

    fn scope(&self, sigv4: &Sigv4) -> Result<Scope> {
        let (wire, package) = (&self.package.manifest().wire, self.package.plain_name());
        let error = |code, message: String| self.error(code, &["sigv4"], message);
        if wire.key_signature != Some(Signature::AwsSigv4) {
            return Err(error(codes::APP_INVALID, format!("the package `{package}` takes no signature")).remedy(
                "give it a key; or, if its provider does take one, add `key_signature = \"aws-sigv4\"` to its [wire]",
            ));
        }
        let service = sigv4.service.clone().or_else(|| wire.signing_name.clone()).filter(|name| is_scope_name(name));
        let service = service.ok_or_else(|| {
            error(codes::APP_UNSET, format!("the package `{package}` has no usable `wire.signing_name`"))
                .remedy("add `service = \"NAME\"` to `sigv4`")
        })?;
        let from_variable = || ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().find_map(variable);
        let region = sigv4.region.clone().or_else(|| Some(from_variable()?.expose().to_owned()));
        let region = region.filter(|name| is_scope_name(name)).ok_or_else(|| {
            error(codes::APP_UNSET, "there is no region to sign for: AWS_REGION is unset, or names none".to_owned())
                .remedy("add the host's region to `sigv4`, such as `region = \"us-east-1\"`, or set AWS_REGION")
        })?;
        Ok(Scope { region, service })
    }

    fn access_key(&self) -> Result<AccessKey> {
        let [id, secret] = ACCESS_KEY.map(|name| {
            variable(name).ok_or_else(|| {
                self.error(codes::APP_UNSET, &[], format!("there is no access key: {name} is unset or empty")).remedy(
                    "set it; or, to use a profile, add `command = [\"aws\", \"configure\", \"export-credentials\"]`",
                )
            })
        });
        Ok(AccessKey { id: id?, secret: secret?, session_token: variable("AWS_SESSION_TOKEN") })
    }
}

/// Other tools have files of this name too, but none with this key.
fn is_package(dir: &Path) -> bool {
    let manifest = dir.join("package.toml");
    let bytes = if manifest.is_file() { std::fs::read(manifest).unwrap_or_default() } else { vec![] };
    let text = text_of(&bytes).lossy;
    let (table, _) = toml::de::DeTable::parse_recoverable(&text);
    table.get_ref().contains_key("fills")
}
