//! The flags that every command takes.

use std::path::PathBuf;

use clap::{ArgAction, Args};

#[derive(Args, Default)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The app's folder [default: the nearest with a wireproof.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub app: Option<PathBuf>,
    /// Print JSON alone on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Say more on stderr; twice for bodies and logs
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
    /// Print no colour, as with NO_COLOR
    #[arg(long, global = true)]
    pub no_color: bool,
}
