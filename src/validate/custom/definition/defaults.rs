//! A default must itself be a valid value.

use super::super::correlation::Place;
use super::super::{prepare, validations, values};
use super::structural::{Part, Site};
use crate::object::{Node, Report};
use crate::validate::meter::{Halt, Meter};
use crate::validate::rules::Rules;

pub(super) fn check(site: Site<'_>, meter: &mut Meter, rules: &mut Rules<'_>) {
    let default = site.node.get("default");
    if default.is_set() && site.part == Part::Envelope {
        rules.forbidden(default, "cannot be given for an object's apiVersion, kind or metadata");
    } else if default.is_set()
        && let Err(halt) = check_value(default, site, meter, rules)
    {
        rules.report.unchecked(default, format!("this default, because {halt}"));
    }
}

fn check_value(default: Node<'_>, site: Site<'_>, meter: &mut Meter, rules: &mut Rules<'_>) -> Result<(), Halt> {
    let mut unknown = Report::default();
    let value = prepare::pruned(default, site.schema, meter, &mut unknown)?;
    // The metadata of an embedded resource has fields that its schema need not declare.
    if unknown.count() > 0 && site.part == Part::Body {
        rules.invalid(default, "has fields that its schema does not declare");
    }
    let before = rules.report.count();
    values::check(Place::root(value.root(), Node::absent(), site.schema), &default.path(), meter, rules.report)?;
    if rules.report.count() > before {
        return Ok(());
    }
    // The server tries the default both as an update of itself and as a new value.
    for old in [value.root(), Node::absent()] {
        validations::check(Place::root(value.root(), old, site.schema), default.path(), false, meter, rules.report)?;
    }
    Ok(())
}
