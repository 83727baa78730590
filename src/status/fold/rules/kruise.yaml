formatVersion: 1
fold:
- group: apps.kruise.io
  kind: CloneSet
  mergeConditions: {}
  fields:
    observedGeneration: {by: generation, default: 0}
    replicas: &count {by: sum, default: 0}
    readyReplicas: *count
    availableReplicas: *count
    updatedReplicas: *count
    updatedReadyReplicas: *count
    expectedUpdatedReplicas: *count
    currentRevision: &text {by: last, default: ""}
    updateRevision: *text
    labelSelector: *text
- group: apps.kruise.io
  version: v1beta1
  kind: StatefulSet
  mergeConditions: {}
  fields:
    observedGeneration: {by: generation, default: 0}
    replicas: *count
    readyReplicas: *count
    availableReplicas: *count
    currentReplicas: *count
    updatedReplicas: *count
    updatedReadyReplicas: *count
    currentRevision: *text
    updateRevision: *text
- group: apps.kruise.io
  version: v1alpha1
  kind: DaemonSet
  mergeConditions: {}
  fields:
    observedGeneration: {by: generation, default: 0}
    currentNumberScheduled: *count
    desiredNumberScheduled: *count
    updatedNumberScheduled: *count
    numberMisscheduled: *count
    numberReady: *count
    numberAvailable: *count
    numberUnavailable: *count
    daemonSetHash: *text
- group: apps.kruise.io
  kind: UnitedDeployment
  mergeConditions: {}
  fields:
    observedGeneration: {by: generation, default: 0}
    replicas: *count
    readyReplicas: *count
    updatedReplicas: *count
    availableReplicas: *count
    unavailableReplicas: *count
    currentRevision: last
- group: apps.kruise.io
  kind: SidecarSet
  fields: {observedGeneration: generation, matchedPods: *count, updatedPods: *count, readyPods: *count}
- group: apps.kruise.io
  kind: BroadcastJob
  deriveConditions:
  - type: Failed
    when: any
    reason: JobFailed
    message: "Job executed failed in member clusters: {clusters}"
    times: []
  - {type: Completed, when: all, condition: Complete, reason: Completed, message: Job completed, times: []}
  fields:
    active: *count
    succeeded: *count
    failed: *count
    desired: *count
    phase: {by: worst, order: [failed, paused, running, completed], ifUnknown: running, default: ""}
- group: apps.kruise.io
  kind: AdvancedCronJob
  fields: {active: concat, type: *text, lastScheduleTime: latest}
