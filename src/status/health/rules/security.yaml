# Certificates, secrets, identity and policy.
formatVersion: 1
health:
# cert-manager
- group: [cert-manager.io, certmanager.k8s.io]
  kind: [Certificate, Issuer, ClusterIssuer]
  checks:
  - {when: {condition: Issuing, status: true}, health: Progressing}
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Ready, status: true}, health: Healthy}
- group: acme.cert-manager.io
  checks:
  # An order that is ready has yet to be finalized.
  - {when: {field: status.state, is: ready}, health: Progressing}

# External Secrets
- group: external-secrets.io
  kind: ClusterExternalSecret
  # The conditions are a history.
  checks:
  - when: [{field: status.conditions.-1.type, is: Ready}, {field: status.conditions.-1.status, is: true}]
    health: Healthy
- group: external-secrets.io
  checks:
  - {when: {condition: Ready, status: false}, health: Degraded}
- group: generators.external-secrets.io
  checks:
  - {when: {field: status, exists: false}, health: Healthy, cause: Exists}

- group: bitnami.com
  kind: SealedSecret
  checks:
  - {when: {condition: Synced, status: false}, health: Degraded}
- group: secrets-store.csi.x-k8s.io
  kind: SecretProviderClass
  otherwise: Healthy
- group: secrets.hashicorp.com
  checks:
  - {when: {field: status.valid, is: false}, health: Degraded}
  - {when: [{field: status.valid, is: true}, {field: status.conditions, exists: false}], health: Healthy}

# Kyverno
- group: kyverno.io
  kind: [Policy, ClusterPolicy]
  checks:
  - {when: {condition: Ready, status: false}, health: Progressing}
- group: kyverno.io
  kind: [PolicyException, CleanupPolicy, ClusterCleanupPolicy]
  otherwise: Healthy

# Gatekeeper
- group: [templates.gatekeeper.sh, constraints.gatekeeper.sh, mutations.gatekeeper.sh]
  checks:
  - {when: {field: status.byPod.*.errors, exists: true}, health: Degraded}
  - {when: {field: status.byPod.*.enforced, is: false}, health: Progressing}
  - when:
    - {field: status.byPod.*.observedGeneration, differsFrom: metadata.generation}
    - {field: metadata.generation, exists: true}
    health: Progressing
    cause: LatestGenerationNotObserved
  - {when: {field: status.byPod, exists: true}, health: Healthy, cause: Enforced}

- group: policies.kubewarden.io
  checks:
  - {when: {field: status.policyStatus, is: active}, health: Healthy}
  - {when: {field: status.policyStatus, is: [unscheduled, scheduled, pending]}, health: Progressing}

- group: k8s.keycloak.org
  checks:
  - {when: {condition: HasErrors, status: true}, health: Degraded}
  - {when: {condition: [Ready, Done], status: false}, health: Progressing}
