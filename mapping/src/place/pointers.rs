//! Finds where matched values sit in their document.

use std::fmt::Write;

use serde_json::Value;

/// JSON pointers to `values`, which are borrowed from `root`, in document order and each once.
pub fn pointers_to(root: &Value, values: &[&Value]) -> Vec<String> {
    let mut wanted: Vec<_> = values.iter().map(|value| std::ptr::from_ref(*value)).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let mut search = Search { wanted, trail: vec![], found: vec![] };
    search.visit(root);
    search.found
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

struct Search<'a> {
    wanted: Vec<*const Value>,
    /// The way to the value being visited. It is spelt out only for one that is wanted.
    trail: Vec<Step<'a>>,
    found: Vec<String>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, value: &'a Value) {
        if self.wanted.binary_search(&std::ptr::from_ref(value)).is_ok() {
            self.found.push(self.pointer());
        }
        match value {
            Value::Object(members) => self.visit_each(members.iter().map(|(name, member)| (Step::Name(name), member))),
            Value::Array(items) => self.visit_each((0..).map(Step::Index).zip(items)),
            _ => {}
        }
    }

    fn visit_each(&mut self, children: impl Iterator<Item = (Step<'a>, &'a Value)>) {
        for (step, child) in children {
            if self.found.len() == self.wanted.len() {
                return;
            }
            self.trail.push(step);
            self.visit(child);
            self.trail.pop();
        }
    }

    fn pointer(&self) -> String {
        let mut pointer = String::with_capacity(64);
        for step in &self.trail {
            let _ = match step {
                Step::Name(name) if name.contains(['~', '/']) => {
                    write!(pointer, "/{}", name.replace('~', "~0").replace('/', "~1"))
                }
                Step::Name(name) => write!(pointer, "/{name}"),
                Step::Index(index) => write!(pointer, "/{index}"),
            };
        }
        pointer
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
