//! Options cross WIT as JSON text, because a record could never gain a field.

use serde::de::DeserializeOwned;

use super::InputError;

/// Reads a call's options from the JSON text that WIT carries. Empty text or `null` means the defaults.
///
/// # Errors
/// `invalid-options`, if the text is not JSON or holds an option that the call does not have.
pub fn options_from_json<T: DeserializeOwned + Default>(json: &str) -> Result<T, InputError> {
    if json.trim().is_empty() {
        return Ok(T::default());
    }
    serde_json::from_str(json)
        .map(Option::unwrap_or_default)
        .map_err(|error| InputError::new("invalid-options", format!("invalid options: {error}")))
}
