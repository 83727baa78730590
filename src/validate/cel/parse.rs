//! From text to the `cel` crate's syntax tree, within limits that keep its recursion safe.

use cel::common::ast::IdedExpr;
use cel::parser::PrattParser;

use crate::object::limits::{EXPRESSION_DEPTH, EXPRESSION_LENGTH};
use crate::object::wording::quoted_up_to;

/// Why an expression cannot run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    /// The server does not compile it either.
    #[error("{0}")]
    Invalid(String),
    /// The server may compile it.
    #[error("it is nested more deeply than the limit")]
    TooDeep,
}

pub(super) fn parse(text: &str) -> Result<IdedExpr, Fault> {
    if text.chars().count() > EXPRESSION_LENGTH {
        return Err(Fault::Invalid(format!("it is longer than {EXPRESSION_LENGTH} characters")));
    }
    if depth_bound(text) > 2 * EXPRESSION_DEPTH {
        return Err(Fault::TooDeep);
    }
    let parser = PrattParser::new().enable_optional_syntax(true);
    parser.parse(text).map_err(|failure| {
        if failure.errors.iter().any(|error| error.msg.contains("recursion limit")) {
            return Fault::TooDeep;
        }
        let (message, (line, column)) = failure.errors.first().map_or(("", (1, 1)), |error| (&error.msg, error.pos));
        let message = quoted_up_to(120, message.trim_start_matches("Syntax error: "));
        Fault::Invalid(format!("it has a syntax error at {line}:{column}: {message}"))
    })
}

/// What is inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// Operators since the last `&&`, `||` or comma, whose operands stand side by side.
    chain: usize,
    longest_chain: usize,
    conditionals: usize,
}

impl Level {
    fn depth(&self) -> usize {
        self.chain.max(self.longest_chain) + self.conditionals + 1
    }
}

/// Roughly the depth of the syntax tree, and never much less. The parser limits brackets, but not `1 + 1 + …`.
fn depth_bound(text: &str) -> usize {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut rest, mut previous) = (text.as_bytes(), [0; 2]);
    while let [byte, after @ ..] = rest {
        let whole = std::mem::replace(&mut rest, after);
        match byte {
            b'"' | b'\'' => rest = after_string(whole, matches!(previous, [_, b'r'] | [b'r', b'b'])),
            b'/' if after.starts_with(b"/") => {
                rest = after.get(memchr::memchr(b'\n', after).unwrap_or(after.len())..).unwrap_or_default();
            }
            b'(' | b'[' | b'{' => outer.push(std::mem::take(&mut level)),
            b')' | b']' | b'}' => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.chain += inner.depth();
            }
            b'&' | b'|' | b',' => level.longest_chain = level.longest_chain.max(std::mem::take(&mut level.chain)),
            b'?' if !matches!(previous, [_, b'.' | b'[']) => level.conditionals += 1,
            b'n' if matches!(previous, [before, b'i'] if !before.is_ascii_alphabetic() || before == b'u') => {
                level.chain += 1
            }
            b'.' | b'+' | b'-' | b'*' | b'/' | b'%' | b'!' | b'=' | b'<' | b'>' => level.chain += 1,
            _ => {}
        }
        previous = [previous[1], byte.to_ascii_lowercase()];
    }
    outer.iter().chain([&level]).map(Level::depth).sum()
}

/// What follows the string literal with which `text` starts.
fn after_string(text: &[u8], is_raw: bool) -> &[u8] {
    let is_triple = text.starts_with(b"'''") || text.starts_with(b"\"\"\"");
    let (quote, mut rest) = text.split_at(if is_triple { 3 } else { 1 });
    loop {
        if let Some(after) = rest.strip_prefix(quote) {
            return after;
        }
        rest = match rest {
            [b'\n' | b'\r', ..] if !is_triple => return rest,
            [b'\\', _, after @ ..] if !is_raw => after,
            [_, after @ ..] => after,
            [] => return rest,
        };
    }
}
