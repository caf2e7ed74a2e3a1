//! The `ai_usage` table: one row a call, in SQLite.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, params};
use serde::Serialize;
use wireproof_mapping::{Error, Result, Usage, codes};

use crate::entry::Entry;
use crate::{App, state};

const FILE: &str = "ledger.sqlite";

/// `PRAGMA user_version` counts how many of these a ledger has had.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/0001_ai_usage.sql")];

/// The calls to one model on one day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UsageRow {
    /// The day in UTC, as `YYYY-MM-DD`.
    pub day: String,
    /// The connection's name.
    pub connection: String,
    /// The model's name.
    pub model: String,
    /// How many calls were made, failed ones included.
    pub calls: u64,
    /// How many of them came back without usage.
    pub unreported: u64,
    /// Prompt tokens, cached ones included.
    pub input: u64,
    /// Generated tokens.
    pub output: u64,
    /// Prompt tokens read from a cache.
    pub cached: u64,
}

pub(crate) struct Ledger {
    path: PathBuf,
    database: Mutex<Connection>,
}

impl Ledger {
    /// Opens the app's ledger, making it if need be. One that isn't `durable` never waits for the disk.
    pub(crate) fn open(app: &App, durable: bool) -> Result<Self> {
        let path = state::make_dir(app.dir())?.join(FILE);
        let mut database = connect(&path, OpenFlags::default())?;
        let fail = |cause| failed(&path, &cause);
        if !durable {
            database.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;").map_err(fail)?;
        }
        if version(&database, &path)? < MIGRATIONS.len() {
            // Another command may be migrating too, so look again under the write lock.
            let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate).map_err(fail)?;
            for (number, migration) in (1i64..).zip(MIGRATIONS).skip(version(&transaction, &path)?) {
                transaction.execute_batch(migration).map_err(fail)?;
                transaction.pragma_update(None, "user_version", number).map_err(fail)?;
            }
            transaction.commit().map_err(fail)?;
        }
        Ok(Self { path, database: Mutex::new(database) })
    }

    pub(crate) fn write(&self, entry: &Entry) -> Result<()> {
        let count = |pick: fn(&Usage) -> u64| entry.usage.as_ref().map(|usage| stored(pick(usage)));
        self.with(|database| {
            database
                .prepare_cached(
                    "INSERT INTO ai_usage (at, connection, package, model, operation, outcome, input, output, cached)
                     VALUES (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?, ?, ?, ?, ?, ?, ?, ?)",
                )?
                .execute(params![
                    entry.connection,
                    entry.package,
                    entry.model,
                    entry.operation,
                    entry.outcome,
                    count(|usage| usage.input),
                    count(|usage| usage.output),
                    count(|usage| usage.cached),
                ])
                .map(drop)
        })
    }

    /// Writes a row and takes it back. Only a commit shows that the disk has room.
    pub(crate) fn check_writable(&self) -> Result<()> {
        self.with(|database| {
            let transaction = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
            transaction.execute_batch(
                "INSERT INTO ai_usage (at, connection, package, model, operation, outcome)
                 VALUES ('', '', '', '', 'generate', 'error');
                 DELETE FROM ai_usage WHERE rowid = last_insert_rowid();",
            )?;
            transaction.commit()
        })
    }

    pub(crate) fn has_row(&self, usage: Usage) -> Result<bool> {
        let counts = [usage.input, usage.output, usage.cached].map(stored);
        self.with(|database| {
            database
                .prepare_cached("SELECT 1 FROM ai_usage WHERE input = ? AND output = ? AND cached = ?")?
                .exists(counts)
        })
    }

    /// Input and output tokens since midnight UTC.
    pub(crate) fn tokens_today(&self) -> Result<u64> {
        self.with(tokens_today)
    }

    fn with<T>(&self, action: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        action(&self.database.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|cause| failed(&self.path, &cause))
    }
}

/// What an app has spent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Spending {
    /// Input and output tokens since midnight UTC: what `daily_tokens` limits.
    pub today: u64,
    /// By day, connection and model, the newest day first.
    pub rows: Vec<UsageRow>,
}

impl App {
    /// What the ledger holds of the last `days` days, today included.
    pub fn spending(&self, days: u32) -> Result<Spending> {
        spending(self.dir(), days)
    }
}

/// Reads the last `days` days, without making a ledger where there is none.
fn spending(app: &Path, days: u32) -> Result<Spending> {
    let path = state::dir(app).join(FILE);
    if !path.exists() {
        return Ok(Spending::default());
    }
    let database = connect(&path, OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE))?;
    if version(&database, &path)? == 0 {
        return Ok(Spending::default());
    }
    let read = || {
        let mut query = database.prepare(
            "SELECT substr(at, 1, 10) AS day, connection, model,
                    total(1), total(input IS NULL), total(input), total(output), total(cached)
             FROM ai_usage WHERE julianday(at) >= julianday('now', 'start of day') - ? + 1
             GROUP BY day, connection, model ORDER BY day DESC, connection, model",
        )?;
        let rows = query.query_map([days], |row| {
            let count = |column: usize| row.get(column).map(whole);
            Ok(UsageRow {
                day: row.get(0)?,
                connection: row.get(1)?,
                model: row.get(2)?,
                calls: count(3)?,
                unreported: count(4)?,
                input: count(5)?,
                output: count(6)?,
                cached: count(7)?,
            })
        })?;
        Ok(Spending { rows: rows.collect::<rusqlite::Result<_>>()?, today: tokens_today(&database)? })
    };
    read().map_err(|cause| failed(&path, &cause))
}

fn tokens_today(database: &Connection) -> rusqlite::Result<u64> {
    let query = "SELECT total(input) + total(output) FROM ai_usage WHERE at >= date('now')";
    database.prepare_cached(query)?.query_row([], |row| row.get(0)).map(whole)
}

/// SQLite's integers are signed.
fn stored(count: u64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

/// Sums use `total`, a float, because `sum` fails once a provider's absurd counts overflow it.
fn whole(total: f64) -> u64 {
    total as u64
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let database = Connection::open_with_flags(path, flags).map_err(|cause| failed(path, &cause))?;
    database.busy_timeout(Duration::from_secs(30)).map_err(|cause| failed(path, &cause))?;
    Ok(database)
}

fn version(database: &Connection, path: &Path) -> Result<usize> {
    let version: i64 =
        database.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(|cause| failed(path, &cause))?;
    usize::try_from(version).ok().filter(|&version| version <= MIGRATIONS.len()).ok_or_else(|| {
        Error::new(
            codes::APP_LEDGER,
            format!("{} has format {version}, newer than this wireproof reads", path.display()),
        )
        .remedy("upgrade wireproof")
    })
}

fn failed(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::new(codes::APP_LEDGER, format!("can't use the usage ledger {}: {cause}", path.display()))
        .remedy("check that the folder is writable; if the file is damaged, move it away and a new one is made")
}
