//! One call, as the ledger keeps it.

use wireproof_mapping::Usage;

#[cfg_attr(not(feature = "ledger"), allow(dead_code))]
pub(crate) struct Entry {
    pub connection: String,
    pub package: String,
    pub model: String,
    pub operation: &'static str,
    pub outcome: &'static str,
    pub usage: Option<Usage>,
}
