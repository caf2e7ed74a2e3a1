//! `wireproof ai`.

mod ask;
mod call;
mod files;
mod usage;

use wireproof_mapping::{Operation, Result};

use crate::context::Context;
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Ask for a whole answer
    Generate(ask::Prompt),
    /// Ask for an answer, and print it as it arrives
    Stream(ask::Prompt),
    /// Print a vector for each text
    Embed(ask::Texts),
    /// Show the tokens that the app has spent
    Usage(usage::Args),
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let app = context.app()?;
    let call = match command {
        Command::Generate(prompt) => prompt.into_call(Operation::Generate).await?,
        Command::Stream(prompt) => prompt.into_call(Operation::Stream).await?,
        Command::Embed(texts) => texts.into_call(),
        Command::Usage(args) => return usage::run(args, &app, context.out),
    };
    call::run(&call, &app, context.out).await
}
