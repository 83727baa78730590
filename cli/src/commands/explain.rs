//! `kubeverdict explain`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use kubeverdict::{ExplainOptions, NamespaceRequest};

use super::{Answer, Context};
use crate::cluster::{self, NamespaceReader, OneCluster};
use crate::{input, render};

/// Say why something is stuck
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Namespace(NamespaceArguments),
}

/// Name what keeps a terminating namespace, root cause first; or what would keep an active one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kubeverdict explain namespace shop --save shop.json")]
pub(crate) struct NamespaceArguments {
    /// The namespace's name
    name: String,

    /// Read a snapshot instead of a cluster: files, folders, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", conflicts_with_all = ["save", "context", "kubeconfig"])]
    paths: Vec<PathBuf>,

    /// Also write what was read to a file, for -f or a bug report. It never holds a Secret's data
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    cluster: OneCluster,
}

pub(crate) fn run(Command::Namespace(arguments): Command, context: &Context) -> Result<Answer> {
    let now = context.now();
    let snapshot = if arguments.paths.is_empty() {
        let connect_and_read =
            async { NamespaceReader::new(&arguments.cluster.connect().await?, &arguments.name).read(&now).await };
        let snapshot = cluster::block_on(connect_and_read)?;
        if let Some(file) = &arguments.save {
            fs::write(file, &snapshot.text).with_context(|| format!("cannot write {}", file.display()))?;
        }
        vec![snapshot]
    } else {
        input::read_all(&arguments.paths)?
    };
    let request = NamespaceRequest { namespace: arguments.name, snapshot, now, rules: Vec::new() };
    let explanation = context.engine.explain_namespace(&request, &ExplainOptions::default())?;
    context.format.print(&explanation, |out| render::explanation(&explanation, out))?;
    Ok(Answer::good_if(!explanation.stuck))
}
