//! What a vendor's SDKs require of a reply, from a dialect's `sdk.toml`.
//!
//! A mapping reads leniently, since it must read every host. An endpoint is called with the vendor's own SDKs, which
//! are stricter. Each function here tells how a successful reply falls short of them.

mod calls;
mod counts;
mod file;
mod members;
mod order;

use wireproof_mapping::{Endpoint, Error, Package, Result, Shelf, TomlSource, codes};
use wireproof_stand_in::{DecodedReply, bundled};

pub(crate) use self::calls::{calls_begun, in_calls};
pub(crate) use self::counts::in_counts;
pub(crate) use self::file::{RequestOptions, Sdk};
pub(crate) use self::members::in_members;
pub(crate) use self::order::in_order;

const FILE: &str = "sdk.toml";

/// Every way in which a reply falls short, in words that quote none of its text.
pub(crate) type Judge = fn(&Sdk, &Endpoint, &DecodedReply) -> Vec<String>;

impl Sdk {
    /// That of a package's own file, if it has one.
    pub fn of(package: &Package, shelf: &Shelf) -> Result<Option<Self>> {
        let own = Self::read(package)?;
        match own.as_ref().and_then(|own| own.like.as_deref()) {
            Some(name) => Self::read(&bundled(shelf, name, package, "dialect")?),
            None => Ok(own),
        }
    }

    fn read(package: &Package) -> Result<Option<Self>, Error> {
        let read =
            |bytes| TomlSource::new(format!("{}/{FILE}", package.label()), bytes, codes::PACKAGE_INVALID)?.parse();
        package.files().get(FILE).map(read).transpose()
    }
}
