//! What every question shares: reading objects with their positions, and reporting on them.

mod encoding;
mod error;
mod finding;
mod identity;
pub(crate) mod limits;
mod node;
mod options;
mod quantity;
mod read;
mod report;
mod rule_file;
mod selector;
mod serialize;
mod snapshot;
mod source;
#[cfg(test)]
pub(crate) mod testing;
mod time;
mod tree;
pub(crate) mod wording;

pub use error::InputError;
pub use finding::{Finding, Severity};
pub use identity::ObjectId;
pub use options::options_from_json;
pub use source::Source;

pub(crate) use node::{Node, Value};
pub(crate) use quantity::Quantity;
pub(crate) use read::{Document, Fault, documents, manifests, own_json};
pub(crate) use report::{Cause, Draft, Effect, Report};
pub(crate) use rule_file::{RuleFile, RulePart};
pub(crate) use selector::Selector;
pub(crate) use serialize::serialize_embedded;
pub(crate) use snapshot::{Located, Snapshot};
pub(crate) use source::{Locator, Span};
pub(crate) use time::Timestamp;
pub(crate) use tree::{NodeId, Tree};
