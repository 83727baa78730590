# Kinds whose status can express a failing member.
expressive:
- kind: apps/v1/Deployment
  spec: {replicas: 2}
  statuses:
  - &two {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2,
      updatedReadyReplicas: 2}
  - {<<: *two, conditions: [Available=True, Progressing=True=NewReplicaSetAvailable]}
  - {<<: *two, conditions: [Available=True, Progressing=False=ProgressDeadlineExceeded]}
  - {observedGeneration: 1, conditions: [Available=False, Progressing=False=Other]}
  - &malformed {observedGeneration: 1, replicas: two}
- kind: apps/v1/ReplicaSet
  spec: {replicas: 2}
  statuses: [*two, *malformed, {<<: *two, conditions: [ReplicaFailure=True]}, {conditions: [ReplicaFailure=False]}]
- kind: apps/v1/StatefulSet
  spec: {replicas: 2}
  statuses: [*two, *malformed, {observedGeneration: 1, replicas: 2}]
- kind: apps/v1/DaemonSet
  spec: {}
  statuses: &daemons
  - {observedGeneration: 1, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}
  - {observedGeneration: 1, desiredNumberScheduled: 2}
  - {observedGeneration: 1, numberAvailable: two}
- kind: batch/v1/Job
  spec: {}
  statuses:
  - {succeeded: 1, conditions: [Complete=True]}
  - {succeeded: one, conditions: [Complete=True]}
  - {active: 1, startTime: "2026-01-01T00:00:00Z", conditions: [Suspended=False]}
  - {conditions: [Suspended=True]}
  - {conditions: [FailureTarget=True]}
  - {failed: 1, conditions: [Failed=True]}
- kind: v1/Pod
  spec: {restartPolicy: Always}
  statuses: &pods
  - {phase: Running, conditions: [Ready=True]}
  - {phase: Running, conditions: [Ready=True], containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]}
  - {phase: Running, containerStatuses: [{name: a, lastState: {terminated: {exitCode: 1}}}]}
  - {phase: Succeeded, conditions: [Ready=False], containerStatuses: [{name: a, state: {terminated: {}}}]}
  - {phase: Failed}
  - {phase: Unknown}
  - {}
- kind: v1/PersistentVolume
  spec: {}
  statuses: [{phase: Bound}, {phase: Available}, {phase: Released}, {phase: Failed}, {phase: Odd}, {}]
- kind: v1/PersistentVolumeClaim
  spec: {}
  statuses: [{phase: Bound}, {phase: Pending}, {phase: Lost}, {phase: Odd}, {}]
- kind: policy/v1/PodDisruptionBudget
  spec: {}
  statuses:
  - {conditions: [DisruptionAllowed=True=SufficientPods]}
  - {conditions: [DisruptionAllowed=False=InsufficientPods]}
  - {conditions: [DisruptionAllowed=False=InsufficientPods], expectedPods: many}
  - {conditions: [DisruptionAllowed=False=SyncFailed]}
  - {}
- kind: autoscaling/v2/HorizontalPodAutoscaler
  spec: {}
  statuses:
  - {conditions: [AbleToScale=True, ScalingActive=True, ScalingLimited=False]}
  - {conditions: [AbleToScale=True, ScalingActive=False=ScalingDisabled, ScalingLimited=True]}
  - {conditions: [AbleToScale=True, ScalingActive=False=FailedGetResourceMetric]}
  - {conditions: [AbleToScale=False=FailedGetScale]}
  - {}
- kind: apps.kruise.io/v1alpha1/CloneSet
  spec: {replicas: 2}
  statuses: &kruise [*two, {<<: *two, conditions: [FailedScale=True]}, {observedGeneration: 1, replicas: 2}]
- {kind: apps.kruise.io/v1beta1/StatefulSet, spec: {replicas: 2}, statuses: *kruise}
- {kind: apps.kruise.io/v1alpha1/UnitedDeployment, spec: {replicas: 2}, statuses: *kruise}
- {kind: apps.kruise.io/v1alpha1/DaemonSet, spec: {}, statuses: *daemons}
- kind: apps.kruise.io/v1alpha1/BroadcastJob
  spec: {}
  statuses:
  - {phase: completed, conditions: [Complete=True]}
  - {phase: failed, conditions: [Failed=True]}
  - {phase: running}
- kind: helm.toolkit.fluxcd.io/v2/HelmRelease
  spec: {}
  statuses: &ready
  - {observedGeneration: 1, conditions: [Ready=True]}
  - {observedGeneration: 1, conditions: [Ready=False=Failed, Stalled=True]}
  - {observedGeneration: -1, conditions: [Ready=Unknown, Reconciling=True]}
  - {observedGeneration: 1, conditions: [FetchFailed=True]}
  - {}
- {kind: kustomize.toolkit.fluxcd.io/v1/Kustomization, spec: {}, statuses: *ready}
- {kind: source.toolkit.fluxcd.io/v1/GitRepository, spec: {}, statuses: *ready}
- {kind: source.toolkit.fluxcd.io/v1/Bucket, spec: {}, statuses: *ready}
- {kind: source.toolkit.fluxcd.io/v1/HelmChart, spec: {}, statuses: *ready}
- {kind: kyverno.io/v1/Policy, spec: {}, statuses: *ready}
- {kind: ray.io/v1/RayService, spec: {}, statuses: *ready}
- kind: kubeflow.org/v1/TFJob
  spec: {}
  statuses: &training [{conditions: [Succeeded=True]}, {conditions: [Running=True]}, {conditions: [Failed=True]}, {}]
- {kind: kubeflow.org/v1/PyTorchJob, spec: {}, statuses: *training}
- {kind: kubeflow.org/v2beta1/MPIJob, spec: {}, statuses: *training}
- kind: kubeflow.org/v1/Notebook
  spec: {}
  statuses:
  - {containerState: {running: {}}, conditions: [Ready=True]}
  - {containerState: {running: {}}, conditions: [Ready=False]}
  - {containerState: {terminated: {}}, conditions: [Ready=False]}
  - {containerState: {}}
- kind: ray.io/v1/RayCluster
  spec: {}
  statuses:
  - {observedGeneration: 1, state: ready, conditions: [HeadPodReady=True]}
  - {observedGeneration: 1, state: ready, conditions: [HeadPodReady=True, RayClusterReplicaFailure=True]}
  - {observedGeneration: 1, state: failed}
- kind: ray.io/v1/RayJob
  spec: {}
  statuses:
  - {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete}
  - {jobStatus: FAILED, jobDeploymentStatus: Failed}
  - {jobStatus: RUNNING, jobDeploymentStatus: Running}
  - {jobDeploymentStatus: ValidationFailed}
- kind: sparkoperator.k8s.io/v1beta2/SparkApplication
  spec: {}
  statuses:
  - {applicationState: {state: RUNNING}, executorState: {a: RUNNING}}
  - {applicationState: {state: COMPLETED}}
  - {applicationState: {state: FAILED}}
  - {applicationState: {state: UNKNOWN}}
- kind: flink.apache.org/v1beta1/FlinkDeployment
  spec: {}
  statuses:
  - {observedGeneration: 1, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}
  - {observedGeneration: 1, jobManagerDeploymentStatus: READY, jobStatus: {state: FAILED}}
  - {observedGeneration: 1, jobManagerDeploymentStatus: ERROR}
- kind: batch.volcano.sh/v1alpha1/Job
  spec: {}
  statuses: [{state: {phase: Completed}}, {state: {phase: Running}}, {state: {phase: Failed}}, {}]

others:
- {kind: v1/Pod, spec: {restartPolicy: Never}, statuses: *pods}
- kind: batch/v1/CronJob
  spec: {}
  statuses: &cron [{active: [{name: a}]}, {lastScheduleTime: "2026-01-01T00:00:00Z"}]
- {kind: apps.kruise.io/v1alpha1/AdvancedCronJob, spec: {}, statuses: *cron}
- {kind: apps.kruise.io/v1alpha1/SidecarSet, spec: {}, statuses: [{observedGeneration: 1, matchedPods: 2}, {}]}
- kind: v1/Service
  spec: {type: LoadBalancer}
  statuses: &addresses [{loadBalancer: {ingress: [{ip: 192.0.2.1}]}, conditions: [Ready=True]}, {loadBalancer: {}}]
- {kind: networking.k8s.io/v1/Ingress, spec: {}, statuses: *addresses}
