use super::check;

#[test]
fn deployments() {
    let two = "spec: {replicas: 2}, status: {replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2";
    let deadline = two.replace("spec: {", "spec: {progressDeadlineSeconds: 600, ");
    let paused = two.replace("spec: {", "spec: {paused: true, ");
    let table = format!(
        "{two}, <Available=True>}} => Healthy Available Current
        {two}}} => Healthy Available InProgress
        {deadline}, <Available=True Progressing=True/ReplicaSetUpdated>}} => Healthy Available InProgress
        {deadline}, <Available=True Progressing=True/NewReplicaSetAvailable>}} => Healthy Available Current
        {paused}, <Available=True>}} => Suspended Paused Current
        {two}, <Progressing=False/ProgressDeadlineExceeded>}} => Degraded ProgressDeadlineExceeded Failed
        spec: {{replicas: 2}}, status: {{replicas: 2, updatedReplicas: 1}} => Progressing LessUpdated InProgress
        spec: {{replicas: 2}}, status: {{replicas: 3, updatedReplicas: 2}} => Progressing ExtraPods InProgress
        spec: {{replicas: 2}}, status: {{replicas: 2, updatedReplicas: 2}} => Progressing LessAvailable InProgress
        spec: {{replicas: 0}}, status: {{observedGeneration: 1, <Available=True>}} => Healthy Available Current
        spec: {{replicas: two}} => Unknown MalformedSpec InProgress
        spec: {{}} => Progressing NoStatus InProgress"
    );
    check("apps/v1 Deployment", &table);
    check("apps/v1beta2 Deployment", "spec: {} => Unknown UnsupportedVersion InProgress");
}

#[test]
fn stateful_sets() {
    let status = "status: {observedGeneration: 1, replicas: 3, currentRevision: a";
    let rolling = "spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}";
    let (plain, on_delete) = ("spec: {replicas: 3}", "spec: {replicas: 3, updateStrategy: {type: OnDelete}}");
    let table = format!(
        "{plain}, {status}, readyReplicas: 3, currentReplicas: 3, updateRevision: a}} => Healthy Available Current
        {plain}, {status}, readyReplicas: 3, updateRevision: b}} => Progressing RevisionMismatch InProgress
        {rolling}, {status}, readyReplicas: 3, updatedReplicas: 2}} => Healthy Available Current
        {rolling}, {status}, readyReplicas: 3, updatedReplicas: 1}} => Progressing LessUpdated InProgress
        {on_delete}, {status}, readyReplicas: 3, updateRevision: b}} => Healthy Available Current
        {on_delete}, {status}, readyReplicas: 2}} => Progressing LessReady Current
        {plain}, status: {{readyReplicas: 3}} => Progressing LatestGenerationNotObserved InProgress"
    );
    check("apps/v1 StatefulSet", &table);
}

#[test]
fn daemon_sets() {
    let two = "metadata: {generation: 1}, \
        status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 2";
    let table = format!(
        "{two}, updatedNumberScheduled: 2, numberAvailable: 2}} => Healthy Available Current
        {two}, updatedNumberScheduled: 2, numberAvailable: 1}} => Progressing LessAvailable InProgress
        {two}, numberAvailable: 2}} => Progressing LessUpdated InProgress
        spec: {{updateStrategy: {{type: OnDelete}}}}, {two}, numberAvailable: 2}} => Healthy Available InProgress"
    );
    check("apps/v1 DaemonSet", &table);
}

#[test]
fn replica_sets() {
    let one = "spec: {replicas: 1}, status: {replicas: 1, fullyLabeledReplicas: 1, readyReplicas: 1";
    let table = format!(
        "{one}, availableReplicas: 1}} => Healthy Available Current
        {one}}} => Progressing LessAvailable InProgress
        {one}, availableReplicas: 1, <ReplicaFailure=True/FailedCreate>}} => Degraded FailedCreate InProgress"
    );
    check("apps/v1 ReplicaSet", &table);
    check("v1 ReplicationController", &format!("{one}}} => Progressing LessAvailable Current"));
}

#[test]
fn pods() {
    let [always, never] =
        ["Always", "Never"].map(|policy| format!("spec: {{restartPolicy: {policy}}}, status: {{phase"));
    let waits = |reason| format!("[{{name: app, state: {{waiting: {{reason: {reason}}}}}}}]");
    let [looping, pulling] = ["CrashLoopBackOff", "ErrImagePull"].map(waits);
    let killed = "[{name: app, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]";
    let ignoring = "metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: 'true'";
    let unschedulable = "status: {phase: Pending, <PodScheduled=False/Unschedulable>}";
    let table = format!(
        "{always}: Running, <Ready=True>}} => Healthy Ready Current
        {always}: Running, <Ready=False/ContainersNotReady>}} => Progressing ContainersNotReady InProgress
        {always}: Running, containerStatuses: {looping}}} => Degraded CrashLoopBackOff Failed
        {always}: Running, containerStatuses: {killed}}} => Degraded OOMKilled InProgress
        {always}: Pending, containerStatuses: {pulling}}} => Degraded ErrImagePull InProgress
        {always}: Pending, initContainerStatuses: {looping}}} => Progressing CrashLoopBackOff InProgress
        {never}: Running, <Ready=True>}} => Progressing Running Current
        {ignoring}}}}}, {never}: Running, <Ready=True>}} => Healthy Ready Current
        {ignoring}, helm.sh/hook: test}}}}, {never}: Running, <Ready=True>}} => Progressing Running Current
        {ignoring}, argocd.argoproj.io/hook: Skip}}}}, {never}: Running, <Ready=True>}} => Healthy Ready Current
        {never}: Succeeded}} => Healthy Succeeded Current
        {never}: Failed, reason: Evicted}} => Degraded Evicted Current
        {never}: Unknown}} => Unknown UnknownPhase Unknown
        status: {{phase: Running, <Ready=True>}} => Unknown NoRestartPolicy Current
        spec: {{}} => Unknown NoPhase InProgress
        metadata: {{creationTimestamp: '2025-12-31T23:59:46Z'}}, {unschedulable} => Progressing Unschedulable InProgress
        metadata: {{creationTimestamp: '2025-12-31T23:59:45Z'}}, {unschedulable} => Progressing Unschedulable Failed"
    );
    check("v1 Pod", &table);
}

#[test]
fn jobs() {
    check(
        "batch/v1 Job",
        "status: {<Complete=True>} => Healthy Complete Current
        status: {<Failed=True/BackoffLimitExceeded>} => Degraded BackoffLimitExceeded Failed
        status: {startTime: t, <FailureTarget=True/DeadlineExceeded>} => Degraded DeadlineExceeded Current
        spec: {suspend: true}, status: {<Suspended=True/JobSuspended>} => Suspended JobSuspended Current
        status: {startTime: t, active: 1} => Progressing Running Current
        spec: {} => Progressing NoStatus InProgress",
    );
}

#[test]
fn a_false_condition_does_not_end_a_job() {
    check(
        "batch/v1 Job",
        "status: {active: 1, <Suspended=False/JobResumed>} => Progressing Running
        status: {active: 1, <Failed=False Complete=False>} => Progressing Running",
    );
}

#[test]
fn cron_jobs() {
    let late = "lastScheduleTime: '2025-06-01T12:00:00Z', lastSuccessfulTime: '2025-06-01T13:00:00+02:00'";
    let table = format!(
        "status: {{{late}}} => Degraded LastRunFailed Current
        status: {{{late}, active: [{{name: a}}]}} => Healthy Running Current
        spec: {{suspend: true}}, status: {{{late}}} => Healthy Suspended Current
        status: {{lastScheduleTime: '2025-06-01T12:00:00Z'}} => Healthy Scheduled Current
        spec: {{}} => Progressing NoStatus Current"
    );
    check("batch/v1 CronJob", &table);
}

#[test]
fn autoscalers_and_budgets() {
    check(
        "autoscaling/v2 HorizontalPodAutoscaler",
        "status: {<AbleToScale=True/ReadyForNewScale>} => Healthy ReadyForNewScale Current
        status: {<AbleToScale=True ScalingActive=False/InvalidSelector>} => Degraded InvalidSelector Current
        status: {} => Progressing NotAbleToScale Current",
    );
    check(
        "autoscaling/v1 HorizontalPodAutoscaler",
        r#"metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{'}} => Unknown MalformedStatus
        metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"True"}]'}} => Healthy"#,
    );
    check(
        "policy/v1 PodDisruptionBudget",
        "status: {<DisruptionAllowed=False/InsufficientPods>} => Healthy Enforced Current
        status: {<DisruptionAllowed=False/SyncFailed>} => Degraded SyncFailed Current
        status: {} => Progressing NotDisruptionAllowed Current",
    );
}

#[test]
fn networking() {
    check(
        "v1 Service",
        "spec: {type: ClusterIP} => Healthy Exists Current
        spec: {type: LoadBalancer} => Progressing NoAddress InProgress
        spec: {type: LoadBalancer, clusterIP: 10.0.0.1} => Progressing NoAddress Current",
    );
    check(
        "networking.k8s.io/v1 Ingress",
        "status: {loadBalancer: {ingress: [{}]}} => Healthy AddressAssigned Current
        status: {loadBalancer: {}} => Progressing NoAddress Current",
    );
}

#[test]
fn storage() {
    check(
        "v1 PersistentVolumeClaim",
        "status: {phase: Bound} => Healthy Bound Current
        status: {phase: Pending} => Progressing Pending InProgress
        status: {phase: Lost} => Degraded Lost InProgress
        status: {} => Unknown NoPhase InProgress",
    );
    check("v1 PersistentVolume", "status: {phase: Released} => Suspended Released Current");
    check("storage.k8s.io/v1 VolumeAttachment", "status: {attachError: {}} => Degraded AttachmentFailed Current");
}

#[test]
fn extensions_of_the_api() {
    check(
        "apiextensions.k8s.io/v1 CustomResourceDefinition",
        "status: {<NamesAccepted=True Established=True>} => Healthy Established Current
        status: {<NamesAccepted=False/KindConflict>} => Degraded KindConflict Failed
        status: {<Established=True NonStructuralSchema=True/Violations>} => Degraded Violations Current
        status: {<Established=False/Installing>} => Progressing Installing InProgress
        status: {<Established=False/NotAccepted>} => Degraded NotAccepted Failed
        status: {} => Progressing NotEstablished InProgress",
    );
    check(
        "apiregistration.k8s.io/v1 APIService",
        "status: {<Available=True/Passed>} => Healthy Passed Current
        status: {<Available=False/MissingEndpoints>} => Progressing MissingEndpoints Current",
    );
}

#[test]
fn nodes_namespaces_and_signing_requests() {
    check(
        "v1 Node",
        "status: {<DiskPressure=False Ready=True>} => Healthy Ready Current
        status: {<DiskPressure=True Ready=True>} => Degraded DiskPressure Current
        spec: {unschedulable: true}, status: {<Ready=True>} => Suspended Cordoned Current
        status: {<Ready=Unknown/NodeStatusUnknown>} => Unknown NodeStatusUnknown InProgress",
    );
    check("v1 Namespace", "status: {phase: Active} => Healthy Active Current");
    check(
        "certificates.k8s.io/v1 CertificateSigningRequest",
        "status: {<Approved=True>} => Progressing NotIssued Current
        status: {<Denied=True>} => Degraded Denied Current",
    );
}

#[test]
fn kinds_without_a_status_are_healthy() {
    for of_type in
        ["v1 ConfigMap", "v1 Namespace", "rbac.authorization.k8s.io/v1 Role", "storage.k8s.io/v1 StorageClass"]
    {
        check(of_type, "metadata: {generation: 3} => Healthy Exists Current");
    }
    check("a.io/v1 ConfigMap", "metadata: {} => Progressing NoStatus Current");
}
