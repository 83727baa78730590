//! The core as a WebAssembly component. Every WIT type is the core's own, so a mismatch fails to compile.
#![allow(unsafe_code, reason = "the exports that wit-bindgen generates")]

use ::kubeverdict::{self as core, InputError, options_from_json};
use exports::kubeverdict::core::{order, status, validate};

wit_bindgen::generate!({
    path: "../wit",
    with: {
        "kubeverdict:core/types@1.0.0/finding": ::kubeverdict::Finding,
        "kubeverdict:core/types@1.0.0/input-error": ::kubeverdict::InputError,
        "kubeverdict:core/types@1.0.0/object-id": ::kubeverdict::ObjectId,
        "kubeverdict:core/types@1.0.0/severity": ::kubeverdict::Severity,
        "kubeverdict:core/types@1.0.0/source": ::kubeverdict::Source,

        "kubeverdict:core/status@1.0.0/cluster-health": ::kubeverdict::ClusterHealth,
        "kubeverdict:core/status@1.0.0/health": ::kubeverdict::Health,
        "kubeverdict:core/status@1.0.0/health-group": ::kubeverdict::HealthGroup,
        "kubeverdict:core/status@1.0.0/health-request": ::kubeverdict::HealthRequest,
        "kubeverdict:core/status@1.0.0/kstatus": ::kubeverdict::Kstatus,
        "kubeverdict:core/status@1.0.0/last-known": ::kubeverdict::LastKnown,
        "kubeverdict:core/status@1.0.0/member": ::kubeverdict::Member,
        "kubeverdict:core/status@1.0.0/merge-request": ::kubeverdict::MergeRequest,
        "kubeverdict:core/status@1.0.0/merged": ::kubeverdict::Merged,
        "kubeverdict:core/status@1.0.0/object-health": ::kubeverdict::ObjectHealth,
        "kubeverdict:core/status@1.0.0/placement": ::kubeverdict::Placement,
        "kubeverdict:core/status@1.0.0/placement-request": ::kubeverdict::PlacementRequest,
        "kubeverdict:core/status@1.0.0/status-object": ::kubeverdict::StatusObject,

        "kubeverdict:core/order@1.0.0/blocker": ::kubeverdict::Blocker,
        "kubeverdict:core/order@1.0.0/condition": ::kubeverdict::Condition,
        "kubeverdict:core/order@1.0.0/deletion": ::kubeverdict::Deletion,
        "kubeverdict:core/order@1.0.0/direction": ::kubeverdict::Direction,
        "kubeverdict:core/order@1.0.0/edge": ::kubeverdict::Edge,
        "kubeverdict:core/order@1.0.0/explanation": ::kubeverdict::Explanation,
        "kubeverdict:core/order@1.0.0/group": ::kubeverdict::Group,
        "kubeverdict:core/order@1.0.0/manifest": ::kubeverdict::Manifest,
        "kubeverdict:core/order@1.0.0/namespace-pass": ::kubeverdict::NamespacePass,
        "kubeverdict:core/order@1.0.0/namespace-request": ::kubeverdict::NamespaceRequest,
        "kubeverdict:core/order@1.0.0/ordering": ::kubeverdict::Plan,
        "kubeverdict:core/order@1.0.0/plan-request": ::kubeverdict::PlanRequest,
        "kubeverdict:core/order@1.0.0/planned-object": ::kubeverdict::PlannedObject,
        "kubeverdict:core/order@1.0.0/remedy": ::kubeverdict::Remedy,
        "kubeverdict:core/order@1.0.0/skipped": ::kubeverdict::Skipped,
        "kubeverdict:core/order@1.0.0/teardown-step": ::kubeverdict::TeardownStep,
        "kubeverdict:core/order@1.0.0/wait": ::kubeverdict::Wait,

        "kubeverdict:core/validate@1.0.0/checker-setup": ::kubeverdict::CheckerSetup,
        "kubeverdict:core/validate@1.0.0/judgement": ::kubeverdict::Judgement,
        "kubeverdict:core/validate@1.0.0/verdict": ::kubeverdict::Verdict,
    },
});

struct Component;

export!(Component);

impl status::Guest for Component {
    fn judge_health(request: core::HealthRequest, options: String) -> Result<Vec<core::ObjectHealth>, InputError> {
        core::judge_health(&request, &options_from_json(&options)?)
    }

    fn place(request: core::PlacementRequest, options: String) -> Result<core::Placement, InputError> {
        core::place(&request, &options_from_json(&options)?)
    }

    fn merge(request: core::MergeRequest, options: String) -> Result<core::Merged, InputError> {
        core::merge(&request, &options_from_json(&options)?)
    }
}

impl order::Guest for Component {
    fn explain_namespace(request: core::NamespaceRequest, options: String) -> Result<core::Explanation, InputError> {
        core::explain_namespace(&request, &options_from_json(&options)?)
    }

    fn next_teardown_step(request: core::NamespaceRequest, options: String) -> Result<core::TeardownStep, InputError> {
        core::next_teardown_step(&request, &options_from_json(&options)?)
    }

    fn plan(request: core::PlanRequest, options: String) -> Result<core::Plan, InputError> {
        core::plan(&request, &options_from_json(&options)?)
    }

    fn next_namespace_pass(
        request: core::NamespaceRequest,
        options: String,
    ) -> Result<core::NamespacePass, InputError> {
        core::next_namespace_pass(&request, &options_from_json(&options)?)
    }
}

impl validate::Guest for Component {
    type Checker = core::Checker;
}

impl validate::GuestChecker for core::Checker {
    fn create(setup: core::CheckerSetup, options: String) -> Result<validate::Checker, InputError> {
        Self::new(&setup, &options_from_json(&options)?).map(validate::Checker::new)
    }

    fn check(&self, source: core::Source) -> Vec<core::Judgement> {
        Self::check(self, &source)
    }
}
