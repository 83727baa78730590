//! The functions of `wit/`, checked against the core's types.

use kubeverdict::{
    CheckerSetup, Explanation, HealthRequest, InputError, Judgement, MergeRequest, Merged, NamespacePass,
    NamespaceRequest, ObjectHealth, Placement, PlacementRequest, Plan, PlanRequest, Source, TeardownStep,
};
use wasmtime::StoreContextMut;
use wasmtime::component::{ComponentNamedList, Instance, Lift, Lower, ResourceAny, TypedFunc};

/// A function that takes a request and JSON options. A `TypedFunc` is covariant, so callers pass shorter borrows.
pub(crate) type Question<Request, Answer> = TypedFunc<(&'static Request, &'static str), (Result<Answer, InputError>,)>;

#[derive(Clone, Copy)]
pub(crate) struct Exports {
    pub(crate) judge_health: Question<HealthRequest, Vec<ObjectHealth>>,
    pub(crate) place: Question<PlacementRequest, Placement>,
    pub(crate) merge: Question<MergeRequest, Merged>,
    pub(crate) plan: Question<PlanRequest, Plan>,
    pub(crate) next_namespace_pass: Question<NamespaceRequest, NamespacePass>,
    pub(crate) explain_namespace: Question<NamespaceRequest, Explanation>,
    pub(crate) next_teardown_step: Question<NamespaceRequest, TeardownStep>,
    pub(crate) create_checker: Question<CheckerSetup, ResourceAny>,
    pub(crate) check: TypedFunc<(ResourceAny, &'static Source), (Vec<Judgement>,)>,
}

impl Exports {
    /// Every function, or a line for each that is missing or has other types.
    pub(crate) fn find<T>(store: StoreContextMut<'_, T>, instance: Instance) -> Result<Self, Vec<String>> {
        let mut finder = Finder { store, instance, faults: Vec::new() };
        let judge_health = finder.function("status", "judge-health");
        let place = finder.function("status", "place");
        let merge = finder.function("status", "merge");
        let plan = finder.function("order", "plan");
        let next_namespace_pass = finder.function("order", "next-namespace-pass");
        let explain_namespace = finder.function("order", "explain-namespace");
        let next_teardown_step = finder.function("order", "next-teardown-step");
        let create_checker = finder.function("validate", "[static]checker.create");
        let check = finder.function("validate", "[method]checker.check");
        let all = || {
            Some(Self {
                judge_health: judge_health?,
                place: place?,
                merge: merge?,
                plan: plan?,
                next_namespace_pass: next_namespace_pass?,
                explain_namespace: explain_namespace?,
                next_teardown_step: next_teardown_step?,
                create_checker: create_checker?,
                check: check?,
            })
        };
        all().ok_or(finder.faults)
    }
}

struct Finder<'a, T: 'static> {
    store: StoreContextMut<'a, T>,
    instance: Instance,
    faults: Vec<String>,
}

impl<T> Finder<'_, T> {
    fn function<Params, Results>(&mut self, interface: &str, name: &str) -> Option<TypedFunc<Params, Results>>
    where
        Params: ComponentNamedList + Lower,
        Results: ComponentNamedList + Lift,
    {
        // wasmtime also matches any later 1.x.
        let interface = format!("kubeverdict:core/{interface}@1.0.0");
        let found = match self.instance.get_export_index(&mut self.store, None, &interface) {
            None => Err(format!("it lacks the interface {interface}")),
            Some(exported) => match self.instance.get_export_index(&mut self.store, Some(&exported), name) {
                None => Err(format!("{interface} lacks the function {name}")),
                Some(function) => (self.instance.get_typed_func(&mut self.store, function))
                    .map_err(|error| format!("{name} in {interface} has other types ({error:#})")),
            },
        };
        found.map_err(|fault| self.faults.extend((!self.faults.contains(&fault)).then_some(fault))).ok()
    }
}
