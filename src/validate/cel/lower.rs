//! From the parser's tree to ours.

use std::sync::Arc;

use cel::common::ast::{self, CallExpr, ComprehensionExpr, EntryExpr, IdedExpr, LiteralValue};

use super::expression::{Call, Element, Expr, Loop, LoopKind, Select, Selection};
use super::{Fault, Key, Program, Value, signatures};
use crate::object::limits::EXPRESSION_DEPTH;
use crate::object::wording::quoted;
use crate::validate::pattern::Pattern;

const OLD_SELF: usize = 1;
const RESERVED_WORDS: &str = "true false null in as break const continue else for function if import let loop \
    package namespace return var void while";
const TYPE_NAMES: &str = "bool bytes double int list map null_type optional_type string type uint \
    google.protobuf.Duration google.protobuf.Timestamp net.IP net.CIDR";

type Lowered = Result<Expr, Fault>;

pub(super) fn program(tree: &IdedExpr) -> Result<Program, Fault> {
    let mut lowering = Lowering { variables: vec!["self", "oldSelf"], depth: 0, uses_old_self: false };
    Ok(Program { expression: lowering.lower(tree)?, uses_old_self: lowering.uses_old_self })
}

struct Lowering<'a> {
    variables: Vec<&'a str>,
    depth: usize,
    uses_old_self: bool,
}

impl<'a> Lowering<'a> {
    fn lower(&mut self, tree: &'a IdedExpr) -> Lowered {
        if self.depth == EXPRESSION_DEPTH {
            return Err(Fault::TooDeep);
        }
        if let Some(name) = self.free_name(tree) {
            let known = TYPE_NAMES.split(' ').find(|known| *known == name);
            return known.map(|name| Expr::Literal(Value::Type(name))).ok_or_else(|| undeclared("variable", &name));
        }
        self.depth += 1;
        let lowered = match &tree.expr {
            ast::Expr::Literal(value) => Ok(Expr::Literal(literal(value))),
            ast::Expr::Ident(name) => {
                let slot =
                    self.variables.iter().rposition(|it| *it == name.trim_start_matches('.')).unwrap_or_default();
                self.uses_old_self |= slot == OLD_SELF;
                Ok(Expr::Variable(slot))
            }
            ast::Expr::Select(select) => {
                let mode = if select.test { Selection::Presence } else { Selection::Value };
                self.select(&select.operand, &select.field, mode)
            }
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Comprehension(expansion) => self.expanded_loop(expansion),
            ast::Expr::List(list) => self.list(list),
            ast::Expr::Map(map) => self.map(map),
            ast::Expr::Struct(_) | ast::Expr::Unspecified => Err(invalid("a rule cannot build an object")),
        };
        self.depth -= 1;
        lowered
    }

    /// A dotted name that does not start with a variable.
    fn free_name(&self, tree: &IdedExpr) -> Option<String> {
        match &tree.expr {
            ast::Expr::Ident(name) => {
                Some(name.trim_start_matches('.')).filter(|name| !self.variables.contains(name)).map(str::to_owned)
            }
            ast::Expr::Select(select) if !select.test => Some(self.free_name(&select.operand)? + "." + &select.field),
            _ => None,
        }
    }

    fn select(&mut self, operand: &'a IdedExpr, name: &str, mode: Selection) -> Lowered {
        let operand = self.lower(operand)?;
        Ok(Expr::Select(Box::new(Select { operand, key: Key::Str(name.into()), field: unescape(name), mode })))
    }

    fn list(&mut self, list: &'a ast::ListExpr) -> Lowered {
        let mut items = Vec::new();
        for (index, item) in list.elements.iter().enumerate() {
            let is_optional = list.optional_indices.binary_search(&index).is_ok();
            items.push(Element { value: self.lower(item)?, is_optional });
        }
        Ok(Expr::List(items))
    }

    fn map(&mut self, map: &'a ast::MapExpr) -> Lowered {
        let mut entries = Vec::new();
        for entry in &map.entries {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                let value = Element { value: self.lower(&entry.value)?, is_optional: entry.optional };
                entries.push((self.lower(&entry.key)?, value));
            }
        }
        Ok(Expr::Map(entries))
    }

    fn call(&mut self, call: &'a CallExpr) -> Lowered {
        let name = call.func_name.as_str();
        match (name, call.target.as_deref(), call.args.as_slice()) {
            ("_&&_" | "_||_", _, [a, b]) => Ok(Expr::Logic(name == "_||_", Box::new([self.lower(a)?, self.lower(b)?]))),
            ("_?_:_", _, [a, b, c]) => {
                Ok(Expr::Conditional(Box::new([self.lower(a)?, self.lower(b)?, self.lower(c)?])))
            }
            ("_?._", _, [operand, IdedExpr { expr: ast::Expr::Literal(LiteralValue::String(field)), .. }]) => {
                self.select(operand, field, Selection::Optional)
            }
            (_, Some(range), arguments) if let Some((kind, count)) = unexpanded_loop(name, arguments.len()) => {
                let (variables, rest) = arguments.split_at(count);
                let names = variables.iter().map(|variable| match &variable.expr {
                    ast::Expr::Ident(name) => Ok(name.as_str()),
                    _ => Err(invalid("a loop's variable must be a simple name")),
                });
                let filter = rest.first().filter(|_| rest.len() == 2);
                self.build_loop(kind, range, &names.collect::<Result<Vec<_>, _>>()?, filter, rest.last())
            }
            _ => self.function(call),
        }
    }

    fn function(&mut self, call: &'a CallExpr) -> Lowered {
        let (name, receiver) = match call.target.as_deref().map(|target| (target, self.free_name(target))) {
            Some((_, Some(namespace))) => (format!("{namespace}.{}", call.func_name), None),
            Some((receiver, None)) => (call.func_name.clone(), Some(receiver)),
            None => (call.func_name.trim_start_matches('.').to_owned(), None),
        };
        let name = signatures::overloads(&name).next().ok_or_else(|| undeclared("function", &name))?.name;
        let mut arguments = Vec::new();
        for argument in receiver.into_iter().chain(&call.args) {
            arguments.push(self.lower(argument)?);
        }
        let pattern = match (name, arguments.get(1)) {
            ("matches" | "find" | "findAll", Some(Expr::Literal(Value::Str(source)))) => Some(Pattern::new(source)),
            _ => None,
        };
        Ok(Expr::Call(Box::new(Call { name, is_method: receiver.is_some(), arguments, pattern })))
    }

    /// The parser expands the standard macros into folds. Run as written, `map` would copy its result at each step.
    fn expanded_loop(&mut self, expansion: &'a ComprehensionExpr) -> Lowered {
        let is_count = matches!(expansion.accu_init.expr, ast::Expr::Literal(LiteralValue::Int(_)));
        let appended = |step| match operation(step) {
            (_, [_, IdedExpr { expr: ast::Expr::List(list), .. }]) => list.elements.first(),
            _ => None,
        };
        let (kind, filter, body) = match operation(&expansion.loop_step) {
            ("_&&_", operands) => (LoopKind::All, None, operands.last()),
            ("_||_", operands) => (LoopKind::Exists, None, operands.last()),
            (_, operands) if is_count => (LoopKind::ExistsOne, None, operands.first()),
            (_, [filter, step, _]) => (LoopKind::ToList, Some(filter), appended(step)),
            _ => (LoopKind::ToList, None, appended(&expansion.loop_step)),
        };
        self.build_loop(kind, &expansion.iter_range, &[&expansion.iter_var], filter, body)
    }

    fn build_loop(
        &mut self,
        kind: LoopKind,
        range: &'a IdedExpr,
        variables: &[&'a str],
        filter: Option<&'a IdedExpr>,
        body: Option<&'a IdedExpr>,
    ) -> Lowered {
        let (range, outer) = (self.lower(range)?, self.variables.len());
        self.variables.extend(variables);
        let filter = filter.map(|filter| self.lower(filter)).transpose()?;
        let body = self.lower(body.ok_or_else(|| invalid("a loop needs a body"))?)?;
        self.variables.truncate(outer);
        Ok(Expr::Loop(Box::new(Loop { kind, range, has_two_variables: variables.len() == 2, filter, body })))
    }
}

/// The macros that the parser leaves as calls, each with how many variables it binds.
fn unexpanded_loop(name: &str, arguments: usize) -> Option<(LoopKind, usize)> {
    Some(match (name, arguments) {
        ("all", 3) => (LoopKind::All, 2),
        ("exists", 3) => (LoopKind::Exists, 2),
        ("existsOne" | "exists_one", 3) => (LoopKind::ExistsOne, 2),
        ("transformList", 3 | 4) => (LoopKind::ToList, 2),
        ("transformMap", 3 | 4) => (LoopKind::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (LoopKind::TransformMapEntry, 2),
        ("optMap", 2) => (LoopKind::OptMap, 1),
        ("optFlatMap", 2) => (LoopKind::OptFlatMap, 1),
        _ => return None,
    })
}

fn operation(tree: &IdedExpr) -> (&str, &[IdedExpr]) {
    match &tree.expr {
        ast::Expr::Call(call) => (&call.func_name, &call.args),
        _ => ("", &[]),
    }
}

fn literal(value: &LiteralValue) -> Value {
    match value {
        LiteralValue::Null => Value::Null,
        LiteralValue::Boolean(value) => Value::Bool(*value.inner()),
        LiteralValue::Int(value) => Value::Int(*value.inner()),
        LiteralValue::UInt(value) => Value::Uint(*value.inner()),
        LiteralValue::Double(value) => Value::Double(*value.inner()),
        LiteralValue::String(value) => value.inner().into(),
        LiteralValue::Bytes(value) => Value::Bytes(Arc::from(value.inner())),
    }
}

/// The field that a rule means by `a__dash__b` or `__namespace__`.
fn unescape(name: &str) -> String {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    let inner = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    if let Some(word) = RESERVED_WORDS.split(' ').find(|word| Some(*word) == inner) {
        return word.to_owned();
    }
    let (mut field, mut rest) = (String::new(), name);
    while let Some(next) = rest.get(..rest.ceil_char_boundary(1)).filter(|next| !next.is_empty()) {
        let (escape, plain) = ESCAPES.into_iter().find(|(escape, _)| rest.starts_with(escape)).unwrap_or((next, next));
        field.push_str(plain);
        rest = rest.get(escape.len()..).unwrap_or_default();
    }
    field
}

fn invalid(message: &str) -> Fault {
    Fault::Invalid(message.to_owned())
}

fn undeclared(what: &str, name: &str) -> Fault {
    Fault::Invalid(format!("there is no {what} {}", quoted(name)))
}
