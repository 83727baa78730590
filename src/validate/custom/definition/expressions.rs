//! The entries of `x-kubernetes-validations`.

use std::collections::BTreeSet;

use super::super::exposure::type_of;
use super::super::field_path::Target;
use super::super::prepare::weight;
use super::super::schema::{Expression, RULES, Rule};
use super::structural::Site;
use crate::object::{Cause, Node};
use crate::validate::cel::{Fault, Type};
use crate::validate::meter::Meter;
use crate::validate::rules::Rules;

/// Every rule and message expression in or below `node`.
pub(super) fn texts(node: Node<'_>) -> BTreeSet<&str> {
    let (mut texts, mut pending) = (BTreeSet::new(), vec![node]);
    while let Some(node) = pending.pop() {
        pending.extend(node.children());
        texts.extend(node.str().filter(|_| matches!(node.key(), "rule" | "messageExpression")).map(str::trim));
    }
    texts
}

pub(super) fn check(site: Site<'_>, meter: &mut Meter, rules: &mut Rules<'_>) {
    if site.schema.rules.is_empty() {
        return;
    }
    if site.schema.wanted.is_none() {
        rules.invalid(site.node.get(RULES), "needs a schema that has a type");
    }
    let this = meter.bytes(weight(site.node), 1).ok().and_then(|()| type_of(site.schema)).unwrap_or(Type::Dyn);
    for (entry, rule) in site.node.get(RULES).items().zip(&site.schema.rules) {
        check_fields(entry, rule, site, rules);
        let old = if rule.has_optional_old_self { Type::of("optional", [this.clone()]) } else { this.clone() };
        for (key, expression, wanted) in
            [("rule", &rule.test, "bool"), ("messageExpression", &rule.message_expression, "string")]
        {
            if !expression.text.is_empty() {
                check_expression(entry.get(key), expression, [&this, &old], wanted, site, rules);
            }
        }
        match rule.test.program().map(|program| program.uses_old_self) {
            Ok(true) if !site.is_correlatable => {
                rules
                    .invalid(entry.get("rule"), "cannot use oldSelf inside a list whose items have no keys")
                    .help("give the list x-kubernetes-list-type: map, or move the rule up to the list");
            }
            Ok(false) if entry.get("optionalOldSelf").is_set() => {
                rules.invalid(entry.get("optionalOldSelf"), "needs a rule that uses oldSelf");
            }
            _ => {}
        }
    }
}

fn check_fields(entry: Node<'_>, rule: &Rule, site: Site<'_>, rules: &mut Rules<'_>) {
    let (message, computed, path) = (entry.get("message"), entry.get("messageExpression"), entry.get("fieldPath"));
    if rule.test.text.is_empty() {
        rules.missing(entry.get("rule"), "is required");
    } else if message.is_given() && (rule.message.is_empty() || rule.message.contains(['\n', '\r'])) {
        rules.invalid(message, "must be one line of text");
    } else if rule.test.text.contains(['\n', '\r']) && rule.message.is_empty() {
        rules.missing(message, "is required for a rule of several lines");
    }
    if computed.is_given() && rule.message_expression.text.is_empty() {
        rules.missing(computed, "cannot be blank");
    }
    rules.choice(entry.get("reason"), "FieldValueDuplicate|FieldValueForbidden|FieldValueInvalid|FieldValueRequired");
    if (Target { path: String::new(), node: Node::absent(), schema: site.schema }).follow(path.text()).is_none() {
        rules.invalid(path, "must lead to a field of the schema, as in .a.b or ['a']");
    }
}

fn check_expression(
    node: Node<'_>,
    expression: &Expression,
    [this, old]: [&Type; 2],
    wanted: &str,
    site: Site<'_>,
    rules: &mut Rules<'_>,
) {
    let fault = match expression.program() {
        Ok(program) => match program.check_types(this.clone(), old.clone()) {
            Ok(found) if found.may_be(wanted) => return,
            Ok(found) => format!("it must give a {wanted}, not {found}"),
            Err(fault) => fault,
        },
        Err(Fault::Invalid(fault)) if !site.stored_rules.contains(expression.text.as_str()) => fault.clone(),
        // A stored rule may use functions that a new one may not yet.
        Err(fault) => {
            rules.report.unchecked(node, format!("this expression, because {fault}"));
            return;
        }
    };
    rules.reject(node, Cause::Invalid, "invalid-rule", format!("{} does not compile: {fault}", node.key()));
}
