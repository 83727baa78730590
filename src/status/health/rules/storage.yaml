# Volumes, object stores and backups.
formatVersion: 1
health:
- group: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  kind: [VolumeSnapshotClass, VolumeGroupSnapshotClass]
  otherwise: Healthy
- group: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  checks:
  - {when: {field: status.readyToUse, is: true}, health: Healthy}

# Rook
- group: ceph.rook.io
  checks:
  - {when: {field: status.ceph.health, is: [HEALTH_ERR, HEALTH_WARN]}, health: Degraded}
  - {when: {field: status.phase, is: Connecting}, health: Progressing}

- group: longhorn.io
  kind: Volume
  checks:
  - {when: {field: status.robustness, is: [degraded, faulted]}, health: Degraded}
  - {when: {field: status.state, is: [attached, detached]}, health: Healthy}
  otherwise: Progressing

- group: minio.min.io
  kind: Tenant
  checks:
  - {when: {field: status.healthStatus, is: red}, health: Degraded}
  - {when: {field: status.currentState, is: Initialized}, health: Healthy}
  - {when: {field: status.currentState, is: [Provisioning*, Waiting*, Updating*, Restarting*]}, health: Progressing}
  # Every other state names a fault.
  - {when: {field: status.currentState, is: "*"}, health: Degraded, cause: Failed}

# Velero
- group: velero.io
  kind: Schedule
  checks:
  - {when: {field: spec.paused, is: true}, health: Suspended}
  - {when: {field: status.phase, is: Enabled}, health: Healthy}
- group: velero.io
  kind: VolumeSnapshotLocation
  checks:
  - {when: {field: status, exists: false}, health: Healthy, cause: Exists}

# NetApp
- group: trident.netapp.io
  kind: TridentBackendConfig
  checks:
  - {when: {field: status.lastOperationStatus, is: Failed}, health: Degraded}
  - {when: {field: status.lastOperationStatus, isNot: Success}, health: Progressing}
- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: [ExecHook, Schedule]
  checks:
  - {when: {field: spec.enabled, is: false}, health: Suspended}
  - {when: {field: status, exists: false}, health: Healthy, cause: Exists}
- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: Application
  checks:
  - {when: {field: status.protectionState, is: [partial, none]}, health: Degraded}

# Containerized Data Importer
- group: cdi.kubevirt.io
  kind: DataVolume
  checks:
  - {when: {field: status.phase, is: Paused}, health: Suspended}
  - {when: {field: status.phase, is: Failed}, health: Degraded}
  - {when: {condition: Running, status: false, reason: ["*Error", "*BackOff", "*Failed"]}, health: Degraded}
  - {when: {field: status.phase, is: Succeeded}, health: Healthy}
  otherwise: Progressing
