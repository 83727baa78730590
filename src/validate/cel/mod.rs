//! CEL as the API server runs it in a CRD's rules. The `cel` crate parses; types, values and cost are ours.

mod evaluate;
mod expression;
mod library;
mod list;
mod loops;
mod lower;
mod parse;
mod signatures;
#[cfg(test)]
mod tests;
mod typecheck;
mod types;
mod value;

pub(crate) use list::Identity;
pub(crate) use parse::Fault;
pub(crate) use types::Type;
pub(crate) use value::{Key, Value};

use super::meter::{Halt, Meter};

/// A rule or a message expression, ready to run.
#[derive(Debug)]
pub(crate) struct Program {
    expression: expression::Expr,
    pub(crate) uses_old_self: bool,
}

impl Program {
    /// Checks the syntax and that every name is declared, but no types.
    pub(crate) fn compile(text: &str) -> Result<Self, Fault> {
        lower::program(&parse::parse(text)?)
    }

    /// The result's type. What is not certainly wrong passes.
    pub(crate) fn check_types(&self, this: Type, old: Type) -> Result<Type, String> {
        typecheck::Scope::new(this, old).type_of(&self.expression)
    }

    pub(crate) fn run(&self, this: &Value, old: &Value, meter: &mut Meter) -> Result<Value, Halt> {
        let variables = vec![this.clone(), old.clone()];
        let outcome = evaluate::Evaluator { variables, meter }.evaluate(&self.expression);
        meter.settle().and(outcome)
    }
}

/// Why `text` is certainly not CEL, whatever variables and functions are declared.
pub(crate) fn syntax_error(text: &str) -> Option<String> {
    match parse::parse(text) {
        Err(Fault::Invalid(message)) => Some(message),
        _ => None,
    }
}
