# Things that run, and what scales them.
formatVersion: 1
health:
# OpenKruise
- group: [apps.kruise.io, game.kruise.io]
  kind: [CloneSet, StatefulSet, GameServerSet, DaemonSet]
  checks:
  - {when: {field: spec.updateStrategy.paused, is: true}, health: Suspended}
  - {when: {field: spec.updateStrategy.rollingUpdate.paused, is: true}, health: Suspended}
  - {when: {field: status.observedGeneration, exists: false}, health: Progressing, cause: NoStatus}
  # A partition holds the rest of the rollout back until someone lowers it.
  - when:
    - {field: status.updatedReplicas, lessThan: status.replicas}
    - {field: spec.updateStrategy.partition, exists: true}
    - {field: spec.updateStrategy.partition, isNot: [0, 0%]}
    health: Suspended
    cause: Partitioned
  - when:
    - {field: status.updatedReplicas, lessThan: status.replicas}
    - {field: spec.updateStrategy.rollingUpdate.partition, exists: true}
    - {field: spec.updateStrategy.rollingUpdate.partition, isNot: 0}
    health: Suspended
    cause: Partitioned
  - when:
    - {field: status.updatedNumberScheduled, lessThan: status.desiredNumberScheduled}
    - {field: spec.updateStrategy.rollingUpdate.partition, exists: true}
    - {field: spec.updateStrategy.rollingUpdate.partition, isNot: 0}
    health: Suspended
    cause: Partitioned
  - {when: {condition: Failed*, status: true}, health: Degraded}
  - {when: {field: status.updatedReadyReplicas, lessThan: spec.replicas}, health: Progressing, cause: LessReady}
  - when: {field: status.updatedNumberScheduled, lessThan: status.desiredNumberScheduled}
    health: Progressing
    cause: LessUpdated
  - when: {field: status.numberAvailable, lessThan: status.desiredNumberScheduled}
    health: Progressing
    cause: LessAvailable
  otherwise: Healthy
- group: apps.kruise.io
  kind: AdvancedCronJob
  checks:
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {field: status.active, exists: true}, health: Progressing}
  - {when: {field: status.lastScheduleTime, exists: true}, health: Healthy, cause: Scheduled}
- group: game.kruise.io
  kind: GameServer
  checks:
  - {when: {field: status.currentState, is: [Creating, Updating, PreUpdate, Deleting, PreDelete]}, health: Progressing}
  - {when: {condition: "*", under: status.podStatus, status: false}, health: Degraded}
  - {when: {condition: "*Normal", status: false}, health: Degraded}

- group: apps.openshift.io
  kind: DeploymentConfig
  checks:
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {condition: Progressing, status: false}, health: Degraded}
- group: image.openshift.io
  kind: ImageStream
  checks:
  - {when: {condition: ImportSuccess, under: status.tags.*, status: false}, health: Degraded}
  otherwise: Healthy
- group: [build.openshift.io, security.openshift.io, template.openshift.io]
  kind: [BuildConfig, SecurityContextConstraints, Template]
  otherwise: Healthy

# Autoscalers
- group: keda.sh
  kind: ScaledJob
  checks:
  - {when: {condition: Ready, status: Unknown}, health: Degraded}
- group: keda.sh
  kind: [ScaledObject, ScaledJob]
  checks:
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Fallback, status: true}, health: Degraded}
- group: keda.sh
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  otherwise: Healthy
- group: autoscaling.k8s.io
  kind: VerticalPodAutoscaler
  checks:
  - {when: {condition: [ConfigUnsupported, NoPodsMatched], status: true}, health: Degraded}
  - {when: {condition: RecommendationProvided, status: true}, health: Healthy}

# Knative says Unknown while it works, so False is a failure.
- group: [serving.knative.dev, eventing.knative.dev, messaging.knative.dev, sources.knative.dev]
  checks:
  - {when: {condition: "*Ready", status: false}, health: Degraded}
  - {when: {condition: "*Ready", status: Unknown}, health: Progressing}
- group: operator.knative.dev
  checks:
  - {when: {condition: Ready, status: false, reason: Error}, health: Degraded}
  - {when: {condition: Ready, status: false}, health: Progressing}
- group: serving.kserve.io
  kind: InferenceService
  checks:
  - {when: {condition: Stopped, status: true}, health: Suspended}
  - {when: {field: status.modelStatus.transitionStatus, is: [BlockedByFailedLoad, InvalidSpec]}, health: Degraded}
  - {when: {field: status.modelStatus.transitionStatus, is: InProgress}, health: Progressing}
- group: serving.kserve.io
  kind: [ServingRuntime, ClusterServingRuntime, ClusterStorageContainer]
  otherwise: Healthy
- group: openfaas.com
  kind: Function
  checks:
  - when:
    - {condition: Healthy, status: false}
    - {condition: Ready, status: true}
    - {field: status.replicas, exists: false}
    health: Suspended
    cause: ScaledToZero

# KubeVirt
- group: kubevirt.io
  kind: VirtualMachine
  checks:
  - {when: {field: status.printableStatus, is: [Stopped, Paused]}, health: Suspended}
  - {when: {field: status.printableStatus, is: [Err*, "*Error", "*BackOff"]}, health: Degraded}
  - when: {field: status.printableStatus, is: [Provisioning, Starting, Stopping, Migrating, Terminating, Waiting*]}
    health: Progressing
- group: kubevirt.io
  kind: VirtualMachineInstance
  checks:
  - {when: {field: status.phase, is: Succeeded}, health: Suspended, cause: Stopped}
  - {when: {field: status.phase, is: [Pending, Scheduling, Scheduled]}, health: Progressing}

# Batch and machine learning
- group: [kubeflow.org, trainer.kubeflow.org, jobset.x-k8s.io]
  kind: [Experiment, Trial, TFJob, PyTorchJob, MPIJob, XGBoostJob, PaddleJob, JAXJob, TrainJob, JobSet]
  checks:
  - {when: {condition: [Failed, MetricsUnavailable], status: true}, health: Degraded}
  - {when: {condition: [Succeeded, Complete, Completed, EarlyStopped], status: true}, health: Healthy}
  - {when: {condition: Suspended, status: true}, health: Suspended}
  - {when: {condition: Running, status: true}, health: Progressing, cause: Running}
  otherwise: Progressing
- group: kueue.x-k8s.io
  kind: [ResourceFlavor, WorkloadPriorityClass, Topology]
  otherwise: Healthy
- group: ray.io
  kind: RayJob
  checks:
  - {when: {field: status.jobStatus, is: FAILED}, health: Degraded}
  - {when: {field: status.jobStatus, is: SUCCEEDED}, health: Healthy}
