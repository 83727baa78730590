//! `kubeverdict order apply` and `kubeverdict order delete`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kubeverdict::{Direction, Plan, PlanOptions, PlanRequest, Severity, Tool};

use super::{Answer, Context};
use crate::output::Output;
use crate::{input, render};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kubeverdict order apply manifests/ -o yaml | kubectl apply -f -\n  \
    helm template shop chart/ --include-crds | kubeverdict order delete - -n shop --like helm")]
pub(crate) struct Arguments {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Give this tool's order, and say where it would fail, hang or leave a workload unprotected
    #[arg(long, value_name = "TOOL", value_parser = tool())]
    like: Option<Tool>,

    /// Where objects that name no namespace go
    #[arg(short, long)]
    namespace: Option<String>,
}

fn tool() -> impl TypedValueParser<Value = Tool> {
    PossibleValuesParser::new(["helm", "argo-cd", "flux", "cli-utils"])
        .try_map(|name| serde_json::from_value(name.into()))
}

pub(super) fn run(direction: Direction, arguments: Arguments, output: Output, context: &Context) -> Result<Answer> {
    let request = PlanRequest { sources: input::read_all(&arguments.paths)?, direction };
    let mut options = PlanOptions::default();
    options.like = arguments.like;
    options.namespace = arguments.namespace;
    options.manifests = output == Output::Yaml;
    let plan = context.engine.plan(&request, &options)?;
    match output {
        Output::Mermaid => print_for_a_pipe(&plan, render::plan::mermaid)?,
        Output::Yaml => print_for_a_pipe(&plan, render::plan::manifests)?,
        _ => context.format.print(&plan, |out| {
            render::plan::waves(&plan, out)?;
            render::plan::remarks(&plan, out)
        })?,
    }
    Ok(Answer::good_if(plan.findings.iter().all(|finding| finding.severity != Severity::Error)))
}

/// What is meant for people goes to standard error.
fn print_for_a_pipe(plan: &Plan, write: fn(&Plan, &mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    render::plan::remarks(plan, &mut anstream::stderr().lock())?;
    let mut out = BufWriter::new(io::stdout().lock());
    write(plan, &mut out)?;
    out.flush()
}
