//! What goes wrong with a recording.

use std::fmt;

/// A recording can't be read, written or decoded. The caller knows the file's name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The line of the file, from 1; 0 when the fault has no place in one.
    pub line: usize,
    /// The byte of that line, from 1; 0 likewise.
    pub column: usize,
    /// How to mend it.
    pub remedy: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: 0, column: 0, remedy: None }
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    /// Rewords a parser's error, and offers the nearest name for a misspelt one.
    pub(crate) fn from_json(error: &serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let text = error.to_string();
        let text = text.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&text);
        let reworded = if error.is_data() {
            unknown_name(text).unwrap_or_else(|| Self::new(text.replacen("missing field", "missing key", 1)))
        } else {
            Self::new(format!("not valid JSON: {text}")).with_remedy("mend the JSON, or record the exchange again")
        };
        Self { line, column: column.max(1), ..reworded }
    }
}

fn unknown_name(text: &str) -> Option<Error> {
    let (noun, rest) = match text.strip_prefix("unknown field `") {
        Some(rest) => ("key", rest),
        None => ("value", text.strip_prefix("unknown variant `")?),
    };
    let (word, known) = rest.rsplit_once("`, expected ")?;
    let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), name);
    let remedy = match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.75 => format!("did you mean `{nearest}`?"),
        _ => format!("use one of: {}", known.join(", ")),
    };
    Some(Error::new(format!("unknown {noun} `{word}`")).with_remedy(remedy))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.line > 0 {
            write!(f, " at line {}, column {}", self.line, self.column)?;
        }
        self.remedy.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for Error {}
