# What each cluster says about federated-deployment.yaml now.
- clusterName: us-1
  status: {observedGeneration: 4, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- clusterName: us-2
  status: {observedGeneration: 4, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- clusterName: eu-1
  status:
    observedGeneration: 4
    replicas: 3
    updatedReplicas: 3
    conditions:
      - type: Progressing
        status: "False"
        reason: ProgressDeadlineExceeded
        message: ReplicaSet "checkout-6d4f" has timed out progressing.
- clusterName: ap-1
  outcome: ClusterNotReady
