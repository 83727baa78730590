//! In what order is it safe to apply or delete, and why is this stuck?

mod bands;
mod explanation;
mod kubectl;
mod namespace;
mod plan;
mod resources;
mod snapshot_info;

pub use explanation::{Blocker, ExplainOptions, Explanation, Remedy};
pub use namespace::explain_namespace;
pub use namespace::{Condition, NamespacePass, NamespacePassOptions, NamespaceRequest, Wait, next_namespace_pass};
pub use namespace::{Deletion, TeardownOptions, TeardownStep, next_teardown_step};
pub use plan::{Direction, Edge, Group, Manifest, Plan, PlanOptions, PlanRequest, PlannedObject, Skipped, Tool, plan};
