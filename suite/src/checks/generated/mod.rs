//! The checks that generate their own calls and replies. Their oracle is one: the call that the fake read is the call
//! that was made, and the result is what was scripted.

mod answers;
mod embedding;
mod endings;
mod failures;
pub(super) mod ground;
mod requests;
pub(super) mod typed;

use wireproof_mapping::Level::Strict;
use wireproof_mapping::Operation::{Embed, Generate, Stream};
use wireproof_mapping::Outcome::{OverBudget, Refused};

use crate::check::{Check, Need};

pub(super) const CHECKS: &[Check] = &[
    Check::new(requests::CONVERSATIONS, Strict)
        .because("Any conversation, in any text, with or without instructions and a limit, is read by the provider as it was made. Nothing of an earlier call is in it, its key and host included.")
        .mend("send each value of the call unchanged, where [wire.reads] says that the provider reads it")
        .mend_adapter("pass each value of the call on unchanged, and keep nothing from one call to the next")
        .mend_endpoint("pass each turn, the instructions and the limit on unchanged")
        .needs(&[Need::Upstream, Need::Answers])
        .runs(|target| Box::pin(requests::conversations(target))),
    Check::new(typed::SCHEMAS, Strict)
        .because("Any schema, with any member names, keeps its members, order, types and meaning, or is refused where the wire can't express it. An answer that fits it decodes to exactly that.")
        .mend("choose the `schema.mode` and `keywords` that the provider accepts")
        .mend_adapter("pass the schema on with its meaning whole, or refuse it with the code `ai.unsupported`; print the answer unchanged")
        .mend_endpoint("pass the schema on with its meaning whole, or turn it down with a 400")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(typed::schemas(target))),
    Check::new(answers::WHOLE, Strict)
        .because("Any text comes back exactly from a whole reply, in the shape of any recording and any spelling of its JSON.")
        .mend("point `answer` at every part that holds the model's text, and at nothing else")
        .mend_adapter("print all of the answer's text, unchanged")
        .mend_endpoint("pass all of the answer's text on, unchanged")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(answers::answers(target, Generate))),
    Check::new(answers::STREAMED, Strict)
        .because("Any text, in any pieces, comes back exactly from a stream, in the shape of any recording, however its bytes are cut.")
        .mend("point `pieces` at every part that holds the model's text, and at nothing else")
        .mend_adapter("print every piece unchanged, and end a line of the stream only at CR or LF")
        .mend_endpoint("pass every piece on unchanged, and end a line of the stream only at CR or LF")
        .needs(&[Need::Upstream, Need::Offers(Stream)])
        .runs(|target| Box::pin(answers::answers(target, Stream))),
    Check::new(endings::REFUSALS, Strict)
        .because("Any refusal mark reads `refused` with any wording: whole or streamed, typed or not.")
        .mend("map every way in which the provider refuses under `refused_when`")
        .mend_adapter("print the outcome `refused` for every refusal, with all of its wording")
        .mend_endpoint("give every refusal as the front wire's refusal, with all of its wording")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(endings::endings(target, Refused))),
    Check::new(endings::CUT_OFFS, Strict)
        .because("Any cut-off mark reads `over_budget` after any text, which is kept: whole or streamed, typed or not.")
        .mend("map every way in which the provider says that it hit the limit under `cut_off_when`")
        .mend_adapter("print the outcome `over_budget` for every cut-off, with the text so far")
        .mend_endpoint("give every cut-off as the front wire's, with the text so far")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(endings::endings(target, OverBudget))),
    Check::new(answers::COUNTS, Strict)
        .because("Any counts, zero too, come back exactly: whole or streamed, answered or cut off, in the shape of any recording.")
        .mend("map `usage` so that input counts all prompt tokens and output all generated ones")
        .mend_adapter("print the provider's last counts, whichever way the answer ends")
        .mend_endpoint("pass the upstream's last counts on, whichever way the answer ends")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(answers::counts(target))),
    Check::new(embedding::BATCHES, Strict)
        .because("In a batch of any size, each text reaches the provider unchanged and gets its own vector, however the batch is split. One that is over the provider's limit may be an error.")
        .mend("send all of `{texts}` unchanged, and point `vector` at every item")
        .mend_adapter("send each text unchanged, print the vectors in the texts' order, and sum the usage of all requests")
        .mend_endpoint("pass each text on unchanged, keep the vectors in the texts' order, and sum the usage of all requests")
        .needs(&[Need::Upstream, Need::Offers(Embed)])
        .runs(|target| Box::pin(embedding::batches(target))),
    Check::new(failures::FAILURES, Strict)
        .because("Any error status with any body is an error with that status, and a connection that fails at any point is an error. A retry sends the same call, and its answer is the whole result. The next call is unharmed.")
        .mend("map `failed_when`, `done_when` and `provider.error`")
        .mend_adapter("print an error with the status whatever the body is, and start afresh on a retry and on the next call")
        .mend_endpoint("answer any failure of the upstream with an error of the same class, and start afresh on the next call")
        .needs(&[Need::Upstream])
        .runs(|target| Box::pin(failures::failures(target))),
];
