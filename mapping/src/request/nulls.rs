//! Undoes, in an answer, what a rewrite did to optional properties when it made them required.

use serde_json::Value;

use crate::types::Node;

/// Drops each null member of `answer` that `schema` has as optional and not nullable.
pub fn drop_optional_nulls(schema: &Value, answer: &mut Value) {
    visit(Node::new(schema, [schema]), answer);
}

fn visit(mut node: Node<'_>, value: &mut Value) {
    match value {
        Value::Array(items) => {
            if let Some(item) = node.items() {
                items.iter_mut().for_each(|value| visit(item.clone(), value));
            }
        }
        Value::Object(members) => {
            // A tag picks the alternative of a union that this object is.
            members.iter().filter(|(_, tag)| tag.is_string()).for_each(|(name, tag)| node.narrow(name, tag));
            let required = node.variants.iter().filter_map(|variant| variant.get("required")?.as_array()).flatten();
            let required: Vec<&str> = required.filter_map(Value::as_str).collect();
            members.retain(|name, value| {
                let Some(member) = node.member(name) else { return true };
                let stands_for_absent = value.is_null() && !member.admits_null() && !required.contains(&name.as_str());
                visit(member, value);
                !stands_for_absent
            });
        }
        _ => {}
    }
}
