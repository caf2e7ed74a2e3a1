//! A mapping without `[wire.reads]` is read as its dialect reads, if it speaks that dialect's requests at all.

use std::sync::Arc;

use wireproof_mapping::{Endpoint, Mapping};

use crate::RecordedWire;

const VALUES_OF_A_CALL: [&str; 8] =
    ["model", "instructions", "max_output", "messages", "prompt", "texts", "text", "dimensions"];

#[doc(hidden)]
impl RecordedWire {
    /// The same wire, read by `dialect` unless it has a reading of its own.
    ///
    /// A dialect vouches for replies first of all, and a host may share those and still take other requests. To read
    /// such a request as the dialect does would accuse a right mapping, so it is left unread.
    pub fn or_read_as(mut self, dialect: &Arc<Mapping>) -> Self {
        let is_of_dialect = |endpoint| uses_only_members_of(dialect, endpoint);
        if self.reader.is_none() && dialect.wire.reads.is_some() && self.mapping.endpoints().iter().all(is_of_dialect) {
            self.reader = Some(dialect.clone());
        }
        self
    }
}

fn uses_only_members_of(dialect: &Mapping, own: &Endpoint) -> bool {
    let Some(theirs) = dialect.endpoint(own.operation) else { return false };
    let Some((types, request)) = dialect.types.as_ref().zip(theirs.request_type.as_ref()) else { return false };
    let mut members = VALUES_OF_A_CALL.into_iter().filter_map(|value| own.member_for(value));
    let read_at = || dialect.wire.reads.iter().flat_map(|reads| &reads.schema).flat_map(|schema| &schema.at);
    let is_schema_read = own
        .schema
        .as_ref()
        .is_none_or(|slot| slot.at.as_ref().is_some_and(|at| read_at().any(|place| place.reaches_same_member(at))));
    is_schema_read && members.all(|member| types.lists(request, member))
}
