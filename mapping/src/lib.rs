//! The package format: manifest, places, types and digest.
