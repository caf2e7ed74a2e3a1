//! `wireproof completions`.

use clap::Command;
use clap_complete::Shell;
use serde_json::json;
use wireproof_mapping::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: Args, mut root: Command, context: &Context) -> Result<Exit> {
    // Into memory first: the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "wireproof", &mut script);
    let script = String::from_utf8_lossy(&script);
    if context.out.json {
        context.out.json_line(&json!({ "ok": true, "shell": args.shell.to_string(), "script": script }));
    } else {
        context.out.write(script);
    }
    Ok(Exit::DONE)
}
