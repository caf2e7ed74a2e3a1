//! The `wireproof` command.

fn main() {}
