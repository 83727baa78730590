//! The `trialParameters` of v1beta1, which tie the search space to the placeholders in the template.

use std::collections::{BTreeMap, BTreeSet};

use super::choice::closest_name;
use super::job;
use crate::object::wording::quoted;
use crate::object::{Cause, Node, Report};
use crate::systems::katib::experiment::{is_struct, string};
use crate::systems::katib::placeholders::{self, placeholder};

/// What the webhook puts in place of each placeholder.
const TEST_VALUE: &str = "test-value";

/// The entries that the webhook goes on to substitute.
pub(super) struct Declared<'a> {
    /// Each entry's `name`, in order.
    names: Vec<Node<'a>>,
    /// Whether there is a list, and all of it could be read. If not, any placeholder may be meant for what could not.
    is_complete: bool,
}

pub(super) fn check<'a>(entries: Node<'a>, parameters: Node<'_>, report: &mut Report) -> Declared<'a> {
    if !entries.is_set() {
        report
            .reject(entries, Cause::Required, "required", "trialParameters is missing or empty")
            .help("add {name: NAME, reference: PARAMETER} for each ${trialParameters.NAME} in the template");
    }
    let parameter_names: Option<BTreeSet<_>> =
        parameters.items().map(|parameter| string(parameter.get("name")).filter(|_| is_struct(parameter))).collect();
    let mut declared = Declared { names: Vec::new(), is_complete: entries.is_list() };
    let (mut names, mut references) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries.items() {
        let (name, reference) = (entry.get("name"), entry.get("reference"));
        if !is_struct(entry) || string(name).and(string(reference)).is_none() {
            declared.is_complete = false;
        } else if let Some(missing) = [name, reference].into_iter().find(|field| !field.is_set()) {
            report
                .reject(entry, Cause::Invalid, "required", format!("a trial parameter needs a {}", missing.key()))
                .help("give the placeholder's name as name, and the parameter that fills it as reference");
        } else if name.text().contains(['{', '}']) {
            report
                .reject(entry, Cause::Invalid, "invalid-name", format!("{} cannot hold a brace", quoted(name.text())))
                .place(name.place())
                .help("write the bare name here, and ${trialParameters.NAME} in the template");
        } else if names.contains(name.text()) {
            repeated(name, "give each entry its own name", report);
        } else if !references.insert(reference.text()) {
            repeated(reference, "keep one entry: its placeholder can be used any number of times", report);
        } else {
            names.insert(name.text());
            declared.names.push(name);
            if let Some(known) = parameter_names.as_ref().filter(|known| !known.is_empty()) {
                check_reference(reference, known, report);
            }
        }
    }
    declared
}

fn repeated(field: Node<'_>, help: &str, report: &mut Report) {
    let message = format!("an earlier trial parameter has the {} {}", field.key(), quoted(field.text()));
    report.reject(field, Cause::Invalid, "duplicate", message).help(help);
}

fn check_reference(reference: Node<'_>, parameters: &BTreeSet<&str>, report: &mut Report) {
    let text = reference.text();
    if parameters.contains(text) || placeholders::is_meta_reference(text) {
        return;
    }
    let undashed = parameters.get(text.trim_start_matches('-')).copied();
    let help = match undashed.or_else(|| closest_name(text, parameters.iter().copied())) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => "use a name from spec.parameters, or the Trial's metadata, such as ${trialSpec.Name}".to_owned(),
    };
    let message = format!("no parameter is called {}", quoted(text));
    report.reject(reference, Cause::Invalid, "katib-unknown-reference", message).help(help);
}

impl Declared<'_> {
    /// Matches the entries with the placeholders of `text`, which comes from `origin`. Returns the filled-in text,
    /// unless a placeholder is left in it.
    pub(super) fn fill(&self, text: &str, origin: Node<'_>, report: &mut Report) -> Option<String> {
        let mut is_used: BTreeMap<_, _> = self.names.iter().map(|name| (name.text(), false)).collect();
        let filled = placeholders::substitute(text, |name| {
            *is_used.get_mut(name)? = true;
            Some(TEST_VALUE)
        });
        let mut strays: BTreeSet<_> = placeholders::names(&filled).collect();
        let is_filled = strays.is_empty();
        for &name in self.names.iter().filter(|name| is_used.get(name.text()) == Some(&false)) {
            // An unused entry and an undeclared placeholder are most likely one fault: a name spelled two ways.
            let partner = closest_name(name.text(), strays.iter().copied()).or(strays.first().copied());
            let help = match partner.and_then(|stray| strays.take(stray)) {
                Some(stray) => format!("the template has {} instead: make the two agree", quoted(&placeholder(stray))),
                None => "use it in the template, or remove this entry".to_owned(),
            };
            let message = format!("the template never uses {}", quoted(&placeholder(name.text())));
            report.reject(name, Cause::Invalid, "katib-unused-parameter", message).help(help);
        }
        if let Some(&stray) = strays.first().filter(|_| self.is_complete) {
            let stray = placeholder(stray);
            let others = if strays.len() > 1 { format!(" and {} more", strays.len() - 1) } else { String::new() };
            let message = format!("no valid entry of trialParameters fills {}{others}", quoted(&stray));
            job::refuse(holder(origin, &stray).unwrap_or(origin), "katib-undeclared-placeholder", message, report)
                .help("add an entry with that name, or remove the placeholder");
        }
        is_filled.then_some(filled)
    }
}

/// The first string under `node` that contains `text`.
fn holder<'a>(node: Node<'a>, text: &str) -> Option<Node<'a>> {
    if node.text().contains(text) { Some(node) } else { node.children().find_map(|child| holder(child, text)) }
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{BETA, Case};

    fn with_entry(entry: &str) -> Case {
        Case::new(BETA).edit("    trialSpec:", &format!("      - {entry}\n    trialSpec:"))
    }

    #[test]
    fn an_entry_is_whole_and_its_own() {
        for (entry, kind, rest) in [
            ("{name: a}", "required", " at name"),
            ("{reference: a}", "required", " at reference"),
            ("{name: '{a}', reference: a}", "invalid-name", " at '{a}'"),
            ("{name: lr, reference: a}", "duplicate", ".name at lr"),
            ("{name: a, reference: rate}", "duplicate", ".reference at rate"),
        ] {
            with_entry(entry).gives(&[&format!("{kind} Invalid spec.trialTemplate.trialParameters[2]{rest}")]);
        }
    }

    #[test]
    fn a_reference_names_a_parameter_or_metadata() {
        let referring = |to: &str| Case::new(BETA).edit("reference: rate", &format!("reference: {to}"));
        referring("--rate")
            .gives(&["katib-unknown-reference Invalid spec.trialTemplate.trialParameters[0].reference at --rate"])
            .helps("did you mean \"rate\"?");
        referring("'${trialSpec.Name}'").gives(&[]);
        referring("architecture").without("parameters").with_spec("nasConfig: {}").gives(&[]);
    }

    #[test]
    fn entries_and_placeholders_match() {
        with_entry("{name: id, reference: '${trialSpec.Name}'}")
            .gives(&["katib-unused-parameter Invalid spec.trialTemplate.trialParameters[2].name at id"]);
        Case::new(BETA)
            .edit("image: fit", "image: '${trialParameters.x}'")
            .gives(&["katib-undeclared-placeholder Invalid spec.trialTemplate at '${trialParameters.x}'"]);
    }

    #[test]
    fn a_name_spelled_two_ways_is_one_fault() {
        Case::new(BETA)
            .edit("trialParameters.lr", "trialParameters.rate")
            .gives(&["katib-unused-parameter Invalid spec.trialTemplate.trialParameters[0].name at lr"])
            .helps("${trialParameters.rate}");
    }
}
