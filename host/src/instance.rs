//! One sandbox, which runs one call at a time and is thrown away if that call traps.

use std::sync::{Arc, Weak};
use std::time::Duration;

use kubeverdict::{CheckerSetup, InputError};
use wasmtime::component::{ComponentNamedList, InstancePre, Lift, Lower, ResourceAny, TypedFunc};
use wasmtime::{AsContextMut, ResourceLimiter, Store, Trap};

use crate::exports::Exports;
use crate::{CallError, Config, LoadError};

/// How often deadlines are checked.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// What a checker was built from, so that any instance can build it again.
pub(crate) struct Recipe {
    pub(crate) setup: CheckerSetup,
    pub(crate) options: String,
}

pub(crate) struct Instance {
    store: Store<MemoryCap>,
    deadline: Duration,
    pub(crate) exports: Exports,
    checkers: Vec<(Weak<Recipe>, ResourceAny)>,
}

impl Instance {
    pub(crate) fn new(component: &InstancePre<MemoryCap>, config: &Config) -> Result<Self, LoadError> {
        let mut store = Store::new(component.engine(), MemoryCap { limit: config.memory_limit, used: 0 });
        store.limiter(|cap| cap);
        // wasmtime's own bound on the size of an answer.
        store.set_hostcall_fuel(config.memory_limit);
        store.set_epoch_deadline(ticks(config.deadline));
        let instance =
            (component.instantiate(&mut store)).map_err(|error| LoadError::Start(classify(error, config.deadline)))?;
        let exports = Exports::find(store.as_context_mut(), instance).map_err(LoadError::WrongInterface)?;
        Ok(Self { store, deadline: config.deadline, exports, checkers: Vec::new() })
    }

    /// Starts the clock for one call, and frees the checkers that nobody holds any more.
    pub(crate) fn begin(&mut self) -> Result<(), CallError> {
        self.store.set_epoch_deadline(ticks(self.deadline));
        let mut abandoned = self.checkers.extract_if(.., |(recipe, _)| recipe.strong_count() == 0);
        abandoned
            .try_for_each(|(_, checker)| checker.resource_drop(&mut self.store))
            .map_err(|error| classify(error, self.deadline))
    }

    pub(crate) fn call<Params, Answer>(
        &mut self,
        function: TypedFunc<Params, (Answer,)>,
        params: Params,
    ) -> Result<Answer, CallError>
    where
        Params: ComponentNamedList + Lower,
        Answer: Lift,
    {
        let (answer,) = function.call(&mut self.store, params).map_err(|error| classify(error, self.deadline))?;
        Ok(answer)
    }

    /// This instance's copy of a checker, built on first use.
    pub(crate) fn checker(&mut self, recipe: &Arc<Recipe>) -> Result<ResourceAny, CallError> {
        if let Some((_, checker)) = self.checkers.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(recipe)) {
            return Ok(*checker);
        }
        let built: Result<_, InputError> = self.call(self.exports.create_checker, (&recipe.setup, &recipe.options))?;
        Ok(self.checkers.push_mut((Arc::downgrade(recipe), built?)).1)
    }

    /// wasm memory never shrinks, so an instance that one large call has swollen is not kept.
    pub(crate) fn is_worth_keeping(&self) -> bool {
        let MemoryCap { used, limit } = *self.store.data();
        used <= limit / 2
    }
}

fn ticks(deadline: Duration) -> u64 {
    // One more, because the first tick may come at once.
    u64::from(u32::try_from(deadline.as_nanos().div_ceil(TICK.as_nanos())).unwrap_or(u32::MAX)) + 1
}

fn classify(error: wasmtime::Error, deadline: Duration) -> CallError {
    match error.downcast::<CallError>() {
        Ok(overrun) => overrun,
        Err(error) if error.downcast_ref() == Some(&Trap::Interrupt) => CallError::Deadline(deadline),
        Err(error) => CallError::Trap(error.root_cause().to_string()),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct MemoryCap {
    limit: usize,
    used: usize,
}

impl MemoryCap {
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit { Err(CallError::Memory(self.limit).into()) } else { Ok(true) }
    }
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(size_of::<usize>()))
    }
}
