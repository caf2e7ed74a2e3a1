//! A reader's terminal: a shell in an empty folder, with the built binary on its PATH.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Terminal {
    root: tempfile::TempDir,
}

impl Terminal {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["work", "temp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Self { root }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.path().join("work").join(file)
    }

    /// Gives the exit code, and stdout and stderr together in the order in which they were written.
    pub fn run(&self, command: &str) -> (Option<i32>, String) {
        let built = Path::new(env!("CARGO_BIN_EXE_wireproof")).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([built].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1\n{command}")])
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", path)
            .env("TMPDIR", self.root.path().join("temp"))
            .stdin(Stdio::null())
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    }
}
