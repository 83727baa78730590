# Katib admits this Experiment, and it never starts a Trial: the type that it knows is "double", not "float".
apiVersion: kubeflow.org/v1alpha3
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
      parameterType: float
      feasibleSpace:
        min: "0.1"
        max: "0.5"
  trialTemplate:
    goTemplate:
      rawTemplate: |
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: {{.Trial}}
          namespace: {{.NameSpace}}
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
                    {{- range .HyperParameters}}
                    - --{{.Name}}={{.Value}}
                    {{- end}}
