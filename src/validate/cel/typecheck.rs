//! Finds the type errors for which the server refuses a CRD. Where in doubt the type is `dyn`, which fits anywhere.

use super::expression::{Call, Element, Expr, Loop, LoopKind, Select, Selection};
use super::{Type, Value, library, signatures};
use crate::object::wording::{closest, quoted};
use crate::validate::meter::Meter;
use crate::validate::{misfit, re2};

/// The parts of a type that are kept. A rule can double a type's size with each loop.
const TYPE_PARTS: usize = 32;

type Checked = Result<Type, String>;

pub(super) struct Scope {
    variables: Vec<Type>,
    /// The arguments of `format` are the one list literal that may mix types.
    may_mix: bool,
}

impl Scope {
    pub(super) fn new(this: Type, old: Type) -> Self {
        Self { variables: vec![this, old], may_mix: false }
    }

    pub(super) fn type_of(&mut self, expression: &Expr) -> Checked {
        let found = match expression {
            Expr::Literal(value) => Type::simple(value.type_name()),
            Expr::Variable(slot) => self.variables.get(*slot).cloned().unwrap_or(Type::Dyn),
            Expr::Select(select) => self.select(select)?,
            Expr::Logic(_, operands) => {
                operands.iter().try_for_each(|operand| self.condition(operand))?;
                Type::simple("bool")
            }
            Expr::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                self.condition(condition)?;
                self.common([then, otherwise].map(|branch| (branch, false)), "the branches of ?:")?
            }
            Expr::List(items) => Type::of("list", [self.elements(items.iter())?]),
            Expr::Map(entries) => {
                let key = self.common(entries.iter().map(|(key, _)| (key, false)), "a map's keys")?;
                Type::of("map", [key, self.elements(entries.iter().map(|(_, value)| value))?])
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Loop(each) => self.each(each)?,
        };
        Ok(if count_parts(&found) > TYPE_PARTS { Type::Dyn } else { found })
    }

    fn condition(&mut self, expression: &Expr) -> Result<(), String> {
        let found = self.type_of(expression)?;
        if found.may_be("bool") { Ok(()) } else { Err(format!("a condition must be bool, not {found}")) }
    }

    fn elements<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) -> Checked {
        self.common(elements.map(|element| (&element.value, element.is_optional)), "the values in a list or map")
    }

    /// The type that all `parts` share. A part with `true` gives what is inside its optional.
    fn common<'e>(&mut self, parts: impl IntoIterator<Item = (&'e Expr, bool)>, what: &str) -> Checked {
        let mut common = None::<Type>;
        for (part, is_optional) in parts {
            let found = self.type_of(part)?;
            let found = if is_optional { inside_optional(&found).cloned().unwrap_or(Type::Dyn) } else { found };
            let so_far = common.as_ref().unwrap_or(&found);
            let joined = so_far.join(&found).or(self.may_mix.then_some(Type::Dyn));
            common = Some(joined.ok_or_else(|| format!("{what} must have one type, not {so_far} and {found}"))?);
        }
        Ok(common.unwrap_or(Type::Dyn))
    }

    fn select(&mut self, select: &Select) -> Checked {
        let operand = self.type_of(&select.operand)?;
        let inner = inside_optional(&operand);
        let found = match inner.unwrap_or(&operand) {
            Type::Dyn => Type::Dyn,
            Type::Object(fields) => fields.get(&select.field).cloned().ok_or_else(|| {
                let meant = closest(&select.field, fields.keys().map(String::as_str));
                let hint = meant.map(|meant| format!("; {}", misfit::did_you_mean(meant))).unwrap_or_default();
                format!("the schema declares no field {}{hint}", quoted(&select.field))
            })?,
            other => match other.parts() {
                ("map", [_, value]) => value.clone(),
                _ => return Err(format!("a {other} has no field {}", quoted(&select.field))),
            },
        };
        Ok(match select.mode {
            Selection::Presence => Type::simple("bool"),
            Selection::Value if inner.is_none() => found,
            _ => Type::of("optional", [found]),
        })
    }

    fn call(&mut self, call: &Call) -> Checked {
        let could_mix = self.may_mix;
        self.may_mix |= call.name == "format";
        let arguments = call.arguments.iter().map(|argument| self.type_of(argument)).collect::<Result<Vec<_>, _>>()?;
        self.may_mix = could_mix;
        check_literals(call)?;
        let overloads = signatures::overloads(call.name).filter(|overload| overload.is_method == call.is_method);
        let results = overloads.filter_map(|overload| overload.apply(&arguments));
        results.reduce(|a, b| if a == b { a } else { Type::Dyn }).ok_or_else(|| {
            let arguments: Vec<_> = arguments.iter().map(Type::to_string).collect();
            format!("{} does not take ({})", call.name.replace(['_', '@'], ""), arguments.join(", "))
        })
    }

    fn each(&mut self, each: &Loop) -> Checked {
        let range = self.type_of(&each.range)?;
        let (key, value) = match (range.parts(), matches!(each.kind, LoopKind::OptMap | LoopKind::OptFlatMap)) {
            (("dyn", _), _) => (Type::Dyn, Type::Dyn),
            (("list", [item]), false) | (("optional", [item]), true) => (Type::simple("int"), item.clone()),
            (("map", [key, value]), false) => (key.clone(), if each.has_two_variables { value } else { key }.clone()),
            _ => return Err(format!("cannot loop over a {range}")),
        };
        let outer = self.variables.len();
        self.variables.extend(each.has_two_variables.then(|| key.clone()).into_iter().chain([value]));
        each.filter.iter().try_for_each(|filter| self.condition(filter))?;
        let result = match each.kind {
            LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne => {
                self.condition(&each.body).map(|()| Type::simple("bool"))?
            }
            LoopKind::ToList => Type::of("list", [self.type_of(&each.body)?]),
            LoopKind::TransformMap => Type::of("map", [key, self.type_of(&each.body)?]),
            LoopKind::OptMap => Type::of("optional", [self.type_of(&each.body)?]),
            LoopKind::TransformMapEntry | LoopKind::OptFlatMap => self.type_of(&each.body)?,
        };
        self.variables.truncate(outer);
        Ok(result)
    }
}

/// The server compiles literal patterns and works out conversions of literals when the CRD is written.
fn check_literals(call: &Call) -> Result<(), String> {
    if let Some(pattern) = &call.pattern {
        re2::check(pattern.source()).map_err(|fault| format!("{} has {fault}", quoted(pattern.source())))?;
    }
    if let [Expr::Literal(text @ Value::Str(_))] = call.arguments.as_slice()
        && library::is_conversion(call.name)
    {
        library::call(call.name, std::slice::from_ref(text), None, &mut Meter::default())
            .map_err(|it| it.to_string())?;
    }
    Ok(())
}

fn inside_optional(found: &Type) -> Option<&Type> {
    match found.parts() {
        ("optional", [inner]) => Some(inner),
        _ => None,
    }
}

fn count_parts(found: &Type) -> usize {
    1 + found.parts().1.iter().map(count_parts).sum::<usize>()
}
