//! The core, linked in or loaded as a component. Commands cannot tell which.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use kubeverdict::{
    CheckOptions, CheckerSetup, ExplainOptions, Explanation, HealthOptions, HealthRequest, Judgement, MergeOptions,
    MergeRequest, Merged, NamespacePass, NamespacePassOptions, NamespaceRequest, ObjectHealth, Plan, PlanOptions,
    PlanRequest, Source, TeardownOptions, TeardownStep,
};
use kubeverdict_host::{Config, Module};

pub(crate) type Check = Box<dyn Fn(&Source) -> Result<Vec<Judgement>> + Sync>;

pub(crate) trait Engine: Sync {
    fn judge_health(&self, request: &HealthRequest, options: &HealthOptions) -> Result<Vec<ObjectHealth>>;
    fn merge(&self, request: &MergeRequest, options: &MergeOptions) -> Result<Merged>;
    fn plan(&self, request: &PlanRequest, options: &PlanOptions) -> Result<Plan>;
    fn next_namespace_pass(&self, request: &NamespaceRequest, options: &NamespacePassOptions) -> Result<NamespacePass>;
    fn explain_namespace(&self, request: &NamespaceRequest, options: &ExplainOptions) -> Result<Explanation>;
    fn next_teardown_step(&self, request: &NamespaceRequest, options: &TeardownOptions) -> Result<TeardownStep>;
    fn checker(&self, setup: CheckerSetup, options: &CheckOptions) -> Result<Check>;
}

pub(crate) fn choose(module: Option<&Path>) -> Result<Box<dyn Engine>> {
    let Some(path) = module else { return Ok(Box::new(Native)) };
    // Generous, so that a file that works natively works here too.
    let config = Config::default().memory_limit(u32::MAX as usize).deadline(Duration::from_secs(300));
    let config = match cache_folder() {
        Some(folder) => config.cache_in(folder),
        None => config,
    };
    Ok(Box::new(Module::from_file(path, &config).with_context(|| format!("--module {}", path.display()))?))
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("kubeverdict/compiled"))
}

struct Native;

impl Engine for Native {
    fn judge_health(&self, request: &HealthRequest, options: &HealthOptions) -> Result<Vec<ObjectHealth>> {
        Ok(kubeverdict::judge_health(request, options)?)
    }

    fn merge(&self, request: &MergeRequest, options: &MergeOptions) -> Result<Merged> {
        Ok(kubeverdict::merge(request, options)?)
    }

    fn plan(&self, request: &PlanRequest, options: &PlanOptions) -> Result<Plan> {
        Ok(kubeverdict::plan(request, options)?)
    }

    fn next_namespace_pass(&self, request: &NamespaceRequest, options: &NamespacePassOptions) -> Result<NamespacePass> {
        Ok(kubeverdict::next_namespace_pass(request, options)?)
    }

    fn explain_namespace(&self, request: &NamespaceRequest, options: &ExplainOptions) -> Result<Explanation> {
        Ok(kubeverdict::explain_namespace(request, options)?)
    }

    fn next_teardown_step(&self, request: &NamespaceRequest, options: &TeardownOptions) -> Result<TeardownStep> {
        Ok(kubeverdict::next_teardown_step(request, options)?)
    }

    fn checker(&self, setup: CheckerSetup, options: &CheckOptions) -> Result<Check> {
        let checker = kubeverdict::Checker::new(&setup, options)?;
        Ok(Box::new(move |source| Ok(checker.check(source))))
    }
}

impl Engine for Module {
    fn judge_health(&self, request: &HealthRequest, options: &HealthOptions) -> Result<Vec<ObjectHealth>> {
        Ok(self.judge_health(request, options)?)
    }

    fn merge(&self, request: &MergeRequest, options: &MergeOptions) -> Result<Merged> {
        Ok(self.merge(request, options)?)
    }

    fn plan(&self, request: &PlanRequest, options: &PlanOptions) -> Result<Plan> {
        Ok(self.plan(request, options)?)
    }

    fn next_namespace_pass(&self, request: &NamespaceRequest, options: &NamespacePassOptions) -> Result<NamespacePass> {
        Ok(self.next_namespace_pass(request, options)?)
    }

    fn explain_namespace(&self, request: &NamespaceRequest, options: &ExplainOptions) -> Result<Explanation> {
        Ok(self.explain_namespace(request, options)?)
    }

    fn next_teardown_step(&self, request: &NamespaceRequest, options: &TeardownOptions) -> Result<TeardownStep> {
        Ok(self.next_teardown_step(request, options)?)
    }

    fn checker(&self, setup: CheckerSetup, options: &CheckOptions) -> Result<Check> {
        let checker = self.checker(setup, options)?;
        Ok(Box::new(move |source| checker.check(source).with_context(|| source.name.clone())))
    }
}
