# A Deployment that a hub propagates to several clusters, with the status from the hub's last pass.
apiVersion: types.kubefed.io/v1beta1
kind: FederatedDeployment
metadata:
  name: checkout
  namespace: shop
  generation: 4
spec:
  placement:
    clusterSelector: {}
  template:
    spec:
      replicas: 3
      selector:
        matchLabels: {app: checkout}
      template:
        metadata:
          labels: {app: checkout}
        spec:
          containers:
            - name: checkout
              image: checkout:2.1
status:
  observedGeneration: 4
  conditions:
    - type: Propagation
      status: "True"
      lastUpdateTime: "2026-01-01T09:00:00Z"
      lastTransitionTime: "2026-01-01T09:00:00Z"
  clusters:
    - name: ap-1
      remoteStatus: {observedGeneration: 4, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
