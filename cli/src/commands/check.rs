//! `kubeverdict check`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use kubeverdict::{CheckOptions, CheckerSetup, Judgement, Verdict};
use rayon::prelude::*;

use super::{Answer, Context, Results};
use crate::input;
use crate::output::Format;
use crate::render::{self, BAD, Excerpts, GOOD, UNSURE, paint};

/// Say whether the cluster will accept each object, and whether it will then work
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kubeverdict check experiment.yaml --old stored.yaml")]
pub(crate) struct Arguments {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Stored objects: one that has the same group, kind, namespace and name makes the check an update
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,

    /// Other objects in the cluster that rules may look up, such as Namespaces and ConfigMaps
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,

    /// Where objects that name no namespace go
    #[arg(short, long)]
    namespace: Option<String>,
}

pub(crate) fn run(arguments: Arguments, context: &Context) -> Result<Answer> {
    let files = input::files(&arguments.paths)?;
    let setup = CheckerSetup { context: input::read_all(&arguments.with)?, old: input::read_all(&arguments.old)? };
    let mut options = CheckOptions::default();
    options.namespace = arguments.namespace;
    let check = context.engine.checker(setup, &options)?;

    // Findings are rendered while their file is at hand, so that it need not be kept.
    let check_file = |file: &Path| -> Result<(Vec<Judgement>, String)> {
        let source = input::read(file)?;
        let judgements = check(&source)?;
        let mut text = String::new();
        if context.format == Format::Text {
            let excerpts = Excerpts::new(&source);
            text.extend(judgements.iter().map(|judgement| render::judgement(judgement, &excerpts)));
        }
        Ok((judgements, text))
    };
    let checked: Vec<_> = files.par_iter().map(|file| check_file(file)).collect();
    let (judgements, texts): (Vec<_>, Vec<_>) = checked.into_iter().collect::<Result<_>>()?;
    let output = Results { results: judgements.into_iter().flatten().collect() };

    context.format.print(&output, |out| {
        texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        summarise(&output.results, out)
    })?;
    Ok(Answer::good_if(output.results.iter().all(|judgement| judgement.verdict == Verdict::Accepted)))
}

fn summarise(results: &[Judgement], out: &mut dyn Write) -> io::Result<()> {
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
    writeln!(out, "{}", counts.collect::<Vec<_>>().join(", "))
}
