# A namespace just after it was deleted. Its NetworkPolicy must outlast its Pods.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  deletionTimestamp: "2026-01-01T10:00:00Z"
spec:
  finalizers: [kubernetes]
status:
  phase: Terminating
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout
  namespace: shop
spec:
  nodeName: node-a
  restartPolicy: Always
  terminationGracePeriodSeconds: 60
  containers:
    - name: checkout
      image: checkout:2.1
status:
  phase: Running
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: stock-import
  namespace: shop
  finalizers: [example.com/keep-logs]
spec:
  nodeName: node-a
  containers:
    - name: import
      image: stock-import:1
status:
  phase: Succeeded
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-egress
  namespace: shop
spec:
  podSelector: {}
  policyTypes: [Egress]
