//! What is known about kinds without a cluster to ask.

pub(super) const ADMISSION: &str = "admissionregistration.k8s.io";
pub(super) const CERT_MANAGER: &str = "cert-manager.io";
pub(super) const EXTENSIONS: &str = "apiextensions.k8s.io";
pub(super) const NETWORKING: &str = "networking.k8s.io";
pub(super) const RBAC: &str = "rbac.authorization.k8s.io";
pub(super) const STORAGE: &str = "storage.k8s.io";

/// Whether a CRD or an aggregated server, and not Kubernetes itself, serves this group.
pub(crate) fn is_custom(group: &str) -> bool {
    const BUILT_IN: &str = "admissionregistration apiextensions apiregistration authentication authorization \
        certificates coordination discovery events flowcontrol.apiserver internal.apiserver networking node \
        rbac.authorization resource scheduling storage storagemigration";
    group.contains('.') && group.strip_suffix(".k8s.io").is_none_or(|stem| position(BUILT_IN, stem).is_none())
}

/// For a built-in kind.
pub(super) fn is_cluster_scoped(kind: &str) -> bool {
    kind.ends_with("Class")
        || kind.starts_with("Cluster")
        || kind.starts_with("Mutating")
        || kind.starts_with("Validating")
        || matches!(
            kind,
            "APIService"
                | "CSIDriver"
                | "CSINode"
                | "CertificateSigningRequest"
                | "CustomResourceDefinition"
                | "DeviceTaintRule"
                | "FlowSchema"
                | "IPAddress"
                | "Namespace"
                | "Node"
                | "PersistentVolume"
                | "PodSecurityPolicy"
                | "PriorityLevelConfiguration"
                | "ResourceSlice"
                | "ServiceCIDR"
                | "StorageVersion"
                | "StorageVersionMigration"
                | "VolumeAttachment"
        )
}

/// Roughly how much a kind builds on others. When edges conflict, this chooses the object that stops waiting.
pub(super) fn height(group: &str, kind: &str) -> i32 {
    match kind {
        "ClusterIssuer" | "Issuer" if group == CERT_MANAGER => 2,
        "Certificate" if group == CERT_MANAGER => 3,
        _ if is_custom(group) => 8,
        "Namespace" | "CustomResourceDefinition" => 0,
        "ServiceAccount" | "Role" | "ClusterRole" | "StorageClass" => 1,
        "PersistentVolumeClaim" => 3,
        "Pod" => 4,
        "ReplicaSet" | "Job" => 5,
        "CronJob" | "DaemonSet" | "Deployment" | "ReplicationController" | "StatefulSet" => 6,
        "APIService" | "HorizontalPodAutoscaler" | "Ingress" => 7,
        _ if kind.ends_with("WebhookConfiguration") => 7,
        _ if kind.ends_with("AdmissionPolicy") => 9,
        _ if kind.ends_with("AdmissionPolicyBinding") => 10,
        _ => 2,
    }
}

/// The place of `word` in a list that is separated by spaces.
pub(super) fn position(words: &str, word: &str) -> Option<usize> {
    words.split(' ').position(|listed| listed == word)
}
