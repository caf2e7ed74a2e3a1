//! Reads the values at places, and holds them to the package's types.

use serde_json::Value;

use super::failure::bad_reply;
use crate::{Cause, Error, Place, Result};

pub(super) fn read<'v>(place: &Place, root: &'v Value) -> Result<Vec<&'v Value>> {
    place.read(root).map_err(|mismatch| wrong_type(place, mismatch))
}

pub(super) fn read_all<'v>(places: &[Place], root: &'v Value) -> Result<Vec<&'v Value>> {
    let mut values = vec![];
    for place in places {
        values.extend(read(place, root)?);
    }
    Ok(values)
}

pub(super) fn wrong_type(place: &Place, message: String) -> Error {
    let key = place.key().to_owned();
    bad_reply(message).detail("wrong_type_at", place.key()).caused_by(Cause::WrongType { key })
}
