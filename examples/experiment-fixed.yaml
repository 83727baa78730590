# The search of experiment.yaml, corrected and in v1beta1. Katib requires the label on the namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels:
    katib.kubeflow.org/metrics-collector-injection: enabled
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: churn-model
  namespace: research
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  maxTrialCount: 12
  parameters:
    - name: dropout
      parameterType: double
      feasibleSpace:
        min: "0.1"
        max: "0.5"
  trialTemplate:
    primaryContainerName: train
    trialParameters:
      - name: dropout
        reference: dropout
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: train
                image: registry.example.com/churn-model:1.4
                command:
                  - python
                  - train.py
                  - --dropout=${trialParameters.dropout}
