//! Each case spoils a sound object in one way. An error is written as its cause type and its field.

use crate::object::testing::source;
use crate::{CheckOptions, Checker, CheckerSetup, Judgement, Severity, Verdict};

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: data}], \
    containers: [{name: app, image: app, ports: [{containerPort: 80}], volumeMounts: [{name: data, mountPath: /d}]}]}}";
const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, \
    selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web, tier: a}}, \
    spec: {containers: [{name: app, image: app}]}}}}";
const JOB: &str = "template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}";

fn object(kind: &str, members: &str) -> String {
    let (api_version, kind) = kind.split_once(' ').unwrap();
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: web}}, {members}}}")
}

fn judge(text: &str, old: Option<&str>, version: &str) -> Judgement {
    let setup = CheckerSetup { old: old.map(source).into_iter().collect(), ..CheckerSetup::default() };
    let options = CheckOptions { kubernetes_version: Some(version.to_owned()), ..CheckOptions::default() };
    Checker::new(&setup, &options).unwrap().check(&source(text)).remove(0)
}

fn errors(text: &str, old: Option<&str>) -> String {
    let findings = judge(text, old, "1.34").findings.into_iter().filter(|it| it.severity == Severity::Error);
    let each = findings.map(|it| format!("{} {}", it.cause_type.unwrap().replace("FieldValue", ""), it.field.unwrap()));
    each.collect::<Vec<_>>().join(", ")
}

/// Each line of `edits` is `FROM => TO => ERRORS`, or has no errors if the edit is harmless.
#[track_caller]
fn try_edits(sound: &str, old: Option<&str>, edits: &str) {
    assert_eq!(errors(sound, old), "");
    for line in edits.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let parts: Vec<_> = line.split(" => ").collect();
        assert!(sound.contains(parts[0]), "{line}");
        assert_eq!(errors(&sound.replacen(parts[0], parts[1], 1), old), parts.get(2).copied().unwrap_or(""), "{line}");
    }
}

#[track_caller]
fn creates(sound: &str, edits: &str) {
    try_edits(sound, None, edits);
}

#[track_caller]
fn updates(sound: &str, edits: &str) {
    try_edits(sound, Some(sound), edits);
}

fn help(text: &str, version: &str) -> String {
    judge(text, None, version).findings.remove(0).help.unwrap()
}

#[test]
fn a_value_of_the_wrong_type_is_one_error() {
    creates(
        POD,
        "
        80 => '80' => BadRequest spec.containers[0].ports[0].containerPort
        80 => 3000000000 => BadRequest spec.containers[0].ports[0].containerPort
        name: web => name: 1 => BadRequest metadata.name
        image: app => image: app, resources: {limits: {cpu: 1GB}} => BadRequest spec.containers[0].resources.limits.cpu
        image: app => image: app, args: [null], command: null, imagePullPolicy: ''
        [{containerPort: 80}] => [null] => Required spec.containers[0].ports[0].containerPort",
    );
}

#[test]
fn every_stage_reports_in_one_run() {
    let spoilt = DEPLOYMENT.replace("replicas: 2", "replica: 2, paused: 1, minReadySeconds: -1");
    assert_eq!(
        errors(&spoilt, None),
        "UnknownField spec.replica, BadRequest spec.paused, Invalid spec.minReadySeconds"
    );
}

#[test]
fn findings_say_the_way_out() {
    let cases = [
        ("image: app", "image: app, comand: [a]", "did you mean \"command\"?"),
        ("image: app", "image: app, nodeName: a", "this belongs one level up"),
        ("image: app", "image: app, limits: {}", "this belongs one level down, under \"resources\""),
        ("image: app", "image: app, env: [{name: A, value: yes}]", "quote it"),
        ("image: app", "image: app, imagePullPolicy: always", "did you mean \"Always\"?"),
        ("name: data, mount", "name: date, mount", "did you mean \"data\"?"),
        ("kind: Pod", "kind: pod", "did you mean \"Pod\"?"),
    ];
    for (from, to, expected) in cases {
        assert_eq!(help(&POD.replace(from, to), "1.34"), expected);
    }
}

#[test]
fn the_release_decides_which_kinds_and_fields_exist() {
    let class = object("storage.k8s.io/v1 VolumeAttributesClass", "driverName: a, parameters: {a: b}");
    assert_eq!(["1.33", "v1.34.1"].map(|it| judge(&class, None, it).verdict), [Verdict::Rejected, Verdict::Accepted]);
    assert_eq!(help(&POD.replace("spec: {", "spec: {resources: {}, "), "1.31"), "this field is new in Kubernetes 1.32");
    let schema =
        object("flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema", "spec: {priorityLevelConfiguration: {name: a}}");
    assert_eq!(judge(&schema, None, "1.31").verdict, Verdict::Accepted);
    assert_eq!(help(&schema, "1.32"), "use apiVersion: flowcontrol.apiserver.k8s.io/v1");
    assert_eq!(help(&object("extensions/v1beta1 Ingress", ""), "1.34"), "use apiVersion: networking.k8s.io/v1");
    assert_eq!(help(&object("v1 Deployment", ""), "1.34"), "use apiVersion: apps/v1");
    for kind in ["resource.k8s.io/v1beta1 DeviceClass", "gateway.networking.k8s.io/v1 Gateway", "example.com/v1 Pod"] {
        assert_eq!(judge(&object(kind, ""), None, "1.34").verdict, Verdict::Unknown, "{kind}");
    }
    let options = CheckOptions { kubernetes_version: Some("1.30".to_owned()), ..CheckOptions::default() };
    assert_eq!(Checker::new(&CheckerSetup::default(), &options).unwrap_err().code, "invalid-options");
}

#[test]
fn metadata() {
    creates(POD, "
        name: web => generateName: web-
        name: web => name: web, finalizers: [mine] => Invalid metadata.finalizers[0]
        name: web => name: web, ownerReferences: [{apiVersion: v1, kind: A, name: a}] => Invalid metadata.ownerReferences.uid
        name: web => name: web, namespace: A => Invalid metadata.namespace");
    creates(&object("rbac.authorization.k8s.io/v1 ClusterRole", ""), "name: web => name: 'A: b', namespace: A");
}

#[test]
fn pods() {
    creates(POD, "
        image: app => image: ' app' => Invalid spec.containers[0].image
        {name: data} => {name: other} => NotFound spec.containers[0].volumeMounts[0].name
        /d => /d, subPath: ../a => Invalid spec.containers[0].volumeMounts.subPath
        image: app => image: app, livenessProbe: {} => Required spec.containers[0].livenessProbe
        image: app => image: app, env: [{name: A, valueFrom: {}}] => Invalid spec.containers[0].env[0].valueFrom
        image: app => image: app, resources: {limits: {cpu: 1}, requests: {cpu: 1000m}}
        image: app => image: app, resources: {limits: {cpu: 1}, requests: {cpu: 1001m}} => Invalid spec.containers[0].resources.requests
        spec: { => spec: {tolerations: [{value: a}], => Invalid spec.tolerations[0].operator
        spec: { => spec: {securityContext: {runAsUser: -1}, => Invalid spec.securityContext.runAsUser
        spec: { => spec: {initContainers: [{name: app, image: a}], => Duplicate spec.initContainers[0].name");
    updates(
        POD,
        "
        80} => 80, protocol: TCP}
        spec: { => spec: {tolerations: [{operator: Exists}], hostPID: false,
        80 => 81 => Forbidden spec",
    );
}

#[test]
fn what_the_server_drops_or_rounds_is_no_fault() {
    creates(
        POD,
        "
        {name: data} => {name: data, image: {reference: a}}
        image: app => image: app, restartPolicy: Never
        spec: { => spec: {hostnameOverride: A_, initContainers: [{name: a, image: a, restartPolicy: Never}],
        image: app => image: app, resources: {limits: {cpu: 0.0001}, requests: {cpu: 0.0005}}
        name: web => name: web, generation: -1",
    );
    creates(
        &object("v1 Service", "spec: {ports: [{port: 80}]}"),
        "
        port: 80 => port: 80, targetPort: ''
        name: web => name: web, generation: -1 => Invalid metadata.generation",
    );
}

#[test]
fn workloads() {
    creates(DEPLOYMENT, "
        app: web, tier => app: other, tier => Invalid spec.template.metadata.labels
        tier: a => tier: a b => Invalid spec.template.labels
        replicas: 2 => strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}} => Invalid spec.strategy.rollingUpdate.maxUnavailable
        spec: {containers => spec: {restartPolicy: Never, containers => NotSupported spec.template.spec.restartPolicy");
    updates(DEPLOYMENT, "replicas: 2 => replicas: 3\n{app: web} => {tier: a} => Invalid spec.selector");
    updates(&DEPLOYMENT.replace("Deployment", "StatefulSet"), "replicas: 2 => serviceName: a => Forbidden spec");
    creates(
        &object("batch/v1 Job", &format!("spec: {{{JOB}}}")),
        "
        restartPolicy: Never => hostname: a => Required spec.template.spec.restartPolicy
        spec: { => spec: {completionMode: Indexed,
        spec: { => spec: {backoffLimitPerIndex: 1, => Invalid spec.backoffLimitPerIndex",
    );
    creates(
        &object("batch/v1 CronJob", &format!("spec: {{schedule: '0 3 * * *', jobTemplate: {{spec: {{{JOB}}}}}}}")),
        "
        0 3 * * * => */5 1-3,7 ? jan MON
        0 3 * * * => @every 1h30m
        0 3 * * * => 0 3 * * 7 => Invalid spec.schedule
        spec: { => spec: {timeZone: Local, => Invalid spec.timeZone",
    );
    let target = "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: A, name: a}, maxReplicas: 2}";
    creates(
        &object("autoscaling/v2 HorizontalPodAutoscaler", target),
        "
        maxReplicas: 2 => maxReplicas: 2, minReplicas: 3 => Invalid spec.maxReplicas
        maxReplicas: 2 => maxReplicas: 2, metrics: [{type: Pods}] => Required spec.metrics[0].pods",
    );
}

#[test]
fn an_update_may_leave_out_what_the_server_defaulted() {
    let stored = POD.replace("image: app", "image: app, imagePullPolicy: Always, terminationMessagePolicy: File");
    let stored =
        stored.replace("{name: data}", "{name: data, emptyDir: {}}").replace("spec: {", "spec: {securityContext: {}, ");
    assert_eq!(errors(POD, Some(&stored)), "");
    let admitted = "spec: {priority: 0, tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}], ";
    assert_eq!(errors(POD, Some(&POD.replace("spec: {", admitted))), "");
}

#[test]
fn networking() {
    creates(
        &object("discovery.k8s.io/v1 EndpointSlice", "addressType: IPv4, ports: [{protocol: TCP}]"),
        "TCP => '' => NotSupported ports[0].protocol",
    );
    let service = object("v1 Service", "spec: {clusterIP: 10.0.0.1, ports: [{port: 80}]}");
    creates(
        &service,
        "
        {port: 80} => {port: 80, name: a}, {port: 81} => Required spec.ports[1].name
        port: 80 => port: 80, nodePort: 30000 => Forbidden spec.ports[0].nodePort
        port: 80 => port: 80, targetPort: '80' => Invalid spec.ports[0].targetPort
        10.0.0.1, ports: [{port: 80}] => None",
    );
    updates(&service, "10.0.0.1 => 10.0.0.2 => Invalid spec.clusterIPs[0]\n10.0.0.1 => ''");
    let path = "{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}";
    creates(
        &object(
            "networking.k8s.io/v1 Ingress",
            &format!("spec: {{rules: [{{host: a.b, http: {{paths: [{path}]}}}}]}}"),
        ),
        "
        a.b => 10.0.0.1 => Invalid spec.rules[0].host
        number: 80 => number: 0 => Required spec.rules[0].http.paths[0].backend",
    );
    creates(
        &object(
            "networking.k8s.io/v1 NetworkPolicy",
            "spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}]}",
        ),
        "10.1.0.0 => 11.1.0.0 => Invalid spec.egress[0].to[0].ipBlock.except[0]",
    );
    creates(
        &object("v1 Endpoints", "subsets: [{addresses: [{ip: 10.0.0.1}]}]"),
        "10.0 => 127.0 => Invalid subsets[0].addresses[0].ip",
    );
}

#[test]
fn storage() {
    let claim = object(
        "v1 PersistentVolumeClaim",
        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}",
    );
    creates(&claim, "1Gi => 0 => Invalid spec.resources[storage]\nOnce => Twice => NotSupported spec.accessModes");
    updates(&claim, "1Gi => 1024Mi\n1Gi => 2Gi => Forbidden spec");
    let bound = claim.replace("spec:", "status: {phase: Bound, capacity: {storage: 1Gi}}, spec:");
    try_edits(&claim, Some(&bound), "1Gi => 2Gi\n1Gi => 1Mi => Forbidden spec.resources.requests.storage");
    let volume = "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}";
    creates(&object("v1 PersistentVolume", volume), "hostPath => local => Required spec.nodeAffinity");
    updates(&object("storage.k8s.io/v1 StorageClass", "provisioner: a.b/c"), "a.b/c => a.b/d => Forbidden provisioner");
}

#[test]
fn configuration_and_quotas() {
    let secret = object("v1 Secret", "type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: hidden}");
    creates(&secret, "tls.key => key => Required data[tls.key]\nYQ== => YQ => BadRequest data.tls.crt");
    assert!(!format!("{:?}", judge(&secret.replace("YQ==", "hidden!"), None, "1.34")).contains("hidden"));
    updates(&object("v1 ConfigMap", "immutable: true, data: {a: b}"), "a: b => a: c => Forbidden data");
    creates(
        &object("v1 ResourceQuota", "spec: {hard: {cpu: 1}, scopes: [Terminating]}"),
        "Terminating => BestEffort => Invalid spec.scopes",
    );
    creates(
        &object(
            "v1 LimitRange",
            "spec: {limits: [{type: Container, max: {cpu: 2}, default: {cpu: 2}, defaultRequest: {cpu: 1}}]}",
        ),
        "max: {cpu: 2} => max: {cpu: 1} => Invalid spec.limits[0].default[cpu]",
    );
}

#[test]
fn access_and_admission() {
    let role = object("rbac.authorization.k8s.io/v1 ClusterRole", "rules: [{verbs: [get], nonResourceURLs: [/a]}]");
    creates(&role, "ClusterRole => Role => Invalid rules[0].nonResourceURLs");
    let binding = "roleRef: {kind: Role, name: a}, subjects: [{kind: User, name: b}]";
    updates(
        &object("rbac.authorization.k8s.io/v1 RoleBinding", binding),
        "
        User => user => NotSupported subjects[0].kind
        name: a => name: c => Invalid roleRef",
    );
    let webhook =
        "webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://a'}}]";
    creates(
        &object("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", webhook),
        "
        https => http => Invalid webhooks[0].clientConfig.url
        a.b.c => a.b => Invalid webhooks[0].name",
    );
}

#[test]
fn cluster_kinds() {
    creates(&object("scheduling.k8s.io/v1 PriorityClass", "value: 10"), "10 => 1000000001 => Forbidden value");
    creates(
        &object("v1 Node", "spec: {taints: [{key: a, effect: NoSchedule}]}"),
        "NoSchedule => Never => NotSupported metadata.taints[0].effect",
    );
    creates(
        &object(
            "flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration",
            "spec: {type: Limited, limited: {limitResponse: {type: Reject}}}",
        ),
        "Reject => Queue => Required spec.limited.limitResponse.queuing",
    );
    let devices =
        "{requests: [{name: a, exactly: {deviceClassName: b}}], constraints: [{requests: [a], matchAttribute: a/b}]}";
    creates(
        &object("resource.k8s.io/v1 ResourceClaim", &format!("spec: {{devices: {devices}}}")),
        "[a] => [c] => Invalid spec.devices.constraints[0].requests[0]",
    );
}
