//! The macros that visit each item of a list, a map or an optional.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Value;
use super::evaluate::{Evaluator, LIST_COST, map_key};
use super::expression::{Loop, LoopKind};
use super::value::Outcome;
use crate::validate::meter::Halt;

/// Each index or key, with its value.
type Entries<'a> = Box<dyn Iterator<Item = (Value, Value)> + 'a>;

impl Evaluator<'_> {
    /// The fixed costs here are those of the fold into which the server expands each macro.
    pub(super) fn run_loop(&mut self, each: &Loop) -> Outcome {
        let range = self.evaluate(&each.range)?;
        let entries = entries(&range, each)?;
        self.meter.cost(1)?;
        match each.kind {
            LoopKind::All => self.search(each, entries, false),
            LoopKind::Exists => self.search(each, entries, true),
            LoopKind::ExistsOne => {
                let mut count = 0;
                for (_, result) in self.results(each, entries, 0)? {
                    count += usize::from(result.to_bool()?);
                }
                self.meter.cost(2 * count + 1)?;
                Ok((count == 1).into())
            }
            LoopKind::ToList => Ok(self.results(each, entries, LIST_COST + 2)?.into_iter().map(|it| it.1).collect()),
            LoopKind::TransformMap | LoopKind::TransformMapEntry => self.transform_map(each, entries),
            LoopKind::OptMap | LoopKind::OptFlatMap => Ok(match self.results(each, entries, 3)?.pop() {
                Some((_, result)) if each.kind == LoopKind::OptFlatMap => result,
                result => Value::optional(result.map(|it| it.1)),
            }),
        }
    }

    /// Stops at the first `decisive` result, which outweighs any error.
    fn search(&mut self, each: &Loop, mut entries: Entries<'_>, decisive: bool) -> Outcome {
        let condition_cost = 2 + usize::from(decisive);
        let mut outcome = Ok(Value::Bool(!decisive));
        while let Some(entry) = entries.next() {
            self.meter.cost(condition_cost + 1)?;
            match self.visit(each, entry).and_then(|result| result.unwrap_or(Value::Null).to_bool()) {
                Ok(result) if result == decisive => {
                    self.meter.cost(entries.next().map_or(0, |_| condition_cost))?;
                    return Ok(result.into());
                }
                Ok(_) => {}
                Err(error @ Halt::Error(_)) => outcome = outcome.and(Err(error)),
                Err(halt) => return Err(halt),
            }
        }
        outcome
    }

    fn transform_map(&mut self, each: &Loop, entries: Entries<'_>) -> Outcome {
        let mut map = BTreeMap::new();
        for (key, result) in self.results(each, entries, 2)? {
            let added = match result {
                Value::Map(added) if each.kind == LoopKind::TransformMapEntry => Arc::unwrap_or_clone(added),
                value => BTreeMap::from([(map_key(&key)?, value)]),
            };
            self.meter.values(4 * added.len())?;
            for (key, value) in added {
                if map.insert(key, value).is_some() {
                    return Err(Halt::error("transformMapEntry gave the same key twice"));
                }
            }
        }
        Ok(Value::Map(Arc::new(map)))
    }

    /// The index or key and the body's value, for each entry that passes the filter.
    fn results(&mut self, each: &Loop, entries: Entries<'_>, cost: usize) -> Result<Vec<(Value, Value)>, Halt> {
        let mut results = Vec::new();
        for (key, value) in entries {
            if let Some(result) = self.visit(each, (key.clone(), value))? {
                self.meter.cost(cost)?;
                results.push((key, result));
            }
        }
        Ok(results)
    }

    fn visit(&mut self, each: &Loop, (key, value): (Value, Value)) -> Result<Option<Value>, Halt> {
        let outer = self.variables.len();
        self.variables.extend(each.has_two_variables.then_some(key).into_iter().chain([value]));
        let is_wanted = each.filter.as_ref().map_or(Ok(true), |filter| self.test(filter));
        let result = is_wanted.and_then(|is_wanted| is_wanted.then(|| self.evaluate(&each.body)).transpose());
        self.variables.truncate(outer);
        result
    }
}

/// With one variable, a loop over a map sees its keys.
fn entries<'a>(range: &'a Value, each: &Loop) -> Result<Entries<'a>, Halt> {
    let has_two_variables = each.has_two_variables;
    let entry = move |key: Value, value: &Value| (key.clone(), if has_two_variables { value.clone() } else { key });
    Ok(match (range, matches!(each.kind, LoopKind::OptMap | LoopKind::OptFlatMap)) {
        (Value::List(list), false) => Box::new((0..).map(Value::Int).zip(list.items.iter().cloned())),
        (Value::Map(map), false) => Box::new(map.iter().map(move |(key, value)| entry(key.to_value(), value))),
        (Value::Object(map), false) => Box::new(map.iter().map(move |(key, value)| entry(key.as_str().into(), value))),
        (Value::Optional(inner), true) => Box::new(inner.iter().map(|value| (Value::Null, Value::clone(value)))),
        _ => return Err(Halt::Error(format!("cannot loop over a {}", range.type_name()))),
    })
}
