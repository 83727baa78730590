use super::check;

const WIDGET: &str = "example.com/v1 Widget";

#[test]
fn an_overall_condition_is_read_with_its_reason() {
    check(
        WIDGET,
        "status: {<Ready=True>} => Healthy Ready Current
        status: {<Ready=False/NoQuota>} => Degraded NoQuota InProgress
        status: {<Ready=False/Provisioning>} => Progressing Provisioning InProgress
        status: {<Ready=False/ProvisioningFailed>} => Degraded ProvisioningFailed InProgress
        status: {<Ready=False/Paused>} => Suspended Paused InProgress
        status: {<Ready=Unknown/Ready>} => Progressing ReadyUnknown InProgress
        status: {conditions: [{type: Ready, status: 'False', severity: Info}]} => Progressing NotReady InProgress
        status: {conditions: [{type: Ready, status: true}]} => Healthy Ready Unknown",
    );
}

#[test]
fn other_conditions_are_read_by_their_polarity() {
    check(
        WIDGET,
        "status: {<Ready=True Degraded=False NoErrors=True BackupReady=False>} => Healthy Ready
        status: {<Ready=True DiskPressure=True>} => Degraded DiskPressure
        status: {<Ready=True Synced=False/ReconcileError>} => Degraded ReconcileError
        status: {<Ready=False Reconciling=True>} => Progressing Reconciling InProgress
        status: {<Ready=False/NoQuota Reconciling=True/ProgressingWithRetry>} => Degraded NoQuota InProgress
        status: {<Stalled=True/BadInput Reconciling=True>} => Degraded BadInput Failed
        status: {<Available=True Progressing=True/NewReplicaSetAvailable>} => Healthy Available
        status: {<Available=True Progressing=False/DeadlineExceeded>} => Degraded DeadlineExceeded
        status: {<NotReady=True>} => Degraded NotReady
        status: {<DatabaseReady=True CacheReady=True>} => Healthy DatabaseReady
        status: {<DatabaseReady=True CacheReady=False>} => Degraded NotCacheReady
        status: {<DatabaseReady=True CacheReady=Unknown>} => Progressing CacheReadyUnknown
        status: {<Complete=False>} => Progressing NotComplete
        status: {<Complete=True/JobFailed>} => Degraded JobFailed",
    );
}

#[test]
fn nested_conditions_count_where_nothing_sums_them_up() {
    check(
        WIDGET,
        "status: {parents: [{<Accepted=True>}, {<Accepted=True>}]} => Healthy Accepted
        status: {parents: [{<Accepted=False/Pending>}, {<ResolvedRefs=False/NoBackend>}]} => Degraded NoBackend
        status: {<Accepted=True>, zones: {a: {<Programmed=False>}}} => Progressing NotProgrammed
        status: {<Ready=True>, zones: {a: {<Ready=False>}}} => Healthy Ready
        status: {phase: Ready, history: [{<Failed=True>}]} => Healthy Ready",
    );
}

#[test]
fn phases_flags_and_errors() {
    check(
        WIDGET,
        "status: {phase: Running} => Healthy Running Current
        status: {state: CREATE_FAILED} => Degraded CreateFailed Current
        status: {phase: Upgrading, <Ready=True>} => Progressing Upgrading
        status: {phase: Ready, health: red} => Degraded Red
        status: {phase: Unknown} => Unknown Unknown
        status: {phase: Pondering, <CacheReady=True>} => Progressing Pondering
        status: {phase: 'waiting for db-7'} => Progressing Progressing
        status: {syncStatus: {state: error}, lastState: Ready} => Degraded Error
        status: {desiredState: Ready} => Progressing NoSignOfReadiness
        status: {ready: false} => Progressing NotReady
        status: {phase: Ready, errors: [boom]} => Degraded Error
        spec: {suspend: true}, status: {phase: Failed} => Suspended Paused
        spec: {} => Progressing NoStatus Current",
    );
    check("example.com/v1 WidgetBackup", "status: {phase: Running} => Progressing Running");
}

#[test]
fn replica_counters() {
    check(
        WIDGET,
        "spec: {replicas: 3}, status: {readyReplicas: 3} => Healthy Available
        spec: {replicas: 3}, status: {readyReplicas: 2, <Available=True>} => Progressing LessReady
        spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3} => Progressing NoSignOfReadiness",
    );
}
