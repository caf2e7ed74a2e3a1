//! Files that nobody meant to put in a package, and pins that name what has changed.

use wireproof_mapping::Files;

use crate::provider::{answer, connected};

const GENERATE: [&str; 3] = ["ai", "generate", "x"];
const STRAYS: [&str; 8] = [
    "Thumbs.db",
    "recordings/Desktop.ini",
    "recordings/._stream.json",
    "recordings/.wireproof-a1B2c3",
    "__MACOSX/recordings/stream.json",
    "package.toml~",
    "#package.toml#",
    ".package.toml.swp",
];

#[test]
fn stray_files_neither_fail_a_package_nor_break_its_pin() {
    let (app, _server) = connected("", [answer("Paris")]);
    STRAYS.iter().for_each(|file| app.write(&format!("packages/openai/{file}"), b"\0\x05\x16\x07"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("me@host.1234", app.path("packages/openai/.#package.toml")).unwrap();
    app.run(&GENERATE).exits(0);
    app.run(&["package", "check", "openai"]).exits(0);

    // Version control may publish them all the same.
    app.write("packages/openai/package.toml~", format!("key = \"sk-{}\"", "Zq81mVx7".repeat(4)));
    app.run(&["package", "check", "openai"]).exits(1).says("package.toml~ holds what looks like a secret");
}

#[test]
fn a_broken_pin_names_each_file() {
    let (app, _server) = connected("", [answer("Paris")]);
    app.write("packages/openai/notes.txt", "x");
    app.write("packages/openai/README.md", "x");
    std::fs::remove_file(app.path("packages/openai/recordings/stream.json")).unwrap();
    let run = app.run(&GENERATE).exits(2).never_says("package.toml");
    run.says("notes.txt is new").says("README.md has changed").says("recordings/stream.json is gone");
}

#[test]
fn a_pin_of_format_1_holds_with_the_stray_file_that_it_counted() {
    let (app, _server) = connected("", [answer("Paris")]);
    let mut files = Files::read(&app.path("packages/openai")).unwrap();
    files.insert("Thumbs.db", "x");
    app.write("packages/openai/Thumbs.db", "x");
    let lock = format!("format = 1\n[packages.openai]\nversion = \"1.0.0\"\ndigest = \"{}\"\n", files.digest());
    app.write("wireproof.lock", lock);
    app.run(&GENERATE).exits(0);

    app.write("packages/openai/README.md", "x");
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options()
        .write(true)
        .open(app.path("packages/openai/README.md"))
        .unwrap()
        .set_modified(later)
        .unwrap();
    app.run(&GENERATE).exits(2).says("README.md was written after the lock").never_says("package.toml");
    app.run(&["package", "add", "packages/openai"]).exits(0);
    assert!(app.read("wireproof.lock").contains("format = 2"));
    app.run(&GENERATE).exits(0);
}
