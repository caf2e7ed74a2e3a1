//! A package that won't load doesn't conform.

use wireproof_mapping::{Error, codes};

use crate::secrets::masked;

/// The error of a package that won't load, as the suite reports it.
pub fn not_loaded(error: Error) -> Error {
    if error.is_about_package() { masked(error).with_code(codes::CONFORM_FAILED) } else { error }
}
