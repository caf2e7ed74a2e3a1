//! Writes a new app, or adds a connection to one.

mod document;
mod settings;

use std::fs;
use std::path::Path;

use wireproof_mapping::{Error, Package, Result, Shelf, codes, write_whole};
use wireproof_plumbing::text_of;

use self::document::{Document, EMPTY};
pub use self::settings::InitOptions;
use crate::app::{absolute, shown};
use crate::config::FILE;
use crate::{App, state};

/// The name of an app's first connection.
const FIRST_CONNECTION: &str = "provider";

/// What [`App::connect`] did.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Connected {
    /// The app as it is afterwards.
    pub app: App,
    /// The connection's name.
    pub name: String,
    /// False when the app had that connection already.
    pub is_new: bool,
}

impl App {
    /// Writes a new app in `dir`. Only a package on `shelf` may suggest the host and the key's variable,
    /// since a stranger's must not choose where a key goes.
    ///
    /// ```no_run
    /// # use wireproof_runtime::{App, InitOptions};
    /// # fn example(shelf: wireproof_mapping::Shelf) -> wireproof_mapping::Result<()> {
    /// // `shelf` is `wireproof::shelf()`, the bundled packages.
    /// let mut options = InitOptions::default();
    /// options.package = shelf.find("acme")?;
    /// let app = App::init("my-app", &options, &shelf)?;
    /// # Ok(()) }
    /// ```
    pub fn init(dir: impl AsRef<Path>, options: &InitOptions, shelf: &Shelf) -> Result<Self> {
        let dir = absolute(dir.as_ref())?;
        let path = dir.join(FILE);
        let refuse_existing = || match path.symlink_metadata() {
            Ok(_) => Err(Error::new(codes::APP_EXISTS, format!("{} already exists", shown(&path).display()))
                .remedy("edit it, or add a connection with `wireproof init --package NAME`")),
            Err(_) => Ok(()),
        };
        refuse_existing()?;
        let mut text = EMPTY.to_owned();
        if let Some(package) = &options.package {
            let name = options.connection.as_deref().unwrap_or(FIRST_CONNECTION);
            let mut document = Document::parse(EMPTY)?;
            document.add_connection(name, package.plain_name(), &options.reach(package, shelf)?);
            document.point_ai_at(name, &options.models(package, shelf));
            text = document.text();
        }
        let app = Self::from_text(dir, text.as_bytes())?;
        fs::create_dir_all(app.dir()).map_err(|error| Error::io("create", app.dir(), error))?;
        if let Some(package) = &options.package {
            app.add(package)?;
        }
        let _guard = state::guard_for_writing(app.dir())?;
        refuse_existing()?;
        write_whole(&path, text.as_bytes())?;
        Ok(app)
    }

    /// Adds a connection to `package`, and keeps all else that `wireproof.toml` says.
    ///
    /// `[ai]` is pointed at it if that names no connection yet, or if `switches_ai` is set.
    #[doc(hidden)]
    pub fn connect(
        &self,
        package: &Package,
        options: &InitOptions,
        switches_ai: bool,
        shelf: &Shelf,
    ) -> Result<Connected> {
        let name = self.name_for(package, options);
        let is_new = !self.config().connections.contains_key(&name);
        let used = self.ai_connection().ok();
        let names_models = options.model.is_some() || options.embedding_model.is_some();
        let switches_ai = switches_ai || used.is_none() || (used == Some(&name) && names_models);
        let mut document = Document::parse(self.source().text())?;
        if is_new {
            document.add_connection(&name, package.plain_name(), &options.reach(package, shelf)?);
        } else if !switches_ai || options.host.is_some() || options.key_env.is_some() || !self.is_to(&name, package) {
            return Err(self.already_connected(&name, package));
        }
        if names_models && !switches_ai {
            return Err(Error::new(codes::CLI_USAGE, "models belong to [ai], which uses another connection")
                .remedy("add --use to have `ai` use the new connection, or leave the models out"));
        }
        // Models that the user chose for this very connection aren't replaced by the package's suggestions.
        match self.config().ai.as_ref().filter(|_| used == Some(&name)) {
            Some(ai) if names_models => document.point_ai_at(&name, &options.named_models(package).or(&ai.models)),
            None if switches_ai => document.point_ai_at(&name, &options.models(package, shelf)),
            _ => {}
        }
        let text = document.text();
        let app = Self::from_text(self.dir().to_owned(), text.as_bytes())?;
        // Pinning an author's own package would make each later edit of it an error.
        if !self.has_folder_of(package) {
            self.refuse_to_replace(package)?;
            self.add(package)?;
        }
        self.replace_file(&text)?;
        Ok(Connected { app, name, is_new })
    }

    /// The name that was asked for, or that of a connection to this package, or else a new one.
    fn name_for(&self, package: &Package, options: &InitOptions) -> String {
        let names = || self.config().connections.keys().map(String::as_str);
        let existing = self.ai_connection().into_iter().chain(names()).find(|name| self.is_to(name, package));
        let new = if names().next().is_none() { FIRST_CONNECTION } else { package.plain_name() };
        options.connection.as_deref().or(existing).unwrap_or(new).to_owned()
    }

    fn is_to(&self, connection: &str, package: &Package) -> bool {
        self.written(connection).is_ok_and(|written| package.is_named(&written.package))
    }

    fn already_connected(&self, name: &str, package: &Package) -> Error {
        let message = format!("the app already has the connection `{name}`");
        let could_be_used = self.is_to(name, package) && self.ai_connection().ok() != Some(name);
        let or_use = if could_be_used { ", or add --use alone to have `ai` use this one" } else { "" };
        let error = self.source().error(codes::APP_EXISTS, &["connections", name], message);
        error.remedy(format!("edit it, or name a further one with --connection NAME{or_use}"))
    }

    /// Other connections may use the package that is pinned under this name, and would hand their keys to the new one.
    fn refuse_to_replace(&self, package: &Package) -> Result<()> {
        let name = package.plain_name();
        if self.pin(name)?.is_none_or(|pin| package.has_digest(&pin.digest)) {
            return Ok(());
        }
        Err(Error::new(codes::APP_EXISTS, format!("the app has pinned another package as `{name}`"))
            .remedy(format!("write `--package {name}` for that one, or replace it first with `wireproof package add`")))
    }

    fn has_folder_of(&self, package: &Package) -> bool {
        let own = self.packages_dir().join(package.plain_name()).canonicalize();
        package.dir().and_then(|dir| dir.canonicalize().ok()).is_some_and(|dir| own.is_ok_and(|own| own == dir))
    }

    /// Replaces `wireproof.toml`, unless someone has changed it since it was read. Its line endings stay.
    fn replace_file(&self, text: &str) -> Result<()> {
        let _guard = state::guard_for_writing(self.dir())?;
        // A link is written through, and not replaced.
        let path = self.dir().join(FILE);
        let path = path.canonicalize().map_err(|error| Error::io("find", &path, error))?;
        let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, error))?;
        if Self::from_text(self.dir().to_owned(), &bytes)?.source().text() != self.source().text() {
            return Err(Error::new(codes::APP_EXISTS, format!("{FILE} changed meanwhile")).remedy("run this again"));
        }
        let ending = if text_of(&bytes).lossy.contains("\r\n") { "\r\n" } else { "\n" };
        write_whole(&path, text.replace('\n', ending).as_bytes())
    }
}
