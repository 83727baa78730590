//! Where a Pod may run: selectors, affinity, tolerations and spreading.

use crate::object::{Cause, Node, Selector};
use crate::validate::rules::{Rules, Seen};
use crate::validate::{labels, names};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check(spec: Node<'_>, rules: &mut Rules<'_>) {
    labels::check_labels(spec.get("nodeSelector"), rules);
    check_tolerations(spec.get("tolerations"), rules);
    check_spread(spec.get("topologySpreadConstraints"), rules);
    for affinity in spec.get("affinity").members() {
        let is_for_nodes = affinity.key() == "nodeAffinity";
        if is_for_nodes {
            check_node_selector(affinity.get(REQUIRED), rules);
        }
        affinity.get(REQUIRED).items().for_each(|term| check_pod_term(term, rules));
        for preference in affinity.get(PREFERRED).items() {
            rules.range(preference.get("weight"), 1..=100);
            if is_for_nodes {
                check_node_term(preference.get("preference"), rules);
            } else {
                check_pod_term(preference.get("podAffinityTerm"), rules);
            }
        }
    }
    let mut seen = Seen::default();
    for gate in spec.get("schedulingGates").items() {
        let name = gate.get("name").text();
        rules.outcome(gate, name, names::qualified_name(name));
        if !seen.insert(name) {
            rules.duplicate(gate, name);
        }
    }
}

pub(crate) fn check_node_selector(selector: Node<'_>, rules: &mut Rules<'_>) {
    rules.require_all(selector, "nodeSelectorTerms");
    for term in selector.get("nodeSelectorTerms").items() {
        check_node_term(term, rules);
        // A mere preference may name a value that no label can have.
        for expression in term.get("matchExpressions").items() {
            rules.each(expression.get("values"), names::label_value);
        }
    }
}

fn check_node_term(term: Node<'_>, rules: &mut Rules<'_>) {
    for expression in term.get("matchExpressions").items() {
        rules.choice_as(expression.get("operator"), "In|NotIn|Exists|DoesNotExist|Gt|Lt", Cause::Invalid);
        labels::check_operands(expression, rules);
        rules.syntax(expression.get("key"), names::qualified_name);
    }
    for field in term.get("matchFields").items() {
        let (operator, values) = (field.get("operator"), field.get("values"));
        rules.choice_as(operator, "In|NotIn", Cause::Invalid);
        if operator.is_one_of("In|NotIn") && values.len() != 1 {
            rules.missing(values, "must be a single node's name");
        }
        rules.choice_as(field.get("key"), "metadata.name", Cause::Invalid);
        rules.each(values, names::dns_subdomain);
    }
}

fn check_pod_term(term: Node<'_>, rules: &mut Rules<'_>) {
    labels::check_selector(term.get("labelSelector"), rules);
    labels::check_selector(term.get("namespaceSelector"), rules);
    for namespace in term.get("namespaces").items() {
        rules.as_field(namespace, term, ".namespace", |rules| rules.syntax(namespace, names::dns_label));
    }
    check_label_keys(term, rules);
    let mismatched: Seen<_> = term.get("mismatchLabelKeys").items().map(Node::text).collect();
    for key in term.get("matchLabelKeys").items().filter(|key| mismatched.contains(&key.text())) {
        rules.invalid(key, "is also in mismatchLabelKeys");
    }
    rules.required(term.get("topologyKey"), names::qualified_name);
}

/// The server adds a new Pod's own labels to selectors that ask for them, and refuses a key that is then there twice.
pub(super) fn check_merged_keys(pod: Node<'_>, rules: &mut Rules<'_>) {
    let (spec, label_of) = (pod.get("spec"), pod.metadata().get("labels").lookup());
    let affinities = spec.get("affinity").members().flat_map(|affinity| {
        affinity.get(REQUIRED).items().chain(affinity.get(PREFERRED).items().map(|it| it.get("podAffinityTerm")))
    });
    for term in affinities.chain(spec.get("topologySpreadConstraints").items()) {
        let Ok(selector) = Selector::read(term.get("labelSelector")) else { continue };
        let selected: Seen<_> = selector.terms().map(|(_, key, _)| key).collect();
        for (index, key) in term.get("matchLabelKeys").items().enumerate() {
            if selected.contains(&key.text()) && label_of(key.text()).exists() {
                rules.invalid(key, "is also in labelSelector").under(term, &format!("[{index}]"));
            }
        }
    }
}

fn check_label_keys(term: Node<'_>, rules: &mut Rules<'_>) {
    for keys in [term.get("matchLabelKeys"), term.get("mismatchLabelKeys")].into_iter().filter(|it| it.is_given()) {
        if !term.get("labelSelector").is_set() {
            rules.forbidden(keys, "needs a labelSelector");
        }
        rules.each(keys, names::qualified_name);
    }
}

pub(crate) fn check_tolerations(tolerations: Node<'_>, rules: &mut Rules<'_>) {
    for toleration in tolerations.items() {
        let [key, operator, value, effect] = ["key", "operator", "value", "effect"].map(|key| toleration.get(key));
        rules.optional(key, names::qualified_name);
        if !key.is_given() && operator.text() != "Exists" {
            rules.invalid(operator, "must be Exists when there is no key");
        }
        if toleration.get("tolerationSeconds").is_set() && effect.text() != "NoExecute" {
            rules.invalid(effect, "must be NoExecute when tolerationSeconds is set");
        }
        rules.choice(operator, "|Equal|Exists");
        rules.choice(effect, "|NoSchedule|PreferNoSchedule|NoExecute");
        rules.as_field(value, toleration, ".operator", |rules| match operator.text() {
            "" | "Equal" => rules.optional(value, names::label_value),
            "Exists" => rules.exclude(toleration, "value", Cause::Invalid, "must be empty when operator is Exists"),
            _ => {}
        });
    }
}

fn check_spread(constraints: Node<'_>, rules: &mut Rules<'_>) {
    let mut later = Seen::default();
    // The server blames the earlier of two that are alike.
    for constraint in constraints.items().collect::<Vec<_>>().into_iter().rev() {
        let action = constraint.get("whenUnsatisfiable");
        rules.at_least(constraint, "maxSkew|minDomains", 1);
        rules.require(constraint.get("topologyKey"));
        rules.choice_as(action, "DoNotSchedule|ScheduleAnyway", Cause::NotSupported);
        if !later.insert((constraint.get("topologyKey").text(), action.text())) {
            rules
                .refuse(constraint, Cause::Duplicate, "has the topologyKey and whenUnsatisfiable of another")
                .under(constraint, ".{topologyKey, whenUnsatisfiable}");
        }
        if action.text() != "DoNotSchedule" {
            rules.exclude(constraint, "minDomains", Cause::Invalid, "needs whenUnsatisfiable: DoNotSchedule");
        }
        rules.choice(constraint.get("nodeAffinityPolicy"), "Honor|Ignore");
        rules.choice(constraint.get("nodeTaintsPolicy"), "Honor|Ignore");
        check_label_keys(constraint, rules);
        labels::check_selector(constraint.get("labelSelector"), rules);
    }
}
