//! What we know about one system each.

pub(crate) mod katib;
pub(crate) mod kubefed;
