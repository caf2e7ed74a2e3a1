//! One module a command. Each has its `Args` and a `run`, and is listed in `cli.rs`.

pub mod add;
pub mod ai;
mod capability;
pub mod check;
pub mod completions;
pub mod conform;
pub mod doctor;
pub mod endpoint;
pub mod help;
pub mod import;
pub mod infer;
pub mod init;
pub mod key;
pub mod list;
pub mod mutate;
pub mod new;
pub mod record;
pub mod registry;
pub mod serve;
pub mod show;
pub mod version;
