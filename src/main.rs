//! The `wireproof` command.

mod child;
mod cli;
mod commands;
mod context;
mod examples;
mod exit;
mod globals;
mod interrupt;
mod output;
mod usage;

use std::process::ExitCode;

use context::Context;
use exit::Exit;

/// A run makes and drops millions of small JSON values, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let (out, exit) = match cli::parse() {
        Ok(cli) => {
            let context = Context::new(&cli.globals);
            (context.out, interrupt::run(cli.command.run(&context)))
        }
        Err((out, ended)) => (out, ended),
    };
    let exit = exit.and_then(|exit| out.check_written().map(|()| exit)).unwrap_or_else(|error| {
        // Whichever command loaded a package, its line may hold a pasted key.
        out.error(&wireproof_suite::masked(error.clone()));
        Exit::of(error.code)
    });
    exit.into()
}
