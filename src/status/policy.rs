//! How many clusters must be healthy for the fleet to be.

use crate::object::InputError;
use crate::object::wording::quoted;

const MILLION: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Policy {
    Count(u64),
    /// A share in millionths, so that 99.9% of 1,000 is exactly 999.
    Share(u64),
}

impl Policy {
    /// `all`, a count such as `3`, or a share such as `99.9%`.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        let policy = match text.strip_suffix('%') {
            _ if text == "all" => Some(Self::Share(MILLION)),
            Some(percent) => (percent.parse::<f64>().ok())
                .filter(|&percent| percent > 0.0 && percent <= 100.0)
                .map(|percent| Self::Share((percent * 10_000.0).round() as u64)),
            None => text.parse().ok().filter(|&count| count > 0).map(Self::Count),
        };
        policy.ok_or_else(|| {
            let message =
                format!("the policy must be all, a count from 1, or a share such as 90%, not {}", quoted(text));
            InputError::new("invalid-options", message)
        })
    }

    /// Never none: a workload that runs nowhere is not working.
    pub(crate) fn needed(self, clusters: usize) -> u64 {
        match self {
            Self::Count(count) => count,
            Self::Share(share) => (clusters as u64 * share).div_ceil(MILLION).max(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Policy;

    #[test]
    fn a_share_rounds_up() {
        let needed = |policy, clusters| Policy::parse(policy).unwrap().needed(clusters);
        assert_eq!(
            [needed("all", 7), needed("2", 7), needed("50%", 7), needed("99.9%", 1000), needed("7%", 100)],
            [7, 2, 4, 999, 7]
        );
        for policy in ["", "0", "0%", "101%", "NaN%", "-1", "most"] {
            assert_eq!(Policy::parse(policy).unwrap_err().code, "invalid-options", "{policy}");
        }
    }
}
