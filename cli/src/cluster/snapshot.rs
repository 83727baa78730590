//! Reads a namespace and what bears on it, noting whatever cannot be read.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use futures::{StreamExt, stream};
use kubeverdict::Source;
use serde_json::{Value, json};

use super::connection::Detail;
use super::{ApiResource, Connection, Discovery, Failure, redact};

const REQUESTS_AT_ONCE: usize = 16;

/// Listed whole. Of other cluster-scoped kinds, only the objects that these or the content refer to are read.
const CLUSTER_WIDE: [&str; 7] = [
    "apiservices.apiregistration.k8s.io",
    "clusterrolebindings.rbac.authorization.k8s.io",
    "clusterroles.rbac.authorization.k8s.io",
    "mutatingwebhookconfigurations.admissionregistration.k8s.io",
    "validatingadmissionpolicies.admissionregistration.k8s.io",
    "validatingadmissionpolicybindings.admissionregistration.k8s.io",
    "validatingwebhookconfigurations.admissionregistration.k8s.io",
];

/// Reads one namespace, again and again if need be. The cluster-wide lists are read only once.
pub(crate) struct NamespaceReader<'a> {
    connection: &'a Connection,
    name: &'a str,
    pub(crate) discovery: Discovery,
    cluster_wide: Option<Reading>,
}

#[derive(Clone, Default)]
struct Reading {
    objects: Vec<Value>,
    unread: BTreeMap<String, String>,
    listed: BTreeMap<String, Value>,
}

/// One request.
enum Wanted<'a> {
    List { namespace: &'a str, labels: String },
    One { namespace: &'a str, name: &'a str },
}

impl<'a> NamespaceReader<'a> {
    pub(crate) fn new(connection: &'a Connection, name: &'a str) -> Self {
        Self { connection, name, discovery: Discovery::default(), cluster_wide: None }
    }

    pub(crate) fn namespace_path(&self) -> String {
        format!("/api/v1/namespaces/{}", super::discovery::escape(self.name))
    }

    /// The Namespace, then a `SnapshotInfo`, then the rest: one JSON object on each line.
    pub(crate) async fn read(&mut self, now: &str) -> Result<Source> {
        let namespace = self.connection.get(&self.namespace_path()).await;
        let Some(namespace) = namespace.with_context(|| format!("cannot read the namespace {:?}", self.name))? else {
            bail!("the cluster has no namespace {:?}", self.name);
        };
        // Each time, since a kind may have been added or removed.
        self.discovery = Discovery::of(self.connection).await.context("cannot discover the cluster's APIs")?;
        let everything = |namespace| Wanted::List { namespace, labels: String::new() };
        let mut reading = match &self.cluster_wide {
            Some(reading) => reading.clone(),
            None => {
                let mut reading = Reading::default();
                self.fetch(
                    &mut reading,
                    CLUSTER_WIDE.iter().filter_map(|name| Some((self.discovery.resource(name)?, everything("")))),
                )
                .await;
                self.cluster_wide.insert(reading).clone()
            }
        };
        let content = self.discovery.resources.iter().filter(|resource| is_content(resource));
        // Pods last, so that whoever acts on their absence has the latest word.
        let (pods, others): (Vec<_>, Vec<_>) = content.partition(|resource| resource.to_string() == "pods");
        for resources in [others, pods] {
            self.fetch(&mut reading, resources.into_iter().map(|resource| (resource, everything(self.name)))).await;
        }
        self.fetch_definitions(&mut reading).await;
        self.fetch_referred(&mut reading).await;

        let undiscovered = self.discovery.stale.iter().map(|api| (api, format!("stale GroupVersion discovery: {api}")));
        let info = json!({
            "apiVersion": "kubeverdict/v1",
            "kind": "SnapshotInfo",
            "takenAt": now,
            "unread": reading.unread,
            "undiscoveredGroups": Value::from_iter(undiscovered),
            "listed": Vec::from_iter(reading.listed.into_values()),
        });
        let lines = [namespace, info].into_iter().chain(reading.objects).map(|object| format!("{object}\n"));
        Ok(Source::new("snapshot", String::from_iter(lines)))
    }

    /// The CRDs of the kinds that are here or could not be read. All of a cluster's would be many megabytes.
    async fn fetch_definitions(&self, reading: &mut Reading) {
        let kinds = BTreeSet::from_iter(
            reading.objects.iter().map(|object| (text(&object["apiVersion"]), text(&object["kind"]))),
        );
        let is_here = |resource: &&ApiResource| {
            kinds.contains(&(resource.api_version().as_str(), resource.kind()))
                || reading.unread.contains_key(&resource.to_string())
        };
        let custom =
            self.discovery.resources.iter().filter(|resource| is_content(resource) && resource.group.contains('.'));
        let names = Vec::from_iter(custom.filter(is_here).map(ToString::to_string));
        let definitions = self.discovery.resource("customresourcedefinitions.apiextensions.k8s.io");
        self.fetch(reading, names.iter().filter_map(|name| Some((definitions?, Wanted::One { namespace: "", name }))))
            .await;
    }

    /// The Pods' Nodes, and the Services that webhooks and aggregated APIs call, with their endpoints.
    async fn fetch_referred(&self, reading: &mut Reading) {
        let (mut nodes, mut services) = (BTreeSet::new(), BTreeSet::new());
        for object in &reading.objects {
            let spec = &object["spec"];
            let references = match text(&object["kind"]) {
                "Pod" => {
                    nodes.extend(spec["nodeName"].as_str().map(str::to_owned));
                    continue;
                }
                "APIService" => vec![&spec["service"]],
                "CustomResourceDefinition" => vec![&spec["conversion"]["webhook"]["clientConfig"]["service"]],
                _ => object["webhooks"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|hook| &hook["clientConfig"]["service"])
                    .collect(),
            };
            let named = references
                .into_iter()
                .map(|service| [&service["namespace"], &service["name"]].map(|part| text(part).to_owned()));
            // Those of this namespace have been listed.
            services.extend(named.filter(|[namespace, name]| !name.is_empty() && namespace != self.name));
        }
        let mut wanted = Vec::from_iter(nodes.iter().map(|name| ("nodes", Wanted::One { namespace: "", name })));
        for [namespace, name] in &services {
            let labels = format!("kubernetes.io/service-name={name}");
            wanted.push(("services", Wanted::One { namespace, name }));
            wanted.push(("endpointslices.discovery.k8s.io", Wanted::List { namespace, labels }));
        }
        self.fetch(
            reading,
            wanted.into_iter().filter_map(|(name, wanted)| Some((self.discovery.resource(name)?, wanted))),
        )
        .await;
        for resource in ["nodes", "customresourcedefinitions.apiextensions.k8s.io"]
            .into_iter()
            .filter_map(|name| self.discovery.resource(name))
        {
            reading.note_read(resource);
        }
    }

    async fn fetch<'w>(&self, reading: &mut Reading, wanted: impl Iterator<Item = (&'w ApiResource, Wanted<'w>)>) {
        let requests = stream::iter(wanted)
            .map(|(resource, wanted)| async move { (resource, self.request(resource, wanted).await) });
        for (resource, answer) in requests.buffered(REQUESTS_AT_ONCE).collect::<Vec<_>>().await {
            match answer {
                Ok(objects) => {
                    reading.note_read(resource);
                    reading.objects.extend(objects.into_iter().map(|object| redact::for_snapshot(resource, object)));
                }
                Err(failure) => drop(reading.unread.insert(resource.to_string(), failure.to_string())),
            }
        }
    }

    async fn request(&self, resource: &ApiResource, wanted: Wanted<'_>) -> Result<Vec<Value>, Failure> {
        match wanted {
            Wanted::One { namespace, name } => {
                let object = self.connection.get(&resource.object_path(namespace, name)).await?;
                Ok(Vec::from_iter(object.filter(Value::is_object)))
            }
            Wanted::List { namespace, labels } => {
                let is_payload = matches!(resource.to_string().as_str(), "secrets" | "configmaps" | "events");
                let detail = if is_payload { Detail::Metadata } else { Detail::Whole };
                self.connection.list(&resource.collection_path(namespace), &labels, detail).await
            }
        }
    }
}

impl Reading {
    fn note_read(&mut self, resource: &ApiResource) {
        let ApiResource { group, version, plural, .. } = resource;
        let entry = || json!({"group": group, "version": version, "kind": resource.kind(), "plural": plural});
        self.listed.entry(resource.to_string()).or_insert_with(entry);
    }
}

/// What the namespace controller would delete. Events are served by two groups, and are read from one.
fn is_content(resource: &ApiResource) -> bool {
    resource.is_namespaced()
        && resource.allows("list")
        && resource.allows("delete")
        && resource.group != "events.k8s.io"
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
