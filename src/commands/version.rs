//! `wireproof version`.

use serde_json::json;
use wireproof_mapping::Result;

use crate::context::Context;
use crate::exit::Exit;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run(context: &Context) -> Result<Exit> {
    if context.out.json {
        context.out.json_line(&json!({ "ok": true, "version": VERSION }));
    } else {
        context.out.line(format_args!("wireproof {VERSION}"));
    }
    Ok(Exit::DONE)
}
