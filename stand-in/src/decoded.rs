//! A reply decoded for editing: one body, or a stream's events.

use serde_json::Value;
use wireproof_framing::{Event, Framing, decode};
use wireproof_mapping::{Endpoint, Mark, Place};

use crate::json::{compact, is_text};

/// A body, or one event.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Frame {
    /// What places are read from: the body, or a list of this one event.
    pub root: Value,
    pub name: Option<String>,
    pub failure: bool,
}

#[doc(hidden)]
impl Frame {
    pub fn body(root: Value) -> Self {
        Self { root, name: None, failure: false }
    }

    pub fn set(&mut self, pointer: &str, value: impl Into<Value>) {
        if let Some(member) = self.root.pointer_mut(pointer) {
            *member = value.into();
        }
    }

    /// Takes a member away. A flag becomes false, and a list's item null.
    pub fn unset(&mut self, pointer: &str) {
        let Some((parent, name)) = pointer.rsplit_once('/') else { return };
        let is_flag = self.root.pointer(pointer).is_some_and(Value::is_boolean);
        match self.root.pointer_mut(parent) {
            Some(Value::Object(members)) if !is_flag => {
                members.shift_remove(&name.replace("~1", "/").replace("~0", "~"));
            }
            _ => self.set(pointer, if is_flag { Value::Bool(false) } else { Value::Null }),
        }
    }

    /// Takes away a value that `place` matches, in the way that the package's types allow.
    pub fn clear(&mut self, place: &Place, pointer: &str) {
        let is_flag = self.root.pointer(pointer).is_some_and(Value::is_boolean);
        if place.is_null_when_unset() && !is_flag { self.set(pointer, Value::Null) } else { self.unset(pointer) }
    }

    /// Pointers to what any of `places` match and `keep` accepts, in document order.
    pub fn find(&self, places: &[Place], keep: impl Fn(&Value) -> bool) -> Vec<String> {
        let found: Vec<&Value> = places.iter().flat_map(|place| place.select(&self.root)).filter(|v| keep(v)).collect();
        if found.is_empty() { vec![] } else { wireproof_mapping::pointers_to(&self.root, &found) }
    }

    /// Pointers to the values that set a mark.
    pub fn marked(&self, mark: &Mark) -> Vec<String> {
        self.find(std::slice::from_ref(&mark.at), |value| mark.is_set_by(value))
    }

    pub fn has_text(&self, places: &[Place]) -> bool {
        places.iter().any(|place| place.select(&self.root).into_iter().any(is_text))
    }

    /// Whether it reports a failure.
    pub fn fails(&self, endpoint: &Endpoint) -> bool {
        self.failure || endpoint.failed_when.iter().any(|mark| mark.is_set(&self.root))
    }
}

/// A whole reply.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct DecodedReply {
    pub frames: Vec<Frame>,
    /// `None` for a plain body.
    pub framing: Option<Framing>,
    /// The event that ends the stream and is no JSON, such as `[DONE]`.
    pub end_line: Option<Event>,
    /// The object of the mapped counts that are in response headers.
    pub counts_in_headers: Value,
}

#[doc(hidden)]
impl DecodedReply {
    pub fn body(root: Value) -> Self {
        Self { frames: vec![Frame::body(root)], framing: None, end_line: None, counts_in_headers: Value::Null }
    }

    /// `None` unless the bytes are JSON, or a stream of JSON events.
    pub fn decode(endpoint: &Endpoint, status: u16, bytes: &[u8]) -> Option<Self> {
        let Some(framing) = endpoint.framing.filter(|_| (200..300).contains(&status)) else {
            return serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).ok().map(Self::body);
        };
        let mut decoded = Self { frames: vec![], framing: Some(framing), ..Self::body(Value::Null) };
        for event in decode(framing, bytes).ok()? {
            if event.data.trim() == endpoint.end_line {
                decoded.end_line = Some(Event::new(event.name, &endpoint.end_line));
            } else if let Ok(data) = serde_json::from_str(&event.data) {
                let root = Value::Array(vec![endpoint.event_value(&event, data)]);
                decoded.frames.push(Frame { root, name: event.name, failure: event.failure });
            }
        }
        (!decoded.frames.is_empty()).then_some(decoded)
    }

    /// The same reply, with the counts that its headers have.
    pub fn with_headers<'h>(
        self,
        endpoint: &Endpoint,
        headers: impl IntoIterator<Item = (&'h String, &'h String)>,
    ) -> Self {
        Self { counts_in_headers: endpoint.usage.as_ref().map(|usage| usage.in_headers(headers)).into(), ..self }
    }

    /// The body, or each event, as places see it.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.frames
            .iter()
            .filter_map(|frame| if self.framing.is_some() { frame.root.get(0) } else { Some(&frame.root) })
    }

    /// Everything that a place matches, null too, in all frames.
    pub fn select<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Value> {
        self.frames.iter().flat_map(|frame| place.select(&frame.root))
    }

    pub fn has(&self, place: &Place) -> bool {
        self.select(place).any(|value| !value.is_null())
    }

    pub fn is_set(&self, mark: &Mark) -> bool {
        self.frames.iter().any(|frame| mark.is_set(&frame.root))
    }

    /// The positions of the frames that have text at one of `places`.
    pub fn with_text(&self, places: &[Place]) -> Vec<usize> {
        self.frames.iter().enumerate().filter(|(_, frame)| frame.has_text(places)).map(|(index, _)| index).collect()
    }

    /// The last value of a usage member, as a count.
    pub fn count(&self, endpoint: &Endpoint, member: &Place) -> Option<u64> {
        let usage = endpoint.usage.as_ref()?;
        let holders = self.frames.iter().rev().filter_map(|frame| usage.holder(&frame.root));
        holders.chain([&self.counts_in_headers]).find_map(|holder| {
            member.select(holder).into_iter().filter_map(wireproof_mapping::whole_number).reduce(u64::saturating_add)
        })
    }

    /// The member that every event's name repeats, on a wire that has one.
    fn naming_member(&self) -> Option<&str> {
        let (name, event) = self.frames.iter().find_map(|frame| Some((frame.name.as_ref()?, frame.root.get(0)?)))?;
        event.as_object()?.iter().find(|(_, value)| *value == name).map(|(member, _)| member.as_str())
    }

    /// The events to send, with each name in step with its data.
    pub fn events(&self) -> Vec<Event> {
        let naming_member = self.naming_member();
        let event = |frame: &Frame| {
            let value = frame.root.get(0).unwrap_or(&Value::Null);
            let wrapped = value.as_object().and_then(|members| members.iter().next());
            let (name, data) = match wrapped.filter(|_| self.framing == Some(Framing::AwsEventstream)) {
                Some((name, payload)) => (Some(name.clone()), payload),
                None => {
                    let own = naming_member.and_then(|member| value.get(member)?.as_str()).map(str::to_owned);
                    (own.or(frame.name.clone()), value)
                }
            };
            Event::new(name, compact(data)).with_failure(frame.failure)
        };
        self.frames.iter().map(event).chain(self.end_line.clone()).collect()
    }
}
