//! How many rounds a run plays, and from which seed.

use wireproof_mapping::Package;

use crate::report::Against;
use crate::{OnRound, Options};

/// A mapping runs on this project's own driver, which has had many more. Its rounds try only its data.
const ROUNDS_OF_A_MAPPING: u32 = 20;
/// An adapter's rounds try code that nothing else has tried.
const ROUNDS_OF_AN_ADAPTER: u32 = 100;
/// A gateway's try such code too, but each crosses a whole service, twice.
const ROUNDS_OF_A_GATEWAY: u32 = 40;

#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// The rounds of each generated check.
    pub count: u32,
    pub seed: u64,
    /// The rounds that a verdict needs.
    usual: u32,
    /// Whether they take long enough for a user to want word of them.
    pub is_long: bool,
    on_round: Option<OnRound>,
    /// The start of the command that repeats a round.
    command: String,
}

impl Plan {
    pub fn new(package: &Package, options: &Options, against: Against) -> Self {
        let is_code = package.mapping().is_none() || options.driver.is_some();
        let usual = match against {
            Against::Gateway => ROUNDS_OF_A_GATEWAY,
            _ if is_code => ROUNDS_OF_AN_ADAPTER,
            _ => ROUNDS_OF_A_MAPPING,
        };
        let kind = if against.is_endpoint() { "endpoint" } else { "package" };
        let count = options.rounds.map_or(usual, std::num::NonZeroU32::get);
        // Eight digits, so that a reader of the report's JSON holds the number exactly.
        let hex = package.digest().rsplit(':').next().and_then(|hex| hex.get(..8));
        let of_digest = hex.and_then(|hex| u64::from_str_radix(hex, 16).ok()).unwrap_or_default();
        let spelling = options.spelling.as_deref().unwrap_or(package.plain_name());
        let dialect = options
            .dialect
            .as_ref()
            .map(|name| format!(" --dialect {}", wireproof_plumbing::shell_word(name)))
            .unwrap_or_default();
        Self {
            count,
            seed: options.seed.unwrap_or(of_digest),
            usual,
            is_long: count > ROUNDS_OF_A_MAPPING,
            on_round: options.on_round.clone(),
            command: format!("wireproof {kind} conform {spelling} {}{dialect} --level strict", options.capability),
        }
    }

    /// Says how many rounds of a check are done, if the run is long.
    pub fn tell_progress(&self, done: u32) {
        if let Some(on_round) = self.on_round.as_ref().filter(|_| self.is_long) {
            on_round(done, self.count);
        }
    }

    /// The note of a run that has too few rounds.
    pub fn shortfall(&self) -> Option<String> {
        let (count, usual) = (self.count, self.usual);
        (count < usual)
            .then(|| format!("a level needs {usual} rounds of each generated check, and --rounds is {count}"))
    }

    /// The command that plays the rounds of a check up to this one. A fault may need the calls before it.
    pub fn command(&self, id: &str, round: u32) -> String {
        format!("{} --only {id} --seed {} --rounds {round}", self.command, self.seed)
    }
}
