//! Writes a new app.

use std::fs;
use std::path::Path;

use wireproof_mapping::manifest::Scheme;
use wireproof_mapping::{Error, Operation, Package, Result, Shelf, codes, write_whole};

use crate::app::{absolute, shown};
use crate::config::FILE;
use crate::config::validate::{host_url, is_variable_name};
use crate::{App, state};

const EMPTY: &str = r#"format = 1

# Add a package with `wireproof package add NAME`, then connect to its provider:
#
# [connections.provider]
# package = "NAME"
# host = "https://api.example.com/v1"
# credential = { env = "ACME_API_KEY" }
#
# [ai]
# connection = "provider"
# models = { default = "MODEL" }
"#;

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
}

impl App {
    /// Writes a new app in `dir`. Only a package on `shelf` may suggest the host and the key's variable,
    /// since a stranger's must not choose where a key goes.
    pub fn init(dir: impl AsRef<Path>, options: &InitOptions, shelf: &Shelf) -> Result<Self> {
        let dir = absolute(dir.as_ref())?;
        let path = dir.join(FILE);
        let refuse_existing = || match path.symlink_metadata() {
            Ok(_) => Err(Error::new(codes::APP_EXISTS, format!("{} already exists", shown(&path).display()))
                .remedy("edit it, or add a package with `wireproof package add NAME`")),
            Err(_) => Ok(()),
        };
        refuse_existing()?;
        let text = options.package.as_ref().map_or(Ok(EMPTY.to_owned()), |package| text(package, options, shelf))?;
        let app = Self::from_text(dir, text.as_bytes())?;
        fs::create_dir_all(app.dir()).map_err(|error| Error::io("create", app.dir(), error))?;
        if let Some(package) = &options.package {
            app.add(package)?;
        }
        let _guard = state::guard_for_writing(app.dir())?;
        refuse_existing()?;
        write_whole(&path, text.as_bytes())?;
        Ok(app)
    }
}

fn text(package: &Package, options: &InitOptions, shelf: &Shelf) -> Result<String> {
    let (manifest, name) = (package.manifest(), package.plain_name());
    let provider = &manifest.provider;
    let bundled = shelf.is_bundled(package);
    let missing = |flag: &str, what: &str| {
        let error = Error::new(codes::CLI_USAGE, format!("`{name}` needs {what}")).remedy(format!("add {flag}"));
        if bundled { error } else { error.note("only a bundled package may suggest a host or a key's variable") }
    };
    let host = options.host.as_ref().or(provider.suggested_host.as_ref().filter(|_| bundled));
    if host.is_none() && provider.hosts.is_empty() {
        return Err(missing("--host URL", "a host"));
    }
    if let Some(Err((fault, remedy))) = host.map(|host| host_url(host)) {
        return Err(Error::new(codes::CLI_USAGE, format!("--host {fault}")).remedy(remedy));
    }
    let is_fixed = |host: &String| provider.hosts.iter().any(|h| h.trim_end_matches('/') == host.trim_end_matches('/'));
    if !provider.hosts.is_empty() && !host.is_none_or(is_fixed) {
        return Err(Error::new(codes::CLI_USAGE, format!("`{name}` has fixed hosts, and --host isn't one"))
            .remedy(format!("leave --host out, or use {}", provider.hosts.join(" or "))));
    }
    let needs_key = provider.credential.scheme != Scheme::None && !provider.credential.optional;
    let key_env = options.key_env.as_ref().or(provider.credential.env.as_ref().filter(|_| bundled && needs_key));
    if needs_key && key_env.is_none() {
        return Err(missing("--key-env NAME", "the name of the variable that holds its key"));
    }
    if key_env.is_some_and(|name| !is_variable_name(name)) {
        return Err(Error::new(codes::CLI_USAGE, "--key-env isn't the name of a variable")
            .remedy("give the name alone, such as ACME_API_KEY: no `$`, and never the key itself"));
    }

    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut lines = vec!["format = 1".into(), String::new(), "[connections.provider]".into()];
    lines.push(format!("package = {}", quoted(name)));
    // A fixed host is written out too, so that the user sees where the key goes.
    lines.extend(host.or(provider.hosts.first()).map(|host| format!("host = {}", quoted(host))));
    lines.extend(key_env.map(|name| format!("credential = {{ env = {} }}", quoted(name))));
    lines.extend([String::new(), "[ai]".into(), "connection = \"provider\"".into()]);

    let dialect = manifest.dialect.as_deref().filter(|_| manifest.adapter.is_some());
    let dialect = dialect.and_then(|dialect| shelf.dialect_of(package, "dialect", dialect).ok());
    let table = || manifest.ai.models.iter().chain(dialect.iter().flat_map(|dialect| &dialect.manifest().ai.models));
    let top = |embedding: bool| table().find(|model| model.embedding == embedding).map(|model| &model.name);
    // Whoever names a model has chosen a catalogue of their own, which may not have the table's embedding model.
    let suggest_embedding = options.model.is_none() && package.offers(Operation::Embed);
    let embeds_only = package.first_operation() == Operation::Embed;
    let (named, named_for_embedding) =
        if embeds_only { (None, options.model.as_ref()) } else { (options.model.as_ref(), None) };
    let models = [
        ("default", named.or(top(false))),
        (
            "embedding",
            options.embedding_model.as_ref().or(named_for_embedding).or(top(true).filter(|_| suggest_embedding)),
        ),
    ];
    let models: Vec<_> =
        models.iter().filter_map(|(key, model)| Some(format!("{key} = {}", quoted((*model)?)))).collect();
    lines.push(match models.is_empty() {
        true => format!("# models = {{ {} = \"MODEL\" }}", if embeds_only { "embedding" } else { "default" }),
        false => format!("models = {{ {} }}", models.join(", ")),
    });
    Ok(lines.join("\n") + "\n")
}
