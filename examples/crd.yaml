# A CRD with a CEL rule, and an object that breaks the rule.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Pool
    plural: pools
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [minWorkers]
              properties:
                minWorkers: {type: integer, minimum: 0}
                maxWorkers: {type: integer, default: 10}
                tier: {type: string, enum: [Spot, Reserved], default: Spot}
              x-kubernetes-validations:
                - rule: self.minWorkers <= self.maxWorkers
                  messageExpression: "'minWorkers cannot be above maxWorkers, which is %d'.format([self.maxWorkers])"
                  fieldPath: .minWorkers
---
apiVersion: example.com/v1
kind: Pool
metadata:
  name: render
spec:
  minWorkers: 12
