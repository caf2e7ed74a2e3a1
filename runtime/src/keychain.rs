//! Keys in the operating system's keychain, under the service `wireproof`. These calls block.

use wireproof_mapping::{Error, Result, codes};
use wireproof_secrets::Secret;

/// The key stored for `account`, if there is one.
pub fn get(account: &str) -> Result<Option<Secret>> {
    store::get(account)
}

/// Stores a key, replacing any that `account` had.
pub fn set(account: &str, key: &Secret) -> Result<()> {
    store::set(account, key)
}

/// Removes the key of `account`, and says whether there was one.
pub fn remove(account: &str) -> Result<bool> {
    store::remove(account)
}

/// Fails, with the reason, where there is no keychain to use.
pub fn check() -> Result<()> {
    store::check()
}

fn unavailable(cause: impl Into<String>) -> Error {
    Error::new(codes::KEY_NO_KEYCHAIN, "no OS keychain is available").note(cause.into()).remedy(
        "keep the key in an environment variable, and name it in wireproof.toml: credential = { env = \"NAME\" }",
    )
}

#[cfg(feature = "keychain")]
mod store {
    use keyring::{Entry, Error as StoreError};

    use super::{Error, Result, Secret, codes, unavailable};

    const SERVICE: &str = "wireproof";

    pub(super) fn check() -> Result<()> {
        Entry::store_status().as_ref().copied().map_err(|cause| unavailable(cause.to_string()))
    }

    pub(super) fn get(account: &str) -> Result<Option<Secret>> {
        with_entry(account, |entry| entry.get_password().map(Secret::new))
    }

    pub(super) fn set(account: &str, key: &Secret) -> Result<()> {
        with_entry(account, |entry| entry.set_password(key.expose())).map(drop)
    }

    pub(super) fn remove(account: &str) -> Result<bool> {
        with_entry(account, Entry::delete_credential).map(|removed| removed.is_some())
    }

    fn with_entry<T>(account: &str, action: impl FnOnce(&Entry) -> keyring::Result<T>) -> Result<Option<T>> {
        check()?;
        match Entry::new(SERVICE, account).and_then(|entry| action(&entry)) {
            Ok(value) => Ok(Some(value)),
            Err(StoreError::NoEntry) => Ok(None),
            Err(cause) => {
                Err(Error::new(codes::KEY_KEYCHAIN, format!("the keychain failed on the account `{account}`"))
                    .note(cause.to_string())
                    .remedy("unlock the keychain, or use an environment variable: credential = { env = \"NAME\" }"))
            }
        }
    }
}

#[cfg(not(feature = "keychain"))]
mod store {
    use super::{Result, Secret, unavailable};

    pub(super) fn check<T>() -> Result<T> {
        Err(unavailable("this build leaves out the `keychain` feature"))
    }

    pub(super) fn get(_: &str) -> Result<Option<Secret>> {
        check()
    }

    pub(super) fn set(_: &str, _: &Secret) -> Result<()> {
        check()
    }

    pub(super) fn remove(_: &str) -> Result<bool> {
        check()
    }
}
