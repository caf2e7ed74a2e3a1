//! What the fake makes of a request before any scripted reply is spent on it.

use std::sync::Arc;

use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::Operation;
use wireproof_stand_in::json::body_of;
use wireproof_stand_in::{ReadCall, RecordedWire, Rejection, is_call};

pub(super) enum Admission {
    /// A request for something else, such as a list of models.
    NoCall,
    Rejected(Rejection, HttpReply),
    /// With the call that it makes, if the wire says how that is read.
    Accepted(Option<Box<ReadCall>>),
}

/// Reads the requests of one call, as the provider would.
pub(super) struct Reader {
    pub wire: Arc<RecordedWire>,
    pub operation: Operation,
    pub has_foreign_code: bool,
}

impl Reader {
    pub fn admit(&self, request: &Received) -> Admission {
        let (wire, body) = (&self.wire, body_of(request));
        // A library or a gateway may stream in order to generate, but an embedding is another thing.
        let is_same_kind = |asked: &Operation| (*asked == Operation::Embed) == (self.operation == Operation::Embed);
        let asked = if self.has_foreign_code {
            wire.operation_of(request, &body).filter(|asked| is_call(request) && is_same_kind(asked))
        } else {
            Some(self.operation)
        };
        let Some(endpoint) = asked.and_then(|asked| wire.endpoint(asked)) else { return Admission::NoCall };
        let call = wire.read_call(endpoint, &request.target, &body);
        match wire.rejection(endpoint, request, &body, call.as_ref()) {
            Some(rejection) => {
                let reply = wire.rejecting(endpoint, &rejection);
                Admission::Rejected(rejection, reply)
            }
            None => Admission::Accepted(call.map(Box::new)),
        }
    }
}
