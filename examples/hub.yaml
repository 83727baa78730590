# KubeFed's own objects, for `kubeverdict merge federated-deployment.yaml --with hub.yaml`.
apiVersion: core.kubefed.io/v1beta1
kind: KubeFedClusterList
items:
  - metadata: {name: us-1, namespace: kube-federation-system, labels: {region: us}}
    status: {conditions: [{type: Ready, status: "True"}]}
  - metadata: {name: us-2, namespace: kube-federation-system, labels: {region: us}}
    status: {conditions: [{type: Ready, status: "True"}]}
  - metadata: {name: eu-1, namespace: kube-federation-system, labels: {region: eu}}
    status: {conditions: [{type: Ready, status: "True"}]}
  - metadata: {name: ap-1, namespace: kube-federation-system, labels: {region: ap}}
    status: {conditions: [{type: Offline, status: "True"}]}
---
apiVersion: types.kubefed.io/v1beta1
kind: FederatedNamespace
metadata: {name: shop, namespace: shop}
spec:
  placement:
    clusterSelector:
      matchLabels: {region: us}
