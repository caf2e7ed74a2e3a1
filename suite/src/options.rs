//! How to run the suite.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use wireproof_mapping::{Capability, Files, Level, Shelf};
use wireproof_runtime::{App, Driver, Notify};

/// Is told how many rounds of a generated check are done, and how many there are.
#[doc(hidden)]
pub type OnRound = Arc<dyn Fn(u32, u32) + Send + Sync>;

/// How to run the suite. The default is `ai`, offline, at the package's declared level.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The bundled packages, among which dialects are found.
    pub shelf: Shelf,
    /// The files of the scratch app.
    pub template: Files,
    /// The capability to test.
    pub capability: Capability,
    /// The level to test, in place of the declared one.
    pub level: Option<Level>,
    /// Run only the checks that one of these [patterns](crate::Check::matches) names.
    pub only: Vec<String>,
    /// Leave out the checks that one of these patterns names.
    pub skip: Vec<String>,
    /// Which of an adapter's dialects to grade it on. A mapping's path, or one that the app holds, may stand in.
    pub dialect: Option<String>,
    /// The user's app, for its model names, the dialects that it holds and, when live, its connection. It is never written to.
    pub app: Option<App>,
    /// Call the real provider through the app's connection.
    pub live: bool,
    /// Lay the scratch app out in this new or empty folder, and leave it there.
    pub keep_scratch: Option<PathBuf>,
    /// The rounds of each generated check, in place of the usual number. Fewer than that verify no level.
    pub rounds: Option<NonZeroU32>,
    /// The seed of those rounds, in place of the one from the package's digest.
    pub seed: Option<u64>,
    /// The package as a shell names it, or an endpoint's dialect and flags, for the command that repeats a round.
    pub spelling: Option<String>,
    /// The most tokens to spend at a real host. A check that would need more is left out.
    pub budget: u64,
    /// Leave out every check after the first that fails.
    pub stop_at_first_failure: bool,
    /// A driver in place of the package's own, to grade one written in Rust.
    pub driver: Option<Arc<dyn Driver>>,
    /// Takes progress, and the driver's messages.
    pub notify: Option<Notify>,
    /// Follows the rounds of a long run.
    #[doc(hidden)]
    pub on_round: Option<OnRound>,
}

impl Options {
    /// The tokens that a run may spend, unless it is told otherwise.
    pub const USUAL_BUDGET: u64 = 50_000;

    /// An offline run.
    pub fn new(shelf: Shelf, template: Files) -> Self {
        Self {
            shelf,
            template,
            capability: Capability::Ai,
            level: None,
            only: vec![],
            skip: vec![],
            dialect: None,
            app: None,
            live: false,
            keep_scratch: None,
            rounds: None,
            seed: None,
            spelling: None,
            budget: Self::USUAL_BUDGET,
            stop_at_first_failure: false,
            driver: None,
            notify: None,
            on_round: None,
        }
    }

    /// The same, with the packages that the app holds among the dialects.
    pub(crate) fn with_dialects_of_app(&self) -> Self {
        let shelf = self.app.iter().fold(self.shelf.clone(), |shelf, app| app.lend_dialects(shelf));
        Self { shelf, ..self.clone() }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("level", &self.level).field("live", &self.live).finish_non_exhaustive()
    }
}
