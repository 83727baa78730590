//! Standard output, as text or as one JSON document.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// What `--output` takes.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Output {
    Text,
    Json,
    /// A plan as a graph (order apply and order delete only)
    Mermaid,
    /// A plan's manifests, in order (order apply and order delete only)
    Yaml,
    /// SARIF 2.1.0, for code scanning (check only)
    Sarif,
    /// JUnit XML (check only)
    Junit,
    /// Annotations for GitHub Actions (check only)
    Github,
}

impl Output {
    /// The formats that one command has are its own business.
    pub(crate) fn format(self) -> Format {
        if self == Self::Json { Format::Json } else { Format::Text }
    }
}

/// The formats that every command has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
}

impl Format {
    pub(crate) fn print(
        self,
        json: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Text => print_text(text),
            Self::Json => print_json(json),
        }
    }
}

/// Colours are taken out again where the output is not a terminal.
pub(crate) fn print_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    write(&mut out)?;
    out.flush()
}

pub(crate) fn print_json(json: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, json)?;
    writeln!(out)?;
    out.flush()
}
