//! The calls of `wit/`, with the core's names and types.

use std::sync::Arc;

use kubeverdict::{
    CheckOptions, CheckerSetup, ExplainOptions, Explanation, HealthOptions, HealthRequest, Judgement, MergeOptions,
    MergeRequest, Merged, NamespacePass, NamespacePassOptions, NamespaceRequest, ObjectHealth, Placement,
    PlacementOptions, PlacementRequest, Plan, PlanOptions, PlanRequest, Source, TeardownOptions, TeardownStep,
};

use crate::instance::Recipe;
use crate::{CallError, Module};

/// Each call fails with [`CallError::Input`] where the core's would, and otherwise only on a trap or an overrun.
impl Module {
    /// See [`kubeverdict::judge_health`].
    pub fn judge_health(
        &self,
        request: &HealthRequest,
        options: &HealthOptions,
    ) -> Result<Vec<ObjectHealth>, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.judge_health, (request, &json(options))))??)
    }

    /// See [`kubeverdict::place`].
    pub fn place(&self, request: &PlacementRequest, options: &PlacementOptions) -> Result<Placement, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.place, (request, &json(options))))??)
    }

    /// See [`kubeverdict::merge`].
    pub fn merge(&self, request: &MergeRequest, options: &MergeOptions) -> Result<Merged, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.merge, (request, &json(options))))??)
    }

    /// See [`kubeverdict::plan`].
    pub fn plan(&self, request: &PlanRequest, options: &PlanOptions) -> Result<Plan, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.plan, (request, &json(options))))??)
    }

    /// See [`kubeverdict::next_namespace_pass`].
    pub fn next_namespace_pass(
        &self,
        request: &NamespaceRequest,
        options: &NamespacePassOptions,
    ) -> Result<NamespacePass, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.next_namespace_pass, (request, &json(options))))??)
    }

    /// See [`kubeverdict::explain_namespace`].
    pub fn explain_namespace(
        &self,
        request: &NamespaceRequest,
        options: &ExplainOptions,
    ) -> Result<Explanation, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.explain_namespace, (request, &json(options))))??)
    }

    /// See [`kubeverdict::next_teardown_step`].
    pub fn next_teardown_step(
        &self,
        request: &NamespaceRequest,
        options: &TeardownOptions,
    ) -> Result<TeardownStep, CallError> {
        Ok(self.run(|instance| instance.call(instance.exports.next_teardown_step, (request, &json(options))))??)
    }

    /// See [`kubeverdict::Checker::new`].
    pub fn checker(&self, setup: CheckerSetup, options: &CheckOptions) -> Result<Checker, CallError> {
        let recipe = Arc::new(Recipe { setup, options: json(options) });
        self.run(|instance| instance.checker(&recipe))?;
        Ok(Checker { module: self.clone(), recipe })
    }
}

/// Judges manifests inside the module.
///
/// It keeps what it was built from and rebuilds itself where needed, so it outlives a trap, moves between threads and
/// survives [`Module::replace`].
#[derive(Clone)]
pub struct Checker {
    module: Module,
    recipe: Arc<Recipe>,
}

impl Checker {
    /// See [`kubeverdict::Checker::check`].
    pub fn check(&self, source: &Source) -> Result<Vec<Judgement>, CallError> {
        self.module.run(|instance| {
            let checker = instance.checker(&self.recipe)?;
            instance.call(instance.exports.check, (checker, source))
        })
    }
}

/// Leaves out the setup, which may hold Secrets.
impl std::fmt::Debug for Checker {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Checker").field("module", &self.module).finish_non_exhaustive()
    }
}

fn json(options: &impl serde::Serialize) -> String {
    serde_json::to_string(options).expect("options hold only strings, numbers and maps with string keys")
}
