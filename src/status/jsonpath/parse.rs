//! The syntax of one path.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::{Literal, Operator, Step};
use crate::object::InputError;
use crate::object::wording::quoted;

/// Longer spellings first.
const OPERATORS: [(&str, Operator); 6] = [
    ("==", &[Some(Equal)]),
    ("!=", &[Some(Less), Some(Greater), None]),
    ("<=", &[Some(Less), Some(Equal)]),
    (">=", &[Some(Greater), Some(Equal)]),
    ("<", &[Some(Less)]),
    (">", &[Some(Greater)]),
];

/// The steps from `.status`. The braces, the `$` and `.status` itself may each be left out.
pub(super) fn status_path(text: &str) -> Result<Vec<Step>, InputError> {
    let mut cursor = Cursor { rest: text };
    let fault = |what: &str| InputError::new("invalid-options", format!("the field {} {what}", quoted(text)));
    let mut steps = cursor.path().map_err(|expected| {
        let column = text.chars().count() - cursor.rest.chars().count() + 1;
        fault(&format!("is not a JSONPath: expected {expected} at character {column}"))
    })?;
    // More than one would cost the status's size to a power.
    if steps.iter().filter(|&step| *step == Step::Descendants).count() > 1 {
        return Err(fault("may have .. only once"));
    }
    if let Some(Step::Keys(keys)) = steps.first() {
        match keys.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["status"] => drop(steps.remove(0)),
            ["spec" | "metadata"] => return Err(fault("is outside .status, and only the status is collected")),
            _ => {}
        }
    }
    Ok(steps)
}

/// The error is what was expected next.
type Parsed<T> = Result<T, &'static str>;

struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn path(&mut self) -> Parsed<Vec<Step>> {
        let is_braced = self.eat("{");
        self.eat("$");
        let mut steps = Vec::new();
        loop {
            if self.eat("[") {
                steps.push(self.bracket()?);
                self.expect("]")?;
            } else if self.eat("..") {
                steps.push(Step::Descendants);
                if !self.rest.starts_with('[') {
                    steps.push(self.dotted()?);
                }
            } else if self.eat(".") || steps.is_empty() {
                steps.push(self.dotted()?);
            } else {
                break;
            }
        }
        if is_braced {
            self.expect("}")?;
        }
        if self.rest.trim().is_empty() { Ok(steps) } else { Err("the end") }
    }

    fn dotted(&mut self) -> Parsed<Step> {
        if self.eat("*") { Ok(Step::Every) } else { Ok(Step::Keys(vec![self.name()?])) }
    }

    fn bracket(&mut self) -> Parsed<Step> {
        if self.eat("*") {
            return Ok(Step::Every);
        }
        if self.eat("?(") {
            return self.filter();
        }
        if let Some(first) = self.text()? {
            return self.more(first, |cursor| cursor.text()?.ok_or("a quoted key")).map(Step::Keys);
        }
        let first = self.number();
        if !self.eat(":") {
            return self
                .more(first.ok_or("an index, a quoted key, * or ?(")?, |cursor| cursor.number().ok_or("an index"))
                .map(Step::Indices);
        }
        let end = self.number();
        let stride = if self.eat(":") { self.number().unwrap_or(1) } else { 1 };
        if stride == 0 { Err("a step above 0") } else { Ok(Step::Slice { start: first, end, stride }) }
    }

    fn filter(&mut self) -> Parsed<Step> {
        self.expect("@")?;
        let mut keys = Vec::new();
        while self.eat(".") {
            keys.push(self.name()?);
        }
        let operator = OPERATORS.into_iter().find(|(spelling, _)| self.eat(spelling));
        let test = operator.map(|(_, operator)| self.literal().map(|literal| (operator, literal))).transpose()?;
        self.expect(")")?;
        Ok(Step::Filter { keys, test })
    }

    fn literal(&mut self) -> Parsed<Literal> {
        match self.text()? {
            Some(text) => Ok(Literal::Text(text)),
            None if self.eat("true") => Ok(Literal::Bool(true)),
            None if self.eat("false") => Ok(Literal::Bool(false)),
            None => self.number().map(Literal::Number).ok_or("a quoted string, a number, true or false"),
        }
    }

    /// `first`, and whatever follows it after commas.
    fn more<T>(&mut self, first: T, next: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = vec![first];
        while self.eat(",") {
            all.push(next(self)?);
        }
        Ok(all)
    }

    /// A key without quotes, in which a backslash makes a dot part of the key.
    fn name(&mut self) -> Parsed<String> {
        let name = self.until(|letter| letter.is_whitespace() || ".,[]{}()=!<>'\"@$".contains(letter));
        if name.is_empty() { Err("a key") } else { Ok(name) }
    }

    fn text(&mut self) -> Parsed<Option<String>> {
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) else { return Ok(None) };
        let text = self.until(|letter| quote.contains(letter));
        self.expect(quote).map(|()| Some(text))
    }

    fn until(&mut self, ends: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        let mut letters = self.rest.chars();
        while let Some(letter) = letters.next().filter(|&letter| !ends(letter)) {
            taken.extend(if letter == '\\' { letters.next() } else { Some(letter) });
            self.rest = letters.as_str();
        }
        taken
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let text = self.rest.trim_start();
        let rest = text.trim_start_matches(|letter| matches!(letter, '0'..='9' | '-' | '.'));
        let number = text.strip_suffix(rest)?.parse().ok()?;
        self.rest = rest;
        Some(number)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest: &'a str| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(token) }
    }
}
