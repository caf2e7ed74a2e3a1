//! When to try again.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

/// A provider that asks for a longer wait gets no retry: the error gives the caller its `retry_after`.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(8);

/// The wait that a reply asks for: in seconds, until a date, or in milliseconds.
pub(super) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let seconds = |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? / unit).ok();
    let until = || {
        let date = httpdate::parse_http_date(text(RETRY_AFTER.as_str())?).ok()?;
        let wait = date.duration_since(SystemTime::now()).unwrap_or_default();
        Some(Duration::from_secs(wait.as_secs() + u64::from(!wait.is_zero())))
    };
    seconds(RETRY_AFTER.as_str(), 1.0).or_else(until).or_else(|| seconds("retry-after-ms", 1000.0))
}

/// Whether a connection was made, and closed before any reply.
pub(super) fn was_closed(error: &reqwest::Error) -> bool {
    error.is_request() && !error.is_connect() && !error.is_timeout()
}

/// How long to wait before trying again, if that is worth it.
pub(super) fn wait(status: StatusCode, asked: Option<Duration>, attempt: u32) -> Option<Duration> {
    let passing = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
    let backoff = FIRST_BACKOFF.saturating_mul(2u32.saturating_pow(attempt)).min(LONGEST_BACKOFF);
    Some(asked.unwrap_or(backoff)).filter(|wait| passing && *wait <= LONGEST_WAIT)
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
    fn only_passing_faults_are_retried_and_never_early() {
        let second = Duration::from_secs(1);
        assert_eq!(wait(StatusCode::BAD_REQUEST, Some(second), 0), None);
        assert_eq!(wait(StatusCode::TOO_MANY_REQUESTS, Some(second), 5), Some(second));
        assert_eq!(wait(StatusCode::TOO_MANY_REQUESTS, Some(second * 31), 0), None);
        assert_eq!(wait(StatusCode::BAD_GATEWAY, None, 1), Some(second));
        assert_eq!(wait(StatusCode::BAD_GATEWAY, None, 99), Some(LONGEST_BACKOFF));
    }
}
