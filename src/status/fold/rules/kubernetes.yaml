formatVersion: 1
fold:
# A server refuses more ready replicas than replicas, and so on: hence atLeast.
- group: apps
  kind: Deployment
  keepOtherFields: true
  mergeConditions: {}
  fields:
    observedGeneration: generation
    updatedReplicas: sum
    availableReplicas: sum
    unavailableReplicas: sum
    readyReplicas: {by: sum, atLeast: availableReplicas}
    replicas: {by: sum, atLeast: [readyReplicas, updatedReplicas]}
- group: apps
  kind: ReplicaSet
  keepOtherFields: true
  mergeConditions: {}
  fields:
    observedGeneration: generation
    fullyLabeledReplicas: sum
    availableReplicas: sum
    readyReplicas: {by: sum, atLeast: availableReplicas}
    replicas: {by: sum, default: 0, atLeast: [readyReplicas, fullyLabeledReplicas]}
- group: apps
  kind: StatefulSet
  keepOtherFields: true
  mergeConditions: {}
  fields:
    observedGeneration: generation
    currentReplicas: sum
    updatedReplicas: sum
    availableReplicas: {by: sum, default: 0}
    readyReplicas: {by: sum, atLeast: availableReplicas}
    replicas: {by: sum, default: 0, atLeast: [readyReplicas, currentReplicas, updatedReplicas]}
- group: apps
  kind: DaemonSet
  keepOtherFields: true
  mergeConditions: {}
  fields:
    observedGeneration: generation
    currentNumberScheduled: {by: sum, default: 0}
    desiredNumberScheduled: {by: sum, default: 0}
    numberMisscheduled: {by: sum, default: 0}
    numberReady: {by: sum, default: 0}
    numberAvailable: sum
    numberUnavailable: sum
    updatedNumberScheduled: sum

# Code adds the outcome and the times.
- group: batch
  kind: Job
  # Argo CD reads Suspended=False as finished, so conditions are not merged.
  deriveConditions:
  - type: Suspended
    when: any
    message: "Job suspended in member clusters {clusters}"
    times: [lastProbeTime, lastTransitionTime]
  fields: {active: sum, succeeded: sum, failed: sum}
- group: batch
  kind: CronJob
  fields: {active: concat, lastScheduleTime: latest, lastSuccessfulTime: latest}

# Code adds the addresses.
- group: ""
  kind: Service
  mergeConditions: {}
  fields: {loadBalancer: {by: default, default: {}}}
- group: networking.k8s.io
  kind: Ingress
  fields: {loadBalancer: {by: default, default: {}}}

# Code adds the containers.
- group: ""
  kind: Pod
  mergeConditions: {worseWhenTrue: DisruptionTarget, ifUnknown: {Ready: Unknown, ContainersReady: Unknown}}
  fields:
    phase:
      by: worst
      order: [Failed, Unknown, Pending, Running, Succeeded]
      ifUnknown: Pending
      with: [reason, message]
    qosClass: stored
- group: ""
  kind: PersistentVolume
  fields:
    phase:
      by: worst
      order: [Failed, Pending, Available, Bound, Released]
      ifUnknown: Pending
      with: [reason, message]
    lastPhaseTransitionTime: stored
- group: ""
  kind: PersistentVolumeClaim
  mergeConditions: {worseWhenTrue: [Resizing, ModifyingVolume]}
  fields:
    phase: {by: worst, order: [Lost, Pending, Bound], ifUnknown: Pending, default: Pending}

- group: policy
  kind: PodDisruptionBudget
  # Argo CD reads Unknown as Healthy here.
  mergeConditions: {ifUnknown: {DisruptionAllowed: "False"}}
  fields:
    currentHealthy: {by: sum, default: 0}
    desiredHealthy: {by: sum, default: 0}
    expectedPods: {by: sum, default: 0}
    disruptionsAllowed: {by: sum, default: 0}
    disruptedPods: prefixKeys
- group: autoscaling
  version: v2
  kind: HorizontalPodAutoscaler
  mergeConditions: {worseWhenTrue: ScalingLimited, ifUnknown: {AbleToScale: Unknown, ScalingLimited: Unknown}}
  fields:
    currentReplicas: sum
    desiredReplicas: {by: sum, default: 0}
    currentMetrics: {by: default, default: null}
