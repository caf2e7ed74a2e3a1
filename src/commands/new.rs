//! `wireproof package new`.

use std::path::{Path, PathBuf};

use serde_json::json;
use wireproof_authoring::{Language, Start, create};
use wireproof_mapping::{Error, Result, codes};

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// Its folder's name: in packages/ inside an app, and otherwise here
    name: String,
    /// Start from a renamed copy of this package
    #[arg(long, value_name = "PACKAGE", conflicts_with_all = ["adapter", "dialect"])]
    from: Option<String>,
    /// Start an adapter, which grades a library in this language
    #[arg(long, value_name = "LANGUAGE", requires = "dialect")]
    adapter: Option<Adapter>,
    /// The mapping whose wire the adapter's library speaks: a path, a bundled one, or one that the app holds
    #[arg(long, value_name = "PACKAGE", requires = "adapter")]
    dialect: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Adapter {
    Python,
    Node,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let start = match (&args.from, args.adapter.zip(args.dialect.as_deref())) {
        (Some(source), _) => Start::From(context.package(source)?),
        (None, Some((Adapter::Python, dialect))) => Start::Adapter(Language::Python, context.shelf().dialect(dialect)?),
        (None, Some((Adapter::Node, dialect))) => Start::Adapter(Language::Node, context.shelf().dialect(dialect)?),
        (None, None) => Start::Blank,
    };
    let app = context.find_app()?;
    if let Some(app) = &app
        && app.pin(&args.name)?.is_some()
    {
        return Err(Error::new(codes::PACKAGE_EXISTS, format!("wireproof.lock pins a package called `{}`", args.name))
            .remedy(format!("choose another name, such as `my-{}`", args.name)));
    }
    let parent = app.as_ref().map_or_else(|| PathBuf::from("."), |app| near(&app.packages_dir()));
    let dir = create(&args.name, &start, &parent, &wireproof::shelf())?;

    let shown = dir.display().to_string();
    let spelling = if app.is_some() { &args.name } else { &shown };
    let steps = next_steps(&start, &dir, &args.name, spelling, app.is_some());
    let document = json!({ "ok": true, "package": args.name, "dir": shown, "next": steps });
    let numbered: String = steps.iter().zip(1..).map(|(step, number)| format!("\n  {number}. {step}")).collect();
    context.out.done(&document, &format!("Wrote {shown}\n\nNext:{numbered}"));
    Ok(Exit::DONE)
}

/// A path as the user would type it.
fn near(path: &Path) -> PathBuf {
    std::env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok())
        .map_or(path.into(), |rest| if rest.as_os_str().is_empty() { ".".into() } else { rest.into() })
}

fn next_steps(start: &Start, dir: &Path, name: &str, spelling: &str, in_app: bool) -> Vec<String> {
    let file = |name: &str| dir.join(name).display().to_string();
    let manifest = file("package.toml");
    let conform = format!("Run `wireproof package conform {spelling} ai`");
    let flags = "--host URL --key-env NAME --model MODEL";
    let connect = match in_app {
        true => format!("Connect the app to it: `wireproof init --package {name} {flags} --use`"),
        false => format!("Connect an app to it: `wireproof init --package {spelling} {flags}`"),
    };
    let record = format!("Run `wireproof package record {spelling}`");
    match start {
        Start::Adapter(language, _) => vec![
            format!("{conform}: it passes with a stand-in client"),
            format!("Call your library in {}, and delete the stand-in", file(language.adapter_file())),
            format!("{conform} again, then with `--level strict`"),
        ],
        Start::From(source) if source.mapping().is_none() => {
            vec![format!("Install its dependencies in {}", dir.display()), conform]
        }
        Start::From(_) => vec![
            format!("In {manifest}, change the host, the key's variable, the models, and whatever else differs"),
            connect,
            format!("{record}: until then, its recordings are only `inherited`"),
            conform,
        ],
        _ => vec![
            format!("In {manifest}, make the credential and the request half match the provider"),
            connect,
            format!("{record}, and fill in the reply half from what came back"),
            conform,
        ],
    }
}
