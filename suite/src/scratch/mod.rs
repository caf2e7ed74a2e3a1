//! The scratch app: the only way by which checks reach the package.
//!
//! It is a real app on disk: the template, a copy of the package, a lock that pins the original's digest, and a ledger.

mod actions;
mod kept;

use std::time::Duration;

use tempfile::TempDir;
use wireproof_mapping::{Error, Package, Result, codes};
use wireproof_plumbing::text_of;
use wireproof_runtime::config::{FILE, Models};
use wireproof_runtime::{Ai, AiOptions, App, Connection, Secret};

use self::actions::Actions;
use crate::Options;
use crate::report::Against;
use crate::subject::Subject;

const CONNECTION: &str = "provider";

pub(crate) struct ScratchApp {
    app: App,
    /// The package in its own folder.
    original: Package,
    pub actions: Actions,
    /// Removes the app when it is dropped. A kept app has none.
    _temporary: Option<TempDir>,
}

impl ScratchApp {
    /// `secrets` are those of a live run's connection.
    pub fn lay_out(subject: &Subject, models: &Models, secrets: &[Secret], options: &Options) -> Result<Self> {
        let original = with_pinnable_name(&subject.package)?;
        let dialect = subject.dialect_name.as_deref().filter(|_| subject.own.is_none());
        // A kept app needs its dialect to repeat a case, unless that is bundled.
        let own_dialect = subject.dialect.as_ref().map(|wire| &wire.package).filter(|own| own.dir().is_some());
        let mut files = options.template.clone();
        let config = filled(files.get(FILE).unwrap_or_default(), &original, dialect, models).ok_or_else(|| {
            Error::new(codes::APP_INVALID, format!("the scratch app's template has no usable {FILE}"))
                .remedy("use the bundled template")
        })?;
        files.remove(FILE);
        let (dir, temporary) = match &options.keep_scratch {
            Some(dir) => {
                for package in std::iter::once(&original).chain(own_dialect) {
                    kept::require_no_key(package, &config, secrets)?;
                }
                kept::make_folder(dir, &original)?;
                (dir.clone(), None)
            }
            None => temporary_folder().map(|folder| (folder.path().to_owned(), Some(folder)))?,
        };
        files.write_to(&dir)?;
        let app = App::lay_out(&dir, &config, &original)?;
        if let Some(dialect) =
            own_dialect.filter(|own| temporary.is_none() && own.plain_name() != original.plain_name())
        {
            app.add(dialect)?;
        }
        Ok(Self { actions: Actions::read(app.dir())?, app, original, _temporary: temporary })
    }

    pub fn models(&self) -> Option<&Models> {
        self.app.config().ai.as_ref().map(|ai| &ai.models)
    }

    /// A connection to the fake, with the template's retries and deadlines.
    pub fn connection_to(&self, host: &str) -> Connection {
        let mut connection = Connection::new(host);
        if let Some(written) = self.app.config().connections.get(CONNECTION) {
            let seconds = |given: Option<f64>| given.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            connection.retries = written.retries.unwrap_or(connection.retries);
            connection.timeouts.idle = seconds(written.timeouts.idle).unwrap_or(connection.timeouts.idle);
            connection.timeouts.total = seconds(written.timeouts.total).unwrap_or(connection.timeouts.total);
            connection.dialect = written.dialect.clone();
        }
        connection
    }

    /// The app's `ai`, with an adapter started. An offline one reaches only loopback, and its ledger doesn't wait for the disk.
    pub async fn ai(
        &self,
        connection: Connection,
        options: &Options,
        against: Against,
        is_offline: bool,
    ) -> Result<Ai> {
        // This reads the copy, and compares it with the lock.
        let copy = self.app.package_of(CONNECTION)?;
        // An adapter's dependencies are in no digest and no copy, so it runs where they are.
        let is_adapter = copy.manifest().adapter.is_some();
        let mut with = AiOptions::default();
        with.package = Some(if is_adapter { self.original.clone() } else { copy });
        with.connection = Some(connection);
        with.driver = options.driver.clone();
        with.offline = is_offline;
        with.keep_reading = against != Against::Recordings;
        with.notify = options.notify.clone();
        let ai = self.app.ai_with(with)?;
        ai.start().await.map_err(|error| error.with_code(codes::CONFORM_FAILED))?;
        Ok(ai)
    }
}

/// A folder that is only being tested may have a name that no app could pin.
fn with_pinnable_name(package: &Package) -> Result<Package> {
    let name = package.plain_name();
    let is_pinnable = name.starts_with(char::is_alphanumeric) && !name.contains(['@', ':', '\\', '/']);
    if is_pinnable { Ok(package.clone()) } else { package.with_plain_name("package") }
}

/// Only its owner can enter it, since the package may be private.
fn temporary_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("wireproof-").tempdir().map_err(|error| {
        Error::io("make a folder in", &std::env::temp_dir(), error)
            .remedy("point TMPDIR at a folder that you can write to")
    })
}

fn filled(template: &[u8], package: &Package, dialect: Option<&str>, models: &Models) -> Option<String> {
    let mut config: toml::Table = toml::from_str(&text_of(template).lossy).ok()?;
    let connection = config.get_mut("connections")?.get_mut(CONNECTION)?.as_table_mut()?;
    connection.insert("package".to_owned(), package.plain_name().into());
    connection.extend(dialect.map(|name| ("dialect".to_owned(), name.into())));
    let names = [("default", &models.default), ("embedding", &models.embedding)];
    let names = names.into_iter().filter_map(|(role, name)| Some((role.to_owned(), name.clone()?.into())));
    config.get_mut("ai")?.as_table_mut()?.insert("models".to_owned(), names.collect::<toml::Table>().into());
    toml::to_string(&config).ok()
}
