//! `wireproof init`.

use serde_json::json;
use wireproof_mapping::{Package, Result};
use wireproof_runtime::config::FILE;
use wireproof_runtime::{App, Connected, InitOptions, find_package};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::{Output, shell_word};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["package", "connection"]).multiple(true))]
pub struct Args {
    /// The package to add and connect to: a bundled one, a path, or one that the app holds
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// The provider's base URL [default: a bundled package's suggestion]
    #[arg(long, value_name = "URL", requires = "package")]
    host: Option<String>,
    /// The variable that holds the key [default: a bundled package's suggestion]
    #[arg(long, value_name = "NAME", requires = "package")]
    key_env: Option<String>,
    /// The default model [default: the top of the package's table]
    #[arg(long, value_name = "NAME", requires = "subject")]
    model: Option<String>,
    /// The embedding model [default: without --model, the first in the package's table]
    #[arg(long, value_name = "NAME", requires = "subject")]
    embedding_model: Option<String>,
    /// The connection's name. Without --package, one that the app has [default: `provider` for the first, and then the package's name]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    connection: Option<String>,
    /// Have `ai` use this connection, with the models that are named here or else the package's first
    #[arg(long = "use", requires = "subject")]
    switch: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (shelf, out) = (wireproof::shelf(), context.out);
    let dir = context.app_dir.as_deref().unwrap_or(".".as_ref());
    let existing = match (&args.package, &args.connection) {
        (Some(_), _) => dir.join(FILE).exists().then(|| App::open(dir)).transpose()?,
        (None, connection) => connection.as_ref().map(|_| context.app()).transpose()?,
    };
    let mut options = InitOptions::default();
    options.package = args.package.map(|spelling| find_package(&spelling, existing.as_ref(), &shelf)).transpose()?;
    if let Some((app, name)) = existing.as_ref().zip(args.connection.as_ref()).filter(|_| options.package.is_none()) {
        options.package = Some(app.package_of(name)?);
    }
    (options.host, options.key_env, options.connection) = (args.host, args.key_env, args.connection);
    (options.model, options.embedding_model) = (args.model, args.embedding_model);

    let Some(package) = &options.package else {
        let app = App::init(dir, &options, &shelf)?;
        out.done(&json!({ "ok": true, "app": app.dir().to_string_lossy(), "package": null }), "Wrote wireproof.toml");
        out.progress("Next: `wireproof init --package NAME`. `wireproof package list` has the names");
        return Ok(Exit::DONE);
    };
    let connected = match &existing {
        Some(app) => app.connect(package, &options, args.switch, &shelf)?,
        None => {
            let app = App::init(dir, &options, &shelf)?;
            Connected { name: app.ai_connection()?.to_owned(), app, is_new: true }
        }
    };
    report(&connected, package, existing.as_ref(), out);
    Ok(Exit::DONE)
}

/// Says what was written, and what to do next. `before` is the app as it was, if there was one.
fn report(connected: &Connected, package: &Package, before: Option<&App>, out: Output) {
    let Connected { app, name, is_new } = connected;
    let (plain_name, connection) = (package.plain_name(), app.config().connections.get(name));
    let host = connection.and_then(|own| own.host.as_ref()).map(|host| format!(", connected to {host}"));
    let host = host.unwrap_or_default();
    let is_used = app.ai_connection().is_ok_and(|used| used == name);
    let mut lines = vec![];
    match before {
        None => lines.push(format!("Wrote wireproof.toml, with {plain_name} pinned in packages/{host}")),
        Some(_) if *is_new => lines.push(format!("Added `{name}` to wireproof.toml, with {plain_name}{host}")),
        Some(_) => {}
    }
    if let Some(before) = before.filter(|_| is_used) {
        let was = use_of_ai(before).filter(|was| Some(was) != use_of_ai(app).as_ref());
        let was = was.map(|was| format!(", in place of {was}")).unwrap_or_default();
        lines.extend(use_of_ai(app).map(|now| format!("`ai` uses {now}{was}")));
    }
    let document = json!({
        "ok": true, "app": app.dir().to_string_lossy(), "package": plain_name, "connection": name, "used_by_ai": is_used,
    });
    out.done(&document, &lines.join("\n"));

    if !is_used {
        let command = format!("wireproof init --connection {} --use", shell_word(name));
        return out.progress(&format!("`ai` keeps its connection. To have it use this one: `{command}`"));
    }
    // The file holds the models of one connection only.
    if let Some(command) = before.filter(|before| before.ai_connection().ok() != Some(name)).and_then(way_back) {
        out.progress(&format!("To go back: `{command}`"));
    }
    let variable = connection.and_then(|own| own.credential.as_ref()?.env.as_ref());
    let key = variable
        .filter(|name| std::env::var_os(name).is_none())
        .map(|name| format!("set {name}, then "))
        .unwrap_or_default();
    out.progress(&format!("Next: {key}`wireproof ai {} \"Hello\"`", package.first_operation().name()));
}

/// The connection and the models of `[ai]`, in words.
fn use_of_ai(app: &App) -> Option<String> {
    let ai = app.config().ai.as_ref()?;
    let models = Vec::from_iter(ai.models.default.iter().chain(&ai.models.embedding).map(String::as_str));
    let models = if models.is_empty() { "no model".to_owned() } else { models.join(" and ") };
    Some(format!("`{}` with {models}", ai.connection.as_ref()?))
}

/// The command that gives `[ai]` the connection and the models that it has in `app`.
fn way_back(app: &App) -> Option<String> {
    let ai = app.config().ai.as_ref()?;
    let models = [("--model", &ai.models.default), ("--embedding-model", &ai.models.embedding)];
    let models =
        models.into_iter().filter_map(|(flag, model)| Some(format!(" {flag} {}", shell_word(model.as_ref()?))));
    Some(format!(
        "wireproof init --connection {} --use{}",
        shell_word(ai.connection.as_ref()?),
        String::from_iter(models)
    ))
}
