//! What every command is given.

use std::path::PathBuf;

use wireproof_mapping::{Error, Package, Result, Shelf, codes};
use wireproof_runtime::{App, find_package, is_path};

use crate::globals::Globals;
use crate::output::Output;

pub struct Context {
    pub out: Output,
    /// `--app`.
    pub app_dir: Option<PathBuf>,
}

impl Context {
    pub fn new(globals: &Globals) -> Self {
        Self { out: Output::new(globals), app_dir: globals.app.clone() }
    }

    /// The app at `--app`, or else the nearest one from the current folder up, if there is one.
    pub fn find_app(&self) -> Result<Option<App>> {
        self.app_dir.as_ref().map_or_else(|| App::find("."), |dir| App::open(dir).map(Some))
    }

    /// The bundled packages, and as further dialects those of the app. One that can't be opened lends none.
    pub fn shelf(&self) -> Shelf {
        self.find_app().iter().flatten().fold(wireproof::shelf(), |shelf, app| app.lend_dialects(shelf))
    }

    pub fn app(&self) -> Result<App> {
        self.find_app()?.ok_or_else(|| {
            Error::new(codes::APP_NOT_FOUND, "there is no wireproof.toml in this folder or above it")
                .remedy("make an app with `wireproof init --package NAME`, or name one with --app DIR")
        })
    }

    /// For a package at a path, refuses to run the command of an app that was merely found. A registry's folder or a
    /// stranger's repository may have brought that app along, so the user must name it.
    pub fn check_command_is_meant(&self, app: Option<&App>, spelling: &str) -> Result<()> {
        let Some(app) = app.filter(|_| self.app_dir.is_none() && is_path(spelling)) else { return Ok(()) };
        let connection = app.ai_connection().ok().and_then(|name| app.config().connections.get(name));
        let credential = connection.and_then(|connection| connection.credential.as_ref());
        if credential.is_none_or(|credential| credential.command.is_none()) {
            return Ok(());
        }
        let message = "the wireproof.toml that was found names a command, and may have come with the package";
        Err(Error::new(codes::CONFORM_REFUSED, message)
            .note(format!("it is in {}; nothing was run", app.dir().display()))
            .remedy("if that app is your own, name it with --app DIR"))
    }

    /// The package that `<package>` means: a path, else the app's, else a bundled one.
    pub fn package(&self, spelling: &str) -> Result<Package> {
        self.package_with_any_secrets(spelling).and_then(without_secrets)
    }

    /// As [`package`](Self::package), for a command that reports secrets itself.
    pub fn package_with_any_secrets(&self, spelling: &str) -> Result<Package> {
        let app = if is_path(spelling) { None } else { self.find_app()? };
        find_package(spelling, app.as_ref(), &wireproof::shelf())
    }
}

/// The package, unless its manifest holds a key.
pub fn without_secrets(package: Package) -> Result<Package> {
    wireproof_suite::check_manifest_for_secrets(&package).map(|()| package)
}
