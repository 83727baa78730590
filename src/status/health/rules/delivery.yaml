# Continuous delivery and pipelines.
formatVersion: 1
health:
# Argo
- group: argoproj.io
  kind: Application
  checks:
  - {when: {condition: "*Error"}, health: Degraded, cause: Error}
  - {when: {field: status.health.status, is: Healthy}, health: Healthy}
  - {when: {field: status.health.status, is: Suspended}, health: Suspended}
  - {when: {field: status.health.status, is: Missing}, health: Missing}
  - {when: {field: status.health.status, is: Degraded}, health: Degraded}
  - {when: {field: status.health.status, is: Unknown}, health: Unknown}
  otherwise: Progressing
- group: argoproj.io
  kind: ApplicationSet
  checks:
  - {when: {condition: ErrorOccurred, status: true}, health: Degraded}
  - {when: {condition: ResourcesUpToDate, status: false}, health: Degraded}
  - {when: {condition: RolloutProgressing, status: true}, health: Progressing}
  - {when: {condition: ResourcesUpToDate, status: true}, health: Healthy}
  otherwise: Progressing
- group: argoproj.io
  kind: Rollout
  checks:
  - {when: {field: status, exists: false}, health: Progressing}
  - when:
    - field: status.workloadObservedGeneration
      differsFrom: [metadata, annotations, rollout.argoproj.io/workload-generation]
    - {field: spec.workloadRef, exists: true}
    - {field: metadata.annotations, exists: true}
    health: Progressing
    cause: LatestGenerationNotObserved
  - {when: {field: status.phase, is: Healthy}, health: Healthy}
  - {when: {field: status.phase, is: Paused}, health: Suspended}
  - {when: {field: status.phase, is: Progressing}, health: Progressing}
  - {when: {field: status.phase, is: Degraded}, health: Degraded}
  # Releases before 1.0 have no phase.
  - {when: {condition: InvalidSpec}, health: Degraded}
  - {when: {condition: Progressing, reason: [RolloutAborted, ProgressDeadlineExceeded]}, health: Degraded}
  - {when: {field: status.pauseConditions, exists: true}, health: Suspended, cause: Paused}
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {field: status.currentPodHash, exists: false}, health: Progressing}
  - {when: {field: status.updatedReplicas, lessThan: spec.replicas}, health: Progressing, cause: LessUpdated}
  - when: [{field: status.updatedReplicas, exists: false}, {field: spec.replicas, exists: false}]
    health: Progressing
    cause: LessUpdated
  - when: {field: status.availableReplicas, lessThan: status.updatedReplicas}
    health: Progressing
    cause: LessAvailable
  - when: [{field: status.stableRS, differsFrom: status.currentPodHash}, {field: status.stableRS, exists: true}]
    health: Progressing
  - when:
    - {field: status.blueGreen.activeSelector, differsFrom: status.currentPodHash}
    - {field: spec.strategy.blueGreen, exists: true}
    health: Progressing
  - {when: {field: spec.strategy.blueGreen, exists: true}, health: Healthy, cause: Available}
  - {when: {field: status.updatedReplicas, lessThan: status.replicas}, health: Progressing, cause: ExtraPods}
  - when: [{field: status.canary.stableRS, differsFrom: status.currentPodHash}, {field: status.stableRS, exists: false}]
    health: Progressing
  otherwise: Healthy
- group: argoproj.io
  kind: [Workflow, AnalysisRun, Experiment]
  checks:
  - {when: {field: status.phase, exists: false}, health: Progressing}
  - {when: {field: status.phase, is: [Pending, Running]}, health: Progressing}
  - {when: {field: status.phase, is: [Succeeded, Successful]}, health: Healthy}
  - {when: {field: status.phase, is: [Failed, Error]}, health: Degraded}
  - {when: {field: status.phase, is: "*"}, health: Unknown}
- group: argoproj.io
  kind: CronWorkflow
  checks:
  - {when: {condition: [SpecError, SubmissionError], status: true}, health: Degraded}
  - {when: {field: spec.suspend, is: true}, health: Suspended}
  otherwise: Healthy
- group: argoproj.io
  kind: [AppProject, AnalysisTemplate, ClusterAnalysisTemplate, WorkflowTemplate, ClusterWorkflowTemplate,
    WorkflowEventBinding]
  otherwise: Healthy

# GitOps Promoter
- group: promoter.argoproj.io
  kind: ArgoCDCommitStatus
  checks:
  - when: [{field: status.applicationsSelected, exists: false}, {condition: Ready, status: true}]
    health: Degraded
- group: promoter.argoproj.io
  checks:
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Ready, status: Unknown}, health: Progressing}
  - {when: {field: status.environments.*.phase, is: failure}, health: Degraded}
  - {when: {field: status.environments.*.phase, is: pending}, health: Progressing}
  - {when: {field: status.active.dry.sha, differsFrom: status.proposed.dry.sha}, health: Progressing, cause: Promoting}
  - when: {field: status.environments.*.active.dry.sha, differsFrom: status.environments.*.proposed.dry.sha}
    health: Progressing
    cause: Promoting
  - {when: {condition: Ready, status: true}, health: Healthy}
  otherwise: Progressing

# Flux
- group: source.toolkit.fluxcd.io
  kind: HelmRepository
  checks:
  - {when: [{field: spec.type, is: oci}, {field: spec.suspend, isNot: true}], health: Healthy, cause: Exists}
- group: notification.toolkit.fluxcd.io
  kind: [Alert, Provider]
  checks:
  - when: [{field: status.conditions, exists: false}, {field: spec.suspend, isNot: true}]
    health: Healthy
    cause: Exists
- group: "*.toolkit.fluxcd.io"
  checks:
  - {when: {field: spec.suspend, is: true}, health: Suspended}
  - {when: {condition: Ready, status: false, reason: Progressing}, health: Progressing}
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Ready, status: true}, health: Healthy}

- group: flagger.app
  kind: Canary
  checks:
  - {when: {field: spec.suspend, is: true}, health: Suspended}
  - {when: {field: status.phase, is: [Initialized, Succeeded]}, health: Healthy}
  - {when: {field: status.phase, is: Failed}, health: Degraded}
  - {when: {field: status.phase, is: [Waiting, WaitingPromotion]}, health: Suspended}
  otherwise: Progressing
- group: flagger.app
  kind: [MetricTemplate, AlertProvider]
  otherwise: Healthy

- group: rollouts.kruise.io
  kind: Rollout
  checks:
  - {when: {field: spec.strategy.paused, is: true}, health: Suspended}
  - {when: {field: status.*.currentStepState, is: StepPaused}, health: Suspended}

# Tekton
- group: tekton.dev
  kind: [PipelineRun, TaskRun, CustomRun]
  checks:
  - {when: {condition: Succeeded, status: false}, health: Degraded}
  - {when: {condition: Succeeded, status: true}, health: Healthy}
  otherwise: Progressing
- group: [tekton.dev, triggers.tekton.dev]
  kind: [Pipeline, Task, ClusterTask, StepAction, Trigger, TriggerBinding, ClusterTriggerBinding, TriggerTemplate]
  otherwise: Healthy

# Keptn
- group: metrics.keptn.sh
  kind: KeptnMetric
  checks:
  - when: [{field: status.value, exists: true}, {field: status.errMsg, exists: false}]
    health: Healthy
    cause: Measured
- group: metrics.keptn.sh
  kind: Analysis
  checks:
  - {when: {field: status.pass, is: true}, health: Healthy}
  - {when: {field: status.warning, is: true}, health: Healthy}
  - {when: {field: status.state, is: Completed}, health: Degraded, cause: NotPassed}
