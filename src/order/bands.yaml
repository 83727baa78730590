# A kind that is not named here is in the default band.
formatVersion: 1
bands:
# What makes Pods, or makes what makes them.
- {band: workload-controllers, group: "", kind: ReplicationController}
- {band: workload-controllers, group: apps, kind: [DaemonSet, Deployment, ReplicaSet, StatefulSet]}
- {band: workload-controllers, group: autoscaling, kind: HorizontalPodAutoscaler}
- {band: workload-controllers, group: batch, kind: [CronJob, Job]}
- {band: workload-controllers, group: apps.kruise.io, kind: [AdvancedCronJob, BroadcastJob, CloneSet, DaemonSet, StatefulSet, UnitedDeployment]}
- {band: workload-controllers, group: apps.openshift.io, kind: DeploymentConfig}
- {band: workload-controllers, group: argoproj.io, kind: [CronWorkflow, Rollout, Workflow]}
- {band: workload-controllers, group: batch.volcano.sh, kind: Job}
- {band: workload-controllers, group: flink.apache.org, kind: FlinkDeployment}
- {band: workload-controllers, group: jobset.x-k8s.io, kind: JobSet}
- {band: workload-controllers, group: kafka.strimzi.io, kind: [Kafka, KafkaConnect, KafkaNodePool]}
- {band: workload-controllers, group: keda.sh, kind: [ScaledJob, ScaledObject]}
- {band: workload-controllers, group: kubeflow.org, kind: [Experiment, MPIJob, Notebook, PyTorchJob, TFJob, Trial, XGBoostJob]}
- {band: workload-controllers, group: kubevirt.io, kind: [VirtualMachine, VirtualMachineInstanceReplicaSet]}
- {band: workload-controllers, group: leaderworkerset.x-k8s.io, kind: LeaderWorkerSet}
- {band: workload-controllers, group: monitoring.coreos.com, kind: [Alertmanager, Prometheus, ThanosRuler]}
- {band: workload-controllers, group: postgresql.cnpg.io, kind: [Cluster, Pooler]}
- {band: workload-controllers, group: ray.io, kind: [RayCluster, RayJob, RayService]}
- {band: workload-controllers, group: serving.knative.dev, kind: [Configuration, Revision, Service]}
- {band: workload-controllers, group: serving.kserve.io, kind: InferenceService}
- {band: workload-controllers, group: sparkoperator.k8s.io, kind: [ScheduledSparkApplication, SparkApplication]}
- {band: workload-controllers, group: tekton.dev, kind: [PipelineRun, TaskRun]}

# What runs. Pods are always here.
- {band: workloads, group: kubevirt.io, kind: VirtualMachineInstance}

# What confines the rest, and the rights that controllers need to clean it up.
- {band: policies, group: "", kind: [LimitRange, ResourceQuota]}
- {band: policies, group: networking.k8s.io, kind: NetworkPolicy}
- {band: policies, group: policy, kind: PodDisruptionBudget}
- {band: policies, group: rbac.authorization.k8s.io, kind: [Role, RoleBinding]}
- {band: policies, group: cilium.io, kind: [CiliumNetworkPolicy, TracingPolicyNamespaced]}
- {band: policies, group: [crd.antrea.io, crd.projectcalico.org, projectcalico.org], kind: [NetworkPolicy, NetworkSet]}
- {band: policies, group: k8s.cni.cncf.io, kind: MultiNetworkPolicy}
- {band: policies, group: k8s.ovn.org, kind: EgressFirewall}
- {band: policies, group: kyverno.io, kind: Policy}
- {band: policies, group: networking.istio.io, kind: Sidecar}
- {band: policies, group: policies.kubewarden.io, kind: [AdmissionPolicy, AdmissionPolicyGroup]}
- {band: policies, group: [policy.linkerd.io, security.istio.io]}
- {band: policies, group: security.kubearmor.com, kind: KubeArmorPolicy}
