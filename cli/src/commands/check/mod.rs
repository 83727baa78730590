//! `kubeverdict check`

mod batch;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use kubeverdict::{CheckOptions, CheckerSetup, Judgement, Source, Verdict};
use serde::Serialize;

use self::batch::Batch;
use super::{Answer, Context};
use crate::cluster::{self, OneCluster};
use crate::input;
use crate::output::{Output, print_json, print_text};
use crate::render::{BAD, GOOD, UNSURE, paint, reports};

/// Say whether the cluster will accept each object, and whether it will then work
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  kubeverdict check manifests/ --crd crds/\n  helm template . | kubeverdict check -"
)]
pub(crate) struct Arguments {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// CustomResourceDefinitions, beside those among the input. With --context, the cluster's are read too
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,

    /// Stored objects: one that has the same group, kind, namespace and name makes the check an update
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,

    /// Other objects in the cluster that rules may look up, such as Namespaces and ConfigMaps
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,

    /// Where objects that name no namespace go
    #[arg(short, long)]
    namespace: Option<String>,

    /// The cluster's version, for which kinds and fields exist: 1.31 to 1.34 [default: 1.34]
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<String>,

    /// Treat named files as those in a folder are treated: skip what is not a Kubernetes object
    #[arg(long)]
    skip_non_manifests: bool,

    #[command(flatten)]
    cluster: OneCluster,
}

#[derive(Default, Serialize)]
struct Outcome {
    results: Vec<Judgement>,
    /// The files in which nothing is a Kubernetes object.
    skipped: Vec<String>,
    #[serde(skip)]
    text: String,
}

pub(crate) fn run(arguments: Arguments, output: Output, context: &Context) -> Result<Answer> {
    let files = input::files(&arguments.paths)?;
    let mut setup = CheckerSetup { context: Vec::new(), old: input::read_all(&arguments.old)? };
    if arguments.cluster.is_named() {
        setup.context.push(cluster::block_on(definitions(&arguments.cluster))?);
    }
    setup.context.extend(input::read_all(&[arguments.crd, arguments.with].concat())?);
    let mut options = CheckOptions::default();
    options.namespace = arguments.namespace;
    options.kubernetes_version = arguments.kubernetes_version;

    let named = BTreeSet::from_iter(&arguments.paths);
    let may_skip = |file: &PathBuf| arguments.skip_non_manifests || !named.contains(file);
    let batch = Batch { engine: &*context.engine, options, may_skip: &may_skip, renders: output == Output::Text };
    let outcome = batch.check(&files, setup)?;
    ensure!(
        !outcome.results.is_empty() || arguments.skip_non_manifests,
        "none of the {} files holds a Kubernetes object",
        outcome.skipped.len()
    );

    match output {
        Output::Sarif => print_json(&reports::sarif(&outcome.results)),
        Output::Junit => print_text(|out| reports::junit(&outcome.results, out)),
        Output::Github => print_text(|out| reports::github(&outcome.results, out).and(summarise(&outcome, out))),
        _ => context.format.print(&outcome, |out| out.write_all(outcome.text.as_bytes()).and(summarise(&outcome, out))),
    }?;
    Ok(Answer::good_if(outcome.results.iter().all(|judgement| judgement.verdict == Verdict::Accepted)))
}

async fn definitions(cluster: &OneCluster) -> Result<Source> {
    let definitions = cluster.connect().await?.definitions().await.context("cannot list the cluster's CRDs")?;
    let list = serde_json::json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinitionList", "items": definitions});
    Ok(Source::new("the cluster's CRDs", list.to_string()))
}

fn summarise(Outcome { results, skipped, .. }: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let verdicts = [
        (Verdict::Accepted, GOOD, "accepted"),
        (Verdict::Rejected, BAD, "rejected"),
        (Verdict::Broken, BAD, "broken (the cluster would take it, and it cannot work)"),
        (Verdict::Unknown, UNSURE, "unknown"),
    ];
    let counts = verdicts.into_iter().filter_map(|(verdict, style, word)| {
        let count = results.iter().filter(|judgement| judgement.verdict == verdict).count();
        (count > 0).then(|| paint(style, &format!("{count} {word}")))
    });
    let skipped = match skipped.len() {
        0 => None,
        1 => Some("1 file skipped (not a Kubernetes object)".to_owned()),
        count => Some(format!("{count} files skipped (not Kubernetes objects)")),
    };
    writeln!(out, "{}", counts.chain(skipped).collect::<Vec<_>>().join(", "))
}
