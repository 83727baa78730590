//! Kubernetes quantities, such as `500m`, `1.5Gi` and `1e3`.

use super::{Node, Value};

const ONE: i128 = 1_000_000_000;
/// Suffixes with their power of ten.
const DECIMAL: [(&str, i32); 10] =
    [("n", -9), ("u", -6), ("m", -3), ("", 0), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];
/// Suffixes with their power of two.
const BINARY: [(&str, u32); 6] = [("Ki", 10), ("Mi", 20), ("Gi", 30), ("Ti", 40), ("Pi", 50), ("Ei", 60)];

/// An amount in billionths, to which Kubernetes rounds up. It saturates near 1e29.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Quantity(i128);

impl Quantity {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn whole(units: i64) -> Self {
        Self(i128::from(units) * ONE)
    }

    /// Upstream: `ParseQuantity`, for which the digits are optional: `Gi` is zero.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned)?;
        let (fraction, suffix) = rest.strip_prefix('.').map_or(Some(("", rest)), split_digits)?;
        let (tens, twos) = powers(suffix).filter(|_| !text.is_empty())?;
        let (mut digits, mut tens) = (0_i128, i64::from(tens) + 9 - fraction.len() as i64);
        for digit in whole.bytes().chain(fraction.bytes()) {
            if digits < 10_i128.pow(28) {
                digits = digits * 10 + i128::from(digit - b'0');
            } else {
                tens += 1;
            }
        }
        let digits = digits.saturating_mul(1 << twos);
        let scale = 10_i128.pow(tens.unsigned_abs().min(38) as u32);
        let size =
            if tens < 0 { digits / scale + i128::from(digits % scale != 0) } else { digits.saturating_mul(scale) };
        let size = if twos > 0 { size.min(Self::whole(i64::MAX).0) } else { size };
        Some(Self(if text.starts_with('-') { -size } else { size }))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub(crate) fn billionths(self) -> i128 {
        self.0
    }

    /// Rounded away from zero to thousandths, as amounts of resources are stored.
    pub(crate) fn to_thousandths(self) -> Self {
        Self((self.0.saturating_abs().saturating_add(999_999) / 1_000_000 * 1_000_000) * self.0.signum())
    }

    pub(crate) fn is_whole(self) -> bool {
        self.0 % ONE == 0
    }

    /// In the largest unit that holds it exactly, which may be a binary one only if `allow_binary`.
    pub(crate) fn to_text(self, allow_binary: bool) -> String {
        let decimal = DECIMAL.iter().map(|&(suffix, tens)| (suffix, 10_i128.pow((tens + 9).unsigned_abs())));
        let binary = BINARY.iter().filter(|_| allow_binary).map(|&(suffix, twos)| (suffix, ONE << twos));
        let exact = decimal.chain(binary).rfind(|&(_, size)| self.0 != 0 && self.0 % size == 0);
        let (suffix, size) = exact.unwrap_or(("", ONE));
        format!("{}{suffix}", self.0 / size)
    }
}

fn split_digits(text: &str) -> Option<(&str, &str)> {
    text.split_at_checked(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The powers of ten and of two that a suffix stands for.
fn powers(suffix: &str) -> Option<(i32, u32)> {
    let decimal = DECIMAL.iter().find(|unit| unit.0 == suffix).map(|unit| (unit.1, 0));
    decimal
        .or_else(|| BINARY.iter().find(|unit| unit.0 == suffix).map(|unit| (0, unit.1)))
        .or_else(|| Some((suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 0)))
}

impl Node<'_> {
    /// A quantity as a JSON field holds it: a number, or a string that may have spaces around it.
    pub(crate) fn quantity(self) -> Option<Quantity> {
        match self.value() {
            Value::Int(units) => Some(Quantity::whole(units)),
            Value::Float(number) => Quantity::parse(&format!("{number:e}")),
            Value::Str(text) => Quantity::parse(text.trim_matches(' ')),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    #[test]
    fn every_notation_is_one_amount() {
        let parse = |text| Quantity::parse(text).unwrap();
        for (left, right) in [("1.5Gi", "1536Mi"), ("1e3", "1k"), (".5", "+500m"), ("0.1n", "1n"), ("1E", "1e18")] {
            assert_eq!(parse(left), parse(right), "{left}");
        }
        assert!(parse("-1m") < Quantity::ZERO && parse("1G") < parse("1Gi") && parse("1e99") > parse("8Ei"));
        assert_eq!(["", "1K", "1GB", "1 Gi", "1.2.3", "1e", "1e1.5"].map(Quantity::parse), [None; 7]);
    }
}
