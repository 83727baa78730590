# Metrics, logs and traces.
formatVersion: 1
health:
# Prometheus Operator
- group: monitoring.coreos.com
  kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  checks:
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {condition: Reconciled, status: false}, health: Degraded}
  - {when: {condition: Available, status: true}, health: Healthy}
  - {when: {condition: Available, reason: SomePodsNotReady}, health: Progressing}
  - {when: {condition: Available}, health: Degraded}
  otherwise: Progressing
- group: monitoring.coreos.com
  checks:
  - {when: {field: status, exists: false}, health: Healthy, cause: Exists}

- group: grafana.integreatly.org
  kind: Grafana
  checks:
  - {when: {field: status.stageStatus, is: failed}, health: Degraded}
  - {when: {field: status.stage, isNot: complete}, health: Progressing}
- group: grafana.integreatly.org
  checks:
  - {when: {field: status.NoMatchingInstances, is: true}, health: Degraded}
  - {when: {condition: NoMatchingInstance*, status: true}, health: Degraded}
  # Releases without conditions record only what they last sent.
  - when:
    - {field: status.hash, exists: true}
    - {field: status.conditions, exists: false}
    - {field: status.lastMessage, exists: false}
    health: Healthy
    cause: Synchronized
  - when: [{field: status.lastMessage, exists: true}, {field: status.stage, exists: false}]
    health: Degraded
    cause: Error

- group: opentelemetry.io
  kind: OpenTelemetryCollector
  checks:
  - {when: {field: status.scale.statusReplicas, is: 0/0}, health: Healthy, cause: NoReplicas}
  - {when: {field: status.scale.statusReplicas, is: 0/*}, health: Degraded, cause: NoneReady}
  - {when: {field: status.scale.replicas, lessThan: spec.replicas}, health: Progressing}
  - {when: {field: status, exists: true}, health: Healthy, cause: Reconciled}
- group: opentelemetry.io
  kind: Instrumentation
  otherwise: Healthy

- group: core.humio.com
  checks:
  - {when: {field: status.state, is: NotFound}, health: Missing}

- group: datadoghq.com
  kind: DatadogMetric
  checks:
  - {when: {condition: Error, status: true}, health: Degraded}
  - {when: {condition: Valid, status: false}, health: Degraded}
  - {when: {condition: Valid, status: true}, health: Healthy}
