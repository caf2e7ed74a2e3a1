// Made by scripts/freeze/freeze.sh. Don't edit it: a line that stops compiling is a broken promise.
fn sendable<T: Send>(future: T) -> T { future }

// wireproof::serve::Options
const _: () = { fn f(it: &wireproof::serve::Options) { match it { wireproof::serve::Options { .. } => { } } } };
const _: () = { fn f(this: wireproof::serve::Options, package: wireproof_mapping::Package) -> wireproof::serve::Options { wireproof::serve::Options::package(this, package) } };
const _: () = { fn f(this: wireproof::serve::Options, case: impl Into<String>) -> wireproof::serve::Options { wireproof::serve::Options::case(this, case) } };
const _: () = { fn f(this: wireproof::serve::Options, reply: serde_json::Value) -> wireproof::serve::Options { wireproof::serve::Options::reply(this, reply) } };
const _: () = { fn f(this: wireproof::serve::Options, folder: impl Into<std::path::PathBuf>) -> wireproof::serve::Options { wireproof::serve::Options::replay(this, folder) } };
const _: () = { fn f(this: wireproof::serve::Options, folder: impl Into<std::path::PathBuf>, upstream: impl Into<String>) -> wireproof::serve::Options { wireproof::serve::Options::record(this, folder, upstream) } };
const _: () = { fn f(this: wireproof::serve::Options) -> wireproof::serve::Options { wireproof::serve::Options::write_at_once(this) } };
const _: () = { fn f(this: wireproof::serve::Options, file: impl Into<std::path::PathBuf>) -> wireproof::serve::Options { wireproof::serve::Options::ca_file(this, file) } };
const _: () = { fn f(this: wireproof::serve::Options, place: impl Into<String>) -> wireproof::serve::Options { wireproof::serve::Options::ignore(this, place) } };
const _: () = { fn f(this: wireproof::serve::Options, pace: wireproof_fake_server::Pace) -> wireproof::serve::Options { wireproof::serve::Options::pace(this, pace) } };
const _: () = { fn f(this: wireproof::serve::Options, address: std::net::SocketAddr) -> wireproof::serve::Options { wireproof::serve::Options::address(this, address) } };
const _: () = { fn f(this: wireproof::serve::Options, listener: impl Fn(&wireproof_fake_server::Notice) + Send + Sync + 'static) -> wireproof::serve::Options { wireproof::serve::Options::on_notice(this, listener) } };
const _: () = { fn f(this: wireproof::serve::Options) -> wireproof_mapping::Result<wireproof::serve::Server> { wireproof::serve::Options::start(this) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof::serve::Options>() } };

// wireproof::serve::DUMMY_KEY
const _: () = { const C: &str = wireproof::serve::DUMMY_KEY; };

// wireproof::serve::Notice
const _: () = { mod m { mod a { pub use wireproof::serve::Notice as It; } mod b { pub use wireproof_fake_server::Notice as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::serve::Pace
const _: () = { mod m { mod a { pub use wireproof::serve::Pace as It; } mod b { pub use wireproof_fake_server::Pace as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::serve::Summary
const _: () = { mod m { mod a { pub use wireproof::serve::Summary as It; } mod b { pub use wireproof_fake_server::Summary as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::serve::Request
const _: () = { mod m { mod a { pub use wireproof::serve::Request as It; } mod b { pub use wireproof_recordings::Request as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::serve::Server
const _: () = { fn f(it: &wireproof::serve::Server) { match it { wireproof::serve::Server { .. } => { } } } };
const _: () = { fn f(spelling: &str) -> wireproof_mapping::Result<wireproof::serve::Server> { wireproof::serve::Server::package(spelling) } };
const _: () = { fn f(folder: impl Into<std::path::PathBuf>) -> wireproof_mapping::Result<wireproof::serve::Server> { wireproof::serve::Server::replay(folder) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server) -> &'s str { wireproof::serve::Server::host(this) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server) -> &'s str { wireproof::serve::Server::origin(this) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server) -> &'s std::collections::BTreeMap<String, String> { wireproof::serve::Server::variables(this) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server, replies: serde_json::Value) -> wireproof_mapping::Result<()> { wireproof::serve::Server::queue(this, replies) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server) -> Vec<wireproof_recordings::Request> { wireproof::serve::Server::requests(this) } };
const _: () = { fn f<'s>(this: &'s wireproof::serve::Server) { wireproof::serve::Server::reset(this) } };
const _: () = { fn f(this: wireproof::serve::Server) -> wireproof_mapping::Result<wireproof_fake_server::Summary> { wireproof::serve::Server::finish(this) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof::serve::Server>() } };

// wireproof::scratch_app_template
const _: () = { fn f() -> wireproof_mapping::Files { wireproof::scratch_app_template() } };

// wireproof::shelf
const _: () = { fn f() -> wireproof_mapping::Shelf { wireproof::shelf() } };

// wireproof::Call
const _: () = { mod m { mod a { pub use wireproof::Call as It; } mod b { pub use wireproof_mapping::Call as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Error
const _: () = { mod m { mod a { pub use wireproof::Error as It; } mod b { pub use wireproof_mapping::Error as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Files
const _: () = { mod m { mod a { pub use wireproof::Files as It; } mod b { pub use wireproof_mapping::Files as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Level
const _: () = { mod m { mod a { pub use wireproof::Level as It; } mod b { pub use wireproof_mapping::Level as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Message
const _: () = { mod m { mod a { pub use wireproof::Message as It; } mod b { pub use wireproof_mapping::Message as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Outcome
const _: () = { mod m { mod a { pub use wireproof::Outcome as It; } mod b { pub use wireproof_mapping::Outcome as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Package
const _: () = { mod m { mod a { pub use wireproof::Package as It; } mod b { pub use wireproof_mapping::Package as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Reply
const _: () = { mod m { mod a { pub use wireproof::Reply as It; } mod b { pub use wireproof_mapping::Reply as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Result
const _: () = { mod m { mod a { pub use wireproof::Result as It; } mod b { pub use wireproof_mapping::Result as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Role
const _: () = { mod m { mod a { pub use wireproof::Role as It; } mod b { pub use wireproof_mapping::Role as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Shelf
const _: () = { mod m { mod a { pub use wireproof::Shelf as It; } mod b { pub use wireproof_mapping::Shelf as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Usage
const _: () = { mod m { mod a { pub use wireproof::Usage as It; } mod b { pub use wireproof_mapping::Usage as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Ai
const _: () = { mod m { mod a { pub use wireproof::Ai as It; } mod b { pub use wireproof_runtime::Ai as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::AiOptions
const _: () = { mod m { mod a { pub use wireproof::AiOptions as It; } mod b { pub use wireproof_runtime::AiOptions as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::App
const _: () = { mod m { mod a { pub use wireproof::App as It; } mod b { pub use wireproof_runtime::App as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Connection
const _: () = { mod m { mod a { pub use wireproof::Connection as It; } mod b { pub use wireproof_runtime::Connection as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::Typed
const _: () = { mod m { mod a { pub use wireproof::Typed as It; } mod b { pub use wireproof_runtime::Typed as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof::find_package
const _: () = { mod m { mod a { pub use wireproof::find_package as It; } mod b { pub use wireproof_runtime::find_package as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof_authoring::Import
const _: () = { fn f(it: &wireproof_authoring::Import) { match it { wireproof_authoring::Import { imported: _imported, present: _present, left_out: _left_out, unreadable: _unreadable, .. } => { let _: &Vec<wireproof_authoring::Imported> = _imported; let _: &Vec<wireproof_authoring::Present> = _present; let _: &Vec<wireproof_authoring::LeftOut> = _left_out; let _: &Vec<wireproof_authoring::LeftOut> = _unreadable; } } } };
const _: () = { fn is<It: Default + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Import>() } };

// wireproof_authoring::ImportOptions
const _: () = { fn f(it: &wireproof_authoring::ImportOptions) { match it { wireproof_authoring::ImportOptions { hide_host: _hide_host, .. } => { let _: &bool = _hide_host; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::ImportOptions>() } };

// wireproof_authoring::Imported
const _: () = { fn f(it: &wireproof_authoring::Imported) { match it { wireproof_authoring::Imported { source: _source, file: _file, operation: _operation, expect: _expect, ungraded: _ungraded, removed: _removed, .. } => { let _: &String = _source; let _: &String = _file; let _: &wireproof_mapping::Operation = _operation; let _: &Option<wireproof_recordings::Expect> = _expect; let _: &Option<String> = _ungraded; let _: &Vec<String> = _removed; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Imported>() } };

// wireproof_authoring::LeftOut
const _: () = { fn f(it: &wireproof_authoring::LeftOut) { match it { wireproof_authoring::LeftOut { source: _source, reason: _reason, .. } => { let _: &String = _source; let _: &String = _reason; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::LeftOut>() } };

// wireproof_authoring::Present
const _: () = { fn f(it: &wireproof_authoring::Present) { match it { wireproof_authoring::Present { source: _source, file: _file, .. } => { let _: &String = _source; let _: &String = _file; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Present>() } };

// wireproof_authoring::import
const _: () = { fn f(package: &wireproof_mapping::Package, cassettes: &[std::path::PathBuf], options: &wireproof_authoring::ImportOptions) -> wireproof_mapping::Result<wireproof_authoring::Import> { wireproof_authoring::import(package, cassettes, options) } };

// wireproof_authoring::FinishWords
const _: () = { fn f(it: &wireproof_authoring::FinishWords) { match it { wireproof_authoring::FinishWords { operation: _operation, at: _at, words: _words, unclassified: _unclassified, suggested: _suggested, .. } => { let _: &wireproof_mapping::Operation = _operation; let _: &String = _at; let _: &Vec<String> = _words; let _: &Vec<String> = _unclassified; let _: &Vec<String> = _suggested; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::FinishWords>() } };

// wireproof_authoring::InferOptions
const _: () = { fn f(it: &wireproof_authoring::InferOptions) { match it { wireproof_authoring::InferOptions { force: _force, .. } => { let _: &bool = _force; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::InferOptions>() } };

// wireproof_authoring::Inferred
const _: () = { fn f(it: &wireproof_authoring::Inferred) { match it { wireproof_authoring::Inferred { types: _types, recordings: _recordings, lines: _lines, finish: _finish, unseen: _unseen, unrecorded: _unrecorded, .. } => { let _: &Vec<String> = _types; let _: &usize = _recordings; let _: &Vec<wireproof_authoring::TypesLine> = _lines; let _: &Vec<wireproof_authoring::FinishWords> = _finish; let _: &Vec<String> = _unseen; let _: &Vec<wireproof_mapping::Operation> = _unrecorded; } } } };
const _: () = { fn is<It: Default + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Inferred>() } };

// wireproof_authoring::TypesLine
const _: () = { fn f(it: &wireproof_authoring::TypesLine) { match it { wireproof_authoring::TypesLine { operation: _operation, line: _line, .. } => { let _: &wireproof_mapping::Operation = _operation; let _: &String = _line; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::TypesLine>() } };

// wireproof_authoring::infer
const _: () = { fn f(dir: &std::path::Path, options: &wireproof_authoring::InferOptions) -> wireproof_mapping::Result<wireproof_authoring::Inferred> { wireproof_authoring::infer(dir, options) } };

// wireproof_authoring::Fate
const _: () = { fn f(it: &wireproof_authoring::Fate) { match it { wireproof_authoring::Fate::RefusedAtLoad {  } => { } wireproof_authoring::Fate::Killed {  } => { } wireproof_authoring::Fate::Survived {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Fate>() } };

// wireproof_authoring::Mistake
const _: () = { fn f(it: &wireproof_authoring::Mistake) { match it { wireproof_authoring::Mistake { kind: _kind, key: _key, line: _line, description: _description, fate: _fate, killed_by: _killed_by, would_kill: _would_kill, .. } => { let _: &wireproof_authoring::MistakeKind = _kind; let _: &String = _key; let _: &usize = _line; let _: &String = _description; let _: &wireproof_authoring::Fate = _fate; let _: &Option<String> = _killed_by; let _: &Option<String> = _would_kill; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Mistake>() } };

// wireproof_authoring::MistakeKind
const _: () = { fn f(it: &wireproof_authoring::MistakeKind) { match it { wireproof_authoring::MistakeKind::Sibling {  } => { } wireproof_authoring::MistakeKind::Swap {  } => { } wireproof_authoring::MistakeKind::Drop {  } => { } wireproof_authoring::MistakeKind::Change {  } => { } wireproof_authoring::MistakeKind::Rename {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::MistakeKind>() } };

// wireproof_authoring::Mutation
const _: () = { fn f(it: &wireproof_authoring::Mutation) { match it { wireproof_authoring::Mutation { level: _level, mutants: _mutants, .. } => { let _: &wireproof_mapping::Level = _level; let _: &Vec<wireproof_authoring::Mistake> = _mutants; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_authoring::Mutation, fate: wireproof_authoring::Fate) -> impl Iterator<Item = &'s wireproof_authoring::Mistake> { wireproof_authoring::Mutation::with_fate(this, fate) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Mutation>() } };

// wireproof_authoring::mutate
const _: () = { async fn f(package: &wireproof_mapping::Package, options: &wireproof_suite::Options, progress: impl FnMut(usize, usize)) -> wireproof_mapping::Result<wireproof_authoring::Mutation> { wireproof_authoring::mutate(package, options, progress).await } };

// wireproof_authoring::Language
const _: () = { fn f(it: &wireproof_authoring::Language) { match it { wireproof_authoring::Language::Python {  } => { } wireproof_authoring::Language::Node {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_authoring::Language) -> &'static str { wireproof_authoring::Language::adapter_file(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Language>() } };

// wireproof_authoring::Start
const _: () = { fn f(it: &wireproof_authoring::Start) { match it { wireproof_authoring::Start::Blank {  } => { } wireproof_authoring::Start::From { 0: _0 } => { let _: &wireproof_mapping::Package = _0; } wireproof_authoring::Start::Adapter { 0: _0, 1: _1 } => { let _: &wireproof_authoring::Language = _0; let _: &wireproof_mapping::Package = _1; } _ => { } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Start>() } };

// wireproof_authoring::create
const _: () = { fn f(name: &str, start: &wireproof_authoring::Start, parent: &std::path::Path, shelf: &wireproof_mapping::Shelf) -> wireproof_mapping::Result<std::path::PathBuf> { wireproof_authoring::create(name, start, parent, shelf) } };

// wireproof_authoring::own_folder
const _: () = { fn f(spelling: &str, app: Option<&wireproof_runtime::App>, shelf: &wireproof_mapping::Shelf) -> wireproof_mapping::Result<std::path::PathBuf> { wireproof_authoring::own_folder(spelling, app, shelf) } };

// wireproof_authoring::Record
const _: () = { fn f(it: &wireproof_authoring::Record) { match it { wireproof_authoring::Record { host: _host, recorded: _recorded, skipped: _skipped, tokens: _tokens, .. } => { let _: &Option<String> = _host; let _: &Vec<wireproof_authoring::Recorded> = _recorded; let _: &std::collections::BTreeMap<&'static str, String> = _skipped; let _: &Option<u64> = _tokens; } } } };
const _: () = { fn is<It: Default + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Record>() } };

// wireproof_authoring::RecordOptions
const _: () = { fn f(it: &wireproof_authoring::RecordOptions) { match it { wireproof_authoring::RecordOptions { only: _only, hide_host: _hide_host, notify: _notify, .. } => { let _: &Vec<wireproof_mapping::Standard> = _only; let _: &bool = _hide_host; let _: &Option<wireproof_runtime::Notify> = _notify; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin>() {} fn f() { is::<wireproof_authoring::RecordOptions>() } };

// wireproof_authoring::Recorded
const _: () = { fn f(it: &wireproof_authoring::Recorded) { match it { wireproof_authoring::Recorded { file: _file, chunks: _chunks, replaced: _replaced, changes: _changes, removed: _removed, expect: _expect, warnings: _warnings, .. } => { let _: &String = _file; let _: &usize = _chunks; let _: &Option<wireproof_recordings::Origin> = _replaced; let _: &Vec<String> = _changes; let _: &Vec<String> = _removed; let _: &Option<wireproof_recordings::Expect> = _expect; let _: &Vec<String> = _warnings; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_authoring::Recorded>() } };

// wireproof_authoring::record
const _: () = { async fn f(package: &wireproof_mapping::Package, app: Option<&wireproof_runtime::App>, options: &wireproof_authoring::RecordOptions) -> wireproof_mapping::Result<wireproof_authoring::Record> { sendable(wireproof_authoring::record(package, app, options)).await } };

// wireproof_fake_server::MAX_REQUEST_BYTES
const _: () = { const C: usize = wireproof_fake_server::MAX_REQUEST_BYTES; };

// wireproof_fake_server::End
const _: () = { fn f(it: &wireproof_fake_server::End) { match it { wireproof_fake_server::End::Complete {  } => { } wireproof_fake_server::End::Abort {  } => { } wireproof_fake_server::End::Hang {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::End>() } };

// wireproof_fake_server::Gate
const _: () = { fn f(it: &wireproof_fake_server::Gate) { match it { wireproof_fake_server::Gate { .. } => { } } } };
const _: () = { fn f() -> wireproof_fake_server::Gate { wireproof_fake_server::Gate::new() } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Gate) { wireproof_fake_server::Gate::open(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Gate) -> bool { wireproof_fake_server::Gate::is_open(this) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Gate>() } };

// wireproof_fake_server::Received
const _: () = { fn f(it: &wireproof_fake_server::Received) { match it { wireproof_fake_server::Received { method: _method, target: _target, headers: _headers, body: _body, at: _at, .. } => { let _: &String = _method; let _: &String = _target; let _: &http::HeaderMap = _headers; let _: &bytes::Bytes = _body; let _: &std::time::Instant = _at; } } } };
const _: () = { fn f(method: impl Into<String>, target: impl Into<String>, body: impl Into<bytes::Bytes>) -> wireproof_fake_server::Received { wireproof_fake_server::Received::new(method, target, body) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Received) -> &'s str { wireproof_fake_server::Received::path(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Received, name: &str) -> Option<&'s str> { wireproof_fake_server::Received::header(this, name) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Received>() } };

// wireproof_fake_server::Reply
const _: () = { fn f(it: &wireproof_fake_server::Reply) { match it { wireproof_fake_server::Reply { status: _status, headers: _headers, steps: _steps, end: _end, .. } => { let _: &u16 = _status; let _: &Vec<(String, String)> = _headers; let _: &Vec<wireproof_fake_server::Step> = _steps; let _: &wireproof_fake_server::End = _end; } } } };
const _: () = { fn f(status: u16) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::new(status) } };
const _: () = { fn f(status: u16, body: &serde_json::Value) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::json(status, body) } };
const _: () = { fn f(status: u16, code: &str, message: &str) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::complaint(status, code, message) } };
const _: () = { fn f(this: wireproof_fake_server::Reply, name: impl Into<String>, value: impl Into<String>) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::header(this, name, value) } };
const _: () = { fn f(this: wireproof_fake_server::Reply, bytes: impl Into<bytes::Bytes>) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::send(this, bytes) } };
const _: () = { fn f(this: wireproof_fake_server::Reply, duration: std::time::Duration) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::pause(this, duration) } };
const _: () = { fn f(this: wireproof_fake_server::Reply, gate: wireproof_fake_server::Gate) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::hold(this, gate) } };
const _: () = { fn f(this: wireproof_fake_server::Reply, end: wireproof_fake_server::End) -> wireproof_fake_server::Reply { wireproof_fake_server::Reply::end(this, end) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe + wireproof_fake_server::Responder>() {} fn f() { is::<wireproof_fake_server::Reply>() } };

// wireproof_fake_server::Responder
const _: () = { struct It; impl wireproof_fake_server::Responder for It { fn respond(self: &Self, _: &wireproof_fake_server::Received) -> wireproof_fake_server::Reply { unreachable!() } } fn f(_: &dyn wireproof_fake_server::Responder) {} };

// wireproof_fake_server::Step
const _: () = { fn f(it: &wireproof_fake_server::Step) { match it { wireproof_fake_server::Step::Send { 0: _0 } => { let _: &bytes::Bytes = _0; } wireproof_fake_server::Step::Pause { 0: _0 } => { let _: &std::time::Duration = _0; } wireproof_fake_server::Step::Hold { 0: _0 } => { let _: &wireproof_fake_server::Gate = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Step>() } };

// wireproof_fake_server::Router
const _: () = { fn f(it: &wireproof_fake_server::Router) { match it { wireproof_fake_server::Router { .. } => { } } } };
const _: () = { fn f(base_path: &str, open: impl Fn(&str) -> Box<dyn wireproof_fake_server::Session> + Send + Sync + 'static) -> wireproof_fake_server::Router { wireproof_fake_server::Router::new(base_path, open) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Router, test: &str, replies: serde_json::Value) -> std::result::Result<(), String> { wireproof_fake_server::Router::queue(this, test, replies) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Router, test: &str) -> Vec<wireproof_recordings::Request> { wireproof_fake_server::Router::requests(this, test) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Router, test: &str) { wireproof_fake_server::Router::reset(this, test) } };
const _: () = { fn is<It: Send + Sync + Unpin + wireproof_fake_server::Responder>() {} fn f() { is::<wireproof_fake_server::Router>() } };

// wireproof_fake_server::Session
const _: () = { struct It; impl wireproof_fake_server::Session for It { fn respond(self: &mut Self, _: &wireproof_fake_server::Received, _: Option<&str>) -> wireproof_fake_server::Reply { unreachable!() } fn queue(self: &mut Self, _: serde_json::Value) -> std::result::Result<(), String> { unreachable!() } } fn f(_: &dyn wireproof_fake_server::Session) {} };

// wireproof_fake_server::FakeServer
const _: () = { fn f(it: &wireproof_fake_server::FakeServer) { match it { wireproof_fake_server::FakeServer { .. } => { } } } };
const _: () = { fn f(responder: impl wireproof_fake_server::Responder) -> std::io::Result<wireproof_fake_server::FakeServer> { wireproof_fake_server::FakeServer::start(responder) } };
const _: () = { fn f(address: std::net::SocketAddr, router: std::sync::Arc<wireproof_fake_server::Router>) -> std::io::Result<wireproof_fake_server::FakeServer> { wireproof_fake_server::FakeServer::start_routed(address, router) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::FakeServer) -> std::net::SocketAddr { wireproof_fake_server::FakeServer::address(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::FakeServer) -> String { wireproof_fake_server::FakeServer::origin(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::FakeServer, responder: impl wireproof_fake_server::Responder) { wireproof_fake_server::FakeServer::set_responder(this, responder) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::FakeServer) -> Vec<wireproof_fake_server::Received> { wireproof_fake_server::FakeServer::take_journal(this) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_fake_server::FakeServer>() } };

// wireproof_fake_server::Notice
const _: () = { fn f(it: &wireproof_fake_server::Notice) { match it { wireproof_fake_server::Notice::Fault { 0: _0 } => { let _: &String = _0; } wireproof_fake_server::Notice::Saved { 0: _0 } => { let _: &std::path::PathBuf = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Notice>() } };

// wireproof_fake_server::Pace
const _: () = { fn f(it: &wireproof_fake_server::Pace) { match it { wireproof_fake_server::Pace::AtOnce {  } => { } wireproof_fake_server::Pace::Recorded {  } => { } wireproof_fake_server::Pace::Every { 0: _0 } => { let _: &std::time::Duration = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Pace>() } };

// wireproof_fake_server::Summary
const _: () = { fn f(it: &wireproof_fake_server::Summary) { match it { wireproof_fake_server::Summary { replayed: _replayed, saved: _saved, discarded: _discarded, faults: _faults, first_faults: _first_faults, .. } => { let _: &u64 = _replayed; let _: &u64 = _saved; let _: &u64 = _discarded; let _: &u64 = _faults; let _: &Vec<String> = _first_faults; } } } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_fake_server::Summary>() } };

// wireproof_fake_server::Tape
const _: () = { fn f(it: &wireproof_fake_server::Tape) { match it { wireproof_fake_server::Tape { .. } => { } } } };
const _: () = { fn f(options: wireproof_fake_server::TapeOptions) -> std::result::Result<wireproof_fake_server::Tape, wireproof_fake_server::TapeError> { wireproof_fake_server::Tape::open(options) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Tape, test: &str) -> Box<dyn wireproof_fake_server::Session> { wireproof_fake_server::Tape::session(this, test) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Tape) -> usize { wireproof_fake_server::Tape::recordings(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_fake_server::Tape, keep: bool) -> wireproof_fake_server::Summary { wireproof_fake_server::Tape::finish(this, keep) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_fake_server::Tape>() } };

// wireproof_fake_server::TapeError
const _: () = { fn f(it: &wireproof_fake_server::TapeError) { match it { wireproof_fake_server::TapeError::Io { action: _action, path: _path, source: _source } => { let _: &&'static str = _action; let _: &std::path::PathBuf = _path; let _: &std::io::Error = _source; } wireproof_fake_server::TapeError::Recording { path: _path, source: _source } => { let _: &std::path::PathBuf = _path; let _: &wireproof_recordings::Error = _source; } wireproof_fake_server::TapeError::Place { 0: _0 } => { let _: &String = _0; } wireproof_fake_server::TapeError::Upstream { 0: _0 } => { let _: &String = _0; } _ => { } } } };
const _: () = { fn is<It: Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display>() {} fn f() { is::<wireproof_fake_server::TapeError>() } };

// wireproof_fake_server::TapeOptions
const _: () = { fn f(it: &wireproof_fake_server::TapeOptions) { match it { wireproof_fake_server::TapeOptions { .. } => { } } } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, folder: impl Into<std::path::PathBuf>) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::replay(this, folder) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, folder: impl Into<std::path::PathBuf>, upstream: impl Into<String>) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::record(this, folder, upstream) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, file: impl Into<std::path::PathBuf>) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::ca_file(this, file) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, place: impl Into<String>) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::ignore(this, place) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, pace: wireproof_fake_server::Pace) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::pace(this, pace) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, path: &str) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::base_path(this, path) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, hold: bool) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::hold(this, hold) } };
const _: () = { fn f(this: wireproof_fake_server::TapeOptions, listener: impl Fn(&wireproof_fake_server::Notice) + Send + Sync + 'static) -> wireproof_fake_server::TapeOptions { wireproof_fake_server::TapeOptions::on_notice(this, listener) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_fake_server::TapeOptions>() } };

// wireproof_framing::rewrite_frame
const _: () = { fn f(frame: &[u8], edit: impl FnMut(&[u8]) -> Vec<u8>) -> std::result::Result<Vec<u8>, wireproof_framing::Error> { wireproof_framing::rewrite_frame(frame, edit) } };

// wireproof_framing::split_frames
const _: () = { fn f(bytes: &[u8]) -> (Vec<&[u8]>, &[u8]) { wireproof_framing::split_frames(bytes) } };

// wireproof_framing::Decoder
const _: () = { fn f(it: &wireproof_framing::Decoder) { match it { wireproof_framing::Decoder { .. } => { } } } };
const _: () = { fn f(framing: wireproof_framing::Framing) -> wireproof_framing::Decoder { wireproof_framing::Decoder::new(framing) } };
const _: () = { fn f<'s>(this: &'s mut wireproof_framing::Decoder, bytes: &[u8]) -> std::result::Result<Vec<wireproof_framing::Event>, wireproof_framing::Error> { wireproof_framing::Decoder::push(this, bytes) } };
const _: () = { fn f(this: wireproof_framing::Decoder) -> std::result::Result<Vec<wireproof_framing::Event>, wireproof_framing::Error> { wireproof_framing::Decoder::finish(this) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_framing::Decoder>() } };

// wireproof_framing::decode
const _: () = { fn f(framing: wireproof_framing::Framing, bytes: &[u8]) -> std::result::Result<Vec<wireproof_framing::Event>, wireproof_framing::Error> { wireproof_framing::decode(framing, bytes) } };

// wireproof_framing::MAX_EVENT_BYTES
const _: () = { const C: usize = wireproof_framing::MAX_EVENT_BYTES; };

// wireproof_framing::Framing
const _: () = { fn f(it: &wireproof_framing::Framing) { match it { wireproof_framing::Framing::Sse {  } => { } wireproof_framing::Framing::Ndjson {  } => { } wireproof_framing::Framing::AwsEventstream {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_framing::Framing) -> &'static str { wireproof_framing::Framing::name(this) } };
const _: () = { fn f(this: wireproof_framing::Framing) -> &'static str { wireproof_framing::Framing::content_type(this) } };
const _: () = { fn f(content_type: &str) -> Option<wireproof_framing::Framing> { wireproof_framing::Framing::from_content_type(content_type) } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_framing::Framing>() } };

// wireproof_framing::Event
const _: () = { fn f(it: &wireproof_framing::Event) { match it { wireproof_framing::Event { name: _name, data: _data, failure: _failure, unterminated: _unterminated, .. } => { let _: &Option<String> = _name; let _: &String = _data; let _: &bool = _failure; let _: &bool = _unterminated; } } } };
const _: () = { fn f(name: Option<String>, data: impl Into<String>) -> wireproof_framing::Event { wireproof_framing::Event::new(name, data) } };
const _: () = { fn f(this: wireproof_framing::Event, failure: bool) -> wireproof_framing::Event { wireproof_framing::Event::with_failure(this, failure) } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_framing::Event>() } };

// wireproof_framing::Error
const _: () = { fn f(it: &wireproof_framing::Error) { match it { wireproof_framing::Error::EventTooLarge {  } => { } wireproof_framing::Error::Truncated {  } => { } wireproof_framing::Error::Malformed { 0: _0 } => { let _: &String = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_framing::Error>() } };

// wireproof_framing::encode
const _: () = { fn f(framing: wireproof_framing::Framing, event: &wireproof_framing::Event) -> Vec<u8> { wireproof_framing::encode(framing, event) } };

// wireproof_mapping::manifest::Ai
const _: () = { fn f(it: &wireproof_mapping::manifest::Ai) { match it { wireproof_mapping::manifest::Ai { models: _models, generate: _generate, stream: _stream, embed: _embed, .. } => { let _: &Vec<wireproof_mapping::manifest::Model> = _models; let _: &Option<wireproof_mapping::manifest::Endpoint> = _generate; let _: &Option<wireproof_mapping::manifest::Endpoint> = _stream; let _: &Option<wireproof_mapping::manifest::Endpoint> = _embed; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Ai>() } };

// wireproof_mapping::manifest::Endpoint
const _: () = { fn f(it: &wireproof_mapping::manifest::Endpoint) { match it { wireproof_mapping::manifest::Endpoint { path: _path, types: _types, body: _body, with: _with, roles: _roles, default_max_output: _default_max_output, schema: _schema, framing: _framing, answer: _answer, pieces: _pieces, thinking: _thinking, echoes: _echoes, refused_when: _refused_when, no_refusal: _no_refusal, cut_off_when: _cut_off_when, failed_when: _failed_when, done_when: _done_when, finish: _finish, usage: _usage, vector: _vector, index: _index, .. } => { let _: &Option<String> = _path; let _: &wireproof_mapping::manifest::TypeNames = _types; let _: &Option<serde_json::Map<String, serde_json::Value>> = _body; let _: &Option<serde_json::Map<String, serde_json::Value>> = _with; let _: &Option<wireproof_mapping::manifest::Roles> = _roles; let _: &Option<u64> = _default_max_output; let _: &Option<wireproof_mapping::manifest::Schema> = _schema; let _: &Option<wireproof_framing::Framing> = _framing; let _: &wireproof_mapping::manifest::Places = _answer; let _: &wireproof_mapping::manifest::Places = _pieces; let _: &wireproof_mapping::manifest::Places = _thinking; let _: &wireproof_mapping::manifest::Places = _echoes; let _: &Vec<wireproof_mapping::manifest::Mark> = _refused_when; let _: &Option<String> = _no_refusal; let _: &Vec<wireproof_mapping::manifest::Mark> = _cut_off_when; let _: &Vec<wireproof_mapping::manifest::Mark> = _failed_when; let _: &Vec<wireproof_mapping::manifest::Mark> = _done_when; let _: &Option<wireproof_mapping::manifest::Finish> = _finish; let _: &Option<wireproof_mapping::manifest::Usage> = _usage; let _: &Option<String> = _vector; let _: &Option<String> = _index; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Endpoint>() } };

// wireproof_mapping::manifest::Finish
const _: () = { fn f(it: &wireproof_mapping::manifest::Finish) { match it { wireproof_mapping::manifest::Finish { at: _at, normal: _normal, failed: _failed, .. } => { let _: &String = _at; let _: &Vec<String> = _normal; let _: &Vec<String> = _failed; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Finish>() } };

// wireproof_mapping::manifest::Mark
const _: () = { fn f(it: &wireproof_mapping::manifest::Mark) { match it { wireproof_mapping::manifest::Mark { holds: _holds, at: _at, equals: _equals, example: _example, .. } => { let _: &Option<String> = _holds; let _: &Option<String> = _at; let _: &Option<serde_json::Value> = _equals; let _: &Option<serde_json::Value> = _example; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Mark>() } };

// wireproof_mapping::manifest::Model
const _: () = { fn f(it: &wireproof_mapping::manifest::Model) { match it { wireproof_mapping::manifest::Model { name: _name, context: _context, embedding: _embedding, .. } => { let _: &String = _name; let _: &u64 = _context; let _: &bool = _embedding; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Model>() } };

// wireproof_mapping::manifest::Roles
const _: () = { fn f(it: &wireproof_mapping::manifest::Roles) { match it { wireproof_mapping::manifest::Roles { system: _system, user: _user, assistant: _assistant, .. } => { let _: &Option<String> = _system; let _: &Option<String> = _user; let _: &Option<String> = _assistant; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Roles>() } };

// wireproof_mapping::manifest::Schema
const _: () = { fn f(it: &wireproof_mapping::manifest::Schema) { match it { wireproof_mapping::manifest::Schema { at: _at, form: _form, mode: _mode, with: _with, keywords: _keywords, formats: _formats, .. } => { let _: &Option<String> = _at; let _: &wireproof_mapping::manifest::SchemaForm = _form; let _: &wireproof_mapping::manifest::SchemaMode = _mode; let _: &Option<serde_json::Map<String, serde_json::Value>> = _with; let _: &Option<Vec<String>> = _keywords; let _: &Vec<String> = _formats; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Schema>() } };

// wireproof_mapping::manifest::SchemaForm
const _: () = { fn f(it: &wireproof_mapping::manifest::SchemaForm) { match it { wireproof_mapping::manifest::SchemaForm::Object {  } => { } wireproof_mapping::manifest::SchemaForm::Text {  } => { } wireproof_mapping::manifest::SchemaForm::Instructions {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::SchemaForm>() } };

// wireproof_mapping::manifest::SchemaMode
const _: () = { fn f(it: &wireproof_mapping::manifest::SchemaMode) { match it { wireproof_mapping::manifest::SchemaMode::Plain {  } => { } wireproof_mapping::manifest::SchemaMode::Open {  } => { } wireproof_mapping::manifest::SchemaMode::Closed {  } => { } wireproof_mapping::manifest::SchemaMode::Strict {  } => { } wireproof_mapping::manifest::SchemaMode::Openapi {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::SchemaMode>() } };

// wireproof_mapping::manifest::TypeNames
const _: () = { fn f(it: &wireproof_mapping::manifest::TypeNames) { match it { wireproof_mapping::manifest::TypeNames { request: _request, reply: _reply, event: _event, .. } => { let _: &Option<String> = _request; let _: &Option<String> = _reply; let _: &Option<String> = _event; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::TypeNames>() } };

// wireproof_mapping::manifest::Usage
const _: () = { fn f(it: &wireproof_mapping::manifest::Usage) { match it { wireproof_mapping::manifest::Usage { at: _at, input: _input, output: _output, cached: _cached, cached_first: _cached_first, total: _total, omitted_when_zero: _omitted_when_zero, .. } => { let _: &wireproof_mapping::manifest::Places = _at; let _: &wireproof_mapping::manifest::Places = _input; let _: &wireproof_mapping::manifest::Places = _output; let _: &wireproof_mapping::manifest::Places = _cached; let _: &wireproof_mapping::manifest::Places = _cached_first; let _: &Option<String> = _total; let _: &wireproof_mapping::manifest::Places = _omitted_when_zero; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Usage>() } };

// wireproof_mapping::manifest::Places
const _: () = { fn f(it: &wireproof_mapping::manifest::Places) { match it { wireproof_mapping::manifest::Places { .. } => { } } } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::ops::Deref + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Places>() } };

// wireproof_mapping::manifest::ForcedTool
const _: () = { fn f(it: &wireproof_mapping::manifest::ForcedTool) { match it { wireproof_mapping::manifest::ForcedTool { name: _name, schema: _schema, reply: _reply, .. } => { let _: &wireproof_mapping::manifest::Places = _name; let _: &wireproof_mapping::manifest::Places = _schema; let _: &Vec<wireproof_mapping::manifest::Overwrite> = _reply; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::ForcedTool>() } };

// wireproof_mapping::manifest::Overwrite
const _: () = { fn f(it: &wireproof_mapping::manifest::Overwrite) { match it { wireproof_mapping::manifest::Overwrite { at: _at, value: _value, .. } => { let _: &String = _at; let _: &serde_json::Value = _value; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Overwrite>() } };

// wireproof_mapping::manifest::Wire
const _: () = { fn f(it: &wireproof_mapping::manifest::Wire) { match it { wireproof_mapping::manifest::Wire { env: _env, also: _also, key_headers: _key_headers, key_query: _key_query, schema_at: _schema_at, limit_at: _limit_at, dimensions_at: _dimensions_at, closed_when: _closed_when, stream_usage_when: _stream_usage_when, base64_when: _base64_when, forced_tool: _forced_tool, .. } => { let _: &std::collections::BTreeMap<String, String> = _env; let _: &Vec<String> = _also; let _: &Vec<String> = _key_headers; let _: &Option<String> = _key_query; let _: &wireproof_mapping::manifest::Places = _schema_at; let _: &wireproof_mapping::manifest::Places = _limit_at; let _: &wireproof_mapping::manifest::Places = _dimensions_at; let _: &Option<wireproof_mapping::manifest::Mark> = _closed_when; let _: &Option<wireproof_mapping::manifest::Mark> = _stream_usage_when; let _: &Option<wireproof_mapping::manifest::Mark> = _base64_when; let _: &Option<wireproof_mapping::manifest::ForcedTool> = _forced_tool; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Wire>() } };

// wireproof_mapping::manifest::Manifest
const _: () = { fn f(it: &wireproof_mapping::manifest::Manifest) { match it { wireproof_mapping::manifest::Manifest { format: _format, name: _name, version: _version, description: _description, publisher: _publisher, licence: _licence, fills: _fills, level: _level, dialect: _dialect, known_failures: _known_failures, provider: _provider, ai: _ai, adapter: _adapter, wire: _wire, .. } => { let _: &u32 = _format; let _: &String = _name; let _: &String = _version; let _: &Option<String> = _description; let _: &Option<String> = _publisher; let _: &Option<String> = _licence; let _: &Vec<String> = _fills; let _: &wireproof_mapping::Level = _level; let _: &Option<String> = _dialect; let _: &Vec<wireproof_mapping::manifest::KnownFailure> = _known_failures; let _: &wireproof_mapping::manifest::Provider = _provider; let _: &wireproof_mapping::manifest::Ai = _ai; let _: &Option<wireproof_mapping::manifest::Adapter> = _adapter; let _: &wireproof_mapping::manifest::Wire = _wire; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Manifest>() } };

// wireproof_mapping::manifest::Level
const _: () = { fn f(it: &wireproof_mapping::manifest::Level) { match it { wireproof_mapping::manifest::Level::Minimum {  } => { } wireproof_mapping::manifest::Level::Standard {  } => { } wireproof_mapping::manifest::Level::Strict {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_mapping::Level; 3] = wireproof_mapping::Level::ALL; };
const _: () = { fn f(this: wireproof_mapping::Level) -> &'static str { wireproof_mapping::Level::name(this) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} fn f() { is::<wireproof_mapping::manifest::Level>() } };

// wireproof_mapping::manifest::KnownFailure
const _: () = { fn f(it: &wireproof_mapping::manifest::KnownFailure) { match it { wireproof_mapping::manifest::KnownFailure { id: _id, reason: _reason, dialect: _dialect, .. } => { let _: &String = _id; let _: &String = _reason; let _: &Option<String> = _dialect; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::KnownFailure>() } };

// wireproof_mapping::manifest::Provider
const _: () = { fn f(it: &wireproof_mapping::manifest::Provider) { match it { wireproof_mapping::manifest::Provider { credential: _credential, suggested_host: _suggested_host, hosts: _hosts, headers: _headers, error: _error, .. } => { let _: &wireproof_mapping::manifest::Credential = _credential; let _: &Option<String> = _suggested_host; let _: &Vec<String> = _hosts; let _: &std::collections::BTreeMap<String, String> = _headers; let _: &wireproof_mapping::manifest::ErrorPlaces = _error; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Provider>() } };

// wireproof_mapping::manifest::Credential
const _: () = { fn f(it: &wireproof_mapping::manifest::Credential) { match it { wireproof_mapping::manifest::Credential { scheme: _scheme, header: _header, env: _env, optional: _optional, .. } => { let _: &wireproof_mapping::manifest::Scheme = _scheme; let _: &Option<String> = _header; let _: &Option<String> = _env; let _: &bool = _optional; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::manifest::Credential, key: &str) -> Option<(String, String)> { wireproof_mapping::manifest::Credential::header_for(this, key) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Credential>() } };

// wireproof_mapping::manifest::Scheme
const _: () = { fn f(it: &wireproof_mapping::manifest::Scheme) { match it { wireproof_mapping::manifest::Scheme::Bearer {  } => { } wireproof_mapping::manifest::Scheme::Header {  } => { } wireproof_mapping::manifest::Scheme::None {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Scheme>() } };

// wireproof_mapping::manifest::ErrorPlaces
const _: () = { fn f(it: &wireproof_mapping::manifest::ErrorPlaces) { match it { wireproof_mapping::manifest::ErrorPlaces { code: _code, message: _message, type_name: _type_name, .. } => { let _: &wireproof_mapping::manifest::Places = _code; let _: &wireproof_mapping::manifest::Places = _message; let _: &Option<String> = _type_name; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::ErrorPlaces>() } };

// wireproof_mapping::manifest::Adapter
const _: () = { fn f(it: &wireproof_mapping::manifest::Adapter) { match it { wireproof_mapping::manifest::Adapter { command: _command, operations: _operations, dialects: _dialects, .. } => { let _: &Vec<String> = _command; let _: &Vec<wireproof_mapping::Operation> = _operations; let _: &Vec<String> = _dialects; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::manifest::Adapter>() } };

// wireproof_mapping::Call
const _: () = { fn f(it: &wireproof_mapping::Call) { match it { wireproof_mapping::Call { op: _op, model: _model, instructions: _instructions, messages: _messages, schema: _schema, max_output: _max_output, texts: _texts, dimensions: _dimensions, .. } => { let _: &wireproof_mapping::Operation = _op; let _: &Option<String> = _model; let _: &Option<String> = _instructions; let _: &Vec<wireproof_mapping::Message> = _messages; let _: &Option<serde_json::Value> = _schema; let _: &Option<u64> = _max_output; let _: &Vec<String> = _texts; let _: &Option<u64> = _dimensions; } } } };
const _: () = { fn f(prompt: impl Into<String>) -> wireproof_mapping::Call { wireproof_mapping::Call::generate(prompt) } };
const _: () = { fn f(prompt: impl Into<String>) -> wireproof_mapping::Call { wireproof_mapping::Call::stream(prompt) } };
const _: () = { fn f(texts: impl IntoIterator<Item = impl Into<String>>) -> wireproof_mapping::Call { wireproof_mapping::Call::embed(texts) } };
const _: () = { fn f(this: wireproof_mapping::Call, model: impl Into<String>) -> wireproof_mapping::Call { wireproof_mapping::Call::model(this, model) } };
const _: () = { fn f(this: wireproof_mapping::Call, instructions: impl Into<String>) -> wireproof_mapping::Call { wireproof_mapping::Call::instructions(this, instructions) } };
const _: () = { fn f(this: wireproof_mapping::Call, schema: serde_json::Value) -> wireproof_mapping::Call { wireproof_mapping::Call::schema(this, schema) } };
const _: () = { fn f(this: wireproof_mapping::Call, tokens: u64) -> wireproof_mapping::Call { wireproof_mapping::Call::max_output(this, tokens) } };
const _: () = { fn f(this: wireproof_mapping::Call, dimensions: u64) -> wireproof_mapping::Call { wireproof_mapping::Call::dimensions(this, dimensions) } };
const _: () = { fn is<It: Clone + Default + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Call>() } };

// wireproof_mapping::Message
const _: () = { fn f(it: &wireproof_mapping::Message) { match it { wireproof_mapping::Message { role: _role, content: _content, .. } => { let _: &wireproof_mapping::Role = _role; let _: &String = _content; } } } };
const _: () = { fn f(role: wireproof_mapping::Role, content: impl Into<String>) -> wireproof_mapping::Message { wireproof_mapping::Message::new(role, content) } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Message>() } };

// wireproof_mapping::Operation
const _: () = { fn f(it: &wireproof_mapping::Operation) { match it { wireproof_mapping::Operation::Generate {  } => { } wireproof_mapping::Operation::Stream {  } => { } wireproof_mapping::Operation::Embed {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_mapping::Operation; 3] = wireproof_mapping::Operation::ALL; };
const _: () = { fn f(this: wireproof_mapping::Operation) -> &'static str { wireproof_mapping::Operation::name(this) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Operation>() } };

// wireproof_mapping::Outcome
const _: () = { fn f(it: &wireproof_mapping::Outcome) { match it { wireproof_mapping::Outcome::Answered {  } => { } wireproof_mapping::Outcome::Refused {  } => { } wireproof_mapping::Outcome::OverBudget {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_mapping::Outcome) -> &'static str { wireproof_mapping::Outcome::name(this) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Outcome>() } };

// wireproof_mapping::Reply
const _: () = { fn f(it: &wireproof_mapping::Reply) { match it { wireproof_mapping::Reply { outcome: _outcome, text: _text, value: _value, refusal: _refusal, vectors: _vectors, usage: _usage, .. } => { let _: &wireproof_mapping::Outcome = _outcome; let _: &String = _text; let _: &Option<serde_json::Value> = _value; let _: &Option<String> = _refusal; let _: &Option<Vec<Vec<f32>>> = _vectors; let _: &Option<wireproof_mapping::Usage> = _usage; } } } };
const _: () = { fn f(outcome: wireproof_mapping::Outcome) -> wireproof_mapping::Reply { wireproof_mapping::Reply::new(outcome) } };
const _: () = { fn is<It: Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Reply>() } };

// wireproof_mapping::Role
const _: () = { fn f(it: &wireproof_mapping::Role) { match it { wireproof_mapping::Role::User {  } => { } wireproof_mapping::Role::Assistant {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Role>() } };

// wireproof_mapping::Usage
const _: () = { fn f(it: &wireproof_mapping::Usage) { match it { wireproof_mapping::Usage { input: _input, output: _output, cached: _cached, .. } => { let _: &u64 = _input; let _: &u64 = _output; let _: &u64 = _cached; } } } };
const _: () = { const fn f(input: u64, output: u64, cached: u64) -> wireproof_mapping::Usage { wireproof_mapping::Usage::new(input, output, cached) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Usage>() } };

// wireproof_mapping::Error
const _: () = { fn f(it: &wireproof_mapping::Error) { match it { wireproof_mapping::Error { .. } => { } } } };
const _: () = { fn f(code: &'static str, message: impl Into<String>) -> wireproof_mapping::Error { wireproof_mapping::Error::new(code, message) } };
const _: () = { fn f(action: &str, path: &std::path::Path, error: std::io::Error) -> wireproof_mapping::Error { wireproof_mapping::Error::io(action, path, error) } };
const _: () = { fn f(this: wireproof_mapping::Error, location: wireproof_mapping::Location) -> wireproof_mapping::Error { wireproof_mapping::Error::at(this, location) } };
const _: () = { fn f(this: wireproof_mapping::Error, note: impl Into<String>) -> wireproof_mapping::Error { wireproof_mapping::Error::note(this, note) } };
const _: () = { fn f(this: wireproof_mapping::Error, remedy: impl Into<String>) -> wireproof_mapping::Error { wireproof_mapping::Error::remedy(this, remedy) } };
const _: () = { fn f(this: wireproof_mapping::Error, key: &str, value: impl Into<serde_json::Value>) -> wireproof_mapping::Error { wireproof_mapping::Error::detail(this, key, value) } };
const _: () = { fn f(this: wireproof_mapping::Error, code: &'static str) -> wireproof_mapping::Error { wireproof_mapping::Error::with_code(this, code) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::ops::Deref + std::ops::DerefMut + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Error>() } };

// wireproof_mapping::ErrorParts
const _: () = { fn f(it: &wireproof_mapping::ErrorParts) { match it { wireproof_mapping::ErrorParts { code: _code, message: _message, location: _location, notes: _notes, remedy: _remedy, details: _details, .. } => { let _: &&'static str = _code; let _: &String = _message; let _: &Option<wireproof_mapping::Location> = _location; let _: &Vec<String> = _notes; let _: &Option<String> = _remedy; let _: &serde_json::Map<String, serde_json::Value> = _details; } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::ErrorParts>() } };

// wireproof_mapping::Location
const _: () = { fn f(it: &wireproof_mapping::Location) { match it { wireproof_mapping::Location { file: _file, line: _line, column: _column, text: _text, span: _span, .. } => { let _: &String = _file; let _: &usize = _line; let _: &usize = _column; let _: &String = _text; let _: &std::ops::Range<usize> = _span; } } } };
const _: () = { fn f(file: impl Into<String>, source: &str, span: std::ops::Range<usize>) -> wireproof_mapping::Location { wireproof_mapping::Location::new(file, source, span) } };
const _: () = { fn f(file: impl Into<String>, source: &str, line: usize, column: usize) -> wireproof_mapping::Location { wireproof_mapping::Location::at_line(file, source, line, column) } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Location>() } };

// wireproof_mapping::Result
const _: () = { fn f<T, E>(it: wireproof_mapping::Result<T, E>) -> std::result::Result<T, E> { it } };

// wireproof_mapping::Files
const _: () = { fn f(it: &wireproof_mapping::Files) { match it { wireproof_mapping::Files { .. } => { } } } };
const _: () = { const C: u64 = wireproof_mapping::Files::MOST_BYTES; };
const _: () = { const C: usize = wireproof_mapping::Files::MOST_FILES; };
const _: () = { fn f(dir: &std::path::Path) -> wireproof_mapping::Result<wireproof_mapping::Files> { wireproof_mapping::Files::read(dir) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Files, path: &str) -> Option<&'s [u8]> { wireproof_mapping::Files::get(this, path) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Files) -> impl Iterator<Item = (&'s str, &'s [u8])> { wireproof_mapping::Files::iter(this) } };
const _: () = { fn f<'s>(this: &'s mut wireproof_mapping::Files, path: impl Into<String>, bytes: impl Into<bytes::Bytes>) { wireproof_mapping::Files::insert(this, path, bytes) } };
const _: () = { fn f<'s>(this: &'s mut wireproof_mapping::Files, path: &str) -> bool { wireproof_mapping::Files::remove(this, path) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Files) -> String { wireproof_mapping::Files::digest(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Files, dir: &std::path::Path) -> wireproof_mapping::Result<()> { wireproof_mapping::Files::write_to(this, dir) } };
const _: () = { fn is<P, B, It: FromIterator<(P, B)>>() {} fn f<P: Into<String>, B: Into<bytes::Bytes>>() { is::<P, B, wireproof_mapping::Files>() } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Files>() } };

// wireproof_mapping::Level
const _: () = { fn f(it: &wireproof_mapping::Level) { match it { wireproof_mapping::Level::Minimum {  } => { } wireproof_mapping::Level::Standard {  } => { } wireproof_mapping::Level::Strict {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_mapping::Level; 3] = wireproof_mapping::Level::ALL; };
const _: () = { fn f(this: wireproof_mapping::Level) -> &'static str { wireproof_mapping::Level::name(this) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} fn f() { is::<wireproof_mapping::Level>() } };

// wireproof_mapping::Manifest
const _: () = { fn f(it: &wireproof_mapping::Manifest) { match it { wireproof_mapping::Manifest { format: _format, name: _name, version: _version, description: _description, publisher: _publisher, licence: _licence, fills: _fills, level: _level, dialect: _dialect, known_failures: _known_failures, provider: _provider, ai: _ai, adapter: _adapter, wire: _wire, .. } => { let _: &u32 = _format; let _: &String = _name; let _: &String = _version; let _: &Option<String> = _description; let _: &Option<String> = _publisher; let _: &Option<String> = _licence; let _: &Vec<String> = _fills; let _: &wireproof_mapping::Level = _level; let _: &Option<String> = _dialect; let _: &Vec<wireproof_mapping::manifest::KnownFailure> = _known_failures; let _: &wireproof_mapping::manifest::Provider = _provider; let _: &wireproof_mapping::manifest::Ai = _ai; let _: &Option<wireproof_mapping::manifest::Adapter> = _adapter; let _: &wireproof_mapping::manifest::Wire = _wire; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Manifest>() } };

// wireproof_mapping::Endpoint
const _: () = { fn f(it: &wireproof_mapping::Endpoint) { match it { wireproof_mapping::Endpoint { operation: _operation, schema: _schema, request_type: _request_type, reply_type: _reply_type, framing: _framing, text: _text, thinking: _thinking, echoes: _echoes, refused_when: _refused_when, no_refusal: _no_refusal, cut_off_when: _cut_off_when, failed_when: _failed_when, done_when: _done_when, finish: _finish, usage: _usage, vector: _vector, index: _index, .. } => { let _: &wireproof_mapping::Operation = _operation; let _: &Option<wireproof_mapping::SchemaSlot> = _schema; let _: &Option<String> = _request_type; let _: &Option<String> = _reply_type; let _: &Option<wireproof_framing::Framing> = _framing; let _: &Vec<wireproof_mapping::Place> = _text; let _: &Vec<wireproof_mapping::Place> = _thinking; let _: &Vec<wireproof_mapping::Place> = _echoes; let _: &Vec<wireproof_mapping::Mark> = _refused_when; let _: &Option<String> = _no_refusal; let _: &Vec<wireproof_mapping::Mark> = _cut_off_when; let _: &Vec<wireproof_mapping::Mark> = _failed_when; let _: &Vec<wireproof_mapping::Mark> = _done_when; let _: &Option<wireproof_mapping::Finish> = _finish; let _: &Option<wireproof_mapping::UsagePlaces> = _usage; let _: &Option<wireproof_mapping::Place> = _vector; let _: &Option<wireproof_mapping::Place> = _index; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Endpoint, event: &wireproof_framing::Event, data: serde_json::Value) -> serde_json::Value { wireproof_mapping::Endpoint::event_value(this, event, data) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Endpoint, path: &str, body: &serde_json::Value) -> Option<String> { wireproof_mapping::Endpoint::model_of(this, path, body) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Endpoint, value: &str) -> bool { wireproof_mapping::Endpoint::sends(this, value) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Endpoint, value: &str) -> Option<&'s str> { wireproof_mapping::Endpoint::member_for(this, value) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Endpoint>() } };

// wireproof_mapping::Finish
const _: () = { fn f(it: &wireproof_mapping::Finish) { match it { wireproof_mapping::Finish { at: _at, normal: _normal, failed: _failed, .. } => { let _: &wireproof_mapping::Place = _at; let _: &Vec<String> = _normal; let _: &Vec<String> = _failed; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Finish>() } };

// wireproof_mapping::Mapping
const _: () = { fn f(it: &wireproof_mapping::Mapping) { match it { wireproof_mapping::Mapping { provider: _provider, error_code: _error_code, error_message: _error_message, types: _types, wire: _wire, .. } => { let _: &wireproof_mapping::manifest::Provider = _provider; let _: &Vec<wireproof_mapping::Place> = _error_code; let _: &Vec<wireproof_mapping::Place> = _error_message; let _: &Option<wireproof_mapping::Types> = _types; let _: &wireproof_mapping::Wire = _wire; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping, operation: wireproof_mapping::Operation) -> Option<&'s wireproof_mapping::Endpoint> { wireproof_mapping::Mapping::endpoint(this, operation) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping) -> &'s [wireproof_mapping::Endpoint] { wireproof_mapping::Mapping::endpoints(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping, call: &wireproof_mapping::Call, status: u16) -> wireproof_mapping::Result<wireproof_mapping::Reader<'s>> { wireproof_mapping::Mapping::reader(this, call, status) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping, call: &wireproof_mapping::Call, status: u16, body: &[u8]) -> wireproof_mapping::Result<wireproof_mapping::Reply> { wireproof_mapping::Mapping::read(this, call, status, body) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping, call: &wireproof_mapping::Call) -> wireproof_mapping::Result<wireproof_mapping::Request> { wireproof_mapping::Mapping::request(this, call) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mapping, path: &str, body: &serde_json::Value) -> Option<wireproof_mapping::Operation> { wireproof_mapping::Mapping::operation_of(this, path, body) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Mapping>() } };

// wireproof_mapping::Mark
const _: () = { fn f(it: &wireproof_mapping::Mark) { match it { wireproof_mapping::Mark { at: _at, equals: _equals, example: _example, key: _key, .. } => { let _: &wireproof_mapping::Place = _at; let _: &Vec<serde_json::Value> = _equals; let _: &Option<serde_json::Value> = _example; let _: &String = _key; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mark, value: &serde_json::Value) -> bool { wireproof_mapping::Mark::is_set_by(this, value) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Mark, root: &serde_json::Value) -> bool { wireproof_mapping::Mark::is_set(this, root) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Mark>() } };

// wireproof_mapping::SchemaSlot
const _: () = { fn f(it: &wireproof_mapping::SchemaSlot) { match it { wireproof_mapping::SchemaSlot { at: _at, form: _form, .. } => { let _: &Option<wireproof_mapping::Place> = _at; let _: &wireproof_mapping::manifest::SchemaForm = _form; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::SchemaSlot>() } };

// wireproof_mapping::UsagePlaces
const _: () = { fn f(it: &wireproof_mapping::UsagePlaces) { match it { wireproof_mapping::UsagePlaces { at: _at, input: _input, output: _output, cached: _cached, cached_is_first: _cached_is_first, total: _total, omitted_when_zero: _omitted_when_zero, .. } => { let _: &Vec<wireproof_mapping::Place> = _at; let _: &Vec<wireproof_mapping::Place> = _input; let _: &Vec<wireproof_mapping::Place> = _output; let _: &Vec<wireproof_mapping::Place> = _cached; let _: &bool = _cached_is_first; let _: &Option<wireproof_mapping::Place> = _total; let _: &Vec<wireproof_mapping::Place> = _omitted_when_zero; } } } };
const _: () = { fn f<'a, 's>(this: &'s wireproof_mapping::UsagePlaces, root: &'a serde_json::Value) -> Option<&'a serde_json::Value> { wireproof_mapping::UsagePlaces::holder(this, root) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::UsagePlaces) -> impl Iterator<Item = &'s wireproof_mapping::Place> { wireproof_mapping::UsagePlaces::members(this) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::UsagePlaces>() } };

// wireproof_mapping::Wire
const _: () = { fn f(it: &wireproof_mapping::Wire) { match it { wireproof_mapping::Wire { schema_at: _schema_at, limit_at: _limit_at, dimensions_at: _dimensions_at, closed_when: _closed_when, stream_usage_when: _stream_usage_when, base64_when: _base64_when, tool_name: _tool_name, tool_schema: _tool_schema, tool_reply: _tool_reply, .. } => { let _: &Vec<wireproof_mapping::Place> = _schema_at; let _: &Vec<wireproof_mapping::Place> = _limit_at; let _: &Vec<wireproof_mapping::Place> = _dimensions_at; let _: &Option<wireproof_mapping::Mark> = _closed_when; let _: &Option<wireproof_mapping::Mark> = _stream_usage_when; let _: &Option<wireproof_mapping::Mark> = _base64_when; let _: &Vec<wireproof_mapping::Place> = _tool_name; let _: &Vec<wireproof_mapping::Place> = _tool_schema; let _: &Vec<(wireproof_mapping::Place, serde_json::Value)> = _tool_reply; } } } };
const _: () = { fn is<It: Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Wire>() } };

// wireproof_mapping::nearest
const _: () = { fn f<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> { wireproof_mapping::nearest(word, candidates) } };

// wireproof_mapping::Package
const _: () = { fn f(it: &wireproof_mapping::Package) { match it { wireproof_mapping::Package { .. } => { } } } };
const _: () = { fn f(dir: impl AsRef<std::path::Path>) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_mapping::Package::open(dir) } };
const _: () = { fn f(plain_name: impl Into<String>, label: impl Into<String>, files: wireproof_mapping::Files) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_mapping::Package::from_files(plain_name, label, files) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package, files: wireproof_mapping::Files) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_mapping::Package::with_files(this, files) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package, name: impl Into<String>) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_mapping::Package::with_plain_name(this, name) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s str { wireproof_mapping::Package::plain_name(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s str { wireproof_mapping::Package::label(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> Option<&'s std::path::Path> { wireproof_mapping::Package::dir(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s wireproof_mapping::Files { wireproof_mapping::Package::files(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s str { wireproof_mapping::Package::digest(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s wireproof_mapping::Manifest { wireproof_mapping::Package::manifest(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> &'s wireproof_mapping::TomlSource { wireproof_mapping::Package::source(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> Option<&'s wireproof_mapping::Mapping> { wireproof_mapping::Package::mapping(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package) -> Option<std::sync::Arc<wireproof_mapping::Mapping>> { wireproof_mapping::Package::shared_mapping(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package, operation: wireproof_mapping::Operation) -> bool { wireproof_mapping::Package::offers(this, operation) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package, key: &str) -> wireproof_mapping::Location { wireproof_mapping::Package::locate(this, key) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Package, spelling: &str) -> bool { wireproof_mapping::Package::is_named(this, spelling) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Package>() } };

// wireproof_mapping::Place
const _: () = { fn f(it: &wireproof_mapping::Place) { match it { wireproof_mapping::Place { .. } => { } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place, root: &mut serde_json::Value, value: serde_json::Value) -> Option<()> { wireproof_mapping::Place::make(this, root, value) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place, root: &mut serde_json::Value, item: serde_json::Value) -> Option<()> { wireproof_mapping::Place::add_item(this, root, item) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place) -> &'s str { wireproof_mapping::Place::key(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place) -> impl Iterator<Item = &'s str> { wireproof_mapping::Place::words(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place, other: &wireproof_mapping::Place) -> bool { wireproof_mapping::Place::reaches_same_member(this, other) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place) -> Option<&'s str> { wireproof_mapping::Place::member_name(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place, value: &serde_json::Value) -> bool { wireproof_mapping::Place::admits(this, value) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place) -> &'s [String] { wireproof_mapping::Place::sibling_names(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place) -> Vec<String> { wireproof_mapping::Place::siblings(this) } };
const _: () = { fn f<'a, 's>(this: &'s wireproof_mapping::Place, root: &'a serde_json::Value) -> Vec<&'a serde_json::Value> { wireproof_mapping::Place::select(this, root) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Place, root: &serde_json::Value) -> Vec<String> { wireproof_mapping::Place::pointers(this, root) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} fn f() { is::<wireproof_mapping::Place>() } };

// wireproof_mapping::pointer_as_place
const _: () = { fn f(pointer: &str) -> String { wireproof_mapping::pointer_as_place(pointer) } };

// wireproof_mapping::pointers_to
const _: () = { fn f(root: &serde_json::Value, values: &[&serde_json::Value]) -> Vec<String> { wireproof_mapping::pointers_to(root, values) } };

// wireproof_mapping::DONE
const _: () = { const C: &str = wireproof_mapping::DONE; };

// wireproof_mapping::REPLY_LIMIT
const _: () = { const C: usize = wireproof_mapping::REPLY_LIMIT; };

// wireproof_mapping::Reader
const _: () = { fn f<'a>(it: &wireproof_mapping::Reader<'a>) { match it { wireproof_mapping::Reader { .. } => { } } } };
const _: () = { fn f<'s>(this: &'s mut wireproof_mapping::Reader<'_>, bytes: &[u8], on_piece: &mut dyn FnMut(&str)) -> wireproof_mapping::Result<()> { wireproof_mapping::Reader::push(this, bytes, on_piece) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Reader<'_>) -> bool { wireproof_mapping::Reader::is_over(this) } };
const _: () = { fn f(this: wireproof_mapping::Reader<'_>, on_piece: &mut dyn FnMut(&str)) -> wireproof_mapping::Result<wireproof_mapping::Reply> { wireproof_mapping::Reader::finish(this, on_piece) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Reader<'static>>() } };

// wireproof_mapping::decode_vector
const _: () = { fn f(value: &serde_json::Value) -> Option<Vec<f32>> { wireproof_mapping::decode_vector(value) } };

// wireproof_mapping::whole_number
const _: () = { fn f(value: &serde_json::Value) -> Option<u64> { wireproof_mapping::whole_number(value) } };

// wireproof_mapping::Request
const _: () = { fn f(it: &wireproof_mapping::Request) { match it { wireproof_mapping::Request { path: _path, headers: _headers, body: _body, .. } => { let _: &String = _path; let _: &std::collections::BTreeMap<String, String> = _headers; let _: &serde_json::Value = _body; } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Request>() } };

// wireproof_mapping::drop_optional_nulls
const _: () = { fn f(schema: &serde_json::Value, answer: &mut serde_json::Value) { wireproof_mapping::drop_optional_nulls(schema, answer) } };

// wireproof_mapping::is_version
const _: () = { fn f(segment: &str) -> bool { wireproof_mapping::is_version(segment) } };

// wireproof_mapping::merge
const _: () = { fn f(body: &mut serde_json::Value, extra: serde_json::Value) { wireproof_mapping::merge(body, extra) } };

// wireproof_mapping::Shape
const _: () = { fn f(it: &wireproof_mapping::Shape) { match it { wireproof_mapping::Shape { .. } => { } } } };
const _: () = { fn f<'a>(values: impl IntoIterator<Item = &'a serde_json::Value>) -> wireproof_mapping::Shape { wireproof_mapping::Shape::of(values) } };
const _: () = { fn f(old: &wireproof_mapping::Shape, new: &wireproof_mapping::Shape) -> Vec<String> { wireproof_mapping::Shape::changes(old, new) } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Shape>() } };

// wireproof_mapping::Shelf
const _: () = { fn f(it: &wireproof_mapping::Shelf) { match it { wireproof_mapping::Shelf { .. } => { } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Shelf) -> impl Iterator<Item = &'s str> { wireproof_mapping::Shelf::names(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Shelf) -> impl Iterator<Item = (&'s str, &'s wireproof_mapping::Files)> { wireproof_mapping::Shelf::files(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Shelf, spelling: &str) -> wireproof_mapping::Result<Option<wireproof_mapping::Package>> { wireproof_mapping::Shelf::find(this, spelling) } };
const _: () = { fn is<N, It: FromIterator<(N, wireproof_mapping::Files)>>() {} fn f<N: Into<String>>() { is::<N, wireproof_mapping::Shelf>() } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Shelf>() } };

// wireproof_mapping::TomlSource
const _: () = { fn f(it: &wireproof_mapping::TomlSource) { match it { wireproof_mapping::TomlSource { .. } => { } } } };
const _: () = { fn f(file: impl Into<String>, bytes: &[u8], code: &'static str) -> wireproof_mapping::Result<wireproof_mapping::TomlSource> { wireproof_mapping::TomlSource::new(file, bytes, code) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::TomlSource) -> &'s str { wireproof_mapping::TomlSource::text(this) } };
const _: () = { fn f<'s, T: serde::de::DeserializeOwned>(this: &'s wireproof_mapping::TomlSource) -> wireproof_mapping::Result<T> { wireproof_mapping::TomlSource::parse(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::TomlSource, key: &str) -> wireproof_mapping::Location { wireproof_mapping::TomlSource::locate(this, key) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::TomlSource, keys: &[&str]) -> wireproof_mapping::Location { wireproof_mapping::TomlSource::locate_keys(this, keys) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::TomlSource, key: &str, message: impl Into<String>) -> wireproof_mapping::Error { wireproof_mapping::TomlSource::error(this, key, message) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::TomlSource>() } };

// wireproof_mapping::Standard
const _: () = { fn f(it: &wireproof_mapping::Standard) { match it { wireproof_mapping::Standard::TypedAnswer {  } => { } wireproof_mapping::Standard::CutOff {  } => { } wireproof_mapping::Standard::Stream {  } => { } wireproof_mapping::Standard::StreamCutOff {  } => { } wireproof_mapping::Standard::Embedding {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_mapping::Standard; 5] = wireproof_mapping::Standard::ALL; };
const _: () = { const C: u64 = wireproof_mapping::Standard::CUT_OFF_BUDGET; };
const _: () = { const C: u64 = wireproof_mapping::Standard::DIMENSIONS; };
const _: () = { fn f(this: wireproof_mapping::Standard) -> &'static str { wireproof_mapping::Standard::name(this) } };
const _: () = { fn f(this: wireproof_mapping::Standard) -> wireproof_mapping::Operation { wireproof_mapping::Standard::operation(this) } };
const _: () = { fn f(this: wireproof_mapping::Standard) -> wireproof_mapping::Call { wireproof_mapping::Standard::call(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Standard>() } };

// wireproof_mapping::Types
const _: () = { fn f(it: &wireproof_mapping::Types) { match it { wireproof_mapping::Types { .. } => { } } } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Types, name: &str) -> Vec<&'s str> { wireproof_mapping::Types::required(this, name) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Types, name: &str) -> wireproof_mapping::Result<()> { wireproof_mapping::Types::check(this, name) } };
const _: () = { fn f<'s>(this: &'s wireproof_mapping::Types, name: &str, value: &serde_json::Value) -> wireproof_mapping::Result<Option<String>> { wireproof_mapping::Types::violation(this, name, value) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_mapping::Types>() } };

// wireproof_mapping::write_whole
const _: () = { fn f(path: &std::path::Path, bytes: &[u8]) -> wireproof_mapping::Result<()> { wireproof_mapping::write_whole(path, bytes) } };

// wireproof_recordings::cassettes::Cassette
const _: () = { fn f(it: &wireproof_recordings::cassettes::Cassette) { match it { wireproof_recordings::cassettes::Cassette { tool: _tool, entries: _entries, .. } => { let _: &wireproof_recordings::cassettes::Tool = _tool; let _: &Vec<std::result::Result<wireproof_recordings::cassettes::Exchange, String>> = _entries; } } } };
const _: () = { fn f(path: &std::path::Path) -> std::result::Result<wireproof_recordings::cassettes::Cassette, wireproof_recordings::cassettes::CassetteError> { wireproof_recordings::cassettes::Cassette::read(path) } };
const _: () = { fn f(bytes: &[u8]) -> std::result::Result<wireproof_recordings::cassettes::Cassette, wireproof_recordings::cassettes::CassetteError> { wireproof_recordings::cassettes::Cassette::parse(bytes) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::cassettes::Cassette>() } };

// wireproof_recordings::cassettes::Tool
const _: () = { fn f(it: &wireproof_recordings::cassettes::Tool) { match it { wireproof_recordings::cassettes::Tool::Vcrpy {  } => { } wireproof_recordings::cassettes::Tool::RubyVcr {  } => { } wireproof_recordings::cassettes::Tool::GoVcr {  } => { } wireproof_recordings::cassettes::Tool::Httpmock {  } => { } wireproof_recordings::cassettes::Tool::Har {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::cassettes::Tool>() } };

// wireproof_recordings::cassettes::Exchange
const _: () = { fn f(it: &wireproof_recordings::cassettes::Exchange) { match it { wireproof_recordings::cassettes::Exchange { method: _method, url: _url, request_headers: _request_headers, request_body: _request_body, status: _status, headers: _headers, chunks: _chunks, date: _date, .. } => { let _: &String = _method; let _: &String = _url; let _: &Vec<(String, String)> = _request_headers; let _: &Vec<u8> = _request_body; let _: &u16 = _status; let _: &Vec<(String, String)> = _headers; let _: &Vec<Vec<u8>> = _chunks; let _: &Option<String> = _date; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::cassettes::Exchange, name: &str) -> Option<&'s str> { wireproof_recordings::cassettes::Exchange::header(this, name) } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::cassettes::Exchange>() } };

// wireproof_recordings::cassettes::CassetteError
const _: () = { fn f(it: &wireproof_recordings::cassettes::CassetteError) { match it { wireproof_recordings::cassettes::CassetteError { message: _message, position: _position, remedy: _remedy, .. } => { let _: &String = _message; let _: &Option<(usize, usize)> = _position; let _: &&'static str = _remedy; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::cassettes::CassetteError>() } };

// wireproof_recordings::Chunk
const _: () = { fn f(it: &wireproof_recordings::Chunk) { match it { wireproof_recordings::Chunk { after_ms: _after_ms, content: _content, .. } => { let _: &Option<u64> = _after_ms; let _: &wireproof_recordings::Content = _content; } } } };
const _: () = { fn f(bytes: impl AsRef<[u8]>) -> wireproof_recordings::Chunk { wireproof_recordings::Chunk::bytes(bytes) } };
const _: () = { fn f(json: serde_json::Value) -> wireproof_recordings::Chunk { wireproof_recordings::Chunk::json(json) } };
const _: () = { fn f(name: impl Into<String>, json: serde_json::Value) -> wireproof_recordings::Chunk { wireproof_recordings::Chunk::event(name, json) } };
const _: () = { fn f(this: wireproof_recordings::Chunk, milliseconds: u64) -> wireproof_recordings::Chunk { wireproof_recordings::Chunk::after_ms(this, milliseconds) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Chunk>() } };

// wireproof_recordings::Content
const _: () = { fn f(it: &wireproof_recordings::Content) { match it { wireproof_recordings::Content::Text { 0: _0 } => { let _: &String = _0; } wireproof_recordings::Content::Binary { 0: _0 } => { let _: &Vec<u8> = _0; } wireproof_recordings::Content::Json { json: _json, event: _event, failure: _failure } => { let _: &serde_json::Value = _json; let _: &Option<String> = _event; let _: &bool = _failure; } _ => { } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Content>() } };

// wireproof_recordings::MAX_BODY_BYTES
const _: () = { const C: usize = wireproof_recordings::MAX_BODY_BYTES; };

// wireproof_recordings::decompress
const _: () = { fn f(encoding: &str, bytes: &[u8]) -> std::result::Result<Vec<u8>, wireproof_recordings::Error> { wireproof_recordings::decompress(encoding, bytes) } };

// wireproof_recordings::Error
const _: () = { fn f(it: &wireproof_recordings::Error) { match it { wireproof_recordings::Error { message: _message, line: _line, column: _column, remedy: _remedy, .. } => { let _: &String = _message; let _: &usize = _line; let _: &usize = _column; let _: &Option<String> = _remedy; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Error>() } };

// wireproof_recordings::Expect
const _: () = { fn f(it: &wireproof_recordings::Expect) { match it { wireproof_recordings::Expect { outcome: _outcome, text: _text, refusal: _refusal, usage: _usage, message: _message, code: _code, vectors: _vectors, confirmed: _confirmed, .. } => { let _: &Option<wireproof_recordings::ExpectedOutcome> = _outcome; let _: &Option<String> = _text; let _: &Option<String> = _refusal; let _: &Option<Option<wireproof_recordings::ExpectedUsage>> = _usage; let _: &Option<String> = _message; let _: &Option<String> = _code; let _: &Option<Vec<Vec<f32>>> = _vectors; let _: &bool = _confirmed; } } } };
const _: () = { fn is<It: Clone + Default + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Expect>() } };

// wireproof_recordings::ExpectedOutcome
const _: () = { fn f(it: &wireproof_recordings::ExpectedOutcome) { match it { wireproof_recordings::ExpectedOutcome::Answered {  } => { } wireproof_recordings::ExpectedOutcome::Refused {  } => { } wireproof_recordings::ExpectedOutcome::OverBudget {  } => { } wireproof_recordings::ExpectedOutcome::Error {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_recordings::ExpectedOutcome) -> &'static str { wireproof_recordings::ExpectedOutcome::name(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::ExpectedOutcome>() } };

// wireproof_recordings::ExpectedUsage
const _: () = { fn f(it: &wireproof_recordings::ExpectedUsage) { match it { wireproof_recordings::ExpectedUsage { input: _input, output: _output, cached: _cached, .. } => { let _: &u64 = _input; let _: &u64 = _output; let _: &u64 = _cached; } } } };
const _: () = { fn f(input: u64, output: u64, cached: u64) -> wireproof_recordings::ExpectedUsage { wireproof_recordings::ExpectedUsage::new(input, output, cached) } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::ExpectedUsage>() } };

// wireproof_recordings::End
const _: () = { fn f(it: &wireproof_recordings::End) { match it { wireproof_recordings::End::Complete {  } => { } wireproof_recordings::End::Aborted {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::End>() } };

// wireproof_recordings::FORMAT
const _: () = { const C: u32 = wireproof_recordings::FORMAT; };

// wireproof_recordings::Operation
const _: () = { fn f(it: &wireproof_recordings::Operation) { match it { wireproof_recordings::Operation::Generate {  } => { } wireproof_recordings::Operation::Stream {  } => { } wireproof_recordings::Operation::Embed {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_recordings::Operation) -> &'static str { wireproof_recordings::Operation::name(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Operation>() } };

// wireproof_recordings::Origin
const _: () = { fn f(it: &wireproof_recordings::Origin) { match it { wireproof_recordings::Origin::Recorded {  } => { } wireproof_recordings::Origin::Imported {  } => { } wireproof_recordings::Origin::Authored {  } => { } wireproof_recordings::Origin::Inherited {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_recordings::Origin) -> &'static str { wireproof_recordings::Origin::name(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Origin>() } };

// wireproof_recordings::Recording
const _: () = { fn f(it: &wireproof_recordings::Recording) { match it { wireproof_recordings::Recording { format: _format, origin: _origin, host: _host, date: _date, note: _note, operation: _operation, call: _call, request: _request, response: _response, expect: _expect, .. } => { let _: &u32 = _format; let _: &wireproof_recordings::Origin = _origin; let _: &Option<String> = _host; let _: &Option<String> = _date; let _: &Option<String> = _note; let _: &Option<wireproof_recordings::Operation> = _operation; let _: &Option<serde_json::Value> = _call; let _: &wireproof_recordings::Request = _request; let _: &wireproof_recordings::Response = _response; let _: &Option<wireproof_recordings::Expect> = _expect; } } } };
const _: () = { fn f(bytes: &[u8]) -> std::result::Result<wireproof_recordings::Recording, wireproof_recordings::Error> { wireproof_recordings::Recording::parse(bytes) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Recording) -> String { wireproof_recordings::Recording::to_json(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Recording, path: &std::path::Path) -> std::result::Result<(), wireproof_recordings::Error> { wireproof_recordings::Recording::write(this, path) } };
const _: () = { fn f(origin: wireproof_recordings::Origin, request: wireproof_recordings::Request, response: wireproof_recordings::Response) -> wireproof_recordings::Recording { wireproof_recordings::Recording::new(origin, request, response) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Recording>() } };

// wireproof_recordings::Request
const _: () = { fn f(it: &wireproof_recordings::Request) { match it { wireproof_recordings::Request { method: _method, path: _path, headers: _headers, body: _body, body_text: _body_text, body_base64: _body_base64, .. } => { let _: &String = _method; let _: &String = _path; let _: &std::collections::BTreeMap<String, String> = _headers; let _: &Option<serde_json::Value> = _body; let _: &Option<String> = _body_text; let _: &Option<String> = _body_base64; } } } };
const _: () = { fn f(method: impl Into<String>, path: impl Into<String>) -> wireproof_recordings::Request { wireproof_recordings::Request::new(method, path) } };
const _: () = { fn f<'s>(this: &'s mut wireproof_recordings::Request, bytes: &[u8]) { wireproof_recordings::Request::set_body(this, bytes) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Request) -> std::borrow::Cow<'s, [u8]> { wireproof_recordings::Request::body_bytes(this) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Request>() } };

// wireproof_recordings::Response
const _: () = { fn f(it: &wireproof_recordings::Response) { match it { wireproof_recordings::Response { status: _status, headers: _headers, framing: _framing, chunks: _chunks, end: _end, .. } => { let _: &u16 = _status; let _: &std::collections::BTreeMap<String, String> = _headers; let _: &Option<wireproof_framing::Framing> = _framing; let _: &Vec<wireproof_recordings::Chunk> = _chunks; let _: &wireproof_recordings::End = _end; } } } };
const _: () = { fn f(status: u16) -> wireproof_recordings::Response { wireproof_recordings::Response::new(status) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Response, model: &str) -> std::result::Result<Vec<bytes::Bytes>, wireproof_recordings::Error> { wireproof_recordings::Response::wire_chunks(this, model) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Response, model: &str) -> std::result::Result<Vec<u8>, wireproof_recordings::Error> { wireproof_recordings::Response::body(this, model) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Response) -> Option<wireproof_framing::Framing> { wireproof_recordings::Response::apparent_framing(this) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Response>() } };

// wireproof_recordings::Removed
const _: () = { fn f(it: &wireproof_recordings::Removed) { match it { wireproof_recordings::Removed { kind: _kind, place: _place, .. } => { let _: &&'static str = _kind; let _: &String = _place; } } } };
const _: () = { fn is<It: Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Removed>() } };

// wireproof_recordings::Scrubber
const _: () = { fn f(it: &wireproof_recordings::Scrubber) { match it { wireproof_recordings::Scrubber { .. } => { } } } };
const _: () = { fn f(known_secrets: impl IntoIterator<Item = impl AsRef<str>>) -> wireproof_recordings::Scrubber { wireproof_recordings::Scrubber::new(known_secrets) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Scrubber, recording: &mut wireproof_recordings::Recording) -> Vec<wireproof_recordings::Removed> { wireproof_recordings::Scrubber::scrub(this, recording) } };
const _: () = { fn f<'s>(this: &'s wireproof_recordings::Scrubber, request: &mut wireproof_recordings::Request) { wireproof_recordings::Scrubber::scrub_request(this, request) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Scrubber>() } };

// wireproof_recordings::Found
const _: () = { fn f(it: &wireproof_recordings::Found) { match it { wireproof_recordings::Found { kind: _kind, range: _range, .. } => { let _: &&'static str = _kind; let _: &std::ops::Range<usize> = _range; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_recordings::Found>() } };

// wireproof_recordings::find_secrets
const _: () = { fn f(text: &str) -> Vec<wireproof_recordings::Found> { wireproof_recordings::find_secrets(text) } };

// wireproof_recordings::Framing
const _: () = { mod m { mod a { pub use wireproof_recordings::Framing as It; } mod b { pub use wireproof_framing::Framing as It; } mod c { pub use super::{a::*, b::*}; } use c::It; } };

// wireproof_registry::Options
const _: () = { fn f(it: &wireproof_registry::Options) { match it { wireproof_registry::Options { dir: _dir, out: _out, title: _title, required: _required, jobs: _jobs, timeout: _timeout, .. } => { let _: &std::path::PathBuf = _dir; let _: &std::path::PathBuf = _out; let _: &String = _title; let _: &Vec<wireproof_registry::Requirement> = _required; let _: &std::num::NonZeroUsize = _jobs; let _: &std::time::Duration = _timeout; } } } };
const _: () = { fn f(dir: impl Into<std::path::PathBuf>, out: impl Into<std::path::PathBuf>) -> wireproof_registry::Options { wireproof_registry::Options::new(dir, out) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Options>() } };

// wireproof_registry::build
const _: () = { async fn f(options: &wireproof_registry::Options, worker: impl Fn(&std::ffi::OsStr) -> std::process::Command, on_entry: impl FnMut(&wireproof_registry::Entry, usize)) -> wireproof_mapping::Result<wireproof_registry::Index> { wireproof_registry::build(options, worker, on_entry).await } };

// wireproof_registry::Claim
const _: () = { fn f(it: &wireproof_registry::Claim) { match it { wireproof_registry::Claim { ran_at: _ran_at, host: _host, model: _model, conforms: _conforms, verified_level: _verified_level, .. } => { let _: &String = _ran_at; let _: &Option<String> = _host; let _: &String = _model; let _: &bool = _conforms; let _: &Option<wireproof_mapping::Level> = _verified_level; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Claim>() } };

// wireproof_registry::SavedReport
const _: () = { fn f(it: &wireproof_registry::SavedReport) { match it { wireproof_registry::SavedReport { file: _file, standing: _standing, .. } => { let _: &String = _file; let _: &wireproof_registry::Standing = _standing; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::SavedReport>() } };

// wireproof_registry::Standing
const _: () = { fn f(it: &wireproof_registry::Standing) { match it { wireproof_registry::Standing::Live { 0: _0 } => { let _: &wireproof_registry::Claim = _0; } wireproof_registry::Standing::Offline {  } => { } wireproof_registry::Standing::Stale {  } => { } wireproof_registry::Standing::Unusable { 0: _0 } => { let _: &String = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Standing>() } };

// wireproof_registry::saved_reports
const _: () = { fn f(package: &wireproof_mapping::Package) -> Vec<wireproof_registry::SavedReport> { wireproof_registry::saved_reports(package) } };

// wireproof_registry::Basis
const _: () = { fn f(it: &wireproof_registry::Basis) { match it { wireproof_registry::Basis::Copied {  } => { } wireproof_registry::Basis::Inherited {  } => { } wireproof_registry::Basis::Authored {  } => { } wireproof_registry::Basis::Imported {  } => { } wireproof_registry::Basis::Recorded {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_registry::Basis; 5] = wireproof_registry::Basis::ALL; };
const _: () = { fn f(this: wireproof_registry::Basis) -> &'static str { wireproof_registry::Basis::name(this) } };
const _: () = { fn f(this: wireproof_registry::Basis) -> bool { wireproof_registry::Basis::is_own(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Basis>() } };

// wireproof_registry::Evidence
const _: () = { fn f(it: &wireproof_registry::Evidence) { match it { wireproof_registry::Evidence { basis: _basis, recordings: _recordings, copied_from: _copied_from, hosts: _hosts, .. } => { let _: &Option<wireproof_registry::Basis> = _basis; let _: &std::collections::BTreeMap<wireproof_registry::Basis, usize> = _recordings; let _: &std::collections::BTreeSet<String> = _copied_from; let _: &std::collections::BTreeSet<String> = _hosts; } } } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Evidence>() } };

// wireproof_registry::CaseState
const _: () = { fn f(it: &wireproof_registry::CaseState) { match it { wireproof_registry::CaseState { case: _case, state: _state, .. } => { let _: &wireproof_suite::Case = _case; let _: &wireproof_suite::State = _state; } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::CaseState>() } };

// wireproof_registry::Entry
const _: () = { fn f(it: &wireproof_registry::Entry) { match it { wireproof_registry::Entry { name: _name, status: _status, problem: _problem, unmet: _unmet, version: _version, description: _description, publisher: _publisher, licence: _licence, kind: _kind, digest: _digest, bundled: _bundled, dialect: _dialect, library: _library, declared_level: _declared_level, tested_level: _tested_level, verified_level: _verified_level, cases: _cases, levels: _levels, summary: _summary, evidence: _evidence, live_claims: _live_claims, page: _page, badge: _badge, report: _report, .. } => { let _: &String = _name; let _: &wireproof_registry::Status = _status; let _: &Option<String> = _problem; let _: &Vec<String> = _unmet; let _: &Option<String> = _version; let _: &Option<String> = _description; let _: &Option<String> = _publisher; let _: &Option<String> = _licence; let _: &Option<wireproof_registry::Kind> = _kind; let _: &Option<String> = _digest; let _: &bool = _bundled; let _: &Option<String> = _dialect; let _: &Option<wireproof_suite::Library> = _library; let _: &Option<wireproof_mapping::Level> = _declared_level; let _: &Option<wireproof_mapping::Level> = _tested_level; let _: &Option<wireproof_mapping::Level> = _verified_level; let _: &Vec<wireproof_registry::CaseState> = _cases; let _: &Vec<wireproof_registry::LevelState> = _levels; let _: &Option<wireproof_suite::Summary> = _summary; let _: &Option<wireproof_registry::Evidence> = _evidence; let _: &Vec<wireproof_registry::Claim> = _live_claims; let _: &String = _page; let _: &String = _badge; let _: &Option<String> = _report; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_registry::Entry) -> impl Iterator<Item = wireproof_suite::Case> { wireproof_registry::Entry::skipped(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_registry::Entry) -> String { wireproof_registry::Entry::evidence_in_short(this) } };
const _: () = { fn is<It: Clone + Default + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Entry>() } };

// wireproof_registry::INDEX_FORMAT
const _: () = { const C: u32 = wireproof_registry::INDEX_FORMAT; };

// wireproof_registry::Index
const _: () = { fn f(it: &wireproof_registry::Index) { match it { wireproof_registry::Index { format: _format, suite_version: _suite_version, required: _required, packages: _packages, .. } => { let _: &u32 = _format; let _: &String = _suite_version; let _: &Vec<String> = _required; let _: &Vec<wireproof_registry::Entry> = _packages; } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Index>() } };

// wireproof_registry::Kind
const _: () = { fn f(it: &wireproof_registry::Kind) { match it { wireproof_registry::Kind::Mapping {  } => { } wireproof_registry::Kind::Adapter {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Kind>() } };

// wireproof_registry::LevelState
const _: () = { fn f(it: &wireproof_registry::LevelState) { match it { wireproof_registry::LevelState { level: _level, state: _state, .. } => { let _: &wireproof_mapping::Level = _level; let _: &wireproof_suite::State = _state; } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::LevelState>() } };

// wireproof_registry::Status
const _: () = { fn f(it: &wireproof_registry::Status) { match it { wireproof_registry::Status::Conforms {  } => { } wireproof_registry::Status::KnownFailures {  } => { } wireproof_registry::Status::Fails {  } => { } wireproof_registry::Status::NotRun {  } => { } wireproof_registry::Status::Broken {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_registry::Status; 5] = wireproof_registry::Status::ALL; };
const _: () = { fn f(this: wireproof_registry::Status) -> &'static str { wireproof_registry::Status::name(this) } };
const _: () = { fn f(this: wireproof_registry::Status) -> &'static str { wireproof_registry::Status::title(this) } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Status>() } };

// wireproof_registry::Inspection
const _: () = { fn f(it: &wireproof_registry::Inspection) { match it { wireproof_registry::Inspection { .. } => { } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_registry::Inspection>() } };

// wireproof_registry::inspect
const _: () = { async fn f(folder: &std::path::Path, suite: &wireproof_suite::Options, run_adapters: bool) -> wireproof_registry::Inspection { sendable(wireproof_registry::inspect(folder, suite, run_adapters)).await } };

// wireproof_registry::junit
const _: () = { fn f(report: &wireproof_suite::Report) -> wireproof_mapping::Result<String> { wireproof_registry::junit(report) } };

// wireproof_registry::junit_error
const _: () = { fn f(package: &str, error: &wireproof_mapping::Error) -> wireproof_mapping::Result<String> { wireproof_registry::junit_error(package, error) } };

// wireproof_registry::Requirement
const _: () = { fn f(it: &wireproof_registry::Requirement) { match it { wireproof_registry::Requirement::Level { 0: _0 } => { let _: &wireproof_mapping::Level = _0; } wireproof_registry::Requirement::Origin { 0: _0 } => { let _: &wireproof_registry::Basis = _0; } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} fn f() { is::<wireproof_registry::Requirement>() } };

// wireproof_registry::told_to_stop
const _: () = { fn f() -> impl Future<Output = ()> { wireproof_registry::told_to_stop() } };

// wireproof_runtime::config::looks_like_key
const _: () = { fn f(text: &str) -> bool { wireproof_runtime::config::looks_like_key(text) } };

// wireproof_runtime::config::Credential
const _: () = { fn f(it: &wireproof_runtime::config::Credential) { match it { wireproof_runtime::config::Credential { env: _env, keyring: _keyring, header: _header, .. } => { let _: &Option<String> = _env; let _: &Option<String> = _keyring; let _: &Option<String> = _header; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::config::Credential) -> wireproof_mapping::Result<Option<wireproof_runtime::Secret>> { wireproof_runtime::config::Credential::key(this) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Credential>() } };

// wireproof_runtime::config::Setting
const _: () = { fn f(it: &wireproof_runtime::config::Setting) { match it { wireproof_runtime::config::Setting::Text { 0: _0 } => { let _: &String = _0; } wireproof_runtime::config::Setting::Env { 0: _0 } => { let _: &String = _0; } _ => { } } } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::config::Setting) -> Option<String> { wireproof_runtime::config::Setting::value(this) } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Setting>() } };

// wireproof_runtime::config::FILE
const _: () = { const C: &str = wireproof_runtime::config::FILE; };

// wireproof_runtime::config::Config
const _: () = { fn f(it: &wireproof_runtime::config::Config) { match it { wireproof_runtime::config::Config { format: _format, connections: _connections, ai: _ai, .. } => { let _: &u32 = _format; let _: &std::collections::BTreeMap<String, wireproof_runtime::config::Connection> = _connections; let _: &Option<wireproof_runtime::config::Ai> = _ai; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Config>() } };

// wireproof_runtime::config::Connection
const _: () = { fn f(it: &wireproof_runtime::config::Connection) { match it { wireproof_runtime::config::Connection { package: _package, host: _host, credential: _credential, retries: _retries, query: _query, headers: _headers, extra_body: _extra_body, ca_file: _ca_file, timeouts: _timeouts, allow_http: _allow_http, dialect: _dialect, .. } => { let _: &String = _package; let _: &Option<wireproof_runtime::config::Setting> = _host; let _: &Option<wireproof_runtime::config::Credential> = _credential; let _: &Option<u32> = _retries; let _: &std::collections::BTreeMap<String, wireproof_runtime::config::Setting> = _query; let _: &std::collections::BTreeMap<String, wireproof_runtime::config::Setting> = _headers; let _: &serde_json::Map<String, serde_json::Value> = _extra_body; let _: &Option<std::path::PathBuf> = _ca_file; let _: &wireproof_runtime::config::Timeouts = _timeouts; let _: &bool = _allow_http; let _: &Option<String> = _dialect; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Connection>() } };

// wireproof_runtime::config::Timeouts
const _: () = { fn f(it: &wireproof_runtime::config::Timeouts) { match it { wireproof_runtime::config::Timeouts { connect: _connect, idle: _idle, total: _total, start: _start, .. } => { let _: &Option<f64> = _connect; let _: &Option<f64> = _idle; let _: &Option<f64> = _total; let _: &Option<f64> = _start; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Timeouts>() } };

// wireproof_runtime::config::Ai
const _: () = { fn f(it: &wireproof_runtime::config::Ai) { match it { wireproof_runtime::config::Ai { connection: _connection, models: _models, embedding_dimensions: _embedding_dimensions, limits: _limits, .. } => { let _: &Option<String> = _connection; let _: &wireproof_runtime::config::Models = _models; let _: &Option<u64> = _embedding_dimensions; let _: &wireproof_runtime::config::Limits = _limits; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Ai>() } };

// wireproof_runtime::config::Models
const _: () = { fn f(it: &wireproof_runtime::config::Models) { match it { wireproof_runtime::config::Models { default: _default, embedding: _embedding, .. } => { let _: &Option<String> = _default; let _: &Option<String> = _embedding; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Models>() } };

// wireproof_runtime::config::Limits
const _: () = { fn f(it: &wireproof_runtime::config::Limits) { match it { wireproof_runtime::config::Limits { daily_tokens: _daily_tokens, .. } => { let _: &Option<u64> = _daily_tokens; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::config::Limits>() } };

// wireproof_runtime::keychain::get
const _: () = { fn f(account: &str) -> wireproof_mapping::Result<Option<wireproof_runtime::Secret>> { wireproof_runtime::keychain::get(account) } };

// wireproof_runtime::keychain::set
const _: () = { fn f(account: &str, key: &wireproof_runtime::Secret) -> wireproof_mapping::Result<()> { wireproof_runtime::keychain::set(account, key) } };

// wireproof_runtime::keychain::remove
const _: () = { fn f(account: &str) -> wireproof_mapping::Result<bool> { wireproof_runtime::keychain::remove(account) } };

// wireproof_runtime::keychain::check
const _: () = { fn f() -> wireproof_mapping::Result<()> { wireproof_runtime::keychain::check() } };

// wireproof_runtime::Ai
const _: () = { fn f(it: &wireproof_runtime::Ai) { match it { wireproof_runtime::Ai { .. } => { } } } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai, connection: wireproof_runtime::Connection) -> wireproof_runtime::Ai { wireproof_runtime::Ai::with_connection(this, connection) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai) -> &'s wireproof_runtime::Connection { wireproof_runtime::Ai::connection(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai) -> &'s wireproof_mapping::Package { wireproof_runtime::Ai::package(this) } };
const _: () = { async fn f<'s>(this: &'s wireproof_runtime::Ai) -> wireproof_mapping::Result<()> { sendable(wireproof_runtime::Ai::start(this)).await } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai) -> Option<wireproof_runtime::Library> { wireproof_runtime::Ai::library(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai, text: &str) -> String { wireproof_runtime::Ai::redact(this, text) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai, error: wireproof_mapping::Error) -> wireproof_mapping::Error { wireproof_runtime::Ai::redact_error(this, error) } };
const _: () = { async fn f<'s, T: schemars::JsonSchema + serde::de::DeserializeOwned>(this: &'s wireproof_runtime::Ai, call: wireproof_mapping::Call) -> wireproof_mapping::Result<wireproof_runtime::Typed<T>> { wireproof_runtime::Ai::generate(this, call).await } };
const _: () = { async fn f<'s>(this: &'s wireproof_runtime::Ai, call: wireproof_mapping::Call, on_piece: impl FnMut(&str) + Send) -> wireproof_mapping::Result<wireproof_mapping::Reply> { wireproof_runtime::Ai::stream(this, call, on_piece).await } };
const _: () = { async fn f<'s>(this: &'s wireproof_runtime::Ai, texts: impl IntoIterator<Item = impl Into<String>>) -> wireproof_mapping::Result<Vec<Vec<f32>>> { wireproof_runtime::Ai::embed(this, texts).await } };
const _: () = { async fn f<'s>(this: &'s wireproof_runtime::Ai, call: &wireproof_mapping::Call, on_piece: wireproof_runtime::OnPiece<'_>) -> wireproof_mapping::Result<wireproof_mapping::Reply> { sendable(wireproof_runtime::Ai::call(this, call, on_piece)).await } };
const _: () = { async fn f<'s>(this: &'s wireproof_runtime::Ai, call: &wireproof_mapping::Call, on_piece: wireproof_runtime::OnPiece<'_>) -> wireproof_runtime::Observed { sendable(wireproof_runtime::Ai::observe(this, call, on_piece)).await } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Ai, call: &wireproof_mapping::Call) -> wireproof_mapping::Result<wireproof_mapping::Call> { wireproof_runtime::Ai::complete(this, call) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_runtime::Ai>() } };

// wireproof_runtime::AiOptions
const _: () = { fn f(it: &wireproof_runtime::AiOptions) { match it { wireproof_runtime::AiOptions { connection: _connection, package: _package, driver: _driver, offline: _offline, keep_reading: _keep_reading, notify: _notify, .. } => { let _: &Option<wireproof_runtime::Connection> = _connection; let _: &Option<wireproof_mapping::Package> = _package; let _: &Option<std::sync::Arc<dyn wireproof_runtime::Driver>> = _driver; let _: &bool = _offline; let _: &bool = _keep_reading; let _: &Option<wireproof_runtime::Notify> = _notify; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin>() {} fn f() { is::<wireproof_runtime::AiOptions>() } };

// wireproof_runtime::Observed
const _: () = { fn f(it: &wireproof_runtime::Observed) { match it { wireproof_runtime::Observed { driven: _driven, result: _result, .. } => { let _: &wireproof_runtime::Driven = _driven; let _: &wireproof_mapping::Result<wireproof_mapping::Reply> = _result; } } } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Observed>() } };

// wireproof_runtime::App
const _: () = { fn f(it: &wireproof_runtime::App) { match it { wireproof_runtime::App { .. } => { } } } };
const _: () = { fn f(dir: impl AsRef<std::path::Path>) -> wireproof_mapping::Result<wireproof_runtime::App> { wireproof_runtime::App::open(dir) } };
const _: () = { fn f(start: impl AsRef<std::path::Path>) -> wireproof_mapping::Result<Option<wireproof_runtime::App>> { wireproof_runtime::App::find(start) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> &'s std::path::Path { wireproof_runtime::App::dir(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> &'s wireproof_runtime::Config { wireproof_runtime::App::config(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> wireproof_mapping::Result<&'s str> { wireproof_runtime::App::ai_connection(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, connection: &str) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_runtime::App::package_of(this, connection) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, name: &str) -> wireproof_mapping::Result<wireproof_runtime::Connection> { wireproof_runtime::App::connection(this, name) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> wireproof_mapping::Result<wireproof_runtime::Ai> { wireproof_runtime::App::ai(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, options: wireproof_runtime::AiOptions) -> wireproof_mapping::Result<wireproof_runtime::Ai> { wireproof_runtime::App::ai_with(this, options) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, days: u32) -> wireproof_mapping::Result<wireproof_runtime::Spending> { wireproof_runtime::App::spending(this, days) } };
const _: () = { fn f(dir: impl AsRef<std::path::Path>, options: &wireproof_runtime::InitOptions, shelf: &wireproof_mapping::Shelf) -> wireproof_mapping::Result<wireproof_runtime::App> { wireproof_runtime::App::init(dir, options, shelf) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> std::path::PathBuf { wireproof_runtime::App::packages_dir(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App) -> wireproof_mapping::Result<Vec<wireproof_runtime::Held>> { wireproof_runtime::App::packages(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, spelling: &str) -> wireproof_mapping::Result<Option<wireproof_mapping::Package>> { wireproof_runtime::App::package(this, spelling) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, plain_name: &str) -> wireproof_mapping::Result<Option<wireproof_runtime::Pin>> { wireproof_runtime::App::pin(this, plain_name) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::App, package: &wireproof_mapping::Package) -> wireproof_mapping::Result<wireproof_runtime::Added> { wireproof_runtime::App::add(this, package) } };
const _: () = { fn f(dir: impl AsRef<std::path::Path>, config: &str, package: &wireproof_mapping::Package) -> wireproof_mapping::Result<wireproof_runtime::App> { wireproof_runtime::App::scratch(dir, config, package) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::App>() } };

// wireproof_runtime::Config
const _: () = { fn f(it: &wireproof_runtime::Config) { match it { wireproof_runtime::Config { format: _format, connections: _connections, ai: _ai, .. } => { let _: &u32 = _format; let _: &std::collections::BTreeMap<String, wireproof_runtime::config::Connection> = _connections; let _: &Option<wireproof_runtime::config::Ai> = _ai; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + schemars::JsonSchema + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Config>() } };

// wireproof_runtime::looks_like_key
const _: () = { fn f(text: &str) -> bool { wireproof_runtime::looks_like_key(text) } };

// wireproof_runtime::Connection
const _: () = { fn f(it: &wireproof_runtime::Connection) { match it { wireproof_runtime::Connection { host: _host, key: _key, key_header: _key_header, retries: _retries, query: _query, headers: _headers, extra_body: _extra_body, ca_file: _ca_file, timeouts: _timeouts, allow_http: _allow_http, dialect: _dialect, .. } => { let _: &String = _host; let _: &Option<wireproof_runtime::Secret> = _key; let _: &Option<String> = _key_header; let _: &u32 = _retries; let _: &Vec<(String, String)> = _query; let _: &Vec<(String, String)> = _headers; let _: &serde_json::Map<String, serde_json::Value> = _extra_body; let _: &Option<std::path::PathBuf> = _ca_file; let _: &wireproof_runtime::Timeouts = _timeouts; let _: &bool = _allow_http; let _: &Option<String> = _dialect; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Connection) -> wireproof_mapping::Result<()> { wireproof_runtime::Connection::check_ca_file(this) } };
const _: () = { fn f(host: impl Into<String>) -> wireproof_runtime::Connection { wireproof_runtime::Connection::new(host) } };
const _: () = { fn f(this: wireproof_runtime::Connection, key: impl Into<String>) -> wireproof_runtime::Connection { wireproof_runtime::Connection::key(this, key) } };
const _: () = { fn f(this: wireproof_runtime::Connection, retries: u32) -> wireproof_runtime::Connection { wireproof_runtime::Connection::retries(this, retries) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Connection) -> Vec<wireproof_runtime::Secret> { wireproof_runtime::Connection::secrets(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Connection, text: &str) -> String { wireproof_runtime::Connection::redact(this, text) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Connection>() } };

// wireproof_runtime::Timeouts
const _: () = { fn f(it: &wireproof_runtime::Timeouts) { match it { wireproof_runtime::Timeouts { connect: _connect, idle: _idle, total: _total, start: _start, .. } => { let _: &std::time::Duration = _connect; let _: &std::time::Duration = _idle; let _: &std::time::Duration = _total; let _: &std::time::Duration = _start; } } } };
const _: () = { fn is<It: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Timeouts>() } };

// wireproof_runtime::BoxFuture
const _: () = { fn f<'a, T>(it: wireproof_runtime::BoxFuture<'a, T>) -> std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>> { it } };

// wireproof_runtime::Driven
const _: () = { fn f(it: &wireproof_runtime::Driven) { match it { wireproof_runtime::Driven { result: _result, exchange: _exchange, raw: _raw, log: _log, .. } => { let _: &wireproof_mapping::Result<wireproof_mapping::Reply> = _result; let _: &Option<wireproof_runtime::Exchange> = _exchange; let _: &Option<String> = _raw; let _: &Vec<String> = _log; } } } };
const _: () = { fn f(result: wireproof_mapping::Result<wireproof_mapping::Reply>) -> wireproof_runtime::Driven { wireproof_runtime::Driven::new(result) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Driven>() } };

// wireproof_runtime::Driver
const _: () = { struct It; impl wireproof_runtime::Driver for It { fn call<'a>(self: &'a Self, _: &'a wireproof_runtime::Connection, _: &'a wireproof_mapping::Call, _: wireproof_runtime::OnPiece<'a>) -> wireproof_runtime::BoxFuture<'a, wireproof_runtime::Driven> { unreachable!() } } fn f(_: &dyn wireproof_runtime::Driver) {} };
const _: () = { struct It; impl wireproof_runtime::Driver for It { fn call<'a>(self: &'a Self, _: &'a wireproof_runtime::Connection, _: &'a wireproof_mapping::Call, _: wireproof_runtime::OnPiece<'a>) -> wireproof_runtime::BoxFuture<'a, wireproof_runtime::Driven> { unreachable!() } fn start<'a>(self: &'a Self, _: &'a wireproof_runtime::Connection) -> wireproof_runtime::BoxFuture<'a, wireproof_mapping::Result<()>> { unreachable!() } fn library(self: &Self) -> Option<wireproof_runtime::Library> { unreachable!() } } fn f(_: &dyn wireproof_runtime::Driver) {} };

// wireproof_runtime::Ending
const _: () = { fn f(it: &wireproof_runtime::Ending) { match it { wireproof_runtime::Ending::Complete {  } => { } wireproof_runtime::Ending::Aborted {  } => { } wireproof_runtime::Ending::Abandoned {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Ending>() } };

// wireproof_runtime::Exchange
const _: () = { fn f(it: &wireproof_runtime::Exchange) { match it { wireproof_runtime::Exchange { request: _request, status: _status, headers: _headers, chunks: _chunks, end: _end, .. } => { let _: &wireproof_mapping::Request = _request; let _: &u16 = _status; let _: &Vec<(String, String)> = _headers; let _: &Vec<wireproof_runtime::TimedChunk> = _chunks; let _: &wireproof_runtime::Ending = _end; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Exchange) -> Vec<u8> { wireproof_runtime::Exchange::body(this) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Exchange>() } };

// wireproof_runtime::Library
const _: () = { fn f(it: &wireproof_runtime::Library) { match it { wireproof_runtime::Library { name: _name, version: _version, .. } => { let _: &String = _name; let _: &String = _version; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Library>() } };

// wireproof_runtime::OnPiece
const _: () = { fn f<'a>(it: wireproof_runtime::OnPiece<'a>) -> &'a mut (dyn FnMut(&str) + Send) { it } };

// wireproof_runtime::TimedChunk
const _: () = { fn f(it: &wireproof_runtime::TimedChunk) { match it { wireproof_runtime::TimedChunk { after: _after, bytes: _bytes, .. } => { let _: &std::time::Duration = _after; let _: &bytes::Bytes = _bytes; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::TimedChunk>() } };

// wireproof_runtime::InitOptions
const _: () = { fn f(it: &wireproof_runtime::InitOptions) { match it { wireproof_runtime::InitOptions { package: _package, host: _host, key_env: _key_env, model: _model, embedding_model: _embedding_model, .. } => { let _: &Option<wireproof_mapping::Package> = _package; let _: &Option<String> = _host; let _: &Option<String> = _key_env; let _: &Option<String> = _model; let _: &Option<String> = _embedding_model; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::InitOptions>() } };

// wireproof_runtime::Spending
const _: () = { fn f(it: &wireproof_runtime::Spending) { match it { wireproof_runtime::Spending { today: _today, rows: _rows, .. } => { let _: &u64 = _today; let _: &Vec<wireproof_runtime::UsageRow> = _rows; } } } };
const _: () = { fn is<It: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Spending>() } };

// wireproof_runtime::UsageRow
const _: () = { fn f(it: &wireproof_runtime::UsageRow) { match it { wireproof_runtime::UsageRow { day: _day, connection: _connection, model: _model, calls: _calls, unreported: _unreported, input: _input, output: _output, cached: _cached, .. } => { let _: &String = _day; let _: &String = _connection; let _: &String = _model; let _: &u64 = _calls; let _: &u64 = _unreported; let _: &u64 = _input; let _: &u64 = _output; let _: &u64 = _cached; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::UsageRow>() } };

// wireproof_runtime::Pin
const _: () = { fn f(it: &wireproof_runtime::Pin) { match it { wireproof_runtime::Pin { version: _version, digest: _digest, .. } => { let _: &String = _version; let _: &String = _digest; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Pin>() } };

// wireproof_runtime::Notice
const _: () = { fn f(it: &wireproof_runtime::Notice) { match it { wireproof_runtime::Notice::Warning {  } => { } wireproof_runtime::Notice::Progress {  } => { } wireproof_runtime::Notice::Detail {  } => { } wireproof_runtime::Notice::Trace {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Notice>() } };

// wireproof_runtime::Notify
const _: () = { fn f(it: &wireproof_runtime::Notify) { match it { wireproof_runtime::Notify { .. } => { } } } };
const _: () = { fn f(up_to: wireproof_runtime::Notice, listener: impl Fn(wireproof_runtime::Notice, &str) + Send + Sync + 'static) -> wireproof_runtime::Notify { wireproof_runtime::Notify::new(up_to, listener) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Notify, kind: wireproof_runtime::Notice, text: &str) { wireproof_runtime::Notify::say(this, kind, text) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_runtime::Notify>() } };

// wireproof_runtime::Added
const _: () = { fn f(it: &wireproof_runtime::Added) { match it { wireproof_runtime::Added { changed: _changed, set_aside: _set_aside, .. } => { let _: &bool = _changed; let _: &Option<std::path::PathBuf> = _set_aside; } } } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Added>() } };

// wireproof_runtime::Held
const _: () = { fn f(it: &wireproof_runtime::Held) { match it { wireproof_runtime::Held { name: _name, pin: _pin, package: _package, .. } => { let _: &String = _name; let _: &Option<wireproof_runtime::Pin> = _pin; let _: &wireproof_mapping::Result<wireproof_mapping::Package> = _package; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Held>() } };

// wireproof_runtime::find_package
const _: () = { fn f(spelling: &str, app: Option<&wireproof_runtime::App>, shelf: &wireproof_mapping::Shelf) -> wireproof_mapping::Result<wireproof_mapping::Package> { wireproof_runtime::find_package(spelling, app, shelf) } };

// wireproof_runtime::is_path
const _: () = { fn f(spelling: &str) -> bool { wireproof_runtime::is_path(spelling) } };

// wireproof_runtime::Secret
const _: () = { fn f(it: &wireproof_runtime::Secret) { match it { wireproof_runtime::Secret { .. } => { } } } };
const _: () = { fn f(key: impl Into<String>) -> wireproof_runtime::Secret { wireproof_runtime::Secret::new(key) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Secret) -> &'s str { wireproof_runtime::Secret::expose(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_runtime::Secret) -> bool { wireproof_runtime::Secret::is_sendable(this) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Secret>() } };

// wireproof_runtime::Typed
const _: () = { fn f<T>(it: &wireproof_runtime::Typed<T>) { match it { wireproof_runtime::Typed { outcome: _outcome, value: _value, text: _text, refusal: _refusal, usage: _usage, .. } => { let _: &wireproof_mapping::Outcome = _outcome; let _: &Option<T> = _value; let _: &String = _text; let _: &Option<String> = _refusal; let _: &Option<wireproof_mapping::Usage> = _usage; } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_runtime::Typed<String>>() } };

// wireproof_suite::Check
const _: () = { fn f(it: &wireproof_suite::Check) { match it { wireproof_suite::Check { id: _id, level: _level, reason: _reason, remedy: _remedy, adapter_remedy: _adapter_remedy, .. } => { let _: &&'static str = _id; let _: &wireproof_mapping::Level = _level; let _: &&'static str = _reason; let _: &&'static str = _remedy; let _: &Option<&'static str> = _adapter_remedy; } } } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Check) -> Option<wireproof_suite::Case> { wireproof_suite::Check::case(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Check) -> bool { wireproof_suite::Check::runs_offline(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Check) -> bool { wireproof_suite::Check::runs_live(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Check, pattern: &str) -> bool { wireproof_suite::Check::matches(this, pattern) } };
const _: () = { fn is<It: Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Check>() } };

// wireproof_suite::catalogue
const _: () = { fn f() -> impl Iterator<Item = &'static wireproof_suite::Check> { wireproof_suite::catalogue() } };

// wireproof_suite::find_checks
const _: () = { fn f(pattern: &str) -> wireproof_mapping::Result<Vec<&'static wireproof_suite::Check>> { wireproof_suite::find_checks(pattern) } };

// wireproof_suite::Inspected
const _: () = { fn f(it: &wireproof_suite::Inspected) { match it { wireproof_suite::Inspected { name: _name, state: _state, detail: _detail, problems: _problems, .. } => { let _: &&'static str = _name; let _: &wireproof_suite::State = _state; let _: &String = _detail; let _: &Vec<wireproof_mapping::Error> = _problems; } } } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Inspected>() } };

// wireproof_suite::inspect
const _: () = { fn f(package: wireproof_mapping::Result<&wireproof_mapping::Package, &wireproof_mapping::Error>, label: &str, files: &wireproof_mapping::Files, shelf: &wireproof_mapping::Shelf) -> Vec<wireproof_suite::Inspected> { wireproof_suite::inspect(package, label, files, shelf) } };

// wireproof_suite::live_connection
const _: () = { fn f(app: Option<&wireproof_runtime::App>, package: &wireproof_mapping::Package) -> wireproof_mapping::Result<(wireproof_runtime::Connection, wireproof_runtime::config::Models)> { wireproof_suite::live_connection(app, package) } };

// wireproof_suite::Options
const _: () = { fn f(it: &wireproof_suite::Options) { match it { wireproof_suite::Options { shelf: _shelf, template: _template, level: _level, only: _only, skip: _skip, dialect: _dialect, app: _app, live: _live, stop_at_first_failure: _stop_at_first_failure, driver: _driver, notify: _notify, .. } => { let _: &wireproof_mapping::Shelf = _shelf; let _: &wireproof_mapping::Files = _template; let _: &Option<wireproof_mapping::Level> = _level; let _: &Vec<String> = _only; let _: &Vec<String> = _skip; let _: &Option<String> = _dialect; let _: &Option<wireproof_runtime::App> = _app; let _: &bool = _live; let _: &bool = _stop_at_first_failure; let _: &Option<std::sync::Arc<dyn wireproof_runtime::Driver>> = _driver; let _: &Option<wireproof_runtime::Notify> = _notify; } } } };
const _: () = { fn f(shelf: wireproof_mapping::Shelf, template: wireproof_mapping::Files) -> wireproof_suite::Options { wireproof_suite::Options::new(shelf, template) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug>() {} fn f() { is::<wireproof_suite::Options>() } };

// wireproof_suite::Against
const _: () = { fn f(it: &wireproof_suite::Against) { match it { wireproof_suite::Against::Recordings {  } => { } wireproof_suite::Against::Live {  } => { } _ => { } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Against>() } };

// wireproof_suite::Case
const _: () = { fn f(it: &wireproof_suite::Case) { match it { wireproof_suite::Case::TypedAnswer {  } => { } wireproof_suite::Case::Refusal {  } => { } wireproof_suite::Case::CutOff {  } => { } wireproof_suite::Case::Stream {  } => { } wireproof_suite::Case::Embedding {  } => { } wireproof_suite::Case::Usage {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_suite::Case; 6] = wireproof_suite::Case::ALL; };
const _: () = { fn f(this: wireproof_suite::Case) -> &'static str { wireproof_suite::Case::name(this) } };
const _: () = { fn f(this: wireproof_suite::Case) -> &'static str { wireproof_suite::Case::title(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Case>() } };

// wireproof_suite::CaseResult
const _: () = { fn f(it: &wireproof_suite::CaseResult) { match it { wireproof_suite::CaseResult { case: _case, state: _state, detail: _detail, .. } => { let _: &wireproof_suite::Case = _case; let _: &wireproof_suite::State = _state; let _: &String = _detail; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::CaseResult>() } };

// wireproof_suite::CheckResult
const _: () = { fn f(it: &wireproof_suite::CheckResult) { match it { wireproof_suite::CheckResult { id: _id, case: _case, level: _level, state: _state, detail: _detail, expected: _expected, actual: _actual, remedy: _remedy, notes: _notes, at: _at, known_failure: _known_failure, transcript: _transcript, location: _location, .. } => { let _: &String = _id; let _: &Option<wireproof_suite::Case> = _case; let _: &wireproof_mapping::Level = _level; let _: &wireproof_suite::State = _state; let _: &String = _detail; let _: &Option<String> = _expected; let _: &Option<String> = _actual; let _: &Option<String> = _remedy; let _: &Vec<String> = _notes; let _: &Option<String> = _at; let _: &Option<String> = _known_failure; let _: &Option<wireproof_suite::Transcript> = _transcript; let _: &Option<wireproof_mapping::Location> = _location; } } } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::CheckResult>() } };

// wireproof_suite::Library
const _: () = { fn f(it: &wireproof_suite::Library) { match it { wireproof_suite::Library { name: _name, version: _version, .. } => { let _: &String = _name; let _: &String = _version; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Library>() } };

// wireproof_suite::Models
const _: () = { fn f(it: &wireproof_suite::Models) { match it { wireproof_suite::Models { default: _default, embedding: _embedding, .. } => { let _: &String = _default; let _: &Option<String> = _embedding; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Models>() } };

// wireproof_suite::REPORT_FORMAT
const _: () = { const C: u32 = wireproof_suite::REPORT_FORMAT; };

// wireproof_suite::Report
const _: () = { fn f(it: &wireproof_suite::Report) { match it { wireproof_suite::Report { format: _format, package: _package, version: _version, digest: _digest, capability: _capability, suite_version: _suite_version, against: _against, host: _host, ran_at: _ran_at, dialect: _dialect, library: _library, models: _models, conforms: _conforms, narrowed: _narrowed, declared_level: _declared_level, tested_level: _tested_level, verified_level: _verified_level, evidence: _evidence, tokens: _tokens, summary: _summary, cases: _cases, checks: _checks, notes: _notes, .. } => { let _: &u32 = _format; let _: &String = _package; let _: &String = _version; let _: &String = _digest; let _: &String = _capability; let _: &String = _suite_version; let _: &wireproof_suite::Against = _against; let _: &Option<String> = _host; let _: &Option<String> = _ran_at; let _: &Option<String> = _dialect; let _: &Option<wireproof_suite::Library> = _library; let _: &wireproof_suite::Models = _models; let _: &bool = _conforms; let _: &bool = _narrowed; let _: &wireproof_mapping::Level = _declared_level; let _: &wireproof_mapping::Level = _tested_level; let _: &Option<wireproof_mapping::Level> = _verified_level; let _: &std::collections::BTreeMap<String, usize> = _evidence; let _: &Option<wireproof_mapping::Usage> = _tokens; let _: &wireproof_suite::Summary = _summary; let _: &Vec<wireproof_suite::CaseResult> = _cases; let _: &Vec<wireproof_suite::CheckResult> = _checks; let _: &Vec<String> = _notes; } } } };
const _: () = { fn f(file: &str, bytes: &[u8]) -> wireproof_mapping::Result<wireproof_suite::Report> { wireproof_suite::Report::parse(file, bytes) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Report) -> bool { wireproof_suite::Report::is_as_declared(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Report) -> impl Iterator<Item = &'s wireproof_suite::CheckResult> { wireproof_suite::Report::failures(this) } };
const _: () = { fn is<It: Clone + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Report>() } };

// wireproof_suite::State
const _: () = { fn f(it: &wireproof_suite::State) { match it { wireproof_suite::State::Passed {  } => { } wireproof_suite::State::Failed {  } => { } wireproof_suite::State::Skipped {  } => { } _ => { } } } };
const _: () = { fn f(this: wireproof_suite::State) -> &'static str { wireproof_suite::State::name(this) } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::State>() } };

// wireproof_suite::Summary
const _: () = { fn f(it: &wireproof_suite::Summary) { match it { wireproof_suite::Summary { passed: _passed, failed: _failed, skipped: _skipped, checks_passed: _checks_passed, checks_failed: _checks_failed, checks_skipped: _checks_skipped, known_failures: _known_failures, .. } => { let _: &usize = _passed; let _: &usize = _failed; let _: &usize = _skipped; let _: &usize = _checks_passed; let _: &usize = _checks_failed; let _: &usize = _checks_skipped; let _: &usize = _known_failures; } } } };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Summary>() } };

// wireproof_suite::Transcript
const _: () = { fn f(it: &wireproof_suite::Transcript) { match it { wireproof_suite::Transcript { request: _request, reply: _reply, result: _result, log: _log, .. } => { let _: &Option<String> = _request; let _: &Option<String> = _reply; let _: &String = _result; let _: &Vec<String> = _log; } } } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Transcript>() } };

// wireproof_suite::not_loaded
const _: () = { fn f(error: wireproof_mapping::Error) -> wireproof_mapping::Error { wireproof_suite::not_loaded(error) } };

// wireproof_suite::require_capability
const _: () = { fn f(package: &wireproof_mapping::Package, capability: &str) -> wireproof_mapping::Result<()> { wireproof_suite::require_capability(package, capability) } };

// wireproof_suite::run
const _: () = { async fn f(package: &wireproof_mapping::Package, options: &wireproof_suite::Options) -> wireproof_mapping::Result<wireproof_suite::Report> { sendable(wireproof_suite::run(package, options)).await } };

// wireproof_suite::check_manifest_for_secrets
const _: () = { fn f(package: &wireproof_mapping::Package) -> wireproof_mapping::Result<()> { wireproof_suite::check_manifest_for_secrets(package) } };

// wireproof_suite::files_to_publish
const _: () = { fn f(package: Option<&wireproof_mapping::Package>, folder: &std::path::Path) -> wireproof_mapping::Files { wireproof_suite::files_to_publish(package, folder) } };

// wireproof_suite::masked
const _: () = { fn f(error: wireproof_mapping::Error) -> wireproof_mapping::Error { wireproof_suite::masked(error) } };

// wireproof_suite::secrets_in
const _: () = { fn f(label: &str, files: &wireproof_mapping::Files) -> Vec<wireproof_mapping::Error> { wireproof_suite::secrets_in(label, files) } };

// wireproof_suite::starred
const _: () = { fn f(text: &str) -> String { wireproof_suite::starred(text) } };

// wireproof_suite::StandIn
const _: () = { fn f(it: &wireproof_suite::StandIn) { match it { wireproof_suite::StandIn { .. } => { } } } };
const _: () = { fn f(package: &wireproof_mapping::Package, shelf: &wireproof_mapping::Shelf, standing: Option<serde_json::Value>, pace: Option<std::time::Duration>) -> wireproof_mapping::Result<wireproof_suite::StandIn> { wireproof_suite::StandIn::new(package, shelf, standing, pace) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::StandIn) -> &'s wireproof_suite::Stage { wireproof_suite::StandIn::stage(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::StandIn) -> Box<dyn wireproof_fake_server::Session> { wireproof_suite::StandIn::session(this) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::StandIn>() } };

// wireproof_suite::Failure
const _: () = { fn f(it: &wireproof_suite::Failure) { match it { wireproof_suite::Failure { status: _status, message: _message, retry_after: _retry_after, .. } => { let _: &u16 = _status; let _: &String = _message; let _: &Option<u64> = _retry_after; } } } };
const _: () = { fn f(status: u16, message: impl Into<String>) -> wireproof_suite::Failure { wireproof_suite::Failure::new(status, message) } };
const _: () = { fn is<It: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Failure>() } };

// wireproof_suite::Script
const _: () = { fn f(it: &wireproof_suite::Script) { match it { wireproof_suite::Script { pieces: _pieces, outcome: _outcome, refusal: _refusal, usage: _usage, vectors: _vectors, error: _error, twist: _twist, .. } => { let _: &Option<Vec<String>> = _pieces; let _: &wireproof_mapping::Outcome = _outcome; let _: &Option<String> = _refusal; let _: &Option<wireproof_mapping::Usage> = _usage; let _: &Option<Vec<Vec<f32>>> = _vectors; let _: &Option<wireproof_suite::Failure> = _error; let _: &Option<wireproof_suite::Twist> = _twist; } } } };
const _: () = { fn f(text: impl Into<String>) -> wireproof_suite::Script { wireproof_suite::Script::text(text) } };
const _: () = { fn f(pieces: impl IntoIterator<Item = impl Into<String>>) -> wireproof_suite::Script { wireproof_suite::Script::pieces(pieces) } };
const _: () = { fn f(vectors: Vec<Vec<f32>>) -> wireproof_suite::Script { wireproof_suite::Script::vectors(vectors) } };
const _: () = { fn f(failure: wireproof_suite::Failure) -> wireproof_suite::Script { wireproof_suite::Script::error(failure) } };
const _: () = { fn f(this: wireproof_suite::Script, outcome: wireproof_mapping::Outcome) -> wireproof_suite::Script { wireproof_suite::Script::outcome(this, outcome) } };
const _: () = { fn f(this: wireproof_suite::Script, usage: wireproof_mapping::Usage) -> wireproof_suite::Script { wireproof_suite::Script::usage(this, usage) } };
const _: () = { fn f(this: wireproof_suite::Script, twist: wireproof_suite::Twist) -> wireproof_suite::Script { wireproof_suite::Script::twist(this, twist) } };
const _: () = { fn is<It: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Script>() } };

// wireproof_suite::Stage
const _: () = { fn f(it: &wireproof_suite::Stage) { match it { wireproof_suite::Stage { .. } => { } } } };
const _: () = { fn f(package: &wireproof_mapping::Package, shelf: &wireproof_mapping::Shelf) -> wireproof_mapping::Result<wireproof_suite::Stage> { wireproof_suite::Stage::new(package, shelf) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Stage) -> Option<&'s wireproof_mapping::Package> { wireproof_suite::Stage::package(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Stage) -> String { wireproof_suite::Stage::base_path(this) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Stage, request: &wireproof_fake_server::Received) -> Option<wireproof_mapping::Operation> { wireproof_suite::Stage::operation_of(this, request) } };
const _: () = { fn f<'s>(this: &'s wireproof_suite::Stage, script: &wireproof_suite::Script, request: &wireproof_fake_server::Received) -> wireproof_mapping::Result<wireproof_fake_server::Reply> { wireproof_suite::Stage::reply(this, script, request) } };
const _: () = { fn is<It: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Stage>() } };

// wireproof_suite::Twist
const _: () = { fn f(it: &wireproof_suite::Twist) { match it { wireproof_suite::Twist::Split {  } => { } wireproof_suite::Twist::Crlf {  } => { } wireproof_suite::Twist::Comments {  } => { } wireproof_suite::Twist::NoSpace {  } => { } wireproof_suite::Twist::EmptyEvents {  } => { } wireproof_suite::Twist::TextInLastEvent {  } => { } wireproof_suite::Twist::NoDone {  } => { } wireproof_suite::Twist::StopEarly {  } => { } wireproof_suite::Twist::Abort {  } => { } wireproof_suite::Twist::Hang {  } => { } wireproof_suite::Twist::UnknownMembers {  } => { } wireproof_suite::Twist::UnknownFinish {  } => { } wireproof_suite::Twist::Thinking {  } => { } wireproof_suite::Twist::Shuffled {  } => { } wireproof_suite::Twist::ShortBatch {  } => { } wireproof_suite::Twist::PlainVectors {  } => { } _ => { } } } };
const _: () = { const C: [wireproof_suite::Twist; 16] = wireproof_suite::Twist::ALL; };
const _: () = { fn is<It: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} fn f() { is::<wireproof_suite::Twist>() } };
