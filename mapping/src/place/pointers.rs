//! Finds where matched values sit in their document.

use std::collections::HashSet;
use std::fmt::Write;

use serde_json::Value;

/// JSON pointers to `values`, which are borrowed from `root`, in document order and each once.
pub fn pointers_to(root: &Value, values: &[&Value]) -> Vec<String> {
    let mut wanted = values.iter().map(|value| std::ptr::from_ref(*value)).collect();
    let mut found = vec![];
    visit(root, &mut String::new(), &mut wanted, &mut found);
    found
}

fn visit(value: &Value, pointer: &mut String, wanted: &mut HashSet<*const Value>, found: &mut Vec<String>) {
    if wanted.remove(&std::ptr::from_ref(value)) {
        found.push(pointer.clone());
    }
    let length = pointer.len();
    match value {
        Value::Object(members) => {
            for (name, member) in members {
                if wanted.is_empty() {
                    return;
                }
                pointer.push('/');
                pointer.push_str(&name.replace('~', "~0").replace('/', "~1"));
                visit(member, pointer, wanted, found);
                pointer.truncate(length);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                if wanted.is_empty() {
                    return;
                }
                let _ = write!(pointer, "/{index}");
                visit(item, pointer, wanted, found);
                pointer.truncate(length);
            }
        }
        _ => {}
    }
}

/// A JSON pointer in the spelling of a place, for messages.
pub fn pointer_as_place(pointer: &str) -> String {
    let step = |token: &str| match token.replace("~1", "/").replace("~0", "~") {
        index if index.parse::<usize>().is_ok() => format!("[{index}]"),
        name if name.chars().all(|c| c.is_alphanumeric() || c == '_') => format!(".{name}"),
        name => format!("['{name}']"),
    };
    std::iter::once("$".to_owned()).chain(pointer.split('/').skip(1).map(step)).collect()
}
