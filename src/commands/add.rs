//! `wireproof package add`.

use serde_json::json;
use wireproof_mapping::Result;
use wireproof_runtime::is_path;

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// A bundled package, or the path of a package's folder
    package: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let app = context.app()?;
    // Here the bundled one comes first: adding it again is how a changed copy is restored.
    let bundled = if is_path(&args.package) { None } else { wireproof::shelf().find(&args.package)? };
    let package = bundled.map_or_else(|| context.package(&args.package), Ok)?;
    let added = app.add(&package)?;

    let (name, version, digest) = (package.plain_name(), &package.manifest().version, package.digest());
    let set_aside = added.set_aside.as_ref().map(|dir| dir.to_string_lossy());
    let document = json!({
        "ok": true, "package": name, "version": version, "digest": digest,
        "changed": added.changed, "set_aside": set_aside,
    });
    let did = if added.changed { "Pinned" } else { "Already pinned:" };
    context.out.done(&document, &format!("{did} {name} {version} in packages/{name} ({digest})"));
    if let Some(dir) = set_aside {
        context.out.warning(&format!("the copy that was there had been changed; it is kept in {dir}"));
    }
    if package.manifest().adapter.is_some() && added.changed {
        context.out.progress(&format!(
            "This adapter is a program that runs as you. Install its dependencies in packages/{name}"
        ));
    }
    Ok(Exit::DONE)
}
