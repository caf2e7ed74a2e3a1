//! Tools for package authors: new, record, import, infer and mutate.

mod batch;
mod import;
mod infer;
mod mutate;
mod new;
mod own;
mod propose;
mod record;
mod stored;

pub use import::{Import, ImportOptions, Imported, LeftOut, Present, import};
pub use infer::{FinishWords, InferOptions, Inferred, TypesLine, infer};
pub use mutate::{Fate, Mistake, MistakeKind, Mutation, mutate, mutate_capability};
pub use new::{Language, Start, create};
pub use own::own_folder;
pub use record::{Record, RecordOptions, Recorded, record};
