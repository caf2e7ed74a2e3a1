//! The flags that choose what a run of the suite does, for a package or an endpoint.

use std::num::NonZeroU32;
use std::path::PathBuf;

use wireproof_mapping::Level;
use wireproof_suite::Options;

#[derive(clap::Args)]
pub struct Choice {
    /// The level to test: minimum, standard or strict [default: a package's declared one; strict for an endpoint]
    #[arg(long)]
    level: Option<Level>,
    /// Run only these checks: an id, a case or area, or the start of an id and `*`
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these checks out
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    skip: Vec<String>,
    /// The generated rounds of each area at strict [default: 20 for a mapping, 100 for an adapter, 40 for a gateway]
    #[arg(long, value_name = "N", conflicts_with = "explain", value_parser = at_least_one)]
    rounds: Option<NonZeroU32>,
    /// The number that those rounds are generated from [default: from the package's digest]
    #[arg(long, value_name = "S", conflicts_with = "explain", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The most tokens to spend at a provider or a server
    #[arg(long, value_name = "TOKENS", default_value_t = Options::USUAL_BUDGET)]
    budget: u64,
    /// Also write the checks to this file, as JUnit XML
    #[arg(long, value_name = "FILE", conflicts_with = "explain")]
    pub junit: Option<PathBuf>,
    /// Say what a check asserts and how to mend it, and run nothing
    #[arg(long, value_name = "CHECK")]
    pub explain: Option<String>,
}

impl Choice {
    pub fn options(&self) -> Options {
        let mut options = Options::new(wireproof::shelf(), wireproof::scratch_app_template());
        (options.level, options.only, options.skip) = (self.level, self.only.clone(), self.skip.clone());
        (options.rounds, options.seed, options.budget) = (self.rounds, self.seed, self.budget);
        options
    }
}

fn at_least_one(text: &str) -> Result<NonZeroU32, String> {
    text.parse().map_err(|_| format!("write a whole number from 1 to {}", u32::MAX))
}
