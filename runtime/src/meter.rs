//! Counts calls in the ledger and enforces the daily limit, in a build that has a ledger.

pub(crate) use imp::Meter;

#[cfg(feature = "ledger")]
mod imp {
    use std::sync::Arc;

    use wireproof_mapping::{Error, Result, Usage, codes};

    use crate::App;
    use crate::entry::Entry;
    use crate::ledger::Ledger;

    pub(crate) struct Meter {
        ledger: Arc<Ledger>,
        daily_tokens: Option<u64>,
        durable: bool,
    }

    impl Meter {
        pub(crate) fn open(app: &App, daily_tokens: Option<u64>, durable: bool) -> Result<Self> {
            Ok(Self { ledger: Arc::new(Ledger::open(app, durable)?), daily_tokens, durable })
        }

        pub(crate) async fn admit(&self) -> Result<()> {
            let Some(limit) = self.daily_tokens else { return Ok(()) };
            let spent = self.run(Ledger::tokens_today).await?;
            if spent < limit {
                let unheld = |error: Error| error.note("no call is made that `limits.daily_tokens` couldn't count");
                return self.run(Ledger::check_writable).await.map_err(unheld);
            }
            Err(Error::new(codes::AI_LIMIT, format!("the daily limit is reached: {spent} of {limit} tokens are spent"))
                .remedy("wait for midnight UTC, or raise `limits.daily_tokens` under [ai] in wireproof.toml")
                .detail("spent", spent)
                .detail("limit", limit))
        }

        pub(crate) async fn count(&self, entry: Entry) -> Result<()> {
            self.run(move |ledger| ledger.write(&entry)).await
        }

        pub(crate) async fn has_counted(&self, usage: Usage) -> Result<Option<bool>> {
            self.run(move |ledger| ledger.has_row(usage)).await.map(Some)
        }

        /// A durable ledger waits for the disk and for other commands, so it does that off the async threads.
        async fn run<T>(&self, job: impl FnOnce(&Ledger) -> Result<T> + Send + 'static) -> Result<T>
        where
            T: Send + 'static,
        {
            let ledger = self.ledger.clone();
            if !self.durable {
                return job(&ledger);
            }
            let done = tokio::task::spawn_blocking(move || job(&ledger)).await;
            done.map_err(|error| Error::new(codes::APP_LEDGER, format!("the usage ledger wasn't reached: {error}")))?
        }
    }
}

#[cfg(not(feature = "ledger"))]
mod imp {
    use wireproof_mapping::{Error, Result, Usage, codes};

    use crate::App;
    use crate::entry::Entry;

    pub(crate) struct Meter;

    impl Meter {
        pub(crate) fn open(_: &App, daily_tokens: Option<u64>, _: bool) -> Result<Self> {
            match daily_tokens {
                Some(_) => Err(Error::new(codes::APP_LEDGER, "`limits` needs the ledger, which this build leaves out")
                    .remedy("turn on the `ledger` feature, or remove `limits`")),
                None => Ok(Self),
            }
        }

        pub(crate) async fn admit(&self) -> Result<()> {
            Ok(())
        }

        pub(crate) async fn has_counted(&self, _: Usage) -> Result<Option<bool>> {
            Ok(None)
        }

        pub(crate) async fn count(&self, _: Entry) -> Result<()> {
            Ok(())
        }
    }
}
