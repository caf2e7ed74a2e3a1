//! What differs between providers is data in a package, so no product source may name one.

use crate::files::{checkout, rust_sources, without_tests};

/// Makers, hosts and model families that have no bundled package of their name.
const OTHER_NAMES: [&str; 10] =
    ["azure", "chatgpt", "claude", "deepseek", "google", "gpt-", "groq", "llama", "openrouter", "perplexity"];

/// The numbers of the lines that name a provider, above the file's inline test module.
fn offending_lines(source: &str) -> Vec<usize> {
    let product = without_tests(source).to_lowercase();
    let shelf = wireproof::shelf();
    let names_one = |line: &str| {
        let line = line.replace("coheren", "").replace('_', "");
        shelf.names().chain(OTHER_NAMES).any(|name| line.contains(name))
    };
    (1..).zip(product.lines()).filter(|(_, line)| names_one(line)).map(|(number, _)| number).collect()
}

#[test]
fn no_rust_source_outside_tests_names_a_provider() {
    let sources = rust_sources(checkout());
    assert!(sources.contains(&checkout().join("mapping").join("src").join("lib.rs")));
    let offences: Vec<_> = sources
        .iter()
        .map(|path| (path, offending_lines(&std::fs::read_to_string(path).unwrap())))
        .filter(|(_, lines)| !lines.is_empty())
        .collect();
    assert!(offences.is_empty(), "move these into a package's data, or say `acme`: {offences:?}");
}

#[test]
fn the_search_sees_code_and_comments_but_not_tests() {
    let source =
        "// As Gemini does.\nfn coherent() {}\nconst OPEN_AI: u8 = 0;\n#[cfg(test)]\nmod tests {\n// ollama\n}";
    assert_eq!(offending_lines(source), [1, 3]);
}
