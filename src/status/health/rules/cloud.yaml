# Resources outside the cluster.
formatVersion: 1
health:
# Crossplane
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage, Composition, CompositionRevision,
    ControllerConfig, DeploymentRuntimeConfig, EnvironmentConfig, ImageConfig, StoreConfig]
  checks:
  - {when: {field: status.conditions, exists: false}, health: Healthy, cause: Exists}
- group: pkg.crossplane.io
  kind: [Provider, Configuration, Function]
  checks:
  - {when: {condition: [Installed, Healthy], status: false}, health: Degraded}
  - {when: [{condition: Healthy, status: true}, {condition: Installed, status: true}], health: Healthy}
  otherwise: Progressing
- group: ["*.crossplane.io", "*.upbound.io"]
  checks:
  - {when: {condition: Synced, reason: ReconcilePaused}, health: Suspended}
  - {when: {condition: [Synced, LastAsyncOperation, Healthy, RevisionHealthy], status: false}, health: Degraded}
  - {when: {condition: Ready, status: [false, Unknown]}, health: Progressing}
  - when: {condition: [Ready, Healthy, Offered, Established, ValidPipeline, RevisionHealthy], status: true}
    health: Healthy
  - {when: {condition: Ready, under: status.conditionedStatus, status: true}, health: Healthy}
  otherwise: Progressing

# AWS Controllers for Kubernetes
- group: "*.services.k8s.aws"
  checks:
  - {when: {condition: ACK.Terminal, status: true}, health: Degraded, cause: Terminal}
  - {when: {condition: [Ready, ACK.ResourceSynced], status: [false, Unknown]}, health: Progressing}
  - {when: {condition: [Ready, ACK.ResourceSynced], status: true}, health: Healthy}
  otherwise: Progressing

# Config Connector
- group: "*.cnrm.cloud.google.com"
  checks:
  - {when: {condition: Ready, reason: DependencyNotReady}, health: Suspended}

- group: iammanager.keikoproj.io
  checks:
  - {when: {field: status.state, is: [PolicyNotAllowed, RolesMaxLimitReached, RoleNameNotAvailable]}, health: Degraded}

- group: tower.ansible.com
  kind: [AnsibleJob, AnsibleWorkflow]
  checks:
  - {when: {field: status.ansibleJobResult.status, is: successful}, health: Healthy}
  - {when: {field: status.ansibleJobResult.status, is: [failed, error, canceled]}, health: Degraded}
  - {when: {field: status.ansibleJobResult.status, is: [new, pending, waiting, running]}, health: Progressing}

# 3scale
- group: capabilities.3scale.net
  checks:
  - {when: {condition: [Failed, Invalid, Orphan], status: true}, health: Degraded}
  - {when: {condition: Waiting, status: true}, health: Suspended}
  - {when: {condition: Synced, status: false}, health: Progressing}
- group: apps.3scale.net
  kind: APIManager
  checks:
  - {when: {condition: Available, status: false, reason: MissingWatchedSecrets}, health: Degraded}
  - {when: {condition: Available, status: false}, health: Progressing}
