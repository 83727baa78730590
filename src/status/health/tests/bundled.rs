use super::check;

#[test]
fn a_helm_release_may_have_passed_its_tests_too() {
    check("helm.toolkit.fluxcd.io/v2 HelmRelease", "status: {<Ready=True Released=True TestSuccess=True>} => Healthy");
}

#[test]
fn only_crossplanes_configuration_is_healthy_without_a_status() {
    check("aws.upbound.io/v1beta1 ProviderConfig", "spec: {} => Healthy Exists");
    check(
        "s3.aws.upbound.io/v1beta1 Bucket",
        "spec: {} => Progressing NoStatus
        status: {<Synced=True>} => Progressing NotReady
        status: {<Synced=True Ready=True/Available>} => Healthy Available
        status: {<Synced=False/ReconcileError Ready=True>} => Degraded ReconcileError
        status: {<Synced=False/ReconcilePaused Ready=True>} => Suspended ReconcilePaused",
    );
}

#[test]
fn workflows() {
    check(
        "argoproj.io/v1alpha1 Workflow",
        "spec: {} => Progressing NoPhase Current
        status: {phase: Running} => Progressing Running Current
        status: {phase: Succeeded} => Healthy Succeeded Current
        status: {phase: Error} => Degraded Error Current
        status: {phase: Omitted} => Unknown Omitted Current",
    );
}

#[test]
fn rules_know_what_the_conventions_would_get_wrong() {
    check("monitoring.coreos.com/v1 ServiceMonitor", "spec: {} => Healthy Exists");
    check("monitoring.coreos.com/v1 Prometheus", "spec: {} => Progressing NoStatus");
    check("keda.sh/v1alpha1 ScaledObject", "status: {<Ready=True Fallback=True>} => Degraded Fallback");
    check("acme.cert-manager.io/v1 Order", "status: {state: ready} => Progressing Ready");
    check("kubeflow.org/v1 TFJob", "status: {<Created=True Running=True>} => Progressing Running");
    check("gateway.networking.k8s.io/v1 Gateway", "status: {<Accepted=True Programmed=False/Invalid>} => Progressing");
    check("cluster.x-k8s.io/v1beta1 Cluster", "spec: {paused: true}, status: {<Ready=False>} => Suspended Paused");
}
