# For https://pre-commit.com. It runs the installed program: pre-commit's Rust support cannot build one package of a
# workspace.
- id: kubeverdict
  name: kubeverdict check
  description: Says whether a Kubernetes cluster will accept each manifest, and whether it will then work
  entry: kubeverdict check --skip-non-manifests
  language: system
  files: \.(ya?ml|json)$
  # In one run, so that a CRD in one file serves the others.
  require_serial: true
