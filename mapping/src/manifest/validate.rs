//! Reads `package.toml`, and checks what its types can't say.

use toml::de::DeTable;
use url::Url;

use super::{Manifest, Provider, Scheme};
use crate::nearest::suggest;
use crate::place::HEADER;
use crate::{Capability, Error, Lack, Operation, Result, TomlSource, codes};

pub(crate) fn read(source: &TomlSource) -> Result<Manifest> {
    let manifest: Manifest = source.parse_edited(drop_other_capabilities).map_err(|error| no_command(error, source))?;
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    if !is_name(&manifest.name) {
        let error =
            source.error("name", "a package's name starts with a letter, and has only letters, digits, - and _");
        return Err(error.remedy("write a name such as \"AcmeAi\""));
    }
    if let Err(error) = semver::Version::parse(&manifest.version) {
        let error = source.error("version", format!("this isn't a semantic version: {error}"));
        return Err(error.remedy("write three numbers, such as \"1.0.0\""));
    }
    if manifest.fills.is_empty() {
        return Err(source.error("fills", "the package fills nothing").remedy("write `fills = [\"ai\"]`"));
    }
    if let Some(index) = manifest.known_failures.iter().position(|known| known.reason.trim().is_empty()) {
        let error = source.error(&format!("known_failures.{index}.reason"), "a known failure needs a reason");
        return Err(error.remedy("say why the check fails"));
    }
    if let Some(name) = manifest.levels.keys().find(|name| !manifest.fills.contains(name)) {
        let fills: Vec<&str> = manifest.fills.iter().map(String::as_str).collect();
        let error = source.error(&format!("levels.{name}"), format!("the package doesn't fill `{name}`"));
        return Err(error.remedy(suggest(name, &fills)));
    }
    newer_keys(&manifest, source)?;
    provider(&manifest.provider, source)?;
    headers(&manifest, source)?;
    driver(&manifest, source)?;
    Ok(manifest)
}

/// A package's `credential` has no `command`, and its author is told that this is on purpose.
fn no_command(mut error: Error, source: &TomlSource) -> Error {
    let line = source.locate("provider.credential.command").line;
    if error.message != "unknown key `command`" || error.location.as_ref().is_none_or(|at| at.line != line) {
        return error;
    }
    error.message = "only an app may name a credential's command, never a package".to_owned();
    error
        .remedy("remove it, and tell users in the README to write `credential = { command = [...] }` in wireproof.toml")
}

/// An older wireproof refuses a newer format in clear words, where it would only stumble on a key.
fn newer_keys(manifest: &Manifest, source: &TomlSource) -> Result<()> {
    let wire = &manifest.wire;
    let (provider, tables) = (&manifest.provider, || manifest.ai.tables().map(|(_, table)| table));
    let is_claimed = |lack: &Lack| *lack != Lack::Refusal && tables().any(|table| table.reason_for(*lack).is_some());
    let lacks = Lack::KNOWN.iter().map(|lack| (lack.key(), is_claimed(lack)));
    let mut counts = tables().flat_map(|table| &table.usage).flat_map(|usage| {
        [&usage.input, &usage.output, &usage.cached, &usage.cached_first].into_iter().flat_map(|places| places.iter())
    });
    let keys = [
        ("wire.reads", wire.reads.is_some()),
        ("wire.rejects", wire.rejects.is_some()),
        ("wire.key_signature", wire.key_signature.is_some()),
        ("wire.signing_name", wire.signing_name.is_some()),
        ("wire.list_unless_query", wire.list_unless_query.is_some()),
        ("wire.call_streams", !wire.call_streams.is_empty()),
        ("wire.serve", wire.serve.is_some()),
        ("dimensions", manifest.ai.models.iter().any(|model| model.dimensions.is_some())),
        ("schema.avoid", tables().flat_map(|table| &table.schema).any(|schema| !schema.avoid.is_empty())),
        ("levels", !manifest.levels.is_empty()),
        ("tools", tables().any(|table| table.tools.is_some())),
        ("turns", tables().any(|table| table.turns.is_some())),
        ("calls", tables().any(|table| table.calls.is_some())),
        ("keep", tables().any(|table| !table.keep.is_empty())),
        ("blocks", tables().any(|table| !table.blocks.is_empty())),
        ("headers", tables().any(|table| table.headers.is_some())),
        ("most_texts", tables().any(|table| table.most_texts.is_some())),
        ("typed_answer", tables().any(|table| !table.typed_answer.is_empty())),
        ("end_line", tables().any(|table| table.end_line.is_some())),
        ("ai.embed.echoes", manifest.ai.embed.iter().any(|table| !table.echoes.is_empty())),
        ("{+model}", tables().flat_map(|table| &table.path).any(|path| path.contains("{+model}"))),
        (HEADER, counts.any(|place| place.starts_with(HEADER))),
        ("model_prefixes", !provider.model_prefixes.is_empty()),
        ("code_header", provider.error.code_header.is_some()),
        ("retry_after", !provider.error.retry_after.is_empty()),
    ];
    match keys.into_iter().chain(lacks).find(|(_, is_used)| *is_used && manifest.format < 2) {
        Some((key, _)) => {
            Err(source.error("format", format!("`{key}` is a key of format 2")).remedy("write `format = 2`"))
        }
        None => Ok(()),
    }
}

/// The table of a capability that this release doesn't know is another tool's to read.
fn drop_other_capabilities(table: &mut DeTable<'_>) {
    let fills =
        table.get("fills").and_then(|fills| fills.get_ref().as_array()).into_iter().flat_map(|fills| fills.iter());
    let names: Vec<String> = fills.filter_map(|name| name.get_ref().as_str()).map(str::to_owned).collect();
    for name in names.iter().filter(|name| !["ai", "provider", "adapter", "wire"].contains(&name.as_str())) {
        if table.get(name.as_str()).is_some_and(|value| value.get_ref().is_table()) {
            table.remove(name.as_str());
        }
    }
}

fn provider(provider: &Provider, source: &TomlSource) -> Result<()> {
    let credential = &provider.credential;
    if (credential.scheme == Scheme::Header) != credential.header.is_some() {
        let error = source.error("provider.credential", "`header` and `scheme = \"header\"` go together");
        return Err(
            error.remedy("write `{ scheme = \"header\", header = \"x-api-key\" }` or `{ scheme = \"bearer\" }`")
        );
    }
    let is_variable =
        |name: &String| name.len() <= 64 && name.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    if !credential.env.iter().all(is_variable) {
        let mut location = source.locate("provider.credential.env");
        // It may well be the key itself.
        if location.text.get(location.span.clone()).is_some() {
            location.text.replace_range(location.span.clone(), &"*".repeat(location.span.len()));
        }
        return Err(Error::new(
            codes::PACKAGE_INVALID,
            "`env` is the name of a variable, in capitals, and never a key",
        )
        .at(location)
        .remedy("write a name such as \"ACME_API_KEY\"; if a key was here, revoke it"));
    }
    let suggested = provider.suggested_host.iter().map(|host| ("provider.suggested_host".to_owned(), host));
    let fixed = provider.hosts.iter().enumerate().map(|(index, host)| (format!("provider.hosts.{index}"), host));
    for (key, host) in suggested.chain(fixed) {
        let is_base = |url: Url| {
            ["http", "https"].contains(&url.scheme())
                && url.username().is_empty()
                && [url.password(), url.query(), url.fragment()].iter().all(Option::is_none)
        };
        if !Url::parse(host).is_ok_and(is_base) {
            let error = source.error(&key, "a host is an http or https URL without a user, query or fragment");
            return Err(error.remedy("write it like \"https://api.example.com/v1\""));
        }
    }
    Ok(())
}

pub(crate) fn is_header_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn headers(manifest: &Manifest, source: &TomlSource) -> Result<()> {
    // These would change where or how the request travels, or stand in for the key.
    let is_reserved = |name: &str| {
        let reserved = ["host", "content-length", "transfer-encoding", "connection", "proxy-authorization"];
        reserved.iter().any(|reserved| name.eq_ignore_ascii_case(reserved))
    };
    let provider = &manifest.provider;
    let key_header = provider.credential.header.iter().map(|name| ("provider.credential.header".to_owned(), name, ""));
    let fixed = provider.headers.iter().map(|(name, value)| (format!("provider.headers.{name}"), name, value.as_str()));
    let own = manifest.ai.tables().flat_map(|(operation, table)| {
        let headers = table.headers.iter().flatten();
        headers.map(move |(name, value)| (format!("ai.{operation}.headers.{name}"), name, value.as_str()))
    });
    for (key, name, value) in key_header.chain(fixed).chain(own) {
        if !is_header_name(name) || is_reserved(name) || value.chars().any(char::is_control) {
            let error = source.error(&key, format!("a package can't send this as the header `{name}`"));
            return Err(error.remedy("use a header of the provider's own, with one line as its value"));
        }
    }
    Ok(())
}

fn driver(manifest: &Manifest, source: &TomlSource) -> Result<()> {
    let maps = manifest.ai.tables().next().is_some();
    let generates = manifest.ai.generate.is_some()
        || manifest.adapter.iter().any(|adapter| adapter.operations.contains(&Operation::Generate));
    let fills_ai = manifest.fills.iter().any(|capability| capability == "ai");
    let (key, message, remedy) = match &manifest.adapter {
        _ if !fills_ai && (maps || manifest.adapter.is_some()) => {
            ("fills", "the package implements `ai`, but doesn't say that it fills it", "add \"ai\" to `fills`")
        }
        Some(_) if maps => ("adapter", "a package is a mapping or an adapter, not both", "remove one of them"),
        Some(adapter) if adapter.command.first().is_none_or(String::is_empty) => {
            ("adapter.command", "the command names no program", "write it like [\"python3\", \"adapter.py\"]")
        }
        Some(adapter) if adapter.operations.is_empty() => (
            "adapter.operations",
            "the adapter offers no operation",
            "list any of \"generate\", \"stream\" and \"embed\"",
        ),
        Some(_) if manifest.dialect.is_none() => (
            "adapter",
            "an adapter needs a `dialect`: the mapping whose wire it speaks",
            "add `dialect = \"…\"` above the first table; give a name from `wireproof package list`, or a mapping's path",
        ),
        None if fills_ai && !maps => (
            "fills",
            "the package fills `ai`, but maps no operation",
            "add an [ai.generate], [ai.stream], [ai.embed] or [adapter] table",
        ),
        _ if fills_ai && !generates && manifest.capabilities().any(|capability| capability != Capability::Ai) => {
            ("fills", "`tools` and `media` need the operation generate", "add that operation, or fill only \"ai\"")
        }
        _ => return Ok(()),
    };
    Err(source.error(key, message).remedy(remedy))
}
