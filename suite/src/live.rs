//! The user's own connection to a package, or why a live run is refused.

use wireproof_mapping::{Error, Operation, Package, Result, UNNAMED_MODEL, codes};
use wireproof_runtime::config::Models;
use wireproof_runtime::{App, Connection};

/// The connection and models of the app's `ai`, which must use this very package. Nothing is sent.
pub fn live_connection(app: Option<&App>, package: &Package) -> Result<(Connection, Models)> {
    let name = package.plain_name();
    let Some(app) = app else {
        let spelling = if package.dir().is_some() { package.label() } else { name };
        return Err(Error::new(
            codes::CONFORM_REFUSED,
            "a live run uses an app's own connection, and there is no app here",
        )
        .remedy(format!("make one with `wireproof init --package {spelling}`, or name one with --app DIR")));
    };
    let refused = |error: Error| error.with_code(codes::CONFORM_REFUSED);
    let own = connections_to(app, package);
    let Some(first) = own.first() else { return Err(no_connection(app, package)) };
    let used = app.ai_connection().map_err(refused)?;
    if !own.contains(&used) {
        return Err(Error::new(
            codes::CONFORM_REFUSED,
            format!("`ai` uses the connection `{used}`, which isn't to the package {name}"),
        )
        .remedy(format!(
            "switch it, and its models: `wireproof init --connection {} --use`",
            wireproof_plumbing::shell_word(first)
        )));
    }
    let mut models = app.config().ai.as_ref().map(|ai| ai.models.clone()).unwrap_or_default();
    let connection = app.connection(used).map_err(refused)?;
    let first = package.first_operation();
    let (key, model) =
        if first == Operation::Embed { ("embedding", &mut models.embedding) } else { ("default", &mut models.default) };
    // Only here: a host that chats may not embed, so any further model is the app's to name.
    if !package.needs_model(first) {
        model.get_or_insert_with(|| UNNAMED_MODEL.to_owned());
    }
    if model.is_none() {
        return Err(Error::new(codes::CONFORM_REFUSED, format!("the app has no {key} model"))
            .remedy(format!("add `models = {{ {key} = \"MODEL\" }}` under [ai] in wireproof.toml")));
    }
    Ok((connection, models))
}

/// The app's connections whose package has this digest.
pub(crate) fn connections_to<'a>(app: &'a App, package: &Package) -> Vec<&'a str> {
    let names = app.config().connections.keys().map(String::as_str);
    names.filter(|name| app.package_of(name).is_ok_and(|held| held.digest() == package.digest())).collect()
}

fn no_connection(app: &App, package: &Package) -> Error {
    let name = package.plain_name();
    let namesake = app.config().connections.iter().find(|(_, written)| package.is_named(&written.package));
    let error = Error::new(codes::CONFORM_REFUSED, format!("the app has no connection to this package {name}"));
    match namesake.map(|(connection, _)| (connection, app.package_of(connection))) {
        Some((_, Err(cause))) => cause.with_code(codes::CONFORM_REFUSED),
        Some((connection, Ok(held))) => error
            .note(format!("`{connection}` uses another copy: {} there, and {} here", held.digest(), package.digest()))
            .remedy(format!("pin this one with `wireproof package add {}`", package.label())),
        None => error
            .remedy(format!("add the package, and a [connections.NAME] with `package = \"{name}\"` to wireproof.toml")),
    }
}
