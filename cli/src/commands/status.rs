//! `kubeverdict status`

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::StreamExt;
use kubeverdict::{Health, MergeRequest, Merged, Source};
use serde_json::{Value, json};

use super::merge::FleetArguments;
use super::{Answer, Context};
use crate::cluster::{self, Access, ApiResource, Connection, Contexts, Discovery, Failure};
use crate::render::{self, Progress};

/// Within the usual limit of 1,024 open files, at two connections each.
const CLUSTERS_AT_ONCE: usize = 256;
const POLL: Duration = Duration::from_secs(2);

/// Read one object from many live clusters, and say whether it is working
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kubeverdict status deployment/web -n shop --all-contexts --policy 90% --wait")]
pub(crate) struct Arguments {
    /// The object, as kubectl names it: deployment/web, certificates.cert-manager.io/shop
    #[arg(value_name = "KIND/NAME", value_parser = kind_and_name)]
    object: (String, String),

    /// A cluster to read [default: the current context]
    #[arg(long, value_name = "NAME")]
    context: Vec<String>,

    /// Read every context of the kubeconfig
    #[arg(long, conflicts_with = "context")]
    all_contexts: bool,

    /// The object's namespace [default: each context's own]
    #[arg(short, long)]
    namespace: Option<String>,

    /// Keep reading until the policy is met
    #[arg(long)]
    wait: bool,

    /// When to give up waiting
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = humantime::parse_duration, requires = "wait")]
    wait_timeout: Duration,

    #[command(flatten)]
    fleet: FleetArguments,

    #[command(flatten)]
    access: Access,
}

/// What to read from each cluster.
struct Query<'a> {
    kind: &'a str,
    name: &'a str,
    namespace: Option<&'a str>,
    contexts: &'a Contexts,
    timeout: Duration,
}

/// One cluster, and what is kept of it from one round to the next.
#[derive(Default)]
struct Member {
    context: String,
    connection: Option<Connection>,
    resource: Option<ApiResource>,
    /// The object as it was last read, and when.
    last_seen: Option<(Value, String)>,
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let contexts = arguments.access.contexts()?;
    let names: BTreeSet<_> = match arguments.context.as_slice() {
        [] if arguments.all_contexts => contexts.all().collect(),
        [] => [contexts.named(None)?].into(),
        named => named.iter().map(|name| contexts.named(Some(name))).collect::<Result<_>>()?,
    };
    ensure!(!names.is_empty(), "the kubeconfig has no contexts");
    let mut members: Vec<_> =
        names.into_iter().map(|name| Member { context: name.to_owned(), ..Member::default() }).collect();
    let (kind, name) = &arguments.object;
    let query = Query {
        kind,
        name,
        namespace: arguments.namespace.as_deref(),
        contexts: &contexts,
        timeout: arguments.access.timeout,
    };

    let (rules, options) = arguments.fleet.read()?;
    let merge = |members: &[Member], reports: Vec<Value>| -> Result<Merged> {
        let request = MergeRequest {
            template: Source::new("template", template(members, &query).to_string()),
            reports: Some(Source::new("clusters", Value::from(reports).to_string())),
            rules: rules.clone(),
            now: context.now(),
            ..MergeRequest::default()
        };
        context.engine.merge(&request, &options)
    };
    // A mistake in the options should not wait for the slowest cluster.
    merge(&[], Vec::new())?;

    let merged = cluster::block_on(async {
        let (started, progress) = (Instant::now(), Progress::start());
        loop {
            let reads = futures::stream::iter(&mut members).map(|member| member.report(&query, context));
            let reports = reads.buffer_unordered(CLUSTERS_AT_ONCE).collect().await;
            let merged = merge(&members, reports)?;
            let time_left = arguments.wait_timeout.saturating_sub(started.elapsed());
            if !arguments.wait || merged.health == Health::Healthy || time_left.is_zero() {
                return Ok(merged);
            }
            progress.show(&merged.summary);
            tokio::time::sleep(POLL.min(time_left)).await;
        }
    })?;
    context.format.print(&merged, |out| render::fleet(&merged, out))?;
    Ok(Answer::good_if(merged.health == Health::Healthy))
}

impl Member {
    async fn report(&mut self, query: &Query<'_>, context: &Context) -> Value {
        let read = tokio::time::timeout(query.timeout, self.read(query)).await;
        let mut report = match read.unwrap_or_else(|_| Err(Failure::timed_out(query.timeout))) {
            Ok(Some(object)) => self.last_seen.insert((object, context.now())).0.clone(),
            Ok(None) => {
                self.last_seen = None;
                let no_such_kind = self.resource.is_none().then(|| format!("it serves no kind called {}", query.kind));
                json!({"outcome": "NotFound", "message": no_such_kind})
            }
            Err(failure) => {
                let outcome =
                    if matches!(failure, Failure::Unreachable(_)) { "ClusterNotReady" } else { "RetrievalFailed" };
                let (status, time) = self.last_seen.as_ref().map(|(object, time)| (&object["status"], time)).unzip();
                json!({"outcome": outcome, "message": failure.to_string(), "status": status, "observedAt": time})
            }
        };
        report["clusterName"] = json!(self.context);
        report
    }

    async fn read(&mut self, query: &Query<'_>) -> Result<Option<Value>, Failure> {
        let connection = match &self.connection {
            Some(connection) => connection,
            None => self.connection.insert(query.contexts.connect(&self.context).await?),
        };
        if self.resource.is_none() {
            self.resource = Discovery::of(connection).await?.find(query.kind);
        }
        let Some(resource) = &self.resource else { return Ok(None) };
        let namespace = query.namespace.unwrap_or(connection.default_namespace());
        Ok(connection.get(&resource.object_path(namespace, query.name)).await?.map(without_payload))
    }
}

/// Only the parts that health is read from, so that a Secret's data goes no further.
fn without_payload(mut object: Value) -> Value {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.remove("managedFields");
    }
    let part = |key| Some((key, object.get_mut(key)?.take()));
    ["apiVersion", "kind", "metadata", "spec", "status"].into_iter().filter_map(part).collect()
}

/// There is no hub, so the first cluster that has the object says what kind it is.
fn template(members: &[Member], query: &Query<'_>) -> Value {
    match members.iter().find_map(|member| member.last_seen.as_ref()) {
        Some((object, _)) => {
            json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "spec": object["spec"]})
        }
        None => json!({"kind": query.kind}),
    }
}

fn kind_and_name(text: &str) -> Result<(String, String), &'static str> {
    match text.split('/').collect::<Vec<_>>().as_slice() {
        &[kind, name] if !kind.is_empty() && !matches!(name, "" | "." | "..") => Ok((kind.to_owned(), name.to_owned())),
        _ => Err("expected KIND/NAME, such as deployment/web"),
    }
}
