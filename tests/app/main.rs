//! The app and its runtime, through the real binary and as a library.

#![allow(clippy::unwrap_used, clippy::panic)]

#[cfg(unix)]
mod adapter;
mod batches;
mod calls;
#[cfg(unix)]
mod commands;
mod compression;
mod config;
mod connections;
mod frame;
mod init;
mod keychain;
#[cfg(feature = "ledger")]
mod ledger;
mod library;
mod media;
mod packages;
#[cfg(target_os = "linux")]
mod progress;
mod provider;
mod retries;
mod secrets;
mod signatures;
mod strays;
mod stumbles;
#[path = "../support/mod.rs"]
mod support;
mod tls;
mod tools;
#[cfg(unix)]
mod tools_adapter;
