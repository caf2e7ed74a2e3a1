//! Rebuilds the binary when an embedded file is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=packages");
    println!("cargo::rerun-if-changed=scratch-app-template");
}
