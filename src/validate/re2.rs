//! Whether Go's `regexp` compiles a pattern, and the same pattern in Rust's dialect.
//!
//! The dialects differ on braces, classes, escapes, flags and repeats. Go's limits on the depth and size of the
//! compiled form are not applied.

use std::fmt::Write;

const MOST_COPIES: u32 = 1000;

/// Why Go refuses a pattern. The text completes "it has …".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("unbalanced parentheses")]
    Parentheses,
    #[error("a [ without its ]")]
    Bracket,
    #[error("a look-ahead or look-behind")]
    LookAround,
    #[error("a back-reference")]
    BackReference,
    #[error("an invalid group after (?")]
    Group,
    #[error("an invalid escape")]
    Escape,
    #[error("an invalid range or class name")]
    Class,
    #[error("a repeat of nothing, or of another repeat")]
    Repeat,
    #[error("a repeat count that is reversed, or over {MOST_COPIES} in all")]
    Count,
}

impl Fault {
    pub(crate) fn help(self) -> &'static str {
        match self {
            Self::Parentheses | Self::Bracket | Self::Repeat => "put \\ before punctuation that stands for itself",
            Self::LookAround | Self::BackReference => "RE2 has no such thing: match the text itself instead",
            Self::Group => "RE2 has (?:…), (?P<name>…) and the flags i, m, s and U",
            Self::Escape | Self::Class => "go doc regexp/syntax lists the escapes and classes",
            Self::Count => "write {min,max} with smaller counts, or use * or +",
        }
    }
}

pub(crate) fn check(pattern: &str) -> Result<(), Fault> {
    translate(pattern).map(drop)
}

/// The pattern for Rust's parser, without captures.
pub(crate) fn translate(pattern: &str) -> Result<String, Fault> {
    let last_posix_end = pattern.rfind(":]").map(|at| pattern.len() - at);
    let mut scanner = Scanner { rest: pattern, last_posix_end, rust: String::new() };
    let (mut group, mut outer_groups) = (Group::default(), Vec::new());
    let mut follows_repeat = false;
    while !scanner.rest.is_empty() {
        let token = scanner.token()?;
        match token {
            Token::Atom => group.push(1),
            Token::Nothing => {}
            Token::Bar => group.end_operand(),
            Token::Open => outer_groups.push(std::mem::take(&mut group)),
            Token::Close => {
                group.end_operand();
                let copies = group.copies.max(1);
                group = outer_groups.pop().ok_or(Fault::Parentheses)?;
                group.push(copies);
            }
            Token::Repeat(times) => {
                let copies = group.operand.as_mut().filter(|_| !follows_repeat).ok_or(Fault::Repeat)?;
                *copies = (*copies * times).max(1);
                if *copies > MOST_COPIES {
                    return Err(Fault::Count);
                }
            }
        }
        follows_repeat = matches!(token, Token::Repeat(_));
    }
    if outer_groups.is_empty() { Ok(scanner.rust) } else { Err(Fault::Parentheses) }
}

/// Counted repeats multiply when nested, so each group tracks how many copies of its innermost part it stands for.
#[derive(Default)]
struct Group {
    /// The most copies in any earlier part.
    copies: u32,
    /// The copies in the part that a repeat would apply to.
    operand: Option<u32>,
}

impl Group {
    fn push(&mut self, copies: u32) {
        self.end_operand();
        self.operand = Some(copies);
    }

    fn end_operand(&mut self) {
        self.copies = self.copies.max(self.operand.take().unwrap_or_default());
    }
}

#[derive(Clone, Copy)]
enum Token {
    Atom,
    /// Flags, or an empty quotation.
    Nothing,
    Bar,
    Open,
    Close,
    /// With the number of copies that it makes.
    Repeat(u32),
}

struct Scanner<'a> {
    rest: &'a str,
    /// How far from the end the last `:]` is, which saves a vain search for one at every `[:`.
    last_posix_end: Option<usize>,
    /// The translation so far.
    rust: String,
}

impl<'a> Scanner<'a> {
    fn token(&mut self) -> Result<Token, Fault> {
        if self.eat("\\Q") {
            let quotation;
            (quotation, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
            quotation.chars().for_each(|letter| self.write_literal(letter.into()));
            return Ok(if quotation.is_empty() { Token::Nothing } else { Token::Atom });
        }
        if self.rewrite(&ANCHORS) || self.class_escape()? {
            return Ok(Token::Atom);
        }
        let Some(letter) = self.next() else { return Ok(Token::Nothing) };
        let token = match letter {
            '(' if self.eat("?") => self.group()?,
            '(' => self.write("(?:", Token::Open),
            ')' => self.write(")", Token::Close),
            '|' => self.write("|", Token::Bar),
            '*' | '+' | '?' => self.write(letter, Token::Repeat(1)),
            '.' | '^' | '$' => self.write(letter, Token::Atom),
            '{' => self.counts()?,
            '[' => self.class().map(|()| Token::Atom)?,
            _ => {
                let code = if letter == '\\' { self.escape()? } else { letter.into() };
                self.write_literal(code);
                Token::Atom
            }
        };
        if matches!(token, Token::Repeat(_)) {
            self.rewrite(&[("?", "?")]);
        }
        Ok(token)
    }

    /// After `(?`.
    fn group(&mut self) -> Result<Token, Fault> {
        if ["=", "!", "<=", "<!"].iter().any(|opener| self.eat(opener)) {
            return Err(Fault::LookAround);
        }
        if self.eat("P<") || self.eat("<") {
            let name = self.take_while(|it| it.is_ascii_alphanumeric() || it == '_');
            return if !name.is_empty() && self.eat(">") {
                Ok(self.write("(?:", Token::Open))
            } else {
                Err(Fault::Group)
            };
        }
        let is_flag = |letter| "imsU".contains(letter);
        let set = self.take_while(is_flag);
        let cleared = self.eat("-").then(|| self.take_while(is_flag));
        // Rust refuses a flag that is named twice.
        let is_cleared = |flag: char| cleared.is_some_and(|cleared| cleared.contains(flag));
        let mut flags: String = "imsU".chars().filter(|&flag| set.contains(flag) && !is_cleared(flag)).collect();
        flags.extend(cleared.map(|_| '-').into_iter().chain("imsU".chars().filter(|&flag| is_cleared(flag))));
        match self.next().filter(|_| cleared != Some("")) {
            Some(':') => Ok(self.write(format_args!("(?{flags}:"), Token::Open)),
            Some(')') if flags.is_empty() => Ok(Token::Nothing),
            Some(')') => Ok(self.write(format_args!("(?{flags})"), Token::Nothing)),
            _ => Err(Fault::Group),
        }
    }

    /// After `{`, which stands for itself unless it starts `{n}`, `{n,}` or `{n,m}`.
    fn counts(&mut self) -> Result<Token, Fault> {
        let count = |digits: &str| {
            let is_number = !digits.is_empty() && !digits.contains(',') && (digits == "0" || !digits.starts_with('0'));
            is_number.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let inner = self.take_while(|it| it.is_ascii_digit() || it == ',');
        let (min, max) = inner.split_once(',').unwrap_or((inner, ""));
        let is_unbounded = max.is_empty() && inner.ends_with(',');
        match count(min).zip(count(if max.is_empty() { min } else { max })).filter(|_| self.eat("}")) {
            None => Ok(self.write(format_args!("\\{{{inner}"), Token::Atom)),
            Some((min, max)) if min > max || max > MOST_COPIES => Err(Fault::Count),
            Some((_, max)) => Ok(self.write(format_args!("{{{inner}}}"), Token::Repeat(max.max(is_unbounded.into())))),
        }
    }

    /// After `[`. The first member may be `]`.
    fn class(&mut self) -> Result<(), Fault> {
        self.rust.push('[');
        self.rewrite(&[("^", "^")]);
        loop {
            if !self.posix_class()? && !self.class_escape()? {
                let low = self.class_letter()?;
                if !self.rest.starts_with("-]") && self.rewrite(&[("-", "-")]) && self.class_letter()? < low {
                    return Err(Fault::Class);
                }
            }
            if self.rewrite(&[("]", "]")]) {
                return Ok(());
            }
        }
    }

    fn class_letter(&mut self) -> Result<u32, Fault> {
        let code = match self.next().ok_or(Fault::Bracket)? {
            '\\' => self.escape()?,
            letter => letter.into(),
        };
        self.write_literal(code);
        Ok(code)
    }

    /// Takes `[:alpha:]` or the like, if it is next.
    fn posix_class(&mut self) -> Result<bool, Fault> {
        let inner = self.rest.strip_prefix("[:").filter(|it| self.last_posix_end.is_some_and(|end| end <= it.len()));
        let Some((name, rest)) = inner.and_then(|inner| inner.split_once(":]")) else { return Ok(false) };
        self.rest = rest;
        self.rust.extend(["[:", name, ":]"]);
        require_listed(name.strip_prefix('^').unwrap_or(name), POSIX_CLASSES)
    }

    /// Takes `\d`, `\p{Greek}` or the like, if it is next.
    fn class_escape(&mut self) -> Result<bool, Fault> {
        let is_negated = self.eat("\\P");
        if !is_negated && !self.eat("\\p") {
            return Ok(self.rewrite(&PERL_CLASSES));
        }
        let name;
        (name, self.rest) = if self.eat("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(1) }
            .ok_or(Fault::Class)?;
        let opener = if is_negated == name.starts_with('^') { "\\p{" } else { "\\P{" };
        let name = name.strip_prefix('^').unwrap_or(name).replace([' ', '_', '-'], "");
        self.rust.extend([opener, &name, "}"]);
        require_listed(&name.to_ascii_lowercase(), UNICODE_CLASSES)
    }

    /// After `\`: the code point that the escape stands for.
    fn escape(&mut self) -> Result<u32, Fault> {
        let octal_digits = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        if octal_digits > 1 || self.rest.starts_with('0') {
            return self.number(octal_digits, 8);
        }
        match self.next().ok_or(Fault::Escape)? {
            '1'..='9' => Err(Fault::BackReference),
            'x' if self.eat("{") => {
                let code = self.number(self.rest.find('}').ok_or(Fault::Escape)?, 16)?;
                if self.eat("}") && code <= char::MAX.into() { Ok(code) } else { Err(Fault::Escape) }
            }
            'x' => self.number(2, 16),
            letter if letter.is_ascii() && !letter.is_ascii_alphanumeric() => Ok(letter.into()),
            letter => "atnvfr"
                .chars()
                .zip([7, 9, 10, 11, 12, 13])
                .find(|it| it.0 == letter)
                .map(|it| it.1)
                .ok_or(Fault::Escape),
        }
    }

    fn number(&mut self, length: usize, radix: u32) -> Result<u32, Fault> {
        let digits;
        (digits, self.rest) = self.rest.split_at_checked(length).ok_or(Fault::Escape)?;
        u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).ok_or(Fault::Escape)
    }

    fn write(&mut self, rust: impl std::fmt::Display, token: Token) -> Token {
        let _ = write!(self.rust, "{rust}");
        token
    }

    /// Rust has no surrogates, and no text holds one, so the nearest code point below stands in.
    fn write_literal(&mut self, code: u32) {
        let _ = write!(self.rust, "\\x{{{:x}}}", char::from_u32(code).map_or(0xD7FF, u32::from));
    }

    /// Takes one of these spellings, if it is next, and writes Rust's.
    fn rewrite(&mut self, spellings: &[(&str, &str)]) -> bool {
        spellings.iter().find(|(go, _)| self.eat(go)).map(|(_, rust)| self.rust.push_str(rust)).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|it| !wanted(it)).unwrap_or(self.rest.len()));
        taken
    }
}

fn require_listed(name: &str, names: &str) -> Result<bool, Fault> {
    if names.split(' ').any(|known| known == name) { Ok(true) } else { Err(Fault::Class) }
}

const ANCHORS: [(&str, &str); 4] = [(r"\A", r"\A"), (r"\z", r"\z"), (r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)")];

/// Go's are ASCII only.
const PERL_CLASSES: [(&str, &str); 6] = [
    (r"\d", "[0-9]"),
    (r"\D", "[^0-9]"),
    (r"\s", r"[\t\n\f\r ]"),
    (r"\S", r"[^\t\n\f\r ]"),
    (r"\w", "[0-9A-Za-z_]"),
    (r"\W", "[^0-9A-Za-z_]"),
];

const POSIX_CLASSES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// The categories and scripts of Unicode 15, without case or separators. Go releases differ on the spellings that
/// they take, so we take them all.
const UNICODE_CLASSES: &str = "\
    adlam ahom anatolianhieroglyphs any arabic armenian ascii assigned avestan balinese bamum bassavah batak \
    bengali bhaiksuki bopomofo brahmi braille buginese buhid c canadianaboriginal carian casedletter \
    caucasianalbanian cc cf chakma cham cherokee chorasmian closepunctuation cn cntrl co combiningmark common \
    connectorpunctuation control coptic cs cuneiform currencysymbol cypriot cyprominoan cyrillic dashpunctuation \
    decimalnumber deseret devanagari digit divesakuru dogra duployan egyptianhieroglyphs elbasan elymaic \
    enclosingmark ethiopic finalpunctuation format georgian glagolitic gothic grantha greek gujarati gunjalagondi \
    gurmukhi han hangul hanifirohingya hanunoo hatran hebrew hiragana imperialaramaic inherited initialpunctuation \
    inscriptionalpahlavi inscriptionalparthian javanese kaithi kannada katakana kawi kayahli kharoshthi \
    khitansmallscript khmer khojki khudawadi l lao latin lc lepcha letter letternumber limbu lineara linearb \
    lineseparator lisu ll lm lo lowercaseletter lt lu lycian lydian m mahajani makasar malayalam mandaic manichaean \
    marchen mark masaramgondi mathsymbol mc me medefaidrin meeteimayek mendekikakui meroiticcursive \
    meroitichieroglyphs miao mn modi modifierletter modifiersymbol mongolian mro multani myanmar n nabataean \
    nagmundari nandinagari nd newa newtailue nko nl no nonspacingmark number nushu nyiakengpuachuehmong ogham \
    olchiki oldhungarian olditalic oldnortharabian oldpermic oldpersian oldsogdian oldsoutharabian oldturkic \
    olduyghur openpunctuation oriya osage osmanya other otherletter othernumber otherpunctuation othersymbol p \
    pahawhhmong palmyrene paragraphseparator paucinhau pc pd pe pf phagspa phoenician pi po privateuse ps \
    psalterpahlavi punct punctuation rejang runic s samaritan saurashtra sc separator sharada shavian siddham \
    signwriting sinhala sk sm so sogdian sorasompeng soyombo spaceseparator spacingmark sundanese surrogate \
    sylotinagri symbol syriac tagalog tagbanwa taile taitham taiviet takri tamil tangsa tangut telugu thaana thai \
    tibetan tifinagh tirhuta titlecaseletter toto ugaritic unassigned uppercaseletter vai vithkuqi wancho \
    warangciti yezidi yi z zanabazarsquare zl zp zs";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_what_go_accepts() {
        let patterns = r"{ a{ a{,3} {a} a{01} a{1,2,3}* [\w-.] \Q(*\E+ \Q[ [[] []a] [^]] [a-] [a&&b] [--a] [[:^alpha:]]
            [[:a] \p{L} \PL \p{^Greek} \0 \101 \x41 \x{10FFFF} \< \_ a*? ^* (|) () (?i) (?) (?i-s:a) (?P<a>x)(?<a>y)
            a{1000} (a{10}){100} ((a{1000}){0}){1000} a*(?i)*";
        patterns.split_whitespace().for_each(|pattern| assert_eq!(check(pattern), Ok(()), "{pattern}"));
    }

    #[test]
    fn refuses_what_go_refuses() {
        for (fault, patterns) in [
            (Fault::Parentheses, "( a) (?:a"),
            (Fault::Bracket, "[ [] [^] [a-"),
            (Fault::LookAround, "(?=a) (?!a) (?<=a) (?<!a)"),
            (Fault::BackReference, r"(a)\1 \8"),
            (Fault::Group, "(?x) (?i-) (?P<>a) (?P=a) (?>a) (?#a)"),
            (Fault::Escape, r"\ \Z \e \E \u0041 \x4 \x+4 \x{} \x{110000} [\b] [a-\d] \é"),
            (Fault::Class, r"[b-a] [\n-\t] [[:vowel:]] \p{Klingon} \p{L \p"),
            (Fault::Repeat, "* a** a++ a*?? (+) a|? {1} a{2}{3} (?i)*"),
            (Fault::Count, "a{1001} a{2,1} a{99999999999} (a{10}b){101} ((a{600}){0,}){2}"),
        ] {
            patterns.split(' ').for_each(|pattern| assert_eq!(check(pattern), Err(fault), "{pattern}"));
        }
    }
}
