//! Runs the rules of `x-kubernetes-validations`.

use super::correlation::Place;
use super::exposure::value_of;
use super::field_path::{Target, member_path};
use super::give_up;
use super::schema::Rule;
use crate::object::wording::quoted_up_to;
use crate::object::{Cause, Draft, Report};
use crate::validate::cel::Value;
use crate::validate::meter::{Halt, Meter};

/// The server falls back to `message` if `messageExpression` gives more bytes.
const MESSAGE_BYTES: usize = 5 << 10;
const SHOWN: usize = 400;

/// Paths start with `path`. If the object `has_faults` at which the server stops, a rule that cannot be evaluated is
/// probably tripping over one of them, which is said as a warning.
pub(super) fn check(
    place: Place<'_>,
    path: String,
    has_faults: bool,
    meter: &mut Meter,
    report: &mut Report,
) -> Result<(), Halt> {
    match (Walk { has_faults, meter, report }).visit(place, &path) {
        Err(Halt::RuleCost | Halt::ObjectCost) => Ok(()),
        outcome => outcome,
    }
}

struct Walk<'r> {
    has_faults: bool,
    meter: &'r mut Meter,
    report: &'r mut Report,
}

impl Walk<'_> {
    fn visit(&mut self, place: Place<'_>, path: &str) -> Result<(), Halt> {
        if !place.new.is_set() {
            return Ok(());
        }
        if !place.schema.rules.is_empty() {
            self.run_rules(place, path)?;
        }
        for (index, child) in place.children(|schema| schema.has_rules).enumerate() {
            let path = match place.new.is_list() {
                true => format!("{path}[{index}]"),
                false => member_path(path, child.new.key(), place.schema),
            };
            self.visit(child, &path)?;
        }
        Ok(())
    }

    #[inline(never)] // Its frame would otherwise be part of every level of a deep object.
    fn run_rules(&mut self, place: Place<'_>, path: &str) -> Result<(), Halt> {
        let this = value_of(place.new, Some(place.schema), self.meter)?;
        let old = place.old.is_set().then(|| value_of(place.old, Some(place.schema), self.meter)).transpose()?;
        for rule in &place.schema.rules {
            let program = match rule.test.program() {
                Ok(program) => program,
                Err(fault) => {
                    give_up(place.new, &format!("{} does not compile: {fault}", named(rule)), self.report);
                    self.meter.values(1000)?;
                    continue;
                }
            };
            let old = match &old {
                _ if rule.has_optional_old_self => Value::optional(old.clone()),
                None if program.uses_old_self => continue,
                old => old.clone().unwrap_or(Value::Null),
            };
            match program.run(&this, &old, self.meter) {
                Ok(Value::Bool(true)) => continue,
                Ok(_) if place.is_unchanged && !program.uses_old_self => continue,
                Ok(_) => self.refuse(place, path, rule, [&this, &old]),
                Err(halt) => self.explain(place, path, rule, halt)?,
            }
            // Findings take memory, and many rules may fail on many items.
            self.meter.values(100)?;
        }
        Ok(())
    }

    fn refuse(&mut self, place: Place<'_>, path: &str, rule: &Rule, [this, old]: [&Value; 2]) {
        let expression = Some(&rule.message_expression).filter(|expression| !expression.text.is_empty());
        let computed = expression.and_then(|expression| expression.program().ok()?.run(this, old, self.meter).ok());
        let message = match &computed {
            Some(Value::Str(text)) if is_usable(text.trim()) => text.trim(),
            _ => &rule.message,
        };
        let start = || Target { path: path.to_owned(), node: place.new, schema: place.schema };
        let target = start().follow(&rule.field_path).unwrap_or_else(start);
        let said = match message {
            "" => format!("{} does not hold", named(rule)),
            _ => format!("the CRD says {}", quoted_up_to(SHOWN, message)),
        };
        let draft = at(self.report.reject(target.node, rule.cause, "failed-rule", said), &target.path);
        if !message.is_empty() {
            draft.help(format!("it comes from {}", named(rule)));
        }
    }

    /// Fails if no further rule is to run.
    fn explain(&mut self, place: Place<'_>, path: &str, rule: &Rule, halt: Halt) -> Result<(), Halt> {
        let message = format!("{} cannot be evaluated: {halt}", named(rule));
        match halt {
            Halt::Steps => return Err(halt),
            Halt::Unsupported(_) => give_up(place.new, &message, self.report),
            Halt::Error(_) if self.has_faults => {
                at(self.report.warn(place.new, "rule-error", message), path).help("mend the other faults first");
            }
            Halt::Error(_) => {
                at(self.report.reject(place.new, Cause::Invalid, "rule-error", message), path)
                    .help("give the rule what it reads, or have the CRD test for it with has()");
            }
            Halt::RuleCost | Halt::ObjectCost => {
                at(self.report.reject(place.new, Cause::Invalid, "rule-cost", message), path)
                    .help("shorten the lists and strings that the rules read");
                return Err(halt);
            }
        }
        Ok(())
    }
}

fn at<'d>(draft: &'d mut Draft, path: &str) -> &'d mut Draft {
    if path.is_empty() { draft.without_field() } else { draft.field(path) }
}

fn named(rule: &Rule) -> String {
    format!("the rule {}", quoted_up_to(SHOWN, &rule.test.text))
}

fn is_usable(message: &str) -> bool {
    !message.is_empty() && message.len() <= MESSAGE_BYTES && !message.contains('\n')
}
