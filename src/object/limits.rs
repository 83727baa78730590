//! Every bound on input, in one place. Past one comes a clear refusal, never a trap.

/// Bytes in one source. Positions are 32-bit offsets.
pub(crate) const SOURCE_BYTES: usize = 512 << 20;

/// Levels of nested maps and lists. This is what makes recursion over a tree safe on wasm's small stack.
pub(crate) const DEPTH: usize = 256;

/// Bytes of text that one document's aliases may expand to: ten times the API server's largest request.
pub(crate) const ALIAS_BYTES: usize = 32 << 20;
