//! Runs an expression, and counts its cost as the server does.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::expression::{Call, Element, Expr, Select, Selection};
use super::value::Outcome;
use super::{Key, Value, library};
use crate::validate::meter::{Halt, Meter};

pub(super) const LIST_COST: usize = 10;
const MAP_COST: usize = 30;

pub(super) struct Evaluator<'m> {
    pub(super) variables: Vec<Value>,
    pub(super) meter: &'m mut Meter,
}

impl Evaluator<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Outcome {
        self.meter.values(1)?;
        match expression {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Variable(slot) => {
                self.meter.cost(1)?;
                self.variables.get(*slot).map_or(Ok(Value::Null), Value::read)
            }
            Expr::Select(select) => self.select(select),
            Expr::Logic(decisive, operands) => self.logic(*decisive, operands),
            Expr::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branch = if self.test(condition)? { then } else { otherwise };
                // The server does not charge for the variable with which a branch starts.
                self.evaluate(branch).inspect(|_| self.meter.refund(is_path(branch).into()))
            }
            Expr::List(items) => self.list(items),
            Expr::Map(entries) => self.map(entries),
            Expr::Call(call) => self.call(call),
            Expr::Loop(each) => self.run_loop(each),
        }
    }

    pub(super) fn test(&mut self, condition: &Expr) -> Result<bool, Halt> {
        self.evaluate(condition)?.to_bool()
    }

    /// An error on one side does not matter if the other side decides.
    fn logic(&mut self, decisive: bool, operands: &[Expr; 2]) -> Outcome {
        let mut outcome = Ok(Value::Bool(!decisive));
        for operand in operands {
            match self.test(operand) {
                Ok(value) if value == decisive => return Ok(value.into()),
                Ok(_) => {}
                Err(error @ Halt::Error(_)) => outcome = outcome.and(Err(error)),
                Err(halt) => return Err(halt),
            }
        }
        outcome
    }

    fn select(&mut self, select: &Select) -> Outcome {
        let operand = self.evaluate(&select.operand)?;
        self.meter.cost((select.mode != Selection::Presence).into())?;
        let (container, is_optional) = match &operand {
            Value::Optional(inner) => (inner.as_deref(), true),
            plain => (Some(plain), select.mode == Selection::Optional),
        };
        let found = match container {
            Some(Value::Object(fields)) => fields.get(&select.field),
            Some(Value::Map(entries)) => entries.get(&select.key),
            _ => None,
        };
        match (found.map(Value::read).transpose()?, select.mode) {
            (found, Selection::Presence) => Ok(found.is_some().into()),
            (found, _) if is_optional => Ok(Value::optional(found)),
            (found, _) => found.ok_or_else(|| select.key.missing()),
        }
    }

    fn list(&mut self, elements: &[Element]) -> Outcome {
        if !elements.iter().all(|element| is_constant(&element.value)) {
            self.meter.cost(LIST_COST)?;
        }
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.element(element)?);
        }
        Ok(items.into_iter().collect())
    }

    fn map(&mut self, entries: &[(Expr, Element)]) -> Outcome {
        if !entries.iter().all(|(key, element)| is_constant(key) && is_constant(&element.value)) {
            self.meter.cost(MAP_COST)?;
        }
        let mut map = BTreeMap::new();
        for (key, element) in entries {
            let key = map_key(&self.evaluate(key)?)?;
            map.extend(self.element(element)?.map(|value| (key, value)));
        }
        Ok(Value::Map(Arc::new(map)))
    }

    fn element(&mut self, element: &Element) -> Result<Option<Value>, Halt> {
        Ok(match self.evaluate(&element.value)? {
            Value::Optional(inner) if element.is_optional => inner.as_deref().cloned(),
            value => Some(value),
        })
    }

    fn call(&mut self, call: &Call) -> Outcome {
        if let ("or" | "orValue", [optional, fallback]) = (call.name, call.arguments.as_slice()) {
            return match self.evaluate(optional)? {
                Value::Optional(None) => self.evaluate(fallback),
                Value::Optional(Some(value)) if call.name == "orValue" => value.read(),
                present => Ok(present),
            };
        }
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            arguments.push(self.evaluate(argument)?);
        }
        // The server works these out when it compiles the rule.
        let is_free = match (call.name, call.arguments.as_slice()) {
            ("@in", [_, list @ Expr::List(_)]) => is_constant(list),
            (name, [Expr::Literal(_)]) => library::is_conversion(name),
            _ => false,
        };
        if !is_free {
            let cost = library::cost(call.name, &arguments, self.meter)?;
            self.meter.cost(cost)?;
        }
        library::call(call.name, &arguments, call.pattern.as_ref(), self.meter)
    }
}

pub(super) fn map_key(value: &Value) -> Result<Key, Halt> {
    value.to_key().ok_or_else(|| Halt::Error(format!("a {} cannot be a map's key", value.type_name())))
}

fn is_path(expression: &Expr) -> bool {
    match expression {
        Expr::Variable(_) => true,
        Expr::Select(select) => select.mode != Selection::Presence && is_path(&select.operand),
        _ => false,
    }
}

fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(_) => true,
        Expr::List(elements) => elements.iter().all(|element| is_constant(&element.value)),
        _ => false,
    }
}
