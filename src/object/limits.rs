//! Every bound on input, in one place. Past one comes a clear refusal, never a trap.

/// Bytes in one source. Positions are 32-bit offsets.
pub(crate) const SOURCE_BYTES: usize = 512 << 20;

/// Levels of nested maps and lists. This is what makes recursion over a tree safe on wasm's small stack.
pub(crate) const DEPTH: usize = 256;

/// Bytes of text that one document's aliases may expand to: ten times the API server's largest request.
pub(crate) const ALIAS_BYTES: usize = 32 << 20;

/// The API server's limit on the cost of one evaluation of a CEL rule.
pub(crate) const RULE_COST: u64 = 1_000_000;

/// The API server's limit on the cost of all the CEL rules of one object.
pub(crate) const OBJECT_COST: u64 = 10_000_000;

/// The API server's limit on the characters of a CEL expression.
pub(crate) const EXPRESSION_LENGTH: usize = 100_000;

/// Levels of a CEL expression, counting each link of a chain such as `a + b + c`.
pub(crate) const EXPRESSION_DEPTH: usize = 200;

/// Steps spent on one object of a custom kind. It bounds the time and memory that the server's cost overlooks: a step
/// is about one byte allocated, or a few nanoseconds.
pub(crate) const OBJECT_STEPS: u64 = 400_000_000;

/// Bytes in a compiled regular expression.
pub(crate) const PATTERN_BYTES: usize = 4 << 20;
