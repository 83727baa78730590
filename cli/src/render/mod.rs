//! Text for people. Whatever came from an object passes through [`inert`] on its way to the terminal.

mod excerpts;
mod explanation;
mod findings;
mod fleet;
pub(crate) mod plan;
mod progress;
pub(crate) mod reports;
mod table;

use std::borrow::Cow;
use std::io::Write;

use anstyle::{AnsiColor, Style};

pub(crate) use excerpts::Excerpts;
pub(crate) use explanation::explanation;
pub(crate) use findings::{findings, judgement};
pub(crate) use fleet::{fleet, health_style};
pub(crate) use progress::{FileProgress, Progress};
pub(crate) use table::Table;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const UNSURE: Style = AnsiColor::Yellow.on_default();
pub(crate) const HEADING: Style = Style::new().bold();

/// Spells out the characters that would move the cursor, change the terminal's state or reorder the line.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let spell = |letter: char| if is_active(letter) { letter.escape_default().to_string() } else { letter.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

fn is_active(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", inert(text))
}

/// Says why the command could not run.
pub(crate) fn fatal(error: &anyhow::Error) {
    // If standard error is closed too, the exit status is all that is left.
    let _ = writeln!(anstream::stderr(), "{}: {}", paint(BAD.bold(), "error"), inert(&format!("{error:#}")));
}
