//! The engines that `scripts/engines.sh` has started.

use crate::support::Sandbox;

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is unset: run these tests through scripts/engines.sh"))
}

/// Ollama's origin. It has both models.
pub fn ollama() -> String {
    variable("ENGINE_OLLAMA")
}

/// The origin of the llama-server that has the chat model.
pub fn llama_chat() -> String {
    variable("ENGINE_LLAMA_CHAT")
}

/// The origin of the llama-server that has the embedding model.
pub fn llama_embed() -> String {
    variable("ENGINE_LLAMA_EMBED")
}

/// An app that uses a bundled package on `host`, with the engines' key and both of their models.
pub fn app(package: &str, host: &str) -> Sandbox {
    let app = Sandbox::app(package, host, "").env("TEST_KEY", variable("ENGINE_LLAMA_KEY"));
    app.edit("wireproof.toml", "some-model", "smol");
    app.edit("wireproof.toml", "some-embedder", "minilm");
    app
}
