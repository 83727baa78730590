# A namespace that will not go: kubeverdict explain namespace shop -f examples/stuck-namespace.yaml
# A dead Node keeps a Pod, the Pod keeps a claim, and behind them a webhook without a server waits for the ConfigMap.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  deletionTimestamp: "2026-01-01T10:00:00Z"
  labels: {kubernetes.io/metadata.name: shop}
spec:
  finalizers: [kubernetes]
status:
  phase: Terminating
  conditions:
  - type: NamespaceDeletionContentFailure
    status: "True"
    reason: ContentDeletionFailed
    message: "Failed to delete all resource types, 1 remaining: unexpected items still remain in namespace: shop for gvr: /v1, Resource=pods"
  - {type: NamespaceContentRemaining, status: "False", reason: ContentRemoved, message: All content successfully removed}
---
apiVersion: v1
kind: Pod
metadata:
  name: orders-0
  namespace: shop
  deletionTimestamp: "2026-01-01T10:00:35Z"
  deletionGracePeriodSeconds: 30
spec:
  nodeName: worker-2
  containers:
  - {name: database, image: registry.example.com/orders:3}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: orders-data}
status:
  phase: Running
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders-data
  namespace: shop
  deletionTimestamp: "2026-01-01T09:58:00Z"
  finalizers: [kubernetes.io/pvc-protection]
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: prices, namespace: shop}
data: {currency: EUR}
---
apiVersion: v1
kind: Node
metadata: {name: worker-2}
status:
  conditions:
  - {type: Ready, status: Unknown, reason: NodeStatusUnknown, message: Kubelet stopped posting node status.}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: change-log}
webhooks:
- name: change-log.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  namespaceSelector: {}
  clientConfig:
    service: {namespace: audit, name: change-log}
  rules:
  - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [configmaps]}
---
# What was read. Services were looked up, so the webhook's is known not to exist.
apiVersion: kubeverdict/v1
kind: SnapshotInfo
takenAt: "2026-01-01T10:05:00Z"
listed:
- {group: "", version: v1, kind: ConfigMap, plural: configmaps}
- {group: "", version: v1, kind: Node, plural: nodes}
- {group: "", version: v1, kind: PersistentVolumeClaim, plural: persistentvolumeclaims}
- {group: "", version: v1, kind: Pod, plural: pods}
- {group: "", version: v1, kind: Service, plural: services}
- {group: admissionregistration.k8s.io, version: v1, kind: MutatingWebhookConfiguration, plural: mutatingwebhookconfigurations}
- {group: admissionregistration.k8s.io, version: v1, kind: ValidatingAdmissionPolicyBinding, plural: validatingadmissionpolicybindings}
- {group: admissionregistration.k8s.io, version: v1, kind: ValidatingWebhookConfiguration, plural: validatingwebhookconfigurations}
- {group: apiregistration.k8s.io, version: v1, kind: APIService, plural: apiservices}
unread:
  secrets: 'secrets is forbidden: User "dana" cannot list resource "secrets" in the namespace "shop"'
