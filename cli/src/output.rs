//! Standard output, as text or as one JSON document.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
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
        // Colours are taken out again where the output is not a terminal.
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match self {
            Self::Text => Box::new(anstream::stdout().lock()),
            Self::Json => Box::new(io::stdout().lock()),
        });
        match self {
            Self::Text => text(&mut out)?,
            Self::Json => {
                serde_json::to_writer_pretty(&mut out, json)?;
                writeln!(out)?;
            }
        }
        out.flush()
    }
}
