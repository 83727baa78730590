//! What judging one object may spend. Both counts are exact, so every binding stops at the same point.

use crate::object::limits::{OBJECT_COST, OBJECT_STEPS, RULE_COST};

/// The steps that it takes to visit or make one value.
const VALUE_STEPS: u64 = 16;

/// Why an evaluation has no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Halt {
    /// An error that the server meets too. `||`, `&&`, `all` and `exists` may absorb it.
    #[error("{0}")]
    Error(String),
    #[error("it costs more than the limit of {RULE_COST} for one rule")]
    RuleCost,
    #[error("the object's rules together cost more than the limit of {OBJECT_COST}")]
    ObjectCost,
    /// Our own limit, which says nothing about the server's verdict.
    #[error("it takes more than the limit of {OBJECT_STEPS} steps for one object")]
    Steps,
    /// The server may be able to do this, and we are not.
    #[error("{0}")]
    Unsupported(String),
}

impl Halt {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::Error(message.into())
    }
}

/// Counts the server's cost and our own steps.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    rule_cost: u64,
    object_cost: u64,
    steps: u64,
}

impl Meter {
    pub(crate) fn cost(&mut self, cost: usize) -> Result<(), Halt> {
        self.rule_cost = self.rule_cost.saturating_add(cost as u64);
        if self.rule_cost > RULE_COST { Err(Halt::RuleCost) } else { Ok(()) }
    }

    pub(crate) fn refund(&mut self, cost: usize) {
        self.rule_cost = self.rule_cost.saturating_sub(cost as u64);
    }

    /// Ends one evaluation, and adds its cost to the object's.
    pub(crate) fn settle(&mut self) -> Result<(), Halt> {
        self.object_cost = self.object_cost.saturating_add(std::mem::take(&mut self.rule_cost));
        if self.object_cost > OBJECT_COST { Err(Halt::ObjectCost) } else { Ok(()) }
    }

    /// Counts `times` passes over `bytes` bytes.
    pub(crate) fn bytes(&mut self, bytes: usize, times: usize) -> Result<(), Halt> {
        self.steps = self.steps.saturating_add((bytes as u64).saturating_mul(times as u64));
        if self.steps > OBJECT_STEPS { Err(Halt::Steps) } else { Ok(()) }
    }

    pub(crate) fn values(&mut self, count: usize) -> Result<(), Halt> {
        self.bytes(count, VALUE_STEPS as usize)
    }
}
