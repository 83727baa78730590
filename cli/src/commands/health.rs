//! `kubeverdict health`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use kubeverdict::{Health, HealthOptions, HealthRequest, ObjectHealth};
use rayon::prelude::*;

use super::{Answer, Context};
use crate::input;
use crate::render::{Table, health_style};

/// Say whether each object is working, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kubectl get deployments,certificates -o yaml | kubeverdict health -")]
pub(crate) struct Arguments {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Your own health rules, which outrank the built-in ones
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

#[derive(serde::Serialize)]
struct Results {
    results: Vec<ObjectHealth>,
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let (rules, now) = (input::read_all(&arguments.rules)?, context.now());
    let judge = |file: &PathBuf| {
        let request = HealthRequest { objects: input::read(file)?, rules: rules.clone(), now: now.clone() };
        context.engine.judge_health(&request, &HealthOptions::default())
    };
    let by_file: Vec<_> = input::files(&arguments.paths)?.par_iter().map(judge).collect();
    let output = Results { results: by_file.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect() };
    context.format.print(&output, |out| describe(&output.results, out))?;
    Ok(Answer::good_if(output.results.iter().all(|result| result.health == Health::Healthy)))
}

fn describe(results: &[ObjectHealth], out: &mut dyn Write) -> io::Result<()> {
    if results.is_empty() {
        return writeln!(out, "There are no objects.");
    }
    let mut table = Table::new(["OBJECT", "HEALTH", "KSTATUS", "REASON"]);
    for result in results {
        let name = [&result.namespace, &result.name].into_iter().flatten().cloned().collect::<Vec<_>>().join("/");
        let object = format!("{} {name}", result.kind.as_ref().unwrap_or(&result.file));
        let (health, kstatus) = (format!("{:?}", result.health), format!("{:?}", result.kstatus));
        table.styled_row(health_style(result.health), [object.trim_end(), &health, &kstatus, &result.reason]);
    }
    table.print(out)
}
