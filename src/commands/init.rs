//! `wireproof init`.

use serde_json::json;
use wireproof_mapping::Result;
use wireproof_runtime::{App, InitOptions, find_package};

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// A bundled package, or the path of one, to add and connect to
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// The provider's base URL [default: a bundled package's suggestion]
    #[arg(long, value_name = "URL", requires = "package")]
    host: Option<String>,
    /// The variable that holds the key [default: a bundled package's suggestion]
    #[arg(long, value_name = "NAME", requires = "package")]
    key_env: Option<String>,
    /// The default model [default: the top of the package's table]
    #[arg(long, value_name = "NAME", requires = "package")]
    model: Option<String>,
    /// The embedding model [default: without --model, the first in the package's table]
    #[arg(long, value_name = "NAME", requires = "package")]
    embedding_model: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let shelf = wireproof::shelf();
    let mut options = InitOptions::default();
    options.package = args.package.map(|spelling| find_package(&spelling, None, &shelf)).transpose()?;
    (options.host, options.key_env) = (args.host, args.key_env);
    (options.model, options.embedding_model) = (args.model, args.embedding_model);
    let app = App::init(context.app_dir.as_deref().unwrap_or(".".as_ref()), &options, &shelf)?;

    let name = options.package.as_ref().map(|package| package.plain_name());
    let document = json!({ "ok": true, "app": app.dir().to_string_lossy(), "package": name });
    let Some((name, connection)) = name.zip(app.config().connections.values().next()) else {
        context.out.done(&document, "Wrote wireproof.toml");
        context.out.progress("Next: `wireproof package add NAME`, then a connection to it in wireproof.toml");
        return Ok(Exit::DONE);
    };
    let host = connection.host.as_ref().map(|host| format!(", connected to {host}")).unwrap_or_default();
    context.out.done(&document, &format!("Wrote wireproof.toml, with {name} pinned in packages/{host}"));
    let variable = connection.credential.as_ref().and_then(|credential| credential.env.as_ref());
    let key = variable.map(|name| format!("set {name}, then ")).unwrap_or_default();
    let operation = options.package.as_ref().map_or("generate", |package| package.first_operation().name());
    context.out.progress(&format!("Next: {key}`wireproof ai {operation} \"Hello\"`"));
    Ok(Exit::DONE)
}
