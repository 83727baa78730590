//! Taking and printing measurements.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use kubeverdict_host::{CallError, Config, Module};

const ROUNDS: usize = 15;

pub(crate) struct Bench {
    pub(crate) module: Module,
    wasm: Vec<u8>,
    config: Config,
}

impl Bench {
    pub(crate) fn load(component: &Path) -> Result<Self> {
        let cache = std::env::current_exe()?.with_file_name("bench-cache");
        let config = Config::default().cache_in(cache).memory_limit(2 << 30).deadline(Duration::from_secs(60));
        let wasm = std::fs::read(component)?;
        Ok(Self { module: Module::from_bytes(&wasm, &config)?, wasm, config })
    }

    /// The smallest cap on the module's memory, in MiB, under which `call` succeeds.
    pub(crate) fn memory_needed<T>(&self, call: impl Fn(&Module) -> Result<T, CallError>) -> Result<usize> {
        let (mut too_little, mut enough) = (4, 2048);
        while enough - too_little > 1 {
            let cap = usize::midpoint(too_little, enough);
            match call(&Module::from_bytes(&self.wasm, &self.config.clone().memory_limit(cap << 20))?) {
                Ok(_) => enough = cap,
                Err(CallError::Memory(_)) => too_little = cap,
                Err(other) => return Err(other.into()),
            }
        }
        Ok(enough)
    }
}

/// Prints how many times longer `ours` takes than `reference`. They take turns, and each one's best round counts.
pub(crate) fn compare<A, B>(what: &str, at_most: f64, ours: impl Fn() -> A, reference: impl Fn() -> B) {
    let (mut best, mut best_reference) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        best = best.min(time(&ours));
        best_reference = best_reference.min(time(&reference));
    }
    let ratio = best.div_duration_f64(best_reference);
    print_row(what, &format!("{ratio:.2} ({best:.1?} / {best_reference:.1?})"), at_most, ratio);
}

pub(crate) fn print_row(what: &str, shown: &str, at_most: f64, value: f64) {
    println!("{what:<64} {shown:<30} at most {at_most:<8} {}", if value <= at_most { "met" } else { "MISSED" });
}

/// Without dropping the result, which would flatter whichever side builds less.
fn time<T>(work: impl Fn() -> T) -> Duration {
    let started = Instant::now();
    let _result = black_box(work());
    started.elapsed()
}
