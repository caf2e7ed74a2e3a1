//! The app, its lock, credentials and ledger, and the generate, stream and embed calls.
