//! As much of a waPC host as the policy needs.

use std::sync::LazyLock;

use serde_json::Value as Json;
use wasmtime::{Caller, Engine, Instance, Linker, Memory, Module, Store};

use super::artefact;

static COMPILED: LazyLock<Module> =
    LazyLock::new(|| Module::from_file(&Engine::default(), artefact("kubeverdict-policy.wasm")).unwrap());

#[derive(Default)]
struct Exchange {
    operation: String,
    payload: Vec<u8>,
    reply: Vec<u8>,
}

pub(crate) struct Policy {
    store: Store<Exchange>,
    instance: Instance,
}

impl Policy {
    pub(crate) fn start() -> Self {
        let mut linker = Linker::new(COMPILED.engine());
        linker.func_wrap("wapc", "__guest_request", give_request).unwrap();
        linker.func_wrap("wapc", "__guest_response", take_reply).unwrap();
        linker.func_wrap("wapc", "__guest_error", take_reply).unwrap();
        let mut store = Store::new(COMPILED.engine(), Exchange::default());
        let instance = linker.instantiate(&mut store, &COMPILED).unwrap();
        instance.get_typed_func::<(), ()>(&mut store, "wapc_init").unwrap().call(&mut store, ()).unwrap();
        Self { store, instance }
    }

    /// The guest's response, or its error. A trap fails the test.
    pub(crate) fn call(&mut self, operation: &str, payload: &str) -> Result<Json, String> {
        *self.store.data_mut() =
            Exchange { operation: operation.to_owned(), payload: payload.into(), reply: Vec::new() };
        let guest_call = self.instance.get_typed_func::<(u32, u32), u32>(&mut self.store, "__guest_call").unwrap();
        let succeeded = guest_call.call(&mut self.store, (operation.len() as u32, payload.len() as u32)).unwrap() == 1;
        let reply = &self.store.data().reply;
        if succeeded {
            Ok(serde_json::from_slice(reply).unwrap())
        } else {
            Err(String::from_utf8_lossy(reply).into_owned())
        }
    }
}

fn give_request(mut caller: Caller<'_, Exchange>, operation_at: u32, payload_at: u32) {
    let (memory, exchange) = memory(&mut caller).data_and_store_mut(&mut caller);
    memory[operation_at as usize..][..exchange.operation.len()].copy_from_slice(exchange.operation.as_bytes());
    memory[payload_at as usize..][..exchange.payload.len()].copy_from_slice(&exchange.payload);
}

fn take_reply(mut caller: Caller<'_, Exchange>, at: u32, len: u32) {
    let (memory, exchange) = memory(&mut caller).data_and_store_mut(&mut caller);
    exchange.reply = memory[at as usize..][..len as usize].to_vec();
}

fn memory(caller: &mut Caller<'_, Exchange>) -> Memory {
    caller.get_export("memory").unwrap().into_memory().unwrap()
}
