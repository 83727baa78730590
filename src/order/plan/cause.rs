//! Why one object goes before another.

/// How hard an edge holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    /// The API server refuses any other order.
    Required,
    /// An annotation asks for it.
    Declared,
    /// Any other order is slower or less safe.
    Preferred,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Namespace,
    Crd,
    DependsOn,
    ApplyTimeMutation,
    ChangeRule,
    Hook,
    SyncWave,
    ServiceAccount,
    Role,
    RoleBinding,
    ConfigMap,
    Secret,
    Claim,
    Volume,
    Class,
    /// Its holder is accepted, and starts, without the target.
    Reference,
    Service,
    Limits,
    NetworkPolicy,
    /// A policy that does not select a workload may still let its traffic through.
    NetworkPeer,
    /// From a webhook configuration or an APIService to what serves it.
    Backend,
    /// From a custom resource to a webhook configuration that matches it.
    Webhook,
    /// From a custom resource to the workloads behind that webhook.
    Admission,
    ApiService,
    Policy,
    Parameters,
    Operator,
    Owner,
}

impl Cause {
    pub(super) fn strength(self) -> Strength {
        match self {
            Self::Namespace | Self::Crd => Strength::Required,
            Self::DependsOn | Self::ApplyTimeMutation | Self::ChangeRule | Self::Hook | Self::SyncWave => {
                Strength::Declared
            }
            _ => Strength::Preferred,
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Namespace => "namespace",
            Self::Crd => "crd",
            Self::DependsOn => "depends-on",
            Self::ApplyTimeMutation => "apply-time-mutation",
            Self::ChangeRule => "change-rule",
            Self::Hook => "hook",
            Self::SyncWave => "sync-wave",
            Self::ServiceAccount => "service-account",
            Self::Role => "role",
            Self::RoleBinding => "role-binding",
            Self::ConfigMap => "config-map",
            Self::Secret => "secret",
            Self::Claim => "claim",
            Self::Volume => "volume",
            Self::Class => "class",
            Self::Reference => "reference",
            Self::Service => "service",
            Self::Limits => "limits",
            Self::NetworkPolicy => "network-policy",
            Self::NetworkPeer => "network-peer",
            Self::Backend => "backend",
            Self::Webhook => "webhook",
            Self::Admission => "admission",
            Self::ApiService => "api-service",
            Self::Policy => "policy",
            Self::Parameters => "parameters",
            Self::Operator => "operator",
            Self::Owner => "owner",
        }
    }
}

impl Strength {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Declared => "declared",
            Self::Preferred => "preferred",
        }
    }
}
