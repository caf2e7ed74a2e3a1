//! The conformance suite: scratch app, staging, checks and report.
