//! Amounts of resources: what containers ask for, and the quotas and ranges that bound it.

use super::Change;
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Quantity};
use crate::validate::rules::{Rules, Seen, is_among};
use crate::validate::{labels, names};

const COUNTS: &str = "pods|resourcequotas|services|replicationcontrollers|secrets|configmaps|persistentvolumeclaims|\
                      services.nodeports|services.loadbalancers";
const COMPUTE: &str = "cpu|memory|requests.cpu|requests.memory|limits.cpu|limits.memory";
const STORAGE: &str = "ephemeral-storage|requests.ephemeral-storage|limits.ephemeral-storage|requests.storage";
const SCOPES: &str =
    "Terminating|NotTerminating|BestEffort|NotBestEffort|PriorityClass|CrossNamespacePodAffinity|VolumeAttributesClass";

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.")
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn can_overcommit(name: &str) -> bool {
    (!name.contains('/') || name.contains("kubernetes.io/")) && !is_huge_pages(name)
}

pub(super) fn container_resource(name: &str) -> Result<(), String> {
    names::qualified_name(name)?;
    let is_known = is_among(name, "cpu|memory|ephemeral-storage") || is_huge_pages(name);
    names::require(
        is_known || name.contains("kubernetes.io/") || is_extended(name),
        "must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu",
    )
}

fn quota_resource(name: &str) -> Result<(), String> {
    names::qualified_name(name)?;
    let is_known = [COUNTS, COMPUTE, STORAGE].iter().any(|words| is_among(name, words));
    names::require(
        is_known || name.contains('/') || is_huge_pages(name.strip_prefix("requests.").unwrap_or(name)),
        "must be a standard resource such as requests.cpu, or have a prefix as in count/jobs.batch",
    )
}

/// Each key must pass `check_name`, and each amount must suit its resource.
fn check_amounts(amounts: Node<'_>, check_name: names::Check, rules: &mut Rules<'_>) {
    for amount in amounts.members() {
        rules.as_key(amount, |rules| {
            rules.outcome(amount, amount.key(), check_name(amount.key()));
            check_not_negative(amount, rules);
            let is_count = is_extended(amount.key()) || is_among(amount.key(), COUNTS);
            if is_count && amount.quantity().is_some_and(|quantity| !quantity.to_thousandths().is_whole()) {
                rules.invalid(amount, "must be a whole number");
            }
        });
    }
}

pub(super) fn check_not_negative(amount: Node<'_>, rules: &mut Rules<'_>) {
    if amount.quantity().is_some_and(|quantity| quantity < Quantity::ZERO) {
        rules.invalid(amount, "cannot be negative");
    }
}

fn stored(amount: Node<'_>) -> Option<Quantity> {
    amount.quantity().map(Quantity::to_thousandths)
}

/// `claims` are the names of the Pod's resource claims. Upstream: `ValidateContainerResourceRequirements`.
pub(super) fn check_container_resources(resources: Node<'_>, claims: &Seen<&str>, rules: &mut Rules<'_>) {
    check_requirements(resources, container_resource, rules);
    let mut seen = Seen::default();
    for claim in resources.get("claims").items() {
        let (name, request) = (claim.get("name").text(), claim.get("request"));
        rules.optional(request, names::dns_label);
        if name.is_empty() {
            rules.missing(claim, "needs a name");
        } else if !seen.insert((name, request.text())) {
            rules.duplicate(claim, name);
        } else if !claims.contains(&name) {
            rules.reject(claim, Cause::NotFound, "not-found", format!("resourceClaims has no entry {}", quoted(name)));
        }
    }
}

fn check_requirements(resources: Node<'_>, check_name: names::Check, rules: &mut Rules<'_>) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    check_amounts(limits, check_name, rules);
    check_amounts(requests, check_name, rules);
    let limit_of = limits.lookup();
    for request in requests.members() {
        let is_exact = !can_overcommit(request.key());
        let draft = match (stored(request), stored(limit_of(request.key()))) {
            (Some(asked), Some(limit)) if is_exact && asked != limit => rules.invalid(request, "must equal its limit"),
            (Some(asked), Some(limit)) if asked > limit => rules.invalid(request, "is requested above its limit"),
            (_, None) if is_exact => {
                rules.missing(request, "needs a limit equal to its request").under(resources, ".limits");
                continue;
            }
            _ => continue,
        };
        draft.under(requests, "");
    }
    let all = || limits.members().chain(requests.members());
    for pages in all().filter(|amount| is_huge_pages(amount.key())) {
        let size = pages.key().strip_prefix("hugepages-").and_then(Quantity::parse);
        let size = size.filter(|size| *size > Quantity::ZERO && size.is_whole());
        if size.zip(pages.quantity()).is_none_or(|(size, amount)| amount.billionths() % size.billionths() != 0) {
            rules.as_key(pages, |rules| _ = rules.invalid(pages, "must be a whole number of pages"));
        }
    }
    // A whole Pod takes what it lacks from its containers.
    let is_of_container = resources.parent().parent().is_list();
    if is_of_container
        && all().any(|amount| is_huge_pages(amount.key()))
        && !all().any(|amount| is_among(amount.key(), "cpu|memory"))
    {
        rules.forbidden(resources, "needs cpu or memory beside huge pages");
    }
}

/// The resources of a Pod as a whole, and its overhead.
pub(super) fn check_pod_resources(spec: Node<'_>, rules: &mut Rules<'_>) {
    let (resources, overhead) = (spec.get("resources"), spec.get("overhead"));
    check_overhead(overhead, overhead, rules);
    if resources.is_empty() {
        return;
    }
    let pod_resource = |name: &str| {
        names::require(is_among(name, "cpu|memory") || is_huge_pages(name), "must be cpu, memory or hugepages-SIZE")
    };
    check_requirements(resources, pod_resource, rules);
    rules.exclude(resources, "claims", Cause::Forbidden, "belong to containers");
    for name in ["cpu", "memory"] {
        let (request, limit) = (resources.get("requests").get(name), resources.get("limits").get(name));
        let mut total = Quantity::ZERO;
        for (index, container) in spec.get("containers").items().enumerate() {
            total = total.plus(container.at("resources.requests").get(name).quantity().unwrap_or_default());
            let own = container.at("resources.limits").get(name);
            if own.quantity().zip(limit.quantity()).is_some_and(|(own, limit)| own > limit) {
                rules
                    .invalid(own, "is above the Pod's limit")
                    .under(resources, &format!(".containers[{index}][{name}].limits"));
            }
        }
        let is_defaulted = !request.is_set() && spec.parent().kind() == "Pod";
        if is_defaulted && limit.quantity().is_some_and(|limit| limit < total) {
            rules
                .invalid(limit, "is limited to less than the containers request together")
                .under(resources, ".requests");
        }
        if request.quantity().is_some_and(|request| request < total) {
            rules.as_key(request, |rules| _ = rules.invalid(request, "is less than the containers request together"));
        }
    }
}

/// The server reads an overhead as if it were the limits of `owner`.
pub(super) fn check_overhead(amounts: Node<'_>, owner: Node<'_>, rules: &mut Rules<'_>) {
    rules.as_field(amounts, owner, ".limits", |rules| check_amounts(amounts, container_resource, rules));
}

pub(super) fn check_quota(change: Change<'_>, rules: &mut Rules<'_>) {
    let spec = change.spec();
    let (hard, scopes, expressions) = (spec.get("hard"), spec.get("scopes"), spec.at("scopeSelector.matchExpressions"));
    check_amounts(hard, quota_resource, rules);
    check_scopes(scopes.items(), hard, (scopes, ""), rules);
    check_scopes(expressions.items().map(|it| it.get("scopeName")), hard, (expressions, ".scopeName"), rules);
    for expression in expressions.items() {
        let is_valued = expression.get("scopeName").is_one_of("PriorityClass|VolumeAttributesClass");
        rules.as_field(expression, expressions, "", |rules| {
            let operators = if is_valued { "In|NotIn|Exists|DoesNotExist" } else { "Exists" };
            rules.choice_as(expression.get("operator"), operators, Cause::Invalid);
            labels::check_operands(expression, rules);
        });
    }
    if let Some(old) = change.old_spec() {
        let sorted =
            |scopes: Node<'_>| std::collections::BTreeSet::from_iter(scopes.items().map(|it| it.text().to_owned()));
        if sorted(scopes) != sorted(old.get("scopes")) {
            rules.changed(scopes, scopes, Cause::Invalid);
        }
    }
}

/// `blamed` is the list that holds the scopes, and what the server adds to its path.
fn check_scopes<'a>(
    scopes: impl Iterator<Item = Node<'a>>,
    hard: Node<'_>,
    blamed: (Node<'_>, &str),
    rules: &mut Rules<'_>,
) {
    let mut seen = Seen::default();
    for scope in scopes.filter(|scope| seen.insert(scope.text())) {
        rules.as_field(scope, blamed.0, blamed.1, |rules| rules.choice_as(scope, SCOPES, Cause::Invalid));
        let is_tracked = |name: &str| match scope.text() {
            "BestEffort" => name == "pods",
            "VolumeAttributesClass" => is_among(name, "persistentvolumeclaims|requests.storage"),
            _ => name == "pods" || is_among(name, COMPUTE),
        };
        let is_untracked = |name: &str| !name.contains('/') && quota_resource(name).is_ok() && !is_tracked(name);
        if scope.is_one_of(SCOPES)
            && let Some(amount) = hard.members().find(|amount| is_untracked(amount.key()))
        {
            rules.invalid(scope, &format!("does not apply to {}", quoted(amount.key()))).under(blamed.0, "");
        }
    }
    for (one, other) in [("BestEffort", "NotBestEffort"), ("Terminating", "NotTerminating")] {
        if seen.contains(&one) && seen.contains(&other) {
            rules.invalid(blamed.0, &format!("cannot have both {one} and {other}"));
        }
    }
}

pub(super) fn check_limit_range(change: Change<'_>, rules: &mut Rules<'_>) {
    let limits = change.spec().get("limits");
    rules.unique(limits.items().map(|limit| limit.get("type")));
    for limit in limits.items() {
        let kind = limit.get("type");
        if kind.text().contains('/') {
            rules.syntax(kind, names::qualified_name);
        } else {
            rules.choice_as(kind, "Pod|Container|PersistentVolumeClaim", Cause::Invalid);
        }
        for amount in limit.members().flat_map(Node::members) {
            let outcome = match amount.key() {
                name if kind.is_one_of("Pod|Container") => container_resource(name),
                "storage" => Ok(()),
                name => quota_resource(name),
            };
            rules.as_key(amount, |rules| rules.outcome(amount, amount.key(), outcome));
        }
        for defaults in [limit.get("default"), limit.get("defaultRequest")] {
            if kind.text() == "Pod" && !defaults.is_empty() {
                rules.forbidden(defaults, "is for containers, not for Pods");
            }
        }
        if kind.text() == "PersistentVolumeClaim"
            && !limit.at("min.storage").is_set()
            && !limit.at("max.storage").is_set()
        {
            rules.missing(limit, "needs min.storage or max.storage").under(limit, ".limits");
        }
        check_bounds(limit, rules);
    }
}

fn check_bounds(limit: Node<'_>, rules: &mut Rules<'_>) {
    use std::cmp::Ordering::{Greater, Less};
    // The field at fault, how it compares, and with what.
    let faults = [
        ("min", Greater, "max"),
        ("defaultRequest", Less, "min"),
        ("defaultRequest", Greater, "max"),
        ("defaultRequest", Greater, "default"),
        ("default", Less, "min"),
        ("default", Greater, "max"),
    ];
    for (key, order, bound) in faults {
        let bound_of = limit.get(bound).lookup();
        for amount in limit.get(key).members() {
            let Some(found) = amount.quantity().zip(bound_of(amount.key()).quantity()).map(|it| it.0.cmp(&it.1)) else {
                continue;
            };
            if found == order || bound == "default" && found.is_ne() && !can_overcommit(amount.key()) {
                let predicate = format!("has a {key} {} its {bound}", if found == Less { "below" } else { "above" });
                rules.as_key(amount, |rules| _ = rules.invalid(amount, &predicate));
            }
        }
    }
    let (min_of, max_of) = (limit.get("min").lookup(), limit.get("max").lookup());
    for ratio in limit.get("maxLimitRequestRatio").members() {
        let size = |node: Node<'_>| node.quantity().map(|quantity| quantity.billionths() as f64 / 1e9);
        let widest = size(max_of(ratio.key())).zip(size(min_of(ratio.key()))).map(|(max, min)| max / min);
        if size(ratio).is_some_and(|ratio| ratio < 1.0 || widest.is_some_and(|widest| ratio > widest)) {
            rules.as_key(ratio, |rules| _ = rules.invalid(ratio, "must have a ratio from 1 to max divided by min"));
        }
    }
}
