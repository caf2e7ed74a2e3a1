//! The scratch app: the only way by which checks reach the package.

use std::time::Duration;

use tempfile::TempDir;
use wireproof_mapping::{Error, Package, Result, codes};
use wireproof_runtime::config::{FILE, Models};
use wireproof_runtime::{Ai, AiOptions, App, Connection};

use crate::Options;

const CONNECTION: &str = "provider";

/// An app in a temporary folder, which goes when this does.
pub(crate) struct ScratchApp {
    app: App,
    package: Package,
    pub models: Models,
    _folder: TempDir,
}

impl ScratchApp {
    pub fn lay_out(package: &Package, models: &Models, options: &Options) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("wireproof-").tempdir().map_err(|error| {
            Error::io("make a folder in", &std::env::temp_dir(), error)
                .remedy("point TMPDIR at a folder that you can write to")
        })?;
        // A folder that is only being tested may have a name that no app could pin.
        let is_plain =
            package.plain_name().starts_with(char::is_alphanumeric) && !package.plain_name().contains(['@', ':', '\\']);
        let package = if is_plain { package.clone() } else { package.with_plain_name("package")? };
        let mut files = options.template.clone();
        let config = filled(files.get(FILE).unwrap_or_default(), &package, models).ok_or_else(|| {
            Error::new(codes::APP_INVALID, format!("the scratch app's template has no usable {FILE}"))
                .remedy("use the bundled template")
        })?;
        files.remove(FILE);
        files.write_to(folder.path())?;
        Ok(Self {
            app: App::scratch(folder.path(), &config, &package)?,
            package,
            models: models.clone(),
            _folder: folder,
        })
    }

    /// A connection to the fake, with the template's retries and deadlines.
    pub fn connection_to(&self, host: &str) -> Connection {
        let mut connection = Connection::new(host);
        if let Some(written) = self.app.config().connections.get(CONNECTION) {
            let seconds = |given: Option<f64>| given.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            connection.retries = written.retries.unwrap_or(connection.retries);
            connection.timeouts.idle = seconds(written.timeouts.idle).unwrap_or(connection.timeouts.idle);
            connection.timeouts.total = seconds(written.timeouts.total).unwrap_or(connection.timeouts.total);
        }
        connection
    }

    /// The app's `ai`, with an adapter started.
    pub async fn ai(&self, connection: Connection, options: &Options) -> Result<Ai> {
        let mut with = AiOptions::default();
        with.connection = Some(connection);
        with.package = Some(self.package.clone());
        with.driver = options.driver.clone();
        with.offline = !options.live;
        with.keep_reading = options.live;
        with.notify = options.notify.clone();
        let ai = self.app.ai_with(with)?;
        ai.start().await.map_err(|error| error.with_code(codes::CONFORM_FAILED))?;
        Ok(ai)
    }
}

fn filled(template: &[u8], package: &Package, models: &Models) -> Option<String> {
    let mut config: toml::Table = toml::from_slice(template).ok()?;
    let connection = config.get_mut("connections")?.get_mut(CONNECTION)?.as_table_mut()?;
    connection.insert("package".to_owned(), package.plain_name().into());
    let names = [("default", &models.default), ("embedding", &models.embedding)];
    let names = names.into_iter().filter_map(|(role, name)| Some((role.to_owned(), name.clone()?.into())));
    config.get_mut("ai")?.as_table_mut()?.insert("models".to_owned(), names.collect::<toml::Table>().into());
    toml::to_string(&config).ok()
}
