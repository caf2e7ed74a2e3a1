//! The one error type: what went wrong, where, and how to mend it.

use std::ops::{Deref, DerefMut, Range};
use std::path::Path;
use std::{fmt, io};

use serde_json::{Map, Value};

use crate::codes;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure with a stable code. Its members are those of [`ErrorParts`].
#[derive(Debug, Clone, PartialEq)]
pub struct Error(Box<ErrorParts>);

/// The members of an [`Error`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ErrorParts {
    /// A stable code, such as `package.invalid`: one of [`codes`].
    pub code: &'static str,
    /// What went wrong.
    pub message: String,
    /// The line at fault.
    pub location: Option<Location>,
    /// Further facts.
    pub notes: Vec<String>,
    /// How to mend it.
    pub remedy: Option<String>,
    /// Facts for programs.
    pub details: Map<String, Value>,
    /// What exactly happened, where the code alone doesn't say.
    pub cause: Option<Cause>,
}

/// What exactly happened, for code that must tell apart errors of one [code](codes). It holds no provider's text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The idle or the total deadline passed.
    Deadline,
    /// A whole reply isn't JSON.
    NotJson,
    /// A mapped member has another type than the package's types give it.
    WrongType {
        /// The dotted key of `package.toml` that maps the member.
        key: String,
    },
    /// The answer ended with a word that the package lists as a failure.
    FailedFinish,
    /// The answer ended with a word that the package doesn't know.
    UnknownFinish,
    /// The provider was asked for vectors of one size, and sent another.
    IgnoredDimensions {
        /// The size that it sent.
        size: usize,
    },
    /// A file was written by a later release.
    NewerFormat,
    /// A tool call has no name, or arguments that aren't a JSON object.
    BrokenCall,
}

/// A span on one line of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, as the user would name it.
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
    /// The span's first character, from 1.
    pub column: usize,
    /// The whole line.
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
}

impl Location {
    /// The line of `source` on which `span` starts. The span is cut to that line.
    pub fn new(file: impl Into<String>, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let (before, after) = source.split_at(start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.split(['\r', '\n']).next().unwrap_or_default();
        let length = rest.floor_char_boundary(span.end.saturating_sub(start));
        Self {
            file: file.into(),
            line: before.matches('\n').count() + 1,
            column: lead.chars().count() + 1,
            text: format!("{lead}{rest}"),
            span: lead.len()..lead.len() + length,
        }
    }

    /// The character at a line and byte column of `source`, both from 1, as JSON parsers give them.
    pub fn at_line(file: impl Into<String>, source: &str, line: usize, column: usize) -> Self {
        let before: usize = source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let start = before + column.saturating_sub(1);
        Self::new(file, source, start..start + 1)
    }
}

impl Error {
    /// An error with a code and a message.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        let (location, notes, remedy, details, cause) = Default::default();
        Self(Box::new(ErrorParts { code, message, location, notes, remedy, details, cause }))
    }

    /// A failed file operation. `action` is a verb, such as `read`.
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::StorageFull => "free some disk space",
            _ => "check the path and its permissions",
        };
        Self::new(codes::IO_FAILED, format!("can't {action} {}: {error}", path.display())).remedy(remedy)
    }

    /// Says where.
    pub fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// Adds a fact.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says how to mend it.
    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Adds a fact for programs.
    pub fn detail(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.details.insert(key.to_owned(), value.into());
        self
    }

    /// The same error under another code.
    pub fn with_code(mut self, code: &'static str) -> Self {
        self.0.code = code;
        self
    }

    /// Says what exactly happened.
    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// Whether a package's own files are at fault.
    #[doc(hidden)]
    pub fn is_about_package(&self) -> bool {
        self.code.starts_with("package.")
    }
}

/// What the provider said. It is kept in `details`, since that is where adapters and other drivers write it.
impl Error {
    /// The HTTP status of the provider's reply.
    pub fn status(&self) -> Option<u64> {
        crate::number::whole_number(self.details.get("status")?)
    }

    /// The seconds that the provider asked its caller to wait.
    pub fn retry_after(&self) -> Option<f64> {
        self.details.get("retry_after")?.as_f64()
    }

    /// The provider's own message.
    pub fn provider_message(&self) -> Option<&str> {
        self.details.get("provider_message")?.as_str()
    }

    /// The provider's own code.
    pub fn provider_code(&self) -> Option<&str> {
        self.details.get("provider_code")?.as_str()
    }

    /// The word that ended an answer, when that word is why the call failed.
    pub fn finish_word(&self) -> Option<&str> {
        self.details.get("finish")?.as_str()
    }
}

impl Deref for Error {
    type Target = ErrorParts;

    fn deref(&self) -> &ErrorParts {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorParts {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{}:{}: ", location.file, location.line)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
