//! What is wrong with a folder of recordings, in a user's words.

use wireproof_fake_server::TapeError;
use wireproof_mapping::{Error, Location, codes};
use wireproof_plumbing::text_of;

pub(super) fn tape_error(error: TapeError) -> Error {
    match error {
        TapeError::Io { action, path, source } => Error::io(action, &path, source),
        TapeError::Recording { path, source } => {
            let bytes = std::fs::read(&path).unwrap_or_default();
            let file = path.display().to_string();
            Error::new(codes::SERVE_BAD_RECORDING, source.message)
                .at(Location::at_line(file, &text_of(&bytes).lossy, source.line, source.column))
                .remedy(source.remedy.unwrap_or_else(|| "mend the file, or move it out of the folder".to_owned()))
        }
        TapeError::Place(_) | TapeError::CostlyPlace(..) => Error::new(codes::CLI_USAGE, error.to_string())
            .remedy("write a JSONPath such as '$.metadata.user_id', or '?name' for a member of the query"),
        TapeError::Pattern(_) => Error::new(codes::CLI_USAGE, error.to_string())
            .remedy(r"give --ignore-text a regular expression such as '\d{4}-\d\d-\d\d'"),
        _ => Error::new(codes::CLI_USAGE, error.to_string())
            .remedy("give --upstream the provider's base URL, such as https://api.example.com/v1"),
    }
}
