//! Proves that an AI provider package reads and writes its provider's wire correctly.
