//! `kubeverdict order`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use kubeverdict::{Direction, NamespacePass, NamespacePassOptions, NamespaceRequest, Wait};

use super::{Answer, Context, plan};
use crate::input;
use crate::output::Output;
use crate::render::{self, BAD, HEADING, Table, inert, paint};

/// Say in what order things happen
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Plan the waves in which to apply manifests
    Apply(plan::Arguments),
    /// Plan the waves in which to delete manifests
    Delete(plan::Arguments),
    Namespace(NamespaceArguments),
}

/// Show the next pass of a namespace's deletion
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  kubeverdict order namespace shop -f snapshot.yaml --delete-error 'pods=denied by policy'"
)]
pub(crate) struct NamespaceArguments {
    /// The namespace's name
    name: String,

    /// The Namespace, everything in it, and any CRDs and APIServices: files, folders, or - for standard input
    #[arg(short = 'f', long = "filename", required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A resource (pods, jobs.batch) that cannot be deleted or listed, with the server's message
    #[arg(long, value_name = "RESOURCE=MESSAGE", value_parser = input::pair)]
    delete_error: Vec<(String, String)>,

    /// An API that discovery cannot reach, optionally with the server's message
    #[arg(long, value_name = "GROUP/VERSION[=MESSAGE]")]
    undiscovered: Vec<String>,

    /// Any other error from discovery
    #[arg(long, value_name = "MESSAGE")]
    discovery_error: Option<String>,

    /// How many passes in a row have failed, for the back-off
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    failed_passes: u32,

    /// Show the safe pass instead: by bands, and never moving on while a Pod may be running
    #[arg(long)]
    strict: bool,

    /// Your own bands, which outrank the built-in ones
    #[arg(long, value_name = "FILE", requires = "strict")]
    rules: Vec<PathBuf>,

    /// Start the next band when one has taken this long
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration, requires = "strict")]
    band_timeout: Option<Duration>,
}

pub(crate) fn run(command: Command, output: Output, context: &Context) -> Result<Answer> {
    match command {
        Command::Apply(arguments) => plan::run(Direction::Apply, arguments, output, context),
        Command::Delete(arguments) => plan::run(Direction::Delete, arguments, output, context),
        Command::Namespace(arguments) => namespace(arguments, context),
    }
}

fn namespace(arguments: NamespaceArguments, context: &Context) -> Result<Answer> {
    let snapshot = input::read_all(&arguments.paths)?;
    let rules = input::read_all(&arguments.rules)?;
    let request = NamespaceRequest { namespace: arguments.name, snapshot, now: context.now(), rules };
    let mut options = NamespacePassOptions::default();
    options.delete_errors.extend(arguments.delete_error);
    for api in arguments.undiscovered {
        let (api, message) = input::pair(&api).unwrap_or((api, String::new()));
        options.undiscovered_groups.insert(api, message);
    }
    options.discovery_error = arguments.discovery_error;
    options.failed_passes = arguments.failed_passes;
    options.strict = arguments.strict;
    options.band_timeout_seconds =
        arguments.band_timeout.map(|timeout| u32::try_from(timeout.as_secs()).unwrap_or(u32::MAX));
    let pass = context.engine.next_namespace_pass(&request, &options)?;
    context.format.print(&pass, |out| describe(&pass, out))?;
    Ok(Answer::good_if(!pass.held))
}

fn describe(pass: &NamespacePass, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", paint(HEADING, &pass.summary))?;
    if let Some(milliseconds) = pass.retry_after_ms {
        writeln!(out, "The next pass is due in {:?}.", Duration::from_millis(milliseconds))?;
    }
    if !pass.delete.is_empty() {
        writeln!(out, "\n{}", paint(HEADING, "DELETE NOW"))?;
        for object in &pass.delete {
            writeln!(out, "{}/{}", inert(&object.kind), inert(&object.name))?;
        }
    }
    let mut waits = Table::new(["WAIT FOR", "WHY"]);
    for wait in &pass.wait_for {
        waits.row([&format!("{}/{}", wait.object.kind, wait.object.name), &why(wait)]);
    }
    let mut conditions = Table::new(["CONDITION", "STATUS", "MESSAGE"]);
    for condition in &pass.conditions {
        let style = if condition.status == "True" { BAD } else { Default::default() };
        conditions.styled_row(style, [&condition.condition_type, &condition.status, &condition.message]);
    }
    waits.print_below(out)?;
    conditions.print_below(out)?;
    render::findings(&pass.findings, out)
}

fn why(wait: &Wait) -> String {
    let until = wait.until.as_deref().unwrap_or_default();
    let cause = match wait.cause.as_str() {
        "grace-period" => Some(format!("its grace period, until {until}")),
        "overdue" => Some(format!("its kubelet, overdue since {until}")),
        "delete-failed" => Some("the delete fails".to_owned()),
        "earlier-band" => Some("its turn, after an earlier band".to_owned()),
        "finalizers" => None,
        other => Some(other.to_owned()),
    };
    let finalizers = wait.finalizers.iter().map(|finalizer| format!("the finalizer {finalizer}"));
    cause.into_iter().chain(finalizers).collect::<Vec<_>>().join("; ")
}
