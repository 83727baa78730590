# Gateways, meshes and network configuration.
formatVersion: 1
health:
# Gateway API. Routes and policies follow the conventions for nested conditions.
- group: gateway.networking.k8s.io
  kind: ReferenceGrant
  otherwise: Healthy
- group: gateway.networking.k8s.io
  kind: [Gateway, GatewayClass]
  checks:
  - {when: {condition: [Accepted, ResolvedRefs], status: false}, health: Degraded}
  - {when: {condition: Programmed, status: [false, Unknown]}, health: Progressing}
  - {when: {condition: [Accepted, ResolvedRefs], under: status.listeners.*, status: false}, health: Degraded}
  - {when: {condition: Programmed, under: status.listeners.*, status: [false, Unknown]}, health: Progressing}

# Gloo. Older releases number their states: 0 pending, 1 accepted, 2 rejected, 3 warning.
- group: [gloo.solo.io, "*.gloo.solo.io", gateway.solo.io]
  checks:
  - {when: {field: status.statuses.*.state, is: [Rejected, 2]}, health: Degraded, cause: Rejected}
  - {when: {field: status.statuses.*.state, is: [Warning, 3]}, health: Degraded, cause: Warning}
  - {when: {field: status.statuses.*.state, is: [Pending, 0]}, health: Suspended, cause: Pending}
  - {when: {field: status.statuses.*.state, is: [Accepted, 1]}, health: Healthy, cause: Accepted}
  - {when: {field: status.state, is: [Rejected, 2]}, health: Degraded, cause: Rejected}
  - {when: {field: status.state, is: [Warning, 3]}, health: Degraded, cause: Warning}
  - {when: {field: status.state, is: [Pending, 0]}, health: Suspended, cause: Pending}
  - {when: {field: status.state, is: [Accepted, 1]}, health: Healthy, cause: Accepted}

- group: projectcontour.io
  checks:
  - {when: {field: status.currentStatus, is: NotReconciled}, health: Progressing}
  - {when: {field: status.currentStatus, is: orphaned}, health: Degraded}

# Istio
- group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  checks:
  - {when: {field: status.validationMessages.*.level, is: ERROR}, health: Degraded}
  - {when: {field: status.conditions, exists: false}, health: Healthy, cause: Exists}
- group: install.istio.io
  checks:
  - {when: {field: status.status, is: ACTION_REQUIRED}, health: Degraded}

# Configuration that reports only its faults, if anything.
- group: [traefik.io, traefik.containo.us, projectcalico.org, crd.projectcalico.org, k8s.cni.cncf.io, metallb.io,
    policy.linkerd.io, linkerd.io, configuration.konghq.com, elbv2.k8s.aws, getambassador.io]
  checks:
  - {when: {field: status, exists: false}, health: Healthy, cause: Exists}
- group: cilium.io
  kind: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy, CiliumEgressGatewayPolicy, CiliumCIDRGroup]
  checks:
  - {when: {condition: Valid, status: false}, health: Degraded}
  otherwise: Healthy
- group: [cloud.google.com, networking.gke.io]
  kind: [BackendConfig, FrontendConfig]
  otherwise: Healthy
- group: externaldns.k8s.io
  kind: DNSEndpoint
  checks:
  - {when: {field: status.observedGeneration, exists: true}, health: Healthy, cause: Observed}

- group: nmstate.io
  checks:
  - {when: {condition: Ignored, status: true}, health: Suspended}
  - {when: {condition: Available, reason: NoMatchingNode}, health: Suspended}

- group: proclaim.dogmatiq.io
  checks:
  - {when: {condition: [Adopted, Advertised], status: false, reason: "*Error"}, health: Degraded}
  - {when: {condition: Discoverable, status: Unknown, reason: "*Error"}, health: Unknown}
  - {when: {condition: Discoverable, status: true}, health: Healthy}
  otherwise: Progressing
