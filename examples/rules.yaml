# Teaches kubeverdict a kind of your own: kubeverdict health PATH --rules examples/rules.yaml
formatVersion: 1
health:
- group: bakery.example.com
  kind: Oven
  checks:
  - when: {field: spec.doorOpen, is: true}
    health: Suspended
  - when: {condition: Lit, status: false, reason: [NoGas, "*Fault"]}
    health: Degraded
  - when: {field: status.degrees, lessThan: spec.degrees}
    health: Progressing
    cause: Preheating
  - when: {field: status.mode, is: [Baking, Holding]}
    health: Healthy
  otherwise: Progressing
