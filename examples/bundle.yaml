# An operator, a database that it manages and a web shop, in no useful order.
#
#   kubeverdict order apply examples/bundle.yaml
#   kubeverdict order delete examples/bundle.yaml --like helm
apiVersion: data.example.com/v1
kind: Database
metadata: {name: orders, namespace: shop}
spec: {size: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  annotations:
    config.kubernetes.io/depends-on: data.example.com/namespaces/shop/Database/orders
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: registry.example.com/web:1.4
          envFrom:
            - configMapRef: {name: web}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: database-operator, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: database-operator}
subjects:
  - {kind: ServiceAccount, name: database-operator, namespace: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: database-operator, namespace: shop}
spec:
  selector: {matchLabels: {app: database-operator}}
  template:
    metadata: {labels: {app: database-operator}}
    spec:
      serviceAccountName: database-operator
      containers:
        - {name: operator, image: "registry.example.com/database-operator:2.0"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: shop}
data: {DATABASE: orders}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny-ingress, namespace: shop}
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: database-operator, namespace: shop}
rules:
  - apiGroups: [data.example.com]
    resources: [databases, databases/status]
    verbs: [get, list, watch, update]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: database-operator, namespace: shop}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.data.example.com}
spec:
  group: data.example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
