//! Runs the real binary in a temporary folder with a clean environment.

// Each test binary uses its own share of this.
#![allow(dead_code, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use wireproof_fake_server::{FakeServer, HttpReply, Received};
use wireproof_mapping::{Operation, Package, Shelf};

pub const BINARY: &str = env!("CARGO_BIN_EXE_wireproof");

/// The key that [`Sandbox::app`] gives its connection, in the variable `TEST_KEY`.
pub const KEY: &str = "sk-canary/4f9Xq27Lm0+Zr8Tb61Wd";

/// Asserts that a file of the repository holds what was `made` for it. With `WIREPROOF_BLESS` set, writes that first.
pub fn assert_current(file: &str, made: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("WIREPROOF_BLESS").is_some() {
        fs::write(&path, made).unwrap();
    }
    let kept = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    let first_change = made.lines().zip(kept.lines()).find(|(made, kept)| made != kept);
    assert!(kept == made, "{file} is stale: run this test with WIREPROOF_BLESS=1. Made, and kept: {first_change:#?}");
}

pub struct Sandbox {
    root: tempfile::TempDir,
    env: BTreeMap<String, OsString>,
    binary: OsString,
}

impl Sandbox {
    /// An empty folder, with a temporary folder of its own beside it.
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let [_, temp] = ["work", "temp"].map(|name| root.path().join(name)).map(|dir| {
            fs::create_dir(&dir).unwrap();
            dir
        });
        let kept = ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        let mut env: BTreeMap<_, _> = kept.collect();
        env.extend(["TMPDIR", "TEMP", "TMP"].map(|name| (name.into(), temp.clone().into())));
        // A bus that isn't there, so that no test finds the developer's own keychain.
        env.insert("DBUS_SESSION_BUS_ADDRESS".into(), format!("unix:path={}/no-bus", root.path().display()).into());
        Self { root, env, binary: BINARY.into() }
    }

    /// An app with a bundled package, connected to `host` with [`KEY`] and no retries.
    /// `options` are further lines of the connection.
    pub fn app(package: &str, host: &str, options: &str) -> Self {
        let sandbox = Self::new().env("TEST_KEY", KEY);
        sandbox.write("wireproof.toml", app_toml(package, host, options));
        sandbox.run(&["package", "add", package]).exits(0);
        sandbox
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// Runs another build of wireproof.
    pub fn binary(self, binary: OsString) -> Self {
        Self { binary, ..self }
    }

    /// The folder in which commands run.
    pub fn dir(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// The commands' temporary folder.
    pub fn temp_dir(&self) -> PathBuf {
        self.root.path().join("temp")
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.dir().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    /// Replaces every `from` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "{file} has no `{from}`:\n{text}");
        self.write(file, text.replace(from, to));
    }

    /// Copies a bundled package or a made-up wire to `dir`, and makes these edits to its `package.toml`.
    #[track_caller]
    pub fn copy_package(&self, name: &str, dir: &str, edits: &[(&str, &str)]) {
        known_package(name).files().write_to(&self.path(dir)).unwrap();
        for (from, to) in edits {
            self.edit(&format!("{dir}/package.toml"), from, to);
        }
    }

    /// Every file in the folder and the temporary one, by path.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_below(self.root.path())
    }

    /// The binary with these arguments and piped output, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(args).current_dir(self.dir()).env_clear().envs(&self.env);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    pub fn run_with_stdin(&self, args: &[&str], input: &str) -> Run {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        // A command may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

/// A bundled package, or one of the made-up wires in `tests/wires`.
pub fn known_package(name: &str) -> Package {
    let made_up = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wires").join(name);
    wireproof::shelf().find(name).unwrap().unwrap_or_else(|| Package::open(made_up).unwrap())
}

/// The names of the bundled packages that do more than embed. Each fills every capability.
pub fn chat_packages() -> Vec<&'static str> {
    static SHELF: LazyLock<Shelf> = LazyLock::new(wireproof::shelf);
    SHELF.names().filter(|name| known_package(name).offers(Operation::Generate)).collect()
}

/// Each bundled package's name with each capability that it fills.
pub fn packages_and_capabilities() -> Vec<(String, &'static str)> {
    let filled = |name: &str| {
        Vec::from_iter(known_package(name).manifest().capabilities().map(|own| (name.to_owned(), own.name())))
    };
    wireproof::shelf().names().flat_map(filled).collect()
}

/// Every file below a folder, by path.
pub fn files_below(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_below(&path));
        } else {
            found.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    found
}

/// The `wireproof.toml` of [`Sandbox::app`].
pub fn app_toml(package: &str, host: &str, options: &str) -> String {
    format!(
        r#"format = 1

[connections.provider]
package = "{package}"
host = "{host}"
credential = {{ env = "TEST_KEY" }}
retries = 0
{options}

[ai]
connection = "provider"
models = {{ default = "some-model", embedding = "some-embedder" }}
"#
    )
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    /// `None` when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    /// Stdout, then stderr.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.text().contains(part), "no `{part}` in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn never_says(self, part: &str) -> Self {
        assert!(!self.text().contains(part), "`{part}` in:\n{}", self.text());
        self
    }

    /// Stdout as one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.text()))
    }

    /// Stdout as one JSON document a line.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|e| panic!("{e}: {line}"))).collect()
    }
}

/// A loopback server that gives these replies in turn, and then repeats the last.
pub fn scripted(replies: impl IntoIterator<Item = HttpReply>) -> FakeServer {
    let replies: Vec<HttpReply> = replies.into_iter().collect();
    let next = AtomicUsize::new(0);
    FakeServer::start(move |_: &Received| replies[next.fetch_add(1, Ordering::Relaxed).min(replies.len() - 1)].clone())
        .unwrap()
}

/// The signals that interrupt a command, as `kill` takes them. A hangup is one unless the tests run under `nohup`.
pub fn interrupts() -> Vec<&'static str> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ["-INT", "-TERM"].into_iter().chain(ignored.filter(|signals| signals & 1 == 0).map(|_| "-HUP")).collect()
}
