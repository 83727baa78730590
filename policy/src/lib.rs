//! The core as a Kubewarden policy.

use kubeverdict::{AdmissionSettings, InputError, Source, admit, options_from_json};
use kubewarden_policy_sdk::protocol_version_guest;
use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use kubewarden_policy_sdk::wapc_guest::{CallResult, register_function};
use serde::Deserialize;
use serde_json::value::RawValue;

/// What `kwctl annotate` would add, so that the built module is ready to push.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "in wasm a link section is inert data")]
#[unsafe(link_section = "io.kubewarden.metadata")]
#[used]
static METADATA: [u8; include_bytes!("../metadata.json").len()] = *include_bytes!("../metadata.json");

#[expect(unsafe_code, reason = "the waPC host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

/// Left as text, so that the core reads the object as it does in every other binding.
#[derive(Deserialize)]
struct Payload<'a> {
    #[serde(borrow)]
    request: &'a RawValue,
    settings: Option<&'a RawValue>,
}

fn validate(payload: &[u8]) -> CallResult {
    let Payload { request, settings } = serde_json::from_slice(payload)?;
    let settings = read_settings(settings.map_or("", RawValue::get))?;
    let admission = admit(&Source::new("request", request.get()), &settings)?;
    Ok(serde_json::to_vec(&ValidationResponse {
        accepted: admission.refusal.is_none(),
        code: admission.refusal.is_some().then_some(400),
        message: admission.refusal,
        warnings: Some(admission.warnings).filter(|warnings| !warnings.is_empty()),
        mutated_object: None,
        audit_annotations: None,
    })?)
}

fn validate_settings(payload: &[u8]) -> CallResult {
    let fault = read_settings(&String::from_utf8_lossy(payload)).err();
    let response = SettingsValidationResponse { valid: fault.is_none(), message: fault.map(|error| error.to_string()) };
    Ok(serde_json::to_vec(&response)?)
}

fn read_settings(json: &str) -> Result<AdmissionSettings, InputError> {
    let settings: AdmissionSettings = options_from_json(json)?;
    settings.validate().map(|()| settings)
}
