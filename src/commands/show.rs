//! `wireproof package show`.

use serde_json::json;
use wireproof_mapping::manifest::{Credential, Scheme};
use wireproof_mapping::{Package, Result, merge};
use wireproof_runtime::is_path;

use super::list::{operations, source, summary};
use crate::context::Context;
use crate::exit::Exit;
use crate::output::{safe_line, style};

#[derive(clap::Args)]
pub struct Args {
    /// A path, a package that the app holds, or a bundled one
    package: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let package = context.package(&args.package)?;
    let source = match package.dir() {
        None => "bundled",
        Some(_) if is_path(&args.package) => "path",
        Some(_) => source(context.app()?.pin(package.plain_name())?.is_some()),
    };
    let manifest = package.manifest();
    let (provider, out) = (&manifest.provider, context.out);
    let command = manifest.adapter.as_ref().map(|adapter| &adapter.command);
    if out.json {
        let credential = &provider.credential;
        let models = manifest.ai.models.iter();
        let models = models.map(|m| json!({ "name": m.name, "context": m.context, "embedding": m.embedding }));
        let mut document = json!({ "ok": true });
        merge(&mut document, summary(&package, source));
        let more = json!({
            "publisher": manifest.publisher,
            "licence": manifest.licence,
            "dialect": manifest.dialect,
            "command": command,
            "suggested_host": provider.suggested_host,
            "hosts": provider.hosts,
            "credential": {
                "scheme": credential.scheme, "header": credential.header,
                "env": credential.env, "optional": credential.optional,
            },
            "models": models.collect::<Vec<_>>(),
            "recordings": recordings(&package),
        });
        merge(&mut document, more);
        out.json_line(&document);
        return Ok(Exit::DONE);
    }

    let title = safe_line(&format!("{} {}", package.plain_name(), manifest.version));
    out.line(style::paint(style::BOLD, title));
    manifest.description.iter().for_each(|description| out.line(safe_line(description)));
    out.line("");
    let facts = [
        ("Name in code", Some(manifest.name.clone())),
        ("Source", Some(package.dir().map_or(source.to_owned(), |_| format!("{source}, in {}", package.label())))),
        ("Publisher", manifest.publisher.clone()),
        ("Licence", manifest.licence.clone()),
        ("Fills", Some(manifest.fills.join(", "))),
        ("Operations", Some(operations(&package).join(", "))),
        ("Declares", Some(manifest.levels_in_words())),
        ("Dialect", manifest.dialect.clone()),
        ("Runs", command.map(|command| command.join(" "))),
        ("Usual host", provider.suggested_host.clone()),
        ("Fixed hosts", Some(provider.hosts.join(", "))),
        ("Key", command.is_none().then(|| key(&provider.credential))),
        ("Recordings", Some(recordings(&package).join(", "))),
        ("Digest", Some(package.digest().to_owned())),
    ];
    for (label, fact) in facts {
        if let Some(fact) = fact.filter(|fact| !fact.is_empty()) {
            out.line(format_args!("{label:<14}{}", safe_line(&fact)));
        }
    }
    if !manifest.ai.models.is_empty() {
        out.line("");
        let row = |model: &wireproof_mapping::manifest::Model| {
            [model.name.clone(), model.context.to_string(), if model.embedding { "vectors" } else { "text" }.into()]
        };
        out.table(["Model", "Context", "Makes"], manifest.ai.models.iter().map(row));
    }
    Ok(Exit::DONE)
}

fn recordings(package: &Package) -> Vec<&str> {
    package.files().iter().filter_map(|(path, _)| path.strip_prefix("recordings/")?.strip_suffix(".json")).collect()
}

fn key(credential: &Credential) -> String {
    let how = match (credential.scheme, &credential.header) {
        (Scheme::None, _) => return "none".to_owned(),
        (Scheme::Header, Some(header)) => format!("in the header {header}"),
        _ => "a bearer token".to_owned(),
    };
    let usual = credential.env.as_ref().map(|name| format!(", usually from {name}")).unwrap_or_default();
    format!("{how}{usual}{}", if credential.optional { " (optional)" } else { "" })
}
