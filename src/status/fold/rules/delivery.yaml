formatVersion: 1
fold:
# Flux
- group: helm.toolkit.fluxcd.io
  kind: HelmRelease
  mergeConditions: {worseWhenTrue: [Remediated, Drifted]}
  fields:
    observedGeneration: &generation {by: generation, default: 0}
    helmChart: last
    lastAppliedRevision: last
    lastAttemptedRevision: last
    lastAttemptedValuesChecksum: last
    lastReleaseRevision: last
    failures: {by: sum, int64: true}
    installFailures: {by: sum, int64: true}
    upgradeFailures: {by: sum, int64: true}
- group: kustomize.toolkit.fluxcd.io
  kind: Kustomization
  mergeConditions: {}
  fields:
    observedGeneration: *generation
    lastAppliedRevision: &text {by: last, default: ""}
    lastAttemptedRevision: *text
- group: source.toolkit.fluxcd.io
  kind: GitRepository
  mergeConditions: {}
  fields: {observedGeneration: *generation, artifact: last}
- group: source.toolkit.fluxcd.io
  kind: [Bucket, HelmRepository, OCIRepository]
  mergeConditions: {}
  fields: {observedGeneration: *generation, artifact: last, url: *text}
- group: source.toolkit.fluxcd.io
  kind: HelmChart
  mergeConditions: {}
  fields:
    observedGeneration: *generation
    artifact: last
    url: *text
    observedChartName: *text
    observedSourceArtifactRevision: *text

# Kyverno
- group: kyverno.io
  kind: [Policy, ClusterPolicy]
  mergeConditions: {}
  fields:
    ready: all
    autogen: {by: last, omitEmpty: true}
    rulecount.generate: &count {by: sum, default: 0}
    rulecount.mutate: *count
    rulecount.validate: *count
    rulecount.verifyimages: *count
