//! A capability as an argument.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wireproof_mapping::Capability;

pub fn parser() -> impl TypedValueParser<Value = Capability> {
    PossibleValuesParser::new(Capability::KNOWN.iter().map(|capability| capability.name()))
        .try_map(|name| Capability::named(&name).ok_or("no such capability"))
}
