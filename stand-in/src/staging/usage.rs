//! Places token counts.

use serde_json::Value;
use wireproof_mapping::{Endpoint, Place, Usage, UsagePlaces, pointers_to, whole_number};

use crate::{DecodedReply, Frame, Unstaged};

fn holder(frame: &Frame, places: &UsagePlaces) -> Option<String> {
    pointers_to(&frame.root, &[places.holder(&frame.root)?]).pop()
}

/// The place that a recording lacks, if counts can't be placed in it.
pub(super) fn lacking<'a>(decoded: &DecodedReply, endpoint: &'a Endpoint) -> Option<&'a Place> {
    let places = endpoint.usage.as_ref()?;
    let is_in_body = places.members().any(|member| member.header().is_none());
    if is_in_body && !decoded.frames.iter().any(|frame| places.holder(&frame.root).is_some()) {
        return places.at.first();
    }
    let is_there =
        |member: &Place| decoded.count(endpoint, member).is_some() || places.omitted_when_zero.contains(member);
    let sums = [&places.input, &places.output, &places.cached];
    sums.into_iter().find(|members| !members.iter().any(is_there)).and_then(|members| members.first())
}

/// Writes counts so that the mapping, if it is right, reads exactly `counts`.
///
/// A mapped count is a sum of members, and providers differ in whether the cached tokens are one of the input's
/// summands or already inside its one member. So the cached members are settled first, and the other input members
/// get only what those leave. With `spread`, every summand is above zero, so that a driver that forgets one reads a
/// wrong sum.
pub(super) fn place(
    decoded: &mut DecodedReply,
    endpoint: &Endpoint,
    counts: Usage,
    spread: bool,
) -> Result<(), Unstaged> {
    let Some(places) = &endpoint.usage else { return Ok(()) };
    if let Some(place) = lacking(decoded, endpoint) {
        let note = place
            .to_string()
            .starts_with('@')
            .then(|| "if the provider leaves it out when it is zero, list it in `usage.omitted_when_zero`".to_owned());
        let message = format!("no recording of {} has the usage member {place}", endpoint.operation);
        return Err(Unstaged::Missing { message, key: Some(place.key().to_owned()), note });
    }
    let is_recorded = |member: &Place| decoded.count(endpoint, member).is_some();
    let usable = |members: &'_ [Place]| -> Vec<Place> {
        let made = members.iter().filter(|member| !is_recorded(member) && places.omitted_when_zero.contains(member));
        members.iter().filter(|member| is_recorded(member)).chain(made).cloned().collect()
    };
    let cached = usable(&places.cached);
    let mut plan = share(cached.clone(), counts.cached, false);
    if places.cached_is_first {
        plan.iter_mut().filter(|(member, _)| is_recorded(member)).for_each(|(_, count)| *count = counts.cached);
    }
    let within_input: u64 = plan.iter().filter(|(member, _)| places.input.contains(member)).map(|(_, n)| *n).sum();
    let mut input = usable(&places.input);
    input.retain(|member| !cached.contains(member));
    plan.extend(share(input, counts.input.saturating_sub(within_input), spread));
    plan.extend(share(usable(&places.output), counts.output, spread));
    let output = if places.output.is_empty() { 0 } else { counts.output };
    let total = places.total.iter().filter(|total| is_recorded(total));
    plan.extend(total.map(|total| (total.clone(), counts.input.saturating_add(output))));
    for (member, count) in plan {
        let grows = places.output.contains(&member) || places.total.as_ref() == Some(&member);
        write(decoded, places, &member, count, grows);
    }
    Ok(())
}

/// The first member gets the sum, less one token for each of the others when it is spread.
fn share(members: Vec<Place>, sum: u64, spread: bool) -> Vec<(Place, u64)> {
    let others = members.len().saturating_sub(1) as u64;
    let each = u64::from(spread && sum > others);
    let count = |index: usize| if index == 0 { sum - each * others } else { each };
    members.into_iter().enumerate().map(|(index, member)| (member, count(index))).collect()
}

/// Writes a count wherever the member is, from the last event back. A member that no event has is added.
///
/// Some streams report their output so far in every event. A count that `grows` so is reached only in the last event,
/// and earlier ones keep their smaller numbers, so that a driver that takes the first report reads a wrong one.
fn write(decoded: &mut DecodedReply, places: &UsagePlaces, member: &Place, count: u64, grows: bool) {
    if member.header().is_some() {
        member.make(&mut decoded.counts_in_headers, count.into());
        return;
    }
    let mut is_last = true;
    for frame in decoded.frames.iter_mut().rev() {
        let Some(holder) = holder(frame, places).and_then(|pointer| frame.root.pointer_mut(&pointer)) else { continue };
        let found: Vec<&Value> = member.select(holder).into_iter().filter(|value| !value.is_null()).collect();
        for (index, pointer) in pointers_to(holder, &found).iter().enumerate() {
            let Some(value) = holder.pointer_mut(pointer) else { continue };
            let so_far = match whole_number(value) {
                Some(recorded) if grows && !is_last => recorded.min(count),
                _ => count,
            };
            *value = if index == 0 { so_far } else { 0 }.into();
            is_last = false;
        }
    }
    if is_last && count > 0 {
        let has_counts = |frame: &&mut Frame| !member_pointers(frame, places).is_empty();
        let Some(frame) = decoded.frames.iter_mut().rfind(has_counts) else { return };
        if let Some(holder) = holder(frame, places).and_then(|pointer| frame.root.pointer_mut(&pointer)) {
            member.make(holder, count.into());
        }
    }
}

fn member_pointers(frame: &Frame, places: &UsagePlaces) -> Vec<String> {
    let Some(holder) = places.holder(&frame.root) else { return vec![] };
    let members: Vec<&Value> = places.members().chain(&places.total).flat_map(|member| member.select(holder)).collect();
    pointers_to(&frame.root, &members)
}

/// Takes the counts out of an event: their object, unless that is the event itself.
pub(super) fn remove(frame: &mut Frame, endpoint: &Endpoint) {
    let Some(places) = &endpoint.usage else { return };
    match holder(frame, places).filter(|pointer| pointer.matches('/').count() > 1) {
        Some(own_object) if places.at.iter().any(Place::is_null_when_unset) => frame.set(&own_object, Value::Null),
        Some(own_object) => frame.unset(&own_object),
        None => member_pointers(frame, places).iter().for_each(|pointer| frame.unset(pointer)),
    }
}
