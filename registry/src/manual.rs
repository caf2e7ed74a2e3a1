//! What a visitor needs in order to use a package.

use serde::{Deserialize, Serialize};
use wireproof_mapping::Package;
use wireproof_mapping::manifest::Scheme;
use wireproof_plumbing::text_of;

use crate::clip::{clip, clip_at};

const LONGEST_README: usize = 50_000;
const MOST_MODELS: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manual {
    pub commands: Vec<String>,
    /// The host and the key's variable that the package suggests.
    pub host: Option<String>,
    pub key_env: Option<String>,
    pub models: Vec<Model>,
    pub readme: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Model {
    pub name: String,
    pub context: u64,
    pub embedding: bool,
}

impl Manual {
    /// `folder` is the name under which its archive unpacks, which needs no quotes in a shell.
    pub fn of(package: &Package, folder: &str, is_bundled: bool) -> Self {
        let (provider, models) = (&package.manifest().provider, &package.manifest().ai.models);
        let readme = package.files().iter().find(|(name, _)| name.eq_ignore_ascii_case("README.md"));
        let models = models.iter().take(MOST_MODELS);
        Self {
            commands: commands(package, folder, is_bundled),
            host: provider.suggested_host.as_ref().or(provider.hosts.first()).map(|host| clip(host)),
            key_env: provider.credential.env.as_deref().map(clip),
            models: models
                .map(|own| Model { name: clip(&own.name), context: own.context, embedding: own.embedding })
                .collect(),
            readme: readme.map(|(_, bytes)| clip_at(&text_of(bytes).lossy.replace("\r\n", "\n"), LONGEST_README)),
        }
    }

    /// Whether a command has a word that the visitor must replace.
    pub fn has_blanks(&self) -> bool {
        self.commands.iter().any(|command| command.contains(" --"))
    }
}

/// They hold none of the publisher's text: a visitor will paste them, and must choose where a key goes.
fn commands(package: &Package, folder: &str, is_bundled: bool) -> Vec<String> {
    let manifest = package.manifest();
    let provider = &manifest.provider;
    let spelling = if is_bundled { folder.to_owned() } else { format!("./{folder}") };
    let has_host = !provider.hosts.is_empty() || (is_bundled && provider.suggested_host.is_some());
    let needs_key = provider.credential.scheme != Scheme::None && !provider.credential.optional;
    let flags = [
        (!has_host, " --host URL"),
        (needs_key && !is_bundled, " --key-env NAME"),
        (manifest.ai.models.is_empty(), " --model MODEL"),
    ];
    let flags = String::from_iter(flags.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, flag)| flag));
    let unpack = (!is_bundled).then(|| format!("tar -xzf ./{folder}.tar.gz"));
    let rest = [
        format!("wireproof package conform {spelling} ai"),
        format!("wireproof init --package {spelling}{flags}"),
        format!("wireproof ai {} \"Hello\"", package.first_operation().name()),
    ];
    unpack.into_iter().chain(rest).collect()
}
