//! Regular expressions in Go's dialect, compiled when first used.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{Config, WhichCaptures};

use super::meter::{Halt, Meter};
use super::re2;
use crate::object::limits::PATTERN_BYTES;
use crate::object::wording::quoted;

/// Patterns with at most this many states are matched so quickly that only the text's length counts.
const FEW_STATES: usize = 32;

#[derive(Debug)]
pub(crate) struct Pattern {
    source: Cow<'static, str>,
    compiled: OnceLock<Result<PikeVM, Halt>>,
}

impl Pattern {
    pub(crate) fn new(source: &str) -> Self {
        Self { source: Cow::Owned(source.to_owned()), compiled: OnceLock::new() }
    }

    pub(crate) const fn fixed(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source), compiled: OnceLock::new() }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn is_match(&self, text: &str, meter: &mut Meter) -> Result<bool, Halt> {
        let machine = self.machine(meter)?;
        charge(machine, text.len(), meter)?;
        Ok(machine.is_match(&mut machine.create_cache(), text))
    }

    /// The first `most` matches.
    pub(crate) fn find<'t>(&self, text: &'t str, most: usize, meter: &mut Meter) -> Result<Vec<&'t str>, Halt> {
        let machine = self.machine(meter)?;
        let (mut cache, mut found) = (machine.create_cache(), Vec::new());
        charge(machine, text.len(), meter)?;
        for place in machine.find_iter(&mut cache, text).take(most) {
            // Each search may read to the end before it settles on a short match.
            meter.bytes(text.len() - place.end(), 1)?;
            found.extend(text.get(place.range()));
        }
        Ok(found)
    }

    /// Counts the work of compiling, for a pattern that is used only once.
    pub(crate) fn charge_compilation(&self, meter: &mut Meter) -> Result<(), Halt> {
        meter.bytes(self.source.len(), 256)?;
        let states = self.machine(meter)?.get_nfa().states().len();
        meter.bytes(states, 256)
    }

    fn machine(&self, meter: &mut Meter) -> Result<&PikeVM, Halt> {
        match self.compiled.get_or_init(|| compile(&self.source)) {
            Ok(machine) => Ok(machine),
            Err(halt @ Halt::Error(_)) => Err(halt.clone()),
            // Finding out was costly, so an object may meet only a few of these.
            Err(halt) => meter.bytes(PATTERN_BYTES, 4).and(Err(halt.clone())),
        }
    }
}

/// Few of a machine's states are live at once, unless it was built to be slow.
fn charge(machine: &PikeVM, bytes: usize, meter: &mut Meter) -> Result<(), Halt> {
    let states = machine.get_nfa().states().len();
    meter.values(states)?;
    meter.bytes(bytes, FEW_STATES + states / 4)
}

fn compile(source: &str) -> Result<PikeVM, Halt> {
    let rust = re2::translate(source).map_err(|fault| Halt::Error(format!("{} has {fault}", quoted(source))))?;
    let config = Config::new().nfa_size_limit(Some(PATTERN_BYTES)).which_captures(WhichCaptures::Implicit);
    PikeVM::builder()
        .thompson(config)
        .build(&rust)
        .map_err(|_| Halt::Unsupported(format!("the pattern {} is over the limit on size or depth", quoted(source))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        for (pattern, matching, other) in [
            (r"^\d\w\s$", "1_ ", "١_ "),
            (r"^[\w-.]+$", "a-.", "a,"),
            (r"^\Q(*\E+$", "(**", "("),
            ("^a{,3}$", "a{,3}", "aa"),
            ("^a{2,3}?$", "aaa", "a"),
            ("^[a&&b~~[]+$", "&~[", "c"),
            (r"^[^\D][[:^alpha:]]$", "1-", "1a"),
            (r"^\pL\P{^Greek}$", "éα", "éa"),
            (r"(?ii)^(?P<x>a)(?-i:b)\b", "Ab.", "AB."),
            (r"^\101\x42\<$", "AB<", "AB"),
            ("a$", "a", "a\n"),
        ] {
            let is_match = |text| Pattern::new(pattern).is_match(text, &mut Meter::default());
            assert_eq!((is_match(matching), is_match(other)), (Ok(true), Ok(false)), "{pattern}");
        }
    }
}
