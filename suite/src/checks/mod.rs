//! The checks, one file for each case or area. To add one, add it to its file's `CHECKS`.

mod calls;
mod cut_off;
mod dialect;
mod difference;
mod drift;
mod embedding;
mod embedding_live;
mod errors;
pub(crate) mod examples;
mod finish;
mod gateway;
mod generated;
mod key;
mod lacks;
mod media;
mod options;
mod package;
pub(crate) mod probes;
mod recordings;
mod refusal;
mod reply;
mod request;
mod stream;
mod tools;
mod typed_answer;
mod unread_request;
mod usage;
mod wire;
mod words;
mod wrong_requests;

use crate::check::Check;

pub(crate) static AREAS: [&[&[Check]]; 3] = [OF_AI, tools::AREAS, media::AREAS];

const OF_AI: &[&[Check]] = &[
    typed_answer::CHECKS,
    refusal::CHECKS,
    cut_off::CHECKS,
    stream::CHECKS,
    embedding::CHECKS,
    usage::CHECKS,
    request::CHECKS,
    examples::CHECKS,
    recordings::CHECKS,
    finish::CHECKS,
    dialect::CHECKS,
    package::CHECKS,
    lacks::CHECKS,
    reply::CHECKS,
    errors::CHECKS,
    key::CHECKS,
    gateway::CHECKS,
    options::CHECKS,
    wrong_requests::CHECKS,
    wire::CHECKS,
    drift::CHECKS,
    // Last, since they build on the others.
    generated::CHECKS,
];
