//! Findings about many objects, which get their lines and columns in one pass at the end.

use crate::object::{Finding, Locator, Node, Severity, Source, Span};

/// A value in one of the input's objects.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) source: &'a Source,
    /// How many objects come before that one in the input.
    pub(super) position: usize,
    pub(super) node: Node<'a>,
}

#[derive(Default)]
pub(crate) struct Notes<'a> {
    notes: Vec<((usize, Span), &'a Source, Finding)>,
}

impl<'a> Notes<'a> {
    pub(super) fn add(&mut self, severity: Severity, site: Site<'a>, code: &str, message: String, help: &str) {
        let field = Some(site.node.path()).filter(|path| !path.is_empty());
        let finding = Finding { field, ..Finding::new(severity, code, message).with_help(help) };
        self.notes.push(((site.position, site.node.place()), site.source, finding));
    }

    pub(super) fn warn(&mut self, site: Site<'a>, code: &str, message: String, help: &str) {
        self.add(Severity::Warning, site, code, message, help);
    }

    /// Errors first, and otherwise in the order in which they were made.
    pub(super) fn finish(self) -> Vec<Finding> {
        let mut notes = Vec::from_iter(self.notes.into_iter().enumerate());
        notes.sort_by_key(|(_, (place, ..))| *place);
        let mut locators = Locators::default();
        let mut findings = Vec::from_iter(
            notes.into_iter().map(|(made, ((_, span), source, finding))| (made, finding.at(locators.of(source), span))),
        );
        findings.sort_by_key(|(made, finding)| (finding.severity, *made));
        findings.into_iter().map(|(_, finding)| finding).collect()
    }
}

/// Keeps one locator for as long as the source stays the same.
#[derive(Default)]
pub(super) struct Locators<'a> {
    last: Option<Locator<'a>>,
}

impl<'a> Locators<'a> {
    pub(super) fn of(&mut self, source: &'a Source) -> &Locator<'a> {
        self.last.take_if(|last| !std::ptr::eq(last.source(), source));
        self.last.get_or_insert_with(|| Locator::new(source))
    }
}
