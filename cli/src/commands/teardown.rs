//! `kubeverdict teardown`: reads the namespace, asks for the next step, takes it, and reads again.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use futures::{StreamExt, stream};
use kubeverdict::{Deletion, ExplainOptions, Explanation, NamespaceRequest, ObjectId, TeardownOptions, TeardownStep};
use serde::Serialize;

use super::{Answer, Context};
use crate::cluster::{self, Connection, Failure, NamespaceReader, OneCluster};
use crate::input;
use crate::render::{self, HEADING, Progress, Table, paint};

const DELETES_AT_ONCE: usize = 16;
const POLL: Duration = Duration::from_secs(1);

/// Delete a namespace in a safe order. Without --yes, only print the plan
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kubeverdict teardown shop --yes")]
pub(crate) struct Arguments {
    /// The namespace's name
    name: String,

    /// Delete the namespace and everything in it
    #[arg(long)]
    yes: bool,

    /// Stop with a diagnosis when nothing has gone for this long, grace periods aside
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = humantime::parse_duration)]
    wait_timeout: Duration,

    /// Your own bands, which outrank the built-in ones
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    #[command(flatten)]
    cluster: OneCluster,
}

#[derive(Serialize)]
struct Output {
    /// The last step; without `--yes`, the first.
    #[serde(flatten)]
    step: TeardownStep,
    deleted: Vec<Deletion>,
    gone: bool,
    diagnosis: Option<Explanation>,
}

struct Teardown<'a> {
    context: &'a Context,
    connection: &'a Connection,
    reader: NamespaceReader<'a>,
    request: NamespaceRequest,
    options: TeardownOptions,
    patience: Duration,
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let rules = input::read_all(&arguments.rules)?;
    let output = cluster::block_on(async {
        let connection = &arguments.cluster.connect().await?;
        let mut teardown = Teardown {
            context,
            connection,
            reader: NamespaceReader::new(connection, &arguments.name),
            request: NamespaceRequest {
                namespace: arguments.name.clone(),
                snapshot: Vec::new(),
                now: context.now(),
                rules,
            },
            options: TeardownOptions::default(),
            patience: arguments.wait_timeout,
        };
        if !arguments.yes {
            return Ok(Output { step: teardown.next_step().await?, deleted: Vec::new(), gone: false, diagnosis: None });
        }
        tokio::select! {
            output = teardown.carry_out() => output,
            _ = tokio::signal::ctrl_c() => bail!("interrupted; run it again to go on from here"),
        }
    })?;
    context.format.print(&output, |out| describe(&output, arguments.yes, out))?;
    Ok(Answer::good_if(if arguments.yes { output.gone } else { !has_stopped(&output.step) }))
}

impl Teardown<'_> {
    async fn carry_out(mut self) -> Result<Output> {
        let progress = Progress::start();
        let mut headway = Headway { least_left: None, since: Instant::now() };
        let step = loop {
            let mut step = self.next_step().await?;
            if headway.lacking_for(&step) > self.patience {
                self.options.stalled = true;
                step = self.context.engine.next_teardown_step(&self.request, &self.options)?;
                self.options.stalled = false;
            }
            if has_stopped(&step) {
                break step;
            }
            progress.show(&step.summary);
            self.delete(&step.delete).await;
            if step.stage == "namespace" && self.options.deleted.last() == step.delete.first() {
                break step;
            }
            if step.delete.is_empty() {
                tokio::time::sleep(POLL).await;
            }
        };
        let gone = step.stage == "namespace" && self.namespace_goes().await?;
        if step.stage == "namespace" && !gone {
            self.read().await?;
        }
        let explain = || self.context.engine.explain_namespace(&self.request, &ExplainOptions::default());
        let diagnosis = (!gone && step.stage != "refused").then(explain).transpose()?;
        Ok(Output { step, deleted: self.options.deleted, gone, diagnosis })
    }

    async fn read(&mut self) -> Result<()> {
        self.request.now = self.context.now();
        self.request.snapshot = vec![self.reader.read(&self.request.now).await?];
        Ok(())
    }

    async fn next_step(&mut self) -> Result<TeardownStep> {
        self.read().await?;
        self.context.engine.next_teardown_step(&self.request, &self.options)
    }

    /// Records what happened, for the next step to judge.
    async fn delete(&mut self, deletions: &[Deletion]) {
        let (connection, discovery) = (self.connection, &self.reader.discovery);
        let delete = async |deletion: &Deletion| {
            let resource = discovery.resource(&deletion.resource);
            let resource =
                resource.ok_or_else(|| Failure::Unreachable("the cluster no longer serves it".to_owned()))?;
            connection
                .delete(&resource.object_path(&self.request.namespace, &deletion.object.name), &deletion.uid)
                .await
        };
        let outcomes: Vec<_> = stream::iter(deletions).map(delete).buffered(DELETES_AT_ONCE).collect().await;
        for (deletion, outcome) in deletions.iter().zip(outcomes) {
            match outcome {
                Ok(()) => self.options.deleted.push(deletion.clone()),
                Err(failure) => drop(self.options.delete_errors.insert(deletion.resource.clone(), failure.to_string())),
            }
        }
    }

    async fn namespace_goes(&self) -> Result<bool> {
        let started = Instant::now();
        let deleted_uid = self.options.deleted.last().map(|deletion| deletion.uid.as_str());
        while let Some(namespace) = self.connection.get(&self.reader.namespace_path()).await? {
            if namespace["metadata"]["uid"].as_str() != deleted_uid {
                break;
            }
            if started.elapsed() > self.patience {
                return Ok(false);
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(true)
    }
}

/// Tells a slow teardown from one that is getting nowhere.
struct Headway {
    /// What was left when there was least.
    least_left: Option<BTreeSet<ObjectId>>,
    since: Instant,
}

impl Headway {
    fn lacking_for(&mut self, step: &TeardownStep) -> Duration {
        let left = BTreeSet::from_iter(step.waves.iter().flatten().cloned());
        // Only the grace of a Pod that was there already, or a stream of new ones would keep it waiting for ever.
        let is_in_grace = |known: &BTreeSet<ObjectId>| {
            step.wait_for.iter().any(|wait| wait.cause == "grace-period" && known.contains(&wait.object))
        };
        match &self.least_left {
            Some(least) if left.len() >= least.len() && !is_in_grace(least) => {}
            Some(least) if left.len() >= least.len() => self.since = Instant::now(),
            _ => *self = Self { least_left: Some(left), since: Instant::now() },
        }
        self.since.elapsed()
    }
}

fn has_stopped(step: &TeardownStep) -> bool {
    matches!(step.stage.as_str(), "refused" | "stopped")
}

fn describe(
    Output { step, gone, diagnosis, .. }: &Output,
    was_carried_out: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if *gone {
        return writeln!(out, "The namespace is gone.");
    }
    if was_carried_out || has_stopped(step) {
        let summary = if has_stopped(step) { &step.summary } else { "The Namespace was deleted, and has not gone." };
        writeln!(out, "{}", paint(HEADING, summary))?;
        render::findings(&step.findings, out)?;
        let diagnosis = diagnosis.as_ref().filter(|diagnosis| !diagnosis.blockers.is_empty());
        return diagnosis.map_or(Ok(()), |diagnosis| writeln!(out).and_then(|()| render::explanation(diagnosis, out)));
    }
    let mut table = Table::new(["WAVE", "DELETE"]);
    for (index, wave) in step.waves.iter().enumerate() {
        wave.iter()
            .for_each(|object| table.row([&(index + 1).to_string(), &format!("{}/{}", object.kind, object.name)]));
    }
    table.print(out)?;
    render::findings(&step.findings, out)?;
    writeln!(out, "\nNothing was changed. Add --yes to delete these, wave by wave.")
}
