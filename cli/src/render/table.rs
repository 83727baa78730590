//! Columns, as kubectl prints them.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{HEADING, inert};

pub(crate) struct Table<const COLUMNS: usize> {
    rows: Vec<(Style, [String; COLUMNS])>,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub(crate) fn new(headings: [&str; COLUMNS]) -> Self {
        Self { rows: vec![(HEADING, headings.map(str::to_owned))] }
    }

    pub(crate) fn row(&mut self, cells: [&str; COLUMNS]) {
        self.styled_row(Style::new(), cells);
    }

    pub(crate) fn styled_row(&mut self, style: Style, cells: [&str; COLUMNS]) {
        self.rows.push((style, cells.map(|cell| inert(cell).into_owned())));
    }

    /// Prints nothing if there are no rows.
    pub(crate) fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let widths: [usize; COLUMNS] =
            std::array::from_fn(|column| self.rows.iter().map(|(_, cells)| cells[column].width()).max().unwrap_or(0));
        for (style, cells) in &self.rows {
            let padded =
                cells.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width() + 3));
            writeln!(out, "{style}{}{style:#}", padded.collect::<String>().trim_end())?;
        }
        Ok(())
    }

    /// As [`print`](Self::print), after a blank line.
    pub(crate) fn print_below(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.is_empty() {
            writeln!(out)?;
        }
        self.print(out)
    }

    fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }
}
