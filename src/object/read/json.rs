//! One JSON value, as Go's decoder reads it.

use std::borrow::Cow;

use hifijson::escape::Lex as _;
use hifijson::num::Lex as _;
use hifijson::str::LexWrite as _;
use hifijson::token::Lex as _;
use hifijson::{Read as _, SliceLexer};

use super::builder::Builder;
use super::fault::{Fault, Problem};
use super::{Document, scalar};
use crate::object::{Span, Tree, Value, limits};

/// Reads the value that starts at `start`, and says where it ends.
pub(super) fn read(text: &str, start: usize) -> Result<(Document, usize), Fault> {
    let line = text.get(start..).unwrap_or_default();
    let expected_bytes = memchr::memchr(b'\n', line.as_bytes().get(..4096).unwrap_or(line.as_bytes())).unwrap_or(4096);
    Reader::new(text, start, Builder::new(expected_bytes, limits::DEPTH)).read()
}

/// Reads JSON that the core wrote, which may wrap input of the greatest depth in a few levels more.
pub(crate) fn own_json(text: &str) -> Result<Tree, Fault> {
    let (document, _) = Reader::new(text, 0, Builder::new(text.len(), limits::DEPTH + 8)).read()?;
    Ok(document.tree)
}

struct Reader<'a> {
    text: &'a str,
    lexer: SliceLexer<'a>,
    builder: Builder,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, start: usize, builder: Builder) -> Self {
        Self { text, lexer: SliceLexer::new(text.as_bytes().get(start..).unwrap_or_default()), builder }
    }

    fn read(mut self) -> Result<(Document, usize), Fault> {
        let mut just_opened = self.value()?;
        loop {
            let (closer, expected) = match self.builder.current().value() {
                Value::Map => (b'}', "expected , or }"),
                Value::List => (b']', "expected , or ]"),
                _ => {
                    let end = self.offset();
                    return Ok((self.builder.finish(), end));
                }
            };
            if self.eat(closer) {
                self.builder.close();
                just_opened = false;
                continue;
            }
            if !just_opened && !self.eat(b',') {
                return Err(self.fault(expected));
            }
            if closer == b'}' {
                self.key()?;
            }
            just_opened = self.value()?;
        }
    }

    fn key(&mut self) -> Result<(), Fault> {
        if self.lexer.ws_peek() != Some(b'"') {
            return Err(self.fault("expected a key in double quotes"));
        }
        let start = self.offset();
        let key = self.string()?;
        self.builder.key(&key, Span::new(start, self.offset()));
        if self.eat(b':') { Ok(()) } else { Err(self.fault("expected : after the key")) }
    }

    /// Reads a scalar or the opening of a container, and says whether it was the latter.
    fn value(&mut self) -> Result<bool, Fault> {
        let next = self.lexer.ws_peek();
        let start = self.offset();
        let string;
        let value = match next {
            Some(b'{') if self.eat(b'{') => Value::Map,
            Some(b'[') if self.eat(b'[') => Value::List,
            Some(b'"') => {
                string = self.string()?;
                Value::Str(&string)
            }
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => match self.lexer.null_or_bool() {
                Some(word) => word.map_or(Value::Null, Value::Bool),
                None => return Err(self.fault_at(start, "expected a value")),
            },
        };
        self.builder.value(value, Span::new(start, self.offset()))?;
        Ok(matches!(value, Value::Map | Value::List))
    }

    fn number(&mut self) -> Result<Value<'static>, Fault> {
        let start = self.offset();
        self.lexer.num_ignore().validate().map_err(|_| self.fault("expected a digit"))?;
        let digits = Span::new(start, self.offset()).of(self.text);
        let number = digits.parse().ok().map(Value::Int).or_else(|| scalar::float(digits));
        number.ok_or_else(|| self.fault_at(start, "this number is too large"))
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let start = self.offset() + 1;
        let rest = self.text.get(start..).unwrap_or_default();
        // Most strings have no escapes, and are a slice of text already known to be UTF-8.
        let plain = plain_prefix(rest.as_bytes());
        if let Some((string, after)) = rest.split_at_checked(plain)
            && let Some(after) = after.strip_prefix('"')
        {
            self.lexer = SliceLexer::new(after.as_bytes());
            return Ok(Cow::Borrowed(string));
        }
        let unescaped = self.lexer.discarded().str_fold(
            String::new(),
            |bytes, string| {
                string.push_str(str::from_utf8(bytes).map_err(hifijson::str::Error::Utf8)?);
                Ok(())
            },
            |lexer, string| escape(lexer).map(|letter| string.push(letter)).map_err(hifijson::str::Error::Escape),
        );
        unescaped.map(Cow::Owned).map_err(|error| match error {
            hifijson::str::Error::Escape(_) => self.fault_at(self.offset() - 1, "invalid escape in a string"),
            _ => self.fault_at(start - 1, "this string is not closed on its line, or holds a control character"),
        })
    }

    fn eat(&mut self, expected: u8) -> bool {
        self.lexer.ws_peek() == Some(expected) && self.lexer.take_next().is_some()
    }

    fn offset(&self) -> usize {
        self.text.len() - self.lexer.as_slice().len()
    }

    fn fault(&self, reason: &str) -> Fault {
        self.fault_at(self.offset(), reason)
    }

    fn fault_at(&self, offset: usize, reason: &str) -> Fault {
        let ending = if offset >= self.text.len() { ", but the text ends" } else { "" };
        Problem::Json(format!("{reason}{ending}")).at(Span::at(self.text.floor_char_boundary(offset)))
    }
}

/// How many bytes come before the first quote, backslash or control character. It tests eight at a time.
fn plain_prefix(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Sets the top bit of the first byte that is below `limit`. Later bytes may be set wrongly.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let found = equal(word, b'"') | equal(word, b'\\') | below(word, b' ');
        if found != 0 {
            return index * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    bytes.len() - tail.iter().skip_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}

/// Reads what follows a backslash. Go turns half a surrogate pair into U+FFFD.
fn escape(lexer: &mut SliceLexer<'_>) -> Result<char, hifijson::escape::Error> {
    let escape = lexer.as_slice();
    let letter = lexer.take_next().ok_or(hifijson::escape::Error::Eof)?;
    lexer.escape(letter).or_else(|error| match escape {
        [b'u', a, b, c, d, rest @ ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => {
            *lexer = SliceLexer::new(rest);
            Ok(char::REPLACEMENT_CHARACTER)
        }
        _ => Err(error),
    })
}
