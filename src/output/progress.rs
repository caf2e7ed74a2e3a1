//! The bar that a long run shows on a terminal. Anywhere else, nothing of it is written.

use std::sync::{LazyLock, Mutex, PoisonError};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Stderr, shared by the bar and the lines that are printed while it shows.
static STDERR: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Takes the bar off the screen while `print` runs.
pub(super) fn around<T>(print: impl FnOnce() -> T) -> T {
    STDERR.suspend(print)
}

/// Leaves the screen when its count is full, or when it is dropped.
pub struct Bar {
    is_shown: bool,
    current: Mutex<Option<ProgressBar>>,
}

impl Bar {
    pub(super) fn new(is_wanted: bool) -> Self {
        Self { is_shown: is_wanted && !STDERR.is_hidden(), current: Mutex::default() }
    }

    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Shows that `done` of `all` things are done. The first call of a count names them.
    pub fn show(&self, things: &str, done: usize, all: usize) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.is_shown || done >= all {
            *current = None;
            return;
        }
        current.get_or_insert_with(|| begin(things, all)).set_position(done as u64);
    }
}

fn begin(things: &str, all: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("[{wide_bar}] {pos}/{len} {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(all as u64).with_style(style).with_message(things.to_owned());
    STDERR.add(bar.with_finish(ProgressFinish::AndClear))
}
