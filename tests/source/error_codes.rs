//! An error's code is a constant of `wireproof_mapping::codes`, so that it is in the reference and can't be misspelt.

use crate::files::{checkout, rust_sources, without_tests};

fn spells_a_code(source: &str) -> bool {
    let product = without_tests(source);
    let mut arguments = ["Error::new(", "with_code("].into_iter().flat_map(|call| product.split(call).skip(1));
    arguments.any(|rest| rest.trim_start().starts_with('"'))
}

#[test]
fn no_error_is_given_its_code_as_a_literal() {
    assert!(spells_a_code("Error::new(\n    \"ai.new\", message)") && !spells_a_code("Error::new(codes::AI_LIMIT, m)"));
    let mut sources = rust_sources(checkout());
    // That crate has an error type of its own, without codes.
    sources.retain(|path| !path.starts_with(checkout().join("recordings")));
    sources.retain(|path| spells_a_code(&std::fs::read_to_string(path).unwrap()));
    assert!(sources.is_empty(), "use a constant of mapping/src/codes.rs in {sources:?}");
}
