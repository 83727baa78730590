//! `kubeverdict merge`

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;
use kubeverdict::{Health, Member, MergeOptions, MergeRequest, Source};

use super::{Answer, Context};
use crate::{input, render};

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

    /// KubeFed's own objects, which then decide the placement and what is collected
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,

    /// Record only how propagation went, without each cluster's status
    #[arg(long, conflicts_with = "field")]
    no_collect: bool,

    #[command(flatten)]
    fleet: FleetArguments,
}

/// What `merge` and `status` share.
#[derive(clap::Args)]
pub(super) struct FleetArguments {
    /// How many clusters must be healthy: all, a count such as 3, or a share such as 90%
    #[arg(long, default_value = "all")]
    policy: String,

    /// Your own rules for health and folding, which outrank the built-in ones
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Collect only this field of each status, such as '{.status.readyReplicas}'
    #[arg(long, value_name = "JSONPATH")]
    field: Vec<String>,

    /// The most that the federated status may take [default: 1048576]
    #[arg(long, value_name = "BYTES")]
    max_bytes: Option<u32>,
}

impl FleetArguments {
    /// The rule files and the options.
    pub(super) fn read(self) -> Result<(Vec<Source>, MergeOptions)> {
        let mut options = MergeOptions::default();
        options.policy = Some(self.policy);
        options.fields = self.field;
        options.max_bytes = self.max_bytes;
        Ok((input::read_all(&self.rules)?, options))
    }
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let (rules, mut options) = arguments.fleet.read()?;
    options.collect = arguments.no_collect.then_some(false);
    let member = |(cluster, file): (String, String)| Ok(Member { cluster, object: input::read(file.as_ref())? });
    let request = MergeRequest {
        template: input::read(&arguments.template)?,
        members: arguments.member.into_iter().map(member).collect::<Result<_>>()?,
        reports: arguments.reports.as_deref().map(input::read).transpose()?,
        context: input::read_all(&arguments.with)?,
        rules,
        now: context.now(),
    };
    let merged = context.engine.merge(&request, &options)?;
    context.format.print(&merged, |out| {
        render::fleet(&merged, out)?;
        writeln!(
            out,
            "The stored status {}.",
            if merged.write { "needs a write; -o json has the new one" } else { "needs no write" }
        )
    })?;
    Ok(Answer::good_if(merged.health == Health::Healthy))
}
