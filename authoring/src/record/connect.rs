//! The app's own connection to a package, or why there is none to record through.

use wireproof_mapping::{Error, Package, Result};
use wireproof_runtime::{App, Connection};

const REFUSED: &str = "conform.refused";

pub(super) fn connection(package: &Package, app: &App) -> Result<Connection> {
    let plain = package.plain_name();
    let name = app.ai_connection().map_err(|error| error.with_code(REFUSED))?;
    let used = app.package_of(name)?;
    if used.digest() != package.digest() {
        let message = format!("the connection `{name}`, which `ai` uses, isn't to {}", package.label());
        return Err(
            Error::new(REFUSED, message).remedy(format!("set `package = \"{plain}\"` under [connections.{name}]"))
        );
    }
    app.connection(name).map_err(|error| error.with_code(REFUSED))
}
