//! An expression with its names resolved and its macros recognised.

use super::{Key, Value};
use crate::validate::pattern::Pattern;

#[derive(Debug)]
pub(super) enum Expr {
    Literal(Value),
    /// `self` is 0 and `oldSelf` is 1. The variables of enclosing loops follow.
    Variable(usize),
    Select(Box<Select>),
    /// `a && b` or `a || b`, with the value of one operand that decides the result.
    Logic(bool, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Call(Box<Call>),
    Loop(Box<Loop>),
}

/// An item or a map's value. `[?a]` leaves out an empty optional.
#[derive(Debug)]
pub(super) struct Element {
    pub(super) value: Expr,
    pub(super) is_optional: bool,
}

#[derive(Debug)]
pub(super) struct Select {
    pub(super) operand: Expr,
    /// As written, which is how a map's key is meant.
    pub(super) key: Key,
    /// Unescaped, which is how an object's field is meant.
    pub(super) field: String,
    pub(super) mode: Selection,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

#[derive(Debug)]
pub(super) struct Call {
    pub(super) name: &'static str,
    pub(super) is_method: bool,
    /// A method's receiver comes first.
    pub(super) arguments: Vec<Expr>,
    /// The regular expression, where it is a literal.
    pub(super) pattern: Option<Pattern>,
}

#[derive(Debug)]
pub(super) struct Loop {
    pub(super) kind: LoopKind,
    pub(super) range: Expr,
    /// Whether it binds an index or key and a value.
    pub(super) has_two_variables: bool,
    pub(super) filter: Option<Expr>,
    pub(super) body: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    ToList,
    TransformMap,
    TransformMapEntry,
    OptMap,
    OptFlatMap,
}
