//! Splits a batch that is over its provider's limit into several calls, and joins their replies.

use wireproof_mapping::{Call, Error, Reply, Usage, codes};

use super::{BoxFuture, Driven, Driver, OnPiece};
use crate::Connection;

/// A driver that sends at most `most_texts` texts at a time. Each part has the connection's retries and deadlines.
pub(crate) struct InBatches<D> {
    pub inner: D,
    pub most_texts: Option<usize>,
}

impl<D: Driver> Driver for InBatches<D> {
    fn call<'a>(&'a self, connection: &'a Connection, call: &'a Call, on_piece: OnPiece<'a>) -> BoxFuture<'a, Driven> {
        let Some(most) = self.most_texts.filter(|most| call.texts.len() > *most) else {
            return self.inner.call(connection, call, on_piece);
        };
        Box::pin(async move {
            let (mut part, mut vectors, mut usage) = (call.clone(), vec![], None);
            let mut last = Driven::new(Ok(Reply::default()));
            for texts in call.texts.chunks(most) {
                part.texts = texts.to_vec();
                last = self.inner.call(connection, &part, &mut *on_piece).await;
                match &mut last.result {
                    Ok(reply) => {
                        vectors.extend(reply.vectors.take().unwrap_or_default());
                        usage = usage.into_iter().chain(reply.usage).reduce(sum);
                    }
                    Err(error) => {
                        let (first, all) = (vectors.len() + 1, call.texts.len());
                        error.notes.push(format!("that was the request that starts with text {first} of {all}"));
                        last.spent_before = usage;
                        return last;
                    }
                }
            }
            let size = vectors.first().map_or(0, Vec::len);
            if let Some(odd) = vectors.iter().find(|vector| vector.len() != size) {
                let message = format!("the vectors have different sizes: {size} and {}", odd.len());
                let remedy = "ask for a size, or check that the host sends every request to the same model";
                (last.result, last.spent_before) =
                    (Err(Error::new(codes::AI_BAD_REPLY, message).remedy(remedy)), usage);
            } else if let Ok(reply) = &mut last.result {
                (reply.vectors, reply.usage) = (Some(vectors), usage);
            }
            last
        })
    }
}

fn sum(left: Usage, right: Usage) -> Usage {
    Usage::new(
        left.input.saturating_add(right.input),
        left.output.saturating_add(right.output),
        left.cached.saturating_add(right.cached),
    )
}
