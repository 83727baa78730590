//! `kubeverdict merge`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;
use kubeverdict::{Member, MergeOptions, MergeRequest, Merged};
use serde_json::Value;

use super::{Answer, Context};
use crate::input;
use crate::render::{self, Table};

/// Merge the reports of member clusters into one status
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("clusters").required(true).multiple(true),
    after_help = "Example:\n  kubeverdict merge web.yaml --member east=east.yaml --member west=west.yaml"
)]
pub(crate) struct Arguments {
    /// The object as the hub stores it: a federated object, or a plain one
    template: PathBuf,

    /// A cluster's name, and the file that holds its copy of the object
    #[arg(long, value_name = "NAME=FILE", value_parser = input::pair, group = "clusters")]
    member: Vec<(String, String)>,

    /// A list of reports, like Karmada's status.aggregatedStatus
    #[arg(long, value_name = "FILE", group = "clusters")]
    reports: Option<PathBuf>,

    /// Record only how propagation went, without each cluster's status
    #[arg(long)]
    no_collect: bool,
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let member = |(cluster, file): (String, String)| Ok(Member { cluster, object: input::read(file.as_ref())? });
    let request = MergeRequest {
        template: input::read(&arguments.template)?,
        members: arguments.member.into_iter().map(member).collect::<Result<_>>()?,
        reports: arguments.reports.as_deref().map(input::read).transpose()?,
        now: context.now(),
    };
    let mut options = MergeOptions::default();
    options.collect = arguments.no_collect.then_some(false);
    let merged = context.engine.merge(&request, &options)?;
    context.format.print(&merged, |out| describe(&merged, out))?;
    Ok(Answer::good_if(merged.propagated))
}

fn describe(merged: &Merged, out: &mut dyn Write) -> io::Result<()> {
    let federated: Value = serde_json::from_str(&merged.federated)?;
    let mut table = Table::new(["CLUSTER", "PROPAGATION", "REMOTE STATUS"]);
    for cluster in federated["clusters"].as_array().into_iter().flatten() {
        let remote = cluster.get("remoteStatus").map(Value::to_string).unwrap_or_default();
        table.row([cluster["name"].as_str().unwrap_or_default(), cluster["status"].as_str().unwrap_or("OK"), &remote]);
    }
    table.print(out)?;
    render::findings(&merged.findings, out)?;
    let propagated = if merged.propagated { "Propagated to every cluster" } else { "Not propagated to every cluster" };
    writeln!(
        out,
        "\n{propagated}; the stored status {}.",
        if merged.write { "needs a write" } else { "needs no write" }
    )
}
