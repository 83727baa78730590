//! The core for JavaScript. `js/src` wraps these exports in the package's own API.

use kubeverdict::{InputError, options_from_json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const JSON: &str = r#"
/** A JSON value. An integer beyond `Number.MAX_SAFE_INTEGER` is a `bigint`, so that it stays exact. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

/** A JSON object. */
export interface JsonObject {
    [key: string]: Json;
}
"#;

#[wasm_bindgen(js_name = judgeHealth, unchecked_return_type = "ObjectHealth[]")]
pub fn judge_health(#[wasm_bindgen(unchecked_param_type = "HealthRequest")] request: JsValue, options: &str) -> Thrown {
    ask(kubeverdict::judge_health, request, options)
}

#[wasm_bindgen(unchecked_return_type = "Placement")]
pub fn place(#[wasm_bindgen(unchecked_param_type = "PlacementRequest")] request: JsValue, options: &str) -> Thrown {
    ask(kubeverdict::place, request, options)
}

#[wasm_bindgen(unchecked_return_type = "Merged")]
pub fn merge(#[wasm_bindgen(unchecked_param_type = "MergeRequest")] request: JsValue, options: &str) -> Thrown {
    ask(kubeverdict::merge, request, options)
}

#[wasm_bindgen(unchecked_return_type = "Plan")]
pub fn plan(#[wasm_bindgen(unchecked_param_type = "PlanRequest")] request: JsValue, options: &str) -> Thrown {
    ask(kubeverdict::plan, request, options)
}

#[wasm_bindgen(js_name = nextNamespacePass, unchecked_return_type = "NamespacePass")]
pub fn next_namespace_pass(
    #[wasm_bindgen(unchecked_param_type = "NamespaceRequest")] request: JsValue,
    options: &str,
) -> Thrown {
    ask(kubeverdict::next_namespace_pass, request, options)
}

#[wasm_bindgen(js_name = explainNamespace, unchecked_return_type = "Explanation")]
pub fn explain_namespace(
    #[wasm_bindgen(unchecked_param_type = "NamespaceRequest")] request: JsValue,
    options: &str,
) -> Thrown {
    ask(kubeverdict::explain_namespace, request, options)
}

#[wasm_bindgen(js_name = nextTeardownStep, unchecked_return_type = "TeardownStep")]
pub fn next_teardown_step(
    #[wasm_bindgen(unchecked_param_type = "NamespaceRequest")] request: JsValue,
    options: &str,
) -> Thrown {
    ask(kubeverdict::next_teardown_step, request, options)
}

#[wasm_bindgen]
pub struct Checker(kubeverdict::Checker);

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "CheckerSetup")] setup: JsValue, options: &str) -> Thrown<Self> {
        call(kubeverdict::Checker::new, setup, options).map(Self)
    }

    #[wasm_bindgen(unchecked_return_type = "Judgement[]")]
    pub fn check(&self, #[wasm_bindgen(unchecked_param_type = "Source")] source: JsValue) -> Thrown {
        to_js(&self.0.check(&serde_wasm_bindgen::from_value(source)?))
    }
}

/// The error is an `InputError` as a plain object, or an `Error` for an argument of the wrong type.
type Thrown<T = JsValue> = Result<T, JsValue>;

type Function<Request, Options, Answer> = fn(&Request, &Options) -> Result<Answer, InputError>;

fn ask<Request, Options, Answer>(
    function: Function<Request, Options, Answer>,
    request: JsValue,
    options: &str,
) -> Thrown
where
    Request: DeserializeOwned,
    Options: DeserializeOwned + Default,
    Answer: Serialize,
{
    to_js(&call(function, request, options)?)
}

fn call<Request, Options, Answer>(
    function: Function<Request, Options, Answer>,
    request: JsValue,
    options: &str,
) -> Thrown<Answer>
where
    Request: DeserializeOwned,
    Options: DeserializeOwned + Default,
{
    let request = serde_wasm_bindgen::from_value(request)?;
    let answer = options_from_json(options).and_then(|options| function(&request, &options));
    answer.map_err(|error| to_js(&error).unwrap_or_else(|failure| failure))
}

/// Maps stay `Map`s here, because assigning a user's key such as `__proto__` to an object would lose it.
fn to_js(answer: &impl Serialize) -> Thrown {
    Ok(answer.serialize(&Serializer::new().serialize_missing_as_null(true))?)
}
