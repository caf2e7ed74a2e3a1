//! What an embedding request asks for, and the vectors that answer it.

use std::collections::HashMap;

use serde_json::Value;
use wireproof_mapping::{Call, Endpoint, StandardCall, pointer_as_place};

use crate::json::{compact, pointers_to_value};
use crate::{RecordedWire, Script, Unstaged, reading, vector_of};

const MOST_TEXTS: usize = 16_384;
/// Room for 2,048 texts at 4,096 dimensions.
const MOST_NUMBERS: usize = 1 << 23;

#[derive(Debug)]
pub(crate) struct Batch {
    /// Each text, or the JSON of its tokens. Never empty.
    pub texts: Vec<String>,
    /// Whether the wire says how they are read, and they are text.
    is_read: bool,
    /// Whether it has none where they are read, as another kind of request to the same path has.
    has_no_text: bool,
    /// The size that it asks for.
    size: Option<u64>,
}

impl Batch {
    pub fn of(wire: &RecordedWire, endpoint: &Endpoint, body: &Value) -> Self {
        let read = match wire.reads() {
            Some(reads) => reading::texts_in(reads, body),
            None => texts_of_a_part(wire, endpoint, body),
        };
        let has_no_text =
            wire.reads().is_some_and(|reads| !reads.texts.is_empty()) && read.as_ref().is_some_and(Vec::is_empty);
        let read = read.filter(|texts| !texts.is_empty());
        let read_size = wire.reads().and_then(|reads| reading::dimensions_in(reads, body));
        Self {
            has_no_text,
            is_read: read.is_some(),
            texts: read.unwrap_or_else(|| unread_texts(endpoint, body)),
            size: read_size.or_else(|| unread_size(wire, body)),
        }
    }

    /// Whether this request has other texts than those that the script's vectors are for.
    pub fn is_other(&self, script: &Script) -> bool {
        self.is_read && !script.texts.is_empty() && self.texts != script.texts
    }

    /// Gives each text of this request its own vector, however the client split or ordered the call's texts.
    pub fn fit(&self, script: &mut Script) -> Result<(), Unstaged> {
        if script.vectors.is_some() && !self.is_other(script) {
            return Ok(());
        }
        let size = self.size_or(StandardCall::DIMENSIONS)?;
        if script.vectors.is_some() {
            script.recorded = None;
        }
        let by_text: HashMap<&String, &Vec<f32>> = script.texts.iter().zip(script.vectors.iter().flatten()).collect();
        let own = |text: &String| by_text.get(text).map_or_else(|| vector_of(text, size), |own| own.to_vec());
        script.vectors = Some(self.texts.iter().map(own).collect());
        Ok(())
    }

    /// A vector of length 1 for each text, as models give. `usual_size` is that of a request that asks for none.
    pub fn unit_vectors(&self, usual_size: u64) -> Result<Vec<Vec<f32>>, Unstaged> {
        if self.has_no_text {
            return Err(Unstaged::not_here(
                "the package maps this path for embeddings, and the request has no text to embed",
            ));
        }
        let size = self.size_or(usual_size)?;
        Ok(self.texts.iter().map(|text| of_length_one(vector_of(text, size))).collect())
    }

    fn size_or(&self, usual: u64) -> Result<usize, Unstaged> {
        let (count, size) =
            (self.texts.len(), usize::try_from(self.size.unwrap_or(usual)).unwrap_or(usize::MAX).max(1));
        if count > MOST_TEXTS || count.saturating_mul(size) > MOST_NUMBERS {
            return Err(Unstaged::NotOnThisWire(format!(
                "{count} texts at {size} dimensions are over the limit of {MOST_TEXTS} texts or {MOST_NUMBERS} numbers \
                 in one request, so the batch must be split"
            )));
        }
        Ok(size)
    }
}

fn of_length_one(mut vector: Vec<f32>) -> Vec<f32> {
    if vector.iter().all(|number| *number == 0.0) {
        vector.fill(1.0);
    }
    let length = vector.iter().map(|number| f64::from(*number).powi(2)).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|number| *number = (f64::from(*number) / length) as f32);
    vector
}

/// The texts where a mapping that splits batches sends its own. Each part must get the vectors of just those.
fn texts_of_a_part(wire: &RecordedWire, endpoint: &Endpoint, body: &Value) -> Option<Vec<String>> {
    let probes = Vec::from_iter(["first probe", "second probe"].into_iter().take(endpoint.most_texts?));
    let sent = wire.mapping.request(&Call::embed(probes.clone()).model("model")).ok()?.body;
    let place_of = |probe: &&str| Some(pointer_as_place(&pointers_to_value(&sent, &(*probe).into()).pop()?));
    let (first, last) = (place_of(probes.first()?)?, place_of(probes.last()?)?);
    // The two differ in the index of their list.
    let place: String =
        first.chars().zip(last.chars()).map(|(own, other)| if own == other { own } else { '*' }).collect();
    Some(reading::strings(&[place.parse().ok()?], body))
}

/// The JSON of each item at the member in which the mapping sends its texts.
fn unread_texts(endpoint: &Endpoint, body: &Value) -> Vec<String> {
    let sent = endpoint.member_for_texts().and_then(|name| body.get(name)).unwrap_or(body);
    // A list of numbers is one text, given as tokens.
    let list = sent.as_array().filter(|items| !items.is_empty() && !items.iter().any(Value::is_number));
    list.map_or(std::slice::from_ref(sent), Vec::as_slice).iter().map(compact).collect()
}

/// The number at the member in which the mapping sends the size.
fn unread_size(wire: &RecordedWire, body: &Value) -> Option<u64> {
    let probe = Call::embed(["text"]).model("model").dimensions(StandardCall::DIMENSIONS);
    let own =
        wire.mapping.request(&probe).map(|request| pointers_to_value(&request.body, &StandardCall::DIMENSIONS.into()));
    let own = own.unwrap_or_default().into_iter().filter_map(|pointer| body.pointer(&pointer));
    let others = wire.mapping.wire.dimensions_at.iter().flat_map(|place| place.select(body));
    own.chain(others).find_map(Value::as_u64)
}
