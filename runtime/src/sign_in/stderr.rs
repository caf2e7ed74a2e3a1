//! What may be shown of a failed command's stderr. It says why, such as "log in again", but it may hold secrets that
//! nothing here has seen, so every word that could be one is left out.

use wireproof_plumbing::text_of;
use wireproof_secrets::stand_in::MARK;
use wireproof_secrets::{Keys, find_secrets, is_random, names};

const SHOWN_LINES: usize = 6;
const SHOWN_CHARACTERS: usize = 300;

/// The last lines of `stderr`, without any word of `stdout` and without what looks like a secret.
pub(super) fn last_lines(stderr: &[u8], stdout: &[u8]) -> Vec<String> {
    let (stderr, stdout) = (text_of(stderr).lossy, text_of(stdout).lossy);
    let printed = stdout.split(|c: char| c.is_whitespace() || c == '"');
    let shaped = find_secrets(&stderr).into_iter().filter_map(|found| stderr.get(found.range));
    let stderr = Keys::in_messages(printed.chain(shaped)).redact(&stderr);
    let lines = Vec::from_iter(stderr.lines().filter(|line| !line.trim().is_empty()));
    let last = lines.iter().skip(lines.len().saturating_sub(SHOWN_LINES));
    last.map(|line| without_suspects(line).chars().take(SHOWN_CHARACTERS).collect()).collect()
}

fn without_suspects(line: &str) -> String {
    let mut shown = vec![];
    for word in line.split_whitespace() {
        let named = word.find(['=', ':']).map(|at| word.split_at(at + 1).0);
        match named {
            // Its value may have spaces, so the rest of the line goes.
            Some(name) if names::is_credential(name) && !is_random(name) => {
                shown.extend([name, MARK]);
                break;
            }
            _ if is_random(word) => shown.push(MARK),
            _ => shown.push(word),
        }
    }
    shown.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_stays_and_what_may_be_a_secret_goes() {
        let stderr = "+ PASSWORD=open sesame\n{\"token\": \"hunter2\"}\ngot swordfish and q8Zk31Xv0Lp92Rt7\n\nPlease run: acme login";
        assert_eq!(
            last_lines(stderr.as_bytes(), b"swordfish\n"),
            [
                "+ PASSWORD= [redacted]",
                "{\"token\": [redacted]",
                "got [redacted] and [redacted]",
                "Please run: acme login"
            ]
        );
    }
}
