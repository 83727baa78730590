//! A compiled component, and the pool of instances that serves its calls.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs, thread};

use wasmtime::Engine;
use wasmtime::component::{InstancePre, Linker};

use crate::instance::{Instance, MemoryCap, TICK};
use crate::{CallError, Config, LoadError, cache};

/// The kubeverdict component, compiled once. Clones share it, and any number of threads may call at the same time.
#[derive(Clone)]
pub struct Module {
    shared: Arc<Shared>,
}

struct Shared {
    engine: Engine,
    config: Config,
    current: Mutex<Arc<Pool>>,
}

struct Pool {
    component: InstancePre<MemoryCap>,
    idle: Mutex<Vec<Instance>>,
}

impl Module {
    /// Loads the component from a file.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a component with kubeverdict's interface.
    pub fn from_file(path: impl AsRef<Path>, config: &Config) -> Result<Self, LoadError> {
        let path = path.as_ref();
        Self::from_bytes(&fs::read(path).map_err(|source| LoadError::Read { path: path.to_owned(), source })?, config)
    }

    /// Loads the component from memory.
    ///
    /// # Errors
    /// If the bytes are not a component with kubeverdict's interface.
    pub fn from_bytes(wasm: &[u8], config: &Config) -> Result<Self, LoadError> {
        let engine = start_engine().map_err(|error| LoadError::Runtime(format!("{error:#}")))?;
        let current = Mutex::new(Arc::new(Pool::load(&engine, wasm, config)?));
        Ok(Self { shared: Arc::new(Shared { engine, config: config.clone(), current }) })
    }

    /// Answers later calls from another component, in every clone and [`Checker`](crate::Checker). Calls under way
    /// finish on the old one.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes). The old component then keeps serving.
    pub fn replace(&self, wasm: &[u8]) -> Result<(), LoadError> {
        let pool = Pool::load(&self.shared.engine, wasm, &self.shared.config)?;
        *lock(&self.shared.current) = Arc::new(pool);
        Ok(())
    }

    /// Runs one call on an instance that no other thread is using.
    pub(crate) fn run<T>(&self, call: impl FnOnce(&mut Instance) -> Result<T, CallError>) -> Result<T, CallError> {
        let pool = Arc::clone(&lock(&self.shared.current));
        let idle = lock(&pool.idle).pop();
        let mut instance = match idle.map_or_else(|| Instance::new(&pool.component, &self.shared.config), Ok) {
            Ok(instance) => instance,
            Err(LoadError::Start(error)) => return Err(error),
            Err(error) => return Err(CallError::Trap(error.to_string())),
        };
        let answer = instance.begin().and_then(|()| call(&mut instance));
        // A trap poisons the whole store.
        if matches!(answer, Ok(_) | Err(CallError::Input(_))) && instance.is_worth_keeping() {
            lock(&pool.idle).push(instance);
        }
        answer
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Module").field("config", &self.shared.config).finish_non_exhaustive()
    }
}

impl Pool {
    fn load(engine: &Engine, wasm: &[u8], config: &Config) -> Result<Self, LoadError> {
        let not_a_component = |reason: &str| LoadError::NotAComponent(reason.to_owned());
        let component = match wasm {
            [b'\0', b'a', b's', b'm', 1, 0, 0, 0, ..] => {
                return Err(not_a_component(
                    "it is a core module, such as the Kubewarden policy; use kubeverdict.wasm",
                ));
            }
            [b'\0', b'a', b's', b'm', ..] => cache::compile(engine, wasm, config.cache.as_deref())
                .map_err(|error| not_a_component(&error.root_cause().to_string()))?,
            _ => return Err(not_a_component("it does not start with WebAssembly's magic number")),
        };
        let component = Linker::new(engine).instantiate_pre(&component).map_err(|_| {
            let component_type = component.component_type();
            let import = |(name, _)| format!("it imports {name}, and the host provides nothing");
            LoadError::WrongInterface(component_type.imports(engine).map(import).collect())
        })?;
        // The first instance proves the interface, and serves the first call.
        let idle = Mutex::new(vec![Instance::new(&component, config)?]);
        Ok(Self { component, idle })
    }
}

/// An engine with a thread that moves its clock, and ends when the engine is dropped.
fn start_engine() -> wasmtime::Result<Engine> {
    let engine = Engine::new(wasmtime::Config::new().epoch_interruption(true))?;
    let weak = engine.weak();
    thread::Builder::new().name("kubeverdict-deadline".to_owned()).spawn(move || {
        while weak.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(TICK);
        }
    })?;
    Ok(engine)
}

/// Nothing panics while holding these locks, and what they guard is valid at every step.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
