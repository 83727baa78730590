//! Instants, as Kubernetes writes them. The core has no clock: the time is always an argument.

use std::fmt;

use chrono::{DateTime, SecondsFormat};

use super::{InputError, Node};

/// Whole seconds since 1970, which is all that `metav1.Time` keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timestamp(i64);

impl Timestamp {
    pub(crate) fn parse(rfc3339: &str) -> Option<Self> {
        DateTime::parse_from_rfc3339(rfc3339).ok().map(|time| Self(time.timestamp()))
    }

    /// Reads a time that a caller gave, such as `now`.
    pub(crate) fn argument(name: &str, rfc3339: &str) -> Result<Self, InputError> {
        Self::parse(rfc3339).ok_or_else(|| {
            let message = format!("{name} must be an RFC 3339 time such as 2026-01-01T00:00:00Z, not {rfc3339:?}");
            InputError::new("invalid-time", message)
        })
    }

    /// Saturates at the last second that RFC 3339 can write.
    pub(crate) fn after(self, seconds: i64) -> Self {
        const END_OF_9999: i64 = 253_402_300_799;
        Self(self.0.saturating_add(seconds).min(END_OF_9999))
    }

    pub(crate) fn seconds_since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = DateTime::from_timestamp(self.0, 0).unwrap_or_default();
        formatter.write_str(&time.to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl Node<'_> {
    pub(crate) fn timestamp(self) -> Option<Timestamp> {
        Timestamp::parse(self.str()?)
    }

    /// When an object was asked to go. Its `deletionTimestamp` is later than that by its grace period.
    pub(crate) fn deletion_requested(self) -> Option<Timestamp> {
        let grace = self.at("metadata.deletionGracePeriodSeconds").int().unwrap_or(0).clamp(0, u32::MAX.into());
        Some(self.at("metadata.deletionTimestamp").timestamp()?.after(-grace))
    }
}

#[cfg(test)]
mod tests {
    use super::Timestamp;

    #[test]
    fn times_are_written_in_utc_to_the_second() {
        assert_eq!(Timestamp::parse("2026-01-01T01:00:00.9+02:00").unwrap().to_string(), "2025-12-31T23:00:00Z");
        assert_eq!(Timestamp::argument("now", "2026-01-01").unwrap_err().code, "invalid-time");
    }
}
