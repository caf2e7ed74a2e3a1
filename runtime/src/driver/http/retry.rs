//! When to try again.

use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use wireproof_mapping::Error;

/// A provider that asks for a longer wait gets no retry: the error gives the caller its `retry_after`.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(8);

/// The wait that a reply asks for: in milliseconds, which are the more exact, or in seconds, or until a date.
pub(super) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let seconds = |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? / unit).ok();
    let until = || {
        let date = httpdate::parse_http_date(text(RETRY_AFTER.as_str())?).ok()?;
        let wait = date.duration_since(SystemTime::now()).unwrap_or_default();
        Some(Duration::from_secs(wait.as_secs() + u64::from(!wait.is_zero())))
    };
    seconds("retry-after-ms", 1000.0).or_else(|| seconds(RETRY_AFTER.as_str(), 1.0)).or_else(until)
}

/// The wait that the mapping read in an error's body.
pub(super) fn asked_in_body(error: &Error) -> Option<Duration> {
    Duration::try_from_secs_f64(error.retry_after()?).ok()
}

/// Whether a connection was made, and closed before any reply. That may be while TLS was set up.
pub(super) fn was_closed(error: &reqwest::Error) -> bool {
    if !error.is_connect() {
        return error.is_request() && !error.is_timeout();
    }
    let is_hang_up = |error: &io::Error| matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset);
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    // An I/O error that wraps another doesn't give it as its source.
    let unwrapped = |error| std::iter::successors(Some(error), |error: &&io::Error| error.get_ref()?.downcast_ref());
    causes.filter_map(|cause| cause.downcast_ref::<io::Error>()).flat_map(unwrapped).any(is_hang_up)
}

/// A server may close a kept connection just as the next request is sent on it, so the first retry doesn't wait.
pub(super) fn wait_after_close(attempt: u32) -> Duration {
    attempt.checked_sub(1).map_or(Duration::ZERO, backoff)
}

/// Whether a reply is of a fault that may pass. A success never is, since it may have delivered pieces.
pub(super) fn is_passing(status: StatusCode, headers: &HeaderMap) -> bool {
    match headers.get("x-should-retry").map(|value| value.as_bytes()) {
        Some(b"true") => status.is_client_error() || status.is_server_error(),
        Some(b"false") => false,
        _ => matches!(status.as_u16(), 408 | 409 | 429) || status.is_server_error(),
    }
}

/// How long to wait before trying again, if that is worth it.
pub(super) fn wait(asked: Option<Duration>, attempt: u32) -> Option<Duration> {
    Some(asked.unwrap_or(backoff(attempt))).filter(|wait| *wait <= LONGEST_WAIT)
}

fn backoff(attempt: u32) -> Duration {
    FIRST_BACKOFF.saturating_mul(2u32.saturating_pow(attempt)).min(LONGEST_BACKOFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(name: &'static str, value: &str) -> Option<Duration> {
        asked_wait(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
    }

    #[test]
    fn every_form_of_retry_after_is_read() {
        assert_eq!(asked("retry-after", "2"), Some(Duration::from_secs(2)));
        assert_eq!(asked("retry-after", "0.5"), Some(Duration::from_millis(500)));
        assert_eq!(asked("retry-after-ms", "250"), Some(Duration::from_millis(250)));
        assert_eq!(asked("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        let later = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(7200));
        assert!(asked("retry-after", &later).unwrap() > Duration::from_secs(3600));
        for nonsense in ["-1", "NaN", "1e400", "soon"] {
            assert_eq!(asked("retry-after", nonsense), None, "{nonsense}");
        }
    }

    #[test]
    fn a_retry_is_never_early() {
        let second = Duration::from_secs(1);
        assert_eq!(wait(Some(second), 5), Some(second));
        assert_eq!(wait(Some(second * 31), 0), None);
        assert_eq!(wait(None, 1), Some(second));
        assert_eq!(wait(None, 99), Some(LONGEST_BACKOFF));
        assert_eq!([0, 1, 2].map(wait_after_close), [Duration::ZERO, FIRST_BACKOFF, second]);
    }
}
