formatVersion: 1
fold:
# Kubeflow
- group: kubeflow.org
  kind: TFJob
  deriveConditions:
  - {type: Failed, when: any, reason: TFJobFailed, message: "TFJob executed failed in member clusters: {clusters}"}
  - {type: Succeeded, when: all, reason: Completed, message: TFJob completed successfully}
  fields: &training
    replicaStatuses.*.active: sum
    replicaStatuses.*.succeeded: sum
    replicaStatuses.*.failed: sum
    startTime: earliest
    completionTime: {by: latest, onlyWhen: Succeeded}
    lastReconcileTime: latest
- group: kubeflow.org
  kind: PyTorchJob
  deriveConditions:
  - {type: Created, when: any, message: PyTorchJob is created., times: &times [lastTransitionTime, lastUpdateTime]}
  - {type: Running, when: any, message: PyTorchJob is running., times: *times}
  - {type: Restarting, when: any, times: *times}
  - {type: Suspended, when: any, times: *times}
  - {type: Succeeded, when: all, message: PyTorchJob is successfully completed., times: *times}
  - {type: Failed, when: any, message: "PyTorchJob executed failed in member clusters: {clusters}", times: *times}
  fields: *training
- group: kubeflow.org
  kind: MPIJob
  copySingle: true
  deriveConditions:
  - {type: Created, when: any, times: *times}
  - {type: Running, when: any, times: *times}
  - {type: Restarting, when: any, times: *times}
  - {type: Suspended, when: any, times: *times}
  - {type: Succeeded, when: all, times: *times}
  - {type: Failed, when: any, times: *times}
  fields:
    replicaStatuses.*.active: &count {by: sum, default: 0}
    replicaStatuses.*.succeeded: *count
    replicaStatuses.*.failed: *count
    startTime: earliest
    completionTime: {by: latest, onlyWhen: [Succeeded, Failed]}
    lastReconcileTime: latest
- group: kubeflow.org
  kind: Notebook
  copySingle: true
  deriveConditions:
  - type: Failed
    when: notAll
    field: containerState.running
    reason: NotebookFailed
    message: "Notebook executed failed in member clusters: {clusters}"
    times: [lastProbeTime, lastTransitionTime]
  - type: Ready
    when: all
    field: containerState.running
    message: All notebooks are ready
    times: [lastProbeTime, lastTransitionTime]
  fields:
    readyReplicas: *count
    containerState:
      by: worst
      order: [terminated, waiting, running]
      ifUnknown: {waiting: {}}
      # A Pod has no container state until it has a node.
      ifMissing: {waiting: {reason: Unschedulable}}
      default: {}
    containerState.running.startedAt: {by: latest, onlyWhen: Ready}

# KubeRay
- group: ray.io
  kind: RayCluster
  copySingle: true
  mergeConditions: {ifUnknown: {HeadPodReady: Unknown, RayClusterProvisioned: Unknown}}
  fields:
    observedGeneration: &generation {by: generation, default: 0}
    readyWorkerReplicas: *count
    availableWorkerReplicas: *count
    desiredWorkerReplicas: *count
    minWorkerReplicas: *count
    maxWorkerReplicas: *count
    desiredCPU: &quantity {by: sumQuantities, default: "0"}
    desiredGPU: *quantity
    desiredTPU: *quantity
    desiredMemory: *quantity
    endpoints: first
    head: first
    lastUpdateTime: latest
    state:
      by: worst
      order: [failed, unhealthy, suspended, "", ready]
      ifUnknown: ""
      with: [reason, stateTransitionTimes]
- group: ray.io
  kind: RayJob
  copySingle: true
  fields:
    jobStatus: {by: worst, order: [FAILED, STOPPED, PENDING, RUNNING, SUCCEEDED], ifUnknown: PENDING}
    jobDeploymentStatus:
      by: worst
      order: [Failed, ValidationFailed, Retrying, Suspending, Suspended, Initializing, Waiting, Running, Complete]
      ifUnknown: Initializing
      with: [reason, message]
- group: ray.io
  kind: RayService
  copySingle: true
  mergeConditions: {}
  fields:
    observedGeneration: *generation
    numServeEndpoints: *count
    lastUpdateTime: latest
    serviceStatus: {by: worst, order: ["", Running], ifUnknown: ""}
    activeServiceStatus: leastHealthy
    pendingServiceStatus: first

- group: sparkoperator.k8s.io
  kind: SparkApplication
  copySingle: true
  fields:
    applicationState.state:
      by: worst
      order: [FAILED, SUBMISSION_FAILED, FAILING, INVALIDATING, UNKNOWN, PENDING_RERUN, SUBMITTED, RESUMING, SUSPENDING,
        SUSPENDED, SUCCEEDING, RUNNING, COMPLETED]
      ifUnknown: UNKNOWN
      ifMissing: SUBMITTED
      with: errorMessage
    executorState.*: last
    executionAttempts: *count
    submissionAttempts: *count
    lastSubmissionAttemptTime: latest
    terminationTime: latest

- group: flink.apache.org
  kind: FlinkDeployment
  fields:
    observedGeneration: *generation
    clusterInfo: leastHealthy
    error: leastHealthy
    jobManagerDeploymentStatus: leastHealthy
    jobStatus: {by: leastHealthy, omitEmpty: true}
    lifecycleState: leastHealthy
    reconciliationStatus: leastHealthy
    taskManager: leastHealthy

- group: batch.volcano.sh
  kind: Job
  fields:
    state.phase:
      by: worst
      order: [Failed, Aborted, Aborting, Terminated, Terminating, Restarting, Pending, Running, Completing, Completed]
      ifUnknown: Pending
      with: [reason, message, lastTransitionTime]
    # These are the history of the phase, and have no type.
    conditions: concat
    minAvailable: sum
    pending: sum
    running: sum
    succeeded: sum
    failed: sum
    terminating: sum
    unknown: sum
    retryCount: sum
    taskStatusCount.*.phase.*: sum
    controlledResources.*: last
    version: max
    runningDuration: longest
