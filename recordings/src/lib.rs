//! The recording format, its scrubbing, and readers of other tools' cassettes.
