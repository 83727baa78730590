//! KubeFed's own objects, as far as the caller supplied them.

use std::collections::BTreeMap;

use crate::object::{Node, Snapshot};

const CORE_GROUP: &str = "core.kubefed.io";

pub(crate) struct Hub<'a> {
    snapshot: &'a Snapshot<'a>,
    /// The registered clusters, by name.
    pub(super) clusters: BTreeMap<&'a str, Node<'a>>,
    pub(super) config: Option<Node<'a>>,
}

impl<'a> Hub<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot<'a>) -> Self {
        let of_kind =
            |kind| snapshot.objects().map(|located| located.object).filter(move |object| object.is(CORE_GROUP, kind));
        let clusters = of_kind("KubeFedCluster").map(|cluster| (cluster.name(), cluster)).collect();
        Self { snapshot, clusters, config: of_kind("KubeFedConfig").last() }
    }

    /// Whether the caller gave the list of clusters. Without it, the reports alone say where the object is.
    pub(crate) fn lists_clusters(&self) -> bool {
        !self.clusters.is_empty()
    }

    /// The `apiVersion` of the objects that `federated` makes in member clusters.
    pub(crate) fn target_api_version(&self, federated: Node<'_>) -> Option<String> {
        self.type_config(federated).map(|config| api_version(config.at("spec.targetType")))
    }

    pub(super) fn type_config(&self, federated: Node<'_>) -> Option<Node<'a>> {
        self.find(|object| {
            let described = object.at("spec.federatedType");
            object.is(CORE_GROUP, "FederatedTypeConfig")
                && federated.is(described.get("group").text(), described.get("kind").text())
        })
    }

    /// Of two that fit, the later.
    pub(super) fn find(&self, fits: impl Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
        self.snapshot.objects().map(|located| located.object).filter(|&object| fits(object)).last()
    }

    pub(super) fn is_ready(&self, cluster: &str) -> bool {
        let is_ready =
            |condition: Node<'_>| condition.get("type").text() == "Ready" && condition.get("status").text() == "True";
        self.clusters.get(cluster).is_some_and(|cluster| cluster.at("status.conditions").items().any(is_ready))
    }

    /// The namespace that KubeFed itself runs in.
    pub(super) fn own_namespace(&self) -> &'a str {
        self.config.or_else(|| self.clusters.values().next().copied()).map_or("", Node::namespace)
    }
}

/// From the `group` and `version` of a type in a FederatedTypeConfig.
pub(super) fn api_version(api_type: Node<'_>) -> String {
    match (api_type.get("group").text(), api_type.get("version").text()) {
        ("", version) => version.to_owned(),
        (group, version) => format!("{group}/{version}"),
    }
}
