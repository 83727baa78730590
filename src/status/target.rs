//! The object that the member clusters were given: the template itself, or what a federated object wraps.

use std::collections::BTreeMap;

use super::federated;
use super::reports::ClusterReport;
use crate::object::{Node, Tree, Value};

/// A federated object names only its kind, so these fill in for a FederatedTypeConfig that was not supplied.
const API_VERSIONS: [(&str, &[&str]); 6] = [
    (
        "v1",
        &[
            "ConfigMap",
            "Namespace",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "Pod",
            "Secret",
            "Service",
            "ServiceAccount",
        ],
    ),
    ("apps/v1", &["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"]),
    ("batch/v1", &["CronJob", "Job"]),
    ("autoscaling/v2", &["HorizontalPodAutoscaler"]),
    ("networking.k8s.io/v1", &["Ingress", "NetworkPolicy"]),
    ("rbac.authorization.k8s.io/v1", &["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"]),
];

/// Whether `template` wraps the object that clusters get, as a FederatedDeployment wraps a Deployment.
pub(crate) fn is_wrapper(template: Node<'_>) -> bool {
    let spec = template.get("spec");
    template.kind().starts_with("Federated")
        && (template.group() == federated::KUBEFED_TYPES
            || spec.get("template").is_set()
            || spec.get("placement").is_set())
}

pub(crate) fn kind(template: Node<'_>) -> &str {
    template.kind().strip_prefix("Federated").filter(|_| is_wrapper(template)).unwrap_or(template.kind())
}

/// The members' object. It has a status only if the template's own is the folded one.
pub(crate) fn object(template: Node<'_>, configured_api_version: Option<&str>, reports: &[ClusterReport<'_>]) -> Tree {
    let wrapped = template.at("spec.template");
    let mut tree = Tree::copy_of(if is_wrapper(template) && wrapped.is_map() { wrapped } else { template });
    let Some(root) = tree.root().id() else { return tree };
    if federated::is_stored_in(template) {
        tree.retain(root, |member| member.key() != "status");
    }
    if is_wrapper(template) {
        let kind = kind(template);
        let known = API_VERSIONS.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|&(api_version, _)| api_version);
        let mut written =
            reports.iter().map(|report| report.body).chain([wrapped]).filter_map(|it| it.get("apiVersion").str());
        let api_version = configured_api_version.or_else(|| written.next()).or(known).unwrap_or_default();
        tree.insert(root, "apiVersion", Value::Str(api_version));
        tree.insert(root, "kind", Value::Str(kind));
        let metadata = tree.insert(root, "metadata", Value::Map);
        tree.insert(metadata, "generation", template.metadata().get("generation").value());
    }
    tree
}

/// Gives the spec against which to judge a cluster that reported only a status.
pub(crate) struct MemberSpecs<'a> {
    object: Tree,
    replicas: Option<i64>,
    /// KubeFed's overrides of the replica count, by cluster.
    overridden: BTreeMap<&'a str, i64>,
    /// Whether the replicas were shared out among the clusters, not given to each.
    is_divided: bool,
}

impl<'a> MemberSpecs<'a> {
    pub(crate) fn new(template: Node<'a>, target: Node<'_>, reports: &[ClusterReport<'_>]) -> Self {
        let overridden = template.at("spec.overrides").items().filter_map(|entry| {
            let patches = entry.get("clusterOverrides").items();
            let replicas = patches.filter(|patch| patch.get("path").text() == "/spec/replicas").last()?;
            Some((entry.get("clusterName").text(), replicas.get("value").int()?))
        });
        let replicas = target.at("spec.replicas").int();
        let counts = || reports.iter().map(|report| report.replicas.unwrap_or(0));
        // Anything less certain is judged against the whole count, which errs towards Progressing.
        let is_divided = !is_wrapper(template)
            && counts().all(|count| count > 0)
            && Some(counts().fold(0, i64::saturating_add)) == replicas;
        Self { object: Tree::copy_of(target), replicas, overridden: overridden.collect(), is_divided }
    }

    pub(crate) fn of<'s>(&'s mut self, report: &ClusterReport<'s>) -> Node<'s> {
        let body = report.body;
        if report.spec.is_map() && !body.kind().is_empty() && !body.api_version().is_empty() {
            return body;
        }
        let wanted = (report.spec.get("replicas").int())
            .or_else(|| self.overridden.get(report.cluster.as_ref()).copied())
            .or(if self.is_divided { report.replicas } else { self.replicas });
        let spec = self.object.root().get("spec");
        if let Some(id) = spec.id().filter(|_| spec.is_map() && spec.get("replicas").int() != wanted) {
            self.object.insert(id, "replicas", wanted.map_or(Value::Null, Value::Int));
        }
        self.object.root()
    }
}
