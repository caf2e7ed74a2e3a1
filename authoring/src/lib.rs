//! Tools for package authors: new, record, import, infer and mutate.
