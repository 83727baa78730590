//! A status of the wrong shape.

use super::Health;
use super::reading::Reading;
use crate::object::Node;

/// What every kind shares: the status is a map, and its conditions are a list of maps.
pub(super) fn outline(status: Node<'_>) -> Option<Reading> {
    let conditions = status.get("conditions");
    unless(status.is_map(), status, || "status".to_owned(), "a map")
        .or_else(|| unless(conditions.is_list(), conditions, || "status.conditions".to_owned(), "a list"))
        .or_else(|| {
            let (index, item) = conditions.items().enumerate().find(|(_, item)| !item.is_map())?;
            Some(wrong_type(&format!("status.conditions[{index}]"), "a map", item))
        })
}

/// The first of these fields of `holder`, which is at `path`, that is not a whole number.
pub(super) fn counters(holder: Node<'_>, path: &str, keys: &[&str]) -> Option<Reading> {
    let node =
        holder.members().find(|member| member.is_set() && member.int().is_none() && keys.contains(&member.key()))?;
    Some(wrong_type(&format!("{path}.{}", node.key()), "a whole number", node))
}

/// The first condition whose type, status, reason or message is not a string.
pub(super) fn condition_fields(status: Node<'_>) -> Option<Reading> {
    status.get("conditions").items().enumerate().find_map(|(index, condition)| {
        let mut odd = condition.members().filter(|field| field.is_set() && !field.is_str());
        let field = odd.find(|field| matches!(field.key(), "type" | "status" | "reason" | "message"))?;
        Some(wrong_type(&format!("status.conditions[{index}].{}", field.key()), "a string", field))
    })
}

fn unless(fits: bool, node: Node<'_>, path: impl Fn() -> String, wanted: &str) -> Option<Reading> {
    (node.is_set() && !fits).then(|| wrong_type(&path(), wanted, node))
}

fn wrong_type(path: &str, wanted: &str, node: Node<'_>) -> Reading {
    let found = if node.number().is_some() && node.int().is_none() { "not one" } else { node.value().describe() };
    let cause = if path.starts_with("spec") { "MalformedSpec" } else { "MalformedStatus" };
    Reading::new(Health::Unknown, cause, format!("{path} must be {wanted}, but it is {found}"))
}
