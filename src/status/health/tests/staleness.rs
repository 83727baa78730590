use super::{check, check_by};

const STALE: &str = "Progressing LatestGenerationNotObserved";

#[test]
fn a_stale_status_is_healthy_on_no_path() {
    let user = "{formatVersion: 1, health: [{group: mine.io, otherwise: Healthy}]}";
    let healthy = [
        ("apps/v1 Deployment", "replicas: 0"),
        ("apps/v1 StatefulSet", "replicas: 0"),
        ("apps/v1 DaemonSet", "numberReady: 0"),
        ("apps/v1 ReplicaSet", "replicas: 0"),
        ("v1 Pod", "phase: Succeeded"),
        ("autoscaling/v2 HorizontalPodAutoscaler", "<AbleToScale=True>"),
        ("policy/v1 PodDisruptionBudget", "<DisruptionAllowed=True>"),
        ("argoproj.io/v1alpha1 Rollout", "phase: Healthy"),
        ("example.com/v1 Widget", "phase: Ready"),
        ("mine.io/v1 Widget", "size: 1"),
    ];
    for (of_type, status) in healthy {
        let table = format!(
            "metadata: {{generation: 2}}, status: {{observedGeneration: 2, {status}}} => Healthy
            metadata: {{generation: 2}}, status: {{observedGeneration: 3, {status}}} => Healthy
            metadata: {{generation: 2}}, status: {{observedGeneration: 1, {status}}} => {STALE} InProgress"
        );
        check_by(&[user], of_type, &table);
    }
}

#[test]
fn conditions_have_generations_of_their_own() {
    let second = "metadata: {generation: 2}, status:";
    let table = format!(
        "{second} {{<Ready=True@1>}} => {STALE} Current
        {second} {{observedGeneration: 2, <Ready=True@1 Other=True@2>}} => {STALE}
        {second} {{observedGeneration: 1, <Ready=True@2>}} => {STALE}
        {second} {{observedGeneration: '1', <Ready=True>}} => {STALE} Unknown
        {second} {{observedGeneration: 7c9f, <Ready=True>}} => Healthy Ready Unknown
        {second} {{<Ready=True@2 Installed=True@1>}} => Healthy Ready"
    );
    check("example.com/v1 Widget", &table);
    check("cert-manager.io/v1 Certificate", &table);
    let table = format!(
        "{second} {{phase: Ready, <Other=True@1>}} => {STALE}
        {second} {{ancestors: [{{<Accepted=True@2>}}, {{<Accepted=True@1>}}]}} => {STALE}
        {second} {{parents: [{{<Accepted=True@1>}}]}} => {STALE}
        {second} {{parents: [{{<Accepted=False@1>}}, {{<Accepted=True@2>}}]}} => Healthy Accepted"
    );
    check("example.com/v1 Widget", &table);
}

#[test]
fn a_failure_counts_only_for_the_generation_that_failed() {
    let table = format!(
        "metadata: {{generation: 2}}, status: {{observedGeneration: 1, <Ready=False/Broken>}} => {STALE}
        metadata: {{generation: 2}}, status: {{observedGeneration: 1, <Ready=False/Broken@2>}} => Degraded Broken
        metadata: {{generation: 2}}, spec: {{suspend: true}}, status: {{observedGeneration: 1}} => Suspended"
    );
    check("example.com/v1 Widget", &table);
    check("kustomize.toolkit.fluxcd.io/v1 Kustomization", &table);
}
