# Databases, brokers and data processing.
formatVersion: 1
health:
# CloudNativePG
- group: postgresql.cnpg.io
  kind: Cluster
  checks:
  - {when: {field: [metadata, annotations, cnpg.io/reconciliationLoop], is: disabled}, health: Suspended}
  - {when: {field: status.conditions, exists: false}, health: Progressing, cause: NoStatus}
  - {when: {condition: cnpg.io/hibernation, status: true}, health: Suspended}
  - {when: {condition: cnpg.io/hibernation}, health: Degraded}
  - {when: {field: status.phase, is: Cluster in healthy state}, health: Healthy}
  - when:
      field: status.phase
      is: [Setting up primary, Creating a new replica, Upgrading cluster, Waiting for the instances to become active,
        Promoting to primary cluster]
    health: Progressing
  - when:
      field: status.phase
      is: [Switchover in progress, Failing over, Upgrading Postgres major version, Cluster upgrade delayed,
        Waiting for user action, Primary instance is being restarted*, Cluster cannot execute instance online upgrade*,
        Online upgrade in progress, Applying configuration]
    health: Degraded
  # The operator has stopped, and waits for a person.
  - when:
      field: status.phase
      is: [Unable to create required cluster objects, Cluster cannot proceed to reconciliation*,
        Cluster has incomplete or invalid image catalog, Cluster is unrecoverable*]
    health: Suspended
  otherwise: Unknown
- group: postgresql.cnpg.io
  kind: [Database, Publication, Subscription]
  checks:
  - {when: {field: status.applied, is: true}, health: Healthy}
  - {when: {field: status.applied, is: false}, health: Degraded}
- group: postgresql.cnpg.io
  kind: [ScheduledBackup, ImageCatalog, ClusterImageCatalog]
  checks:
  - {when: {field: spec.suspend, is: true}, health: Suspended}
  otherwise: Healthy

- group: [k8s.mariadb.com, mariadb.mmontes.io]
  checks:
  - {when: {condition: Ready, status: false, reason: ["*NotReady", "*NotComplete"]}, health: Progressing}

# Percona
- group: "*.percona.com"
  checks:
  - {when: {field: status.state, is: unknown}, health: Unknown}
  - {when: {field: status.state, is: error}, health: Degraded}
  - {when: {field: status.state, is: paused}, health: Suspended}
  - {when: {field: status.state, is: [initializing, stopping]}, health: Progressing}
  # Their conditions are a history, in which an old error stays True.
  - {when: {field: status.state, is: [ready, Succeeded]}, health: Healthy}

- group: db.atlasgo.io
  checks:
  - {when: {condition: Ready, status: false, reason: [Reconciling, GettingDevDB]}, health: Progressing}
  - {when: {condition: Ready, status: false}, health: Degraded}

- group: cassandra.rook.io
  kind: Cluster
  checks:
  - {when: {field: status.racks.*.readyMembers, lessThan: status.racks.*.members}, health: Progressing}
  - {when: {field: status.racks, exists: true}, health: Healthy, cause: Ready}

# Elastic Cloud on Kubernetes
- group: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  checks:
  - {when: {field: status, exists: false}, health: Unknown}
  - {when: {field: status.availableNodes, lessThan: spec.nodeSets.*.count}, health: Progressing}
  - {when: {field: status.phase, is: [ApplyingChanges, MigratingData]}, health: Progressing}
  - {when: {field: status.phase, is: [Invalid, Stalled]}, health: Degraded}
- group: beat.k8s.elastic.co
  checks:
  - {when: {field: status, exists: false}, health: Unknown}
- group: "*.k8s.elastic.co"
  checks:
  - {when: {field: status.health, is: green}, health: Healthy}
  - {when: {field: status.health, is: yellow}, health: Progressing}
  - {when: {field: status.health, is: red}, health: Degraded}
  - {when: {field: status.health, is: "*"}, health: Unknown}

# Kafka
- group: kafka.strimzi.io
  checks:
  - {when: {condition: ReconciliationPaused, status: true}, health: Suspended}
  - {when: {condition: NotReady, status: true, reason: Creating}, health: Progressing}
  - {when: {condition: NotReady, status: true}, health: Degraded}
- group: kafka.strimzi.io
  kind: KafkaNodePool
  checks:
  - when: [{field: status.nodeIds, exists: true}, {field: status.conditions, exists: false}]
    health: Healthy
    cause: Reconciled
- group: kafka.banzaicloud.io
  kind: KafkaCluster
  checks:
  - {when: {field: status.state, isNot: ClusterRunning}, health: Progressing}
  - {when: {field: status.cruiseControlTopicStatus, isNot: CruiseControlTopicReady}, health: Progressing}
  - {when: {field: status.brokersState.*.configurationState, isNot: ConfigInSync}, health: Degraded}
- group: platform.confluent.io
  kind: Connector
  checks:
  - {when: {field: status.failedTasks, exists: true}, health: Degraded}
  - {when: {field: status.connectorState, is: FAILED}, health: Degraded}
  - {when: {field: status.connectorState, is: PAUSED}, health: Suspended}

# RabbitMQ
- group: rabbitmq.com
  kind: RabbitmqCluster
  checks:
  - {when: {condition: ReconcileSuccess, status: false}, health: Degraded}
  - {when: {condition: [ClusterAvailable, AllReplicasReady], status: [false, Unknown]}, health: Progressing}
  - {when: [{condition: ClusterAvailable, status: true}, {condition: AllReplicasReady, status: true}], health: Healthy}
  otherwise: Progressing
- group: rabbitmq.com
  checks:
  - {when: {condition: Ready, status: false}, health: Degraded}
  - {when: {condition: Ready, status: true}, health: Healthy}
  - {when: {field: status, exists: true}, health: Progressing, cause: NotReady}
  otherwise: Unknown

- group: flink.apache.org
  kind: [FlinkDeployment, FlinkSessionJob]
  checks:
  - {when: {field: status.jobManagerDeploymentStatus, is: ERROR}, health: Degraded}
  - {when: {field: status.jobStatus.state, is: [FAILED, FAILING]}, health: Degraded}
  - {when: {field: status.jobManagerDeploymentStatus, is: [DEPLOYING, DEPLOYED_NOT_READY]}, health: Progressing}
  # A job is suspended only because its spec asks for that.
  - {when: {field: status.jobStatus.state, is: [RUNNING, FINISHED, SUSPENDED]}, health: Healthy}

- group: sparkoperator.k8s.io
  kind: SparkApplication
  checks:
  - {when: {field: status.applicationState.state, is: [FAILED, SUBMISSION_FAILED]}, health: Degraded}
  - {when: {field: status.applicationState.state, is: [SUCCEEDING, FAILING, INVALIDATING]}, health: Progressing}
  - when: [{field: status.applicationState.state, is: RUNNING}, {field: status.executorState.*, is: RUNNING}]
    health: Healthy
  - {when: {field: status.applicationState.state, is: RUNNING}, health: Progressing, cause: NoExecutors}
- group: sparkoperator.k8s.io
  kind: ScheduledSparkApplication
  checks:
  - {when: {field: spec.suspend, is: true}, health: Suspended}
  - {when: {field: status.scheduleState, is: Scheduled}, health: Healthy}

# Numaflow
- group: numaflow.numaproj.io
  checks:
  - when: {field: [metadata, labels, numaplane.numaproj.io/progressive-result-state], is: failed}
    health: Degraded
    cause: ProgressiveUpgradeFailed
  - {when: {condition: "*Healthy", status: false}, health: Degraded}
  - when: [{field: status.phase, is: Paused}, {field: spec.lifecycle.desiredPhase, is: Paused}]
    health: Healthy
- group: numaplane.numaproj.io
  checks:
  - {when: {field: status.phase, is: Failed}, health: Degraded}
  - {when: {condition: ProgressiveUpgradeSucceeded, status: false}, health: Degraded}
  - {when: {field: status.upgradeInProgress, exists: true}, health: Progressing}
  - when: [{condition: "*PausingOrPaused", status: true, reason: "*Paused"}, {field: status.phase, is: Deployed}]
    health: Healthy
