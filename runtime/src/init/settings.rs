//! The host, key and models of a new connection: those that were given, or else the package's suggestions.

use wireproof_mapping::manifest::Scheme;
use wireproof_mapping::{Error, Operation, Package, Result, Shelf, codes};

use crate::config;
use crate::config::validate::{host_url, is_variable_name};

/// What a new app starts with. Without a package, it is empty.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct InitOptions {
    /// The package to add and connect to.
    pub package: Option<Package>,
    /// The provider's base URL.
    pub host: Option<String>,
    /// The variable that holds the key.
    pub key_env: Option<String>,
    /// The default model.
    pub model: Option<String>,
    /// The embedding model.
    pub embedding_model: Option<String>,
    /// The connection's name, in place of `provider`.
    pub connection: Option<String>,
}

/// How a connection reaches its provider.
pub(super) struct Reach {
    pub host: Option<String>,
    pub key_env: Option<String>,
}

/// The `models` of `[ai]`.
pub(super) struct Models {
    pub default: Option<String>,
    pub embedding: Option<String>,
    /// The key that a user must fill in when no model is known.
    pub needed: &'static str,
}

impl InitOptions {
    pub(super) fn reach(&self, package: &Package, shelf: &Shelf) -> Result<Reach> {
        let (manifest, name) = (package.manifest(), package.plain_name());
        let provider = &manifest.provider;
        let bundled = shelf.is_bundled(package);
        let missing = |flag: &str, what: &str| {
            let error = Error::new(codes::CLI_USAGE, format!("`{name}` needs {what}")).remedy(format!("add {flag}"));
            if bundled { error } else { error.note("only a bundled package may suggest a host or a key's variable") }
        };
        let host = self.host.as_ref().or(provider.suggested_host.as_ref().filter(|_| bundled));
        if host.is_none() && provider.hosts.is_empty() {
            return Err(missing("--host URL", "a host"));
        }
        if let Some(Err((fault, remedy))) = host.map(|host| host_url(host)) {
            return Err(Error::new(codes::CLI_USAGE, format!("--host {fault}")).remedy(remedy));
        }
        let is_fixed =
            |host: &String| provider.hosts.iter().any(|h| h.trim_end_matches('/') == host.trim_end_matches('/'));
        if !provider.hosts.is_empty() && !host.is_none_or(is_fixed) {
            return Err(Error::new(codes::CLI_USAGE, format!("`{name}` has fixed hosts, and --host isn't one"))
                .remedy(format!("leave --host out, or use {}", provider.hosts.join(" or "))));
        }
        let needs_key = provider.credential.scheme != Scheme::None && !provider.credential.optional;
        let key_env = self.key_env.as_ref().or(provider.credential.env.as_ref().filter(|_| bundled && needs_key));
        if needs_key && key_env.is_none() {
            return Err(missing("--key-env NAME", "the name of the variable that holds its key"));
        }
        if key_env.is_some_and(|name| !is_variable_name(name)) {
            return Err(Error::new(codes::CLI_USAGE, "--key-env isn't the name of a variable")
                .remedy("give the name alone, such as ACME_API_KEY: no `$`, and never the key itself"));
        }
        // A fixed host is written out too, so that the user sees where the key goes.
        Ok(Reach { host: host.or(provider.hosts.first()).cloned(), key_env: key_env.cloned() })
    }

    /// The models that were named. For a package that only embeds, `model` names its embedding model.
    pub(super) fn named_models(&self, package: &Package) -> Models {
        let (model, embedding) = (self.model.clone(), self.embedding_model.clone());
        match package.first_operation() {
            Operation::Embed => Models { default: None, embedding: embedding.or(model), needed: "embedding" },
            _ => Models { default: model, embedding, needed: "default" },
        }
    }

    /// The models that were named, or else the first in the package's table.
    pub(super) fn models(&self, package: &Package, shelf: &Shelf) -> Models {
        let manifest = package.manifest();
        let dialect = manifest.dialect.as_deref().filter(|_| manifest.adapter.is_some());
        let dialect = dialect.and_then(|dialect| shelf.dialect_of(package, "dialect", dialect).ok());
        let table =
            || manifest.ai.models.iter().chain(dialect.iter().flat_map(|dialect| &dialect.manifest().ai.models));
        let top = |embedding: bool| table().find(|model| model.embedding == embedding).map(|model| &model.name);
        // Whoever names a model has chosen a catalogue of their own, which may not have the table's embedding model.
        let suggest_embedding = self.model.is_none() && package.offers(Operation::Embed);
        let suggested = config::Models {
            default: top(false).cloned(),
            embedding: top(true).filter(|_| suggest_embedding).cloned(),
        };
        self.named_models(package).or(&suggested)
    }
}

impl Models {
    pub fn or(self, other: &config::Models) -> Self {
        Self {
            default: self.default.or(other.default.clone()),
            embedding: self.embedding.or(other.embedding.clone()),
            ..self
        }
    }
}
