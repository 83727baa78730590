//! The `kubeverdict` program: reads files, asks the core, and renders its answers.

mod cluster;
mod commands;
mod engine;
mod input;
mod output;
mod render;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use clap::{Parser, Subcommand};

use crate::commands::{Answer, Context, check, explain, health, merge, order, status, teardown};
use crate::output::Output;

/// Verdicts on Kubernetes objects: is it working across my clusters, what order is safe, and will it be accepted?
#[derive(Parser)]
#[command(
    name = "kubeverdict",
    version,
    after_help = "Exit status: 0, the answer is good; 1, the answer is bad; 2, the command could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// How to print the answer
    #[arg(short, long, global = true, value_name = "FORMAT", default_value = "text", help_heading = "Global options")]
    output: Output,

    /// Use this RFC 3339 time in place of the clock
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time, help_heading = "Global options")]
    now: Option<DateTime<Utc>>,

    /// Answer through this WebAssembly component, in wasmtime
    #[arg(long, global = true, value_name = "FILE", env = "KUBEVERDICT_MODULE", help_heading = "Global options")]
    module: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Health(health::Arguments),
    Merge(merge::Arguments),
    Status(status::Arguments),
    #[command(subcommand)]
    Order(order::Command),
    #[command(subcommand)]
    Explain(explain::Command),
    Teardown(teardown::Arguments),
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(Answer::Good) => ExitCode::SUCCESS,
        Ok(Answer::Bad) => ExitCode::FAILURE,
        Err(error) => {
            // A reader such as `head` has seen enough.
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
                render::fatal(&error);
            }
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Result<Answer> {
    match (arguments.output, &arguments.command) {
        (Output::Text | Output::Json, _)
        | (Output::Mermaid | Output::Yaml, Command::Order(order::Command::Apply(_) | order::Command::Delete(_)))
        | (Output::Sarif | Output::Junit | Output::Github, Command::Check(_)) => {}
        (Output::Mermaid | Output::Yaml, _) => {
            bail!("only order apply and order delete print mermaid or yaml; use -o text or -o json")
        }
        (Output::Sarif | Output::Junit | Output::Github, _) => {
            bail!("only check prints sarif, junit or github; use -o text or -o json")
        }
    }
    let engine = engine::choose(arguments.module.as_deref())?;
    let context = Context { engine, format: arguments.output.format(), now: arguments.now };
    let output = arguments.output;
    match arguments.command {
        Command::Check(arguments) => check::run(arguments, output, &context),
        Command::Health(arguments) => health::run(arguments, &context),
        Command::Status(arguments) => status::run(arguments, &context),
        Command::Merge(arguments) => merge::run(arguments, &context),
        Command::Order(command) => order::run(command, output, &context),
        Command::Explain(command) => explain::run(command, &context),
        Command::Teardown(arguments) => teardown::run(arguments, &context),
    }
}

fn parse_time(text: &str) -> Result<DateTime<Utc>, String> {
    let time =
        DateTime::parse_from_rfc3339(text).map_err(|_| "expected an RFC 3339 time such as 2026-01-01T00:00:00Z")?;
    Ok(time.to_utc())
}
