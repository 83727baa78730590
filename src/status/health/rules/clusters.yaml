# Clusters, their nodes and their add-ons.
formatVersion: 1
health:
# Cluster API
- group: cluster.x-k8s.io
  kind: MachineHealthCheck
  checks:
  - when: {field: status.currentHealthy, lessThan: status.expectedMachines}
    health: Degraded
    cause: UnhealthyMachines
  - {when: {field: status.expectedMachines, exists: true}, health: Healthy, cause: MachinesHealthy}
- group: cluster.x-k8s.io
  kind: ClusterClass
  checks:
  - {when: {field: status.conditions, exists: false}, health: Healthy, cause: Exists}
- group: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io, "*.cluster.x-k8s.io"]
  checks:
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {condition: Paused, status: true}, health: Suspended}
  - {when: [{condition: Ready, status: false}, {field: status.conditions.*.severity, is: Error}], health: Degraded}
- group: cluster.x-k8s.io
  kind: Cluster
  checks:
  - when:
    - {condition: Ready, status: false}
    - {field: status.conditions.*.severity, is: Warning}
    - {field: spec.paused, isNot: true}
    health: Degraded
- group: controlplane.cluster.x-k8s.io
  checks:
  - when:
    - {condition: Ready, status: false}
    - {field: status.failureMessage, exists: false}
    health: Progressing

- group: core.gardener.cloud
  kind: Shoot
  checks:
  - {when: {field: status.hibernated, is: true}, health: Suspended}
  - {when: {field: [metadata, labels, shoot.gardener.cloud/status], is: unhealthy}, health: Degraded}
  - {when: {field: [metadata, labels, shoot.gardener.cloud/status], is: progressing}, health: Progressing}
  - {when: {field: [metadata, labels, shoot.gardener.cloud/status], is: unknown}, health: Unknown}
  - {when: {field: [metadata, labels, shoot.gardener.cloud/status], is: healthy}, health: Healthy}

# Karpenter
- group: [karpenter.sh, karpenter.k8s.aws, karpenter.azure.com]
  checks:
  - {when: {condition: [Disrupting, DisruptionReason], status: true}, health: Suspended}
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Ready, status: true}, health: Healthy}
  otherwise: Progressing

# Karmada
- group: work.karmada.io
  kind: [ResourceBinding, ClusterResourceBinding]
  checks:
  - {when: {field: status.aggregatedStatus.*.health, is: Unhealthy}, health: Degraded}
  - {when: {field: status.aggregatedStatus.*.applied, isNot: true}, health: Degraded, cause: NotApplied}
  - {when: {condition: [Scheduled, FullyApplied], status: false}, health: Progressing}
  - when:
    - {field: status.schedulerObservedGeneration, lessThan: metadata.generation}
    - {field: status.schedulerObservedGeneration, exists: true}
    health: Progressing
    cause: LatestGenerationNotObserved
  - {when: {condition: FullyApplied, status: true}, health: Healthy}
  otherwise: Progressing
- group: policy.karmada.io
  kind: [PropagationPolicy, ClusterPropagationPolicy, OverridePolicy, ClusterOverridePolicy]
  otherwise: Healthy

# Open Cluster Management
- group: policy.open-cluster-management.io
  kind: [PlacementBinding, PolicyAutomation]
  otherwise: Healthy
- group: policy.open-cluster-management.io
  kind: Policy
  checks:
  - when:
    - {field: status.placement, exists: true}
    - {field: status.compliant, exists: false}
    - {field: status.status, exists: false}
    health: Healthy
    cause: NoClusterSelected
- group: policy.open-cluster-management.io
  kind: OperatorPolicy
  checks:
  - {when: {condition: Compliant, status: true}, health: Healthy}
  - {when: {condition: Compliant, status: false}, health: Degraded}
  otherwise: Progressing
- group: policy.open-cluster-management.io
  checks:
  - when:
    - {field: status.lastEvaluatedGeneration, lessThan: metadata.generation}
    - {field: status.lastEvaluatedGeneration, exists: true}
    health: Progressing
    cause: LatestGenerationNotObserved
  - {when: {field: status.compliant, is: NonCompliant}, health: Degraded}
  - {when: {field: status.compliant, is: Compliant}, health: Healthy}
  otherwise: Progressing

# Operator Lifecycle Manager
- group: operators.coreos.com
  kind: Subscription
  checks:
  - {when: {condition: [CatalogSourcesUnhealthy, "*Failed"], status: true}, health: Degraded}
  - {when: {field: status.state, is: UpgradeFailed}, health: Degraded}
  - {when: {field: status.state, is: AtLatestKnown}, health: Healthy}
  - when: [{condition: InstallPlanPending, reason: RequiresApproval}, {field: status.installedCSV, exists: true}]
    health: Healthy
  - {when: {condition: InstallPlanMissing, status: true}, health: Degraded}
  otherwise: Progressing
- group: operators.coreos.com
  kind: CatalogSource
  checks:
  - {when: {field: status.connectionState.lastObservedState, is: READY}, health: Healthy}
  - {when: {field: status.connectionState.lastObservedState, is: TRANSIENT_FAILURE}, health: Degraded}
- group: operators.coreos.com
  kind: OperatorGroup
  checks:
  - {when: {condition: "*", status: true}, health: Degraded}
  otherwise: Healthy

- group: machineconfiguration.openshift.io
  kind: MachineConfigPool
  checks:
  - {when: {condition: "*Degraded", status: true}, health: Degraded}
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {condition: Updated, status: true}, health: Healthy}
- group: machineconfiguration.openshift.io
  kind: MachineConfig
  otherwise: Healthy
- group: operator.openshift.io
  kind: IngressController
  checks:
  - {when: {condition: Degraded, status: true}, health: Degraded}
  - {when: {condition: Available, status: false}, health: Progressing}
