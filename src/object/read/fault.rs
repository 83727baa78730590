//! Why a document cannot be read.

use crate::object::{Finding, InputError, Locator, Severity, Source, Span, limits};

/// No variant holds text from the input, which may be a Secret.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("invalid YAML: {0}")]
    Yaml(String),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("this is not YAML or JSON text: it holds the control character U+{:04X}", u32::from(*.0))]
    ControlCharacter(char),
    #[error("a line that starts with --- must hold nothing else but a comment")]
    Separator,
    #[error("the input is larger than {} MiB", limits::SOURCE_BYTES >> 20)]
    TooLarge,
    #[error("maps and lists are nested more than {} levels deep", limits::DEPTH)]
    TooDeep,
    #[error("aliases expand to far more than the document itself holds")]
    AliasBomb,
    #[error("there is no object here: the input is empty")]
    Empty,
    #[error("expected a Kubernetes object, found {0}")]
    NotAnObject(&'static str),
    #[error("items must be a list of objects, because kubectl takes any object that has items for a List")]
    Items,
    #[error("kubectl refuses a List inside a List")]
    NestedList,
}

impl Problem {
    pub(super) fn yaml(reason: &str) -> Self {
        Self::Yaml(reason.to_owned())
    }

    pub(crate) fn at(self, place: Span) -> Fault {
        Fault { problem: self, place }
    }

    fn code(&self) -> &'static str {
        match self {
            Self::Yaml(_) | Self::Json(_) | Self::Separator => "syntax",
            Self::ControlCharacter(_) => "not-text",
            Self::TooLarge | Self::TooDeep | Self::AliasBomb => "limit",
            Self::Empty => "empty",
            Self::NotAnObject(_) | Self::Items | Self::NestedList => "not-an-object",
        }
    }

    fn help(&self) -> Option<&'static str> {
        match self {
            Self::ControlCharacter('\0') => Some("if this is UTF-16, save it with a byte-order mark, or as UTF-8"),
            Self::Separator => {
                Some("indent the line if it is part of a value; otherwise move the rest to the next line")
            }
            Self::NotAnObject("a list") => Some("separate objects with ---, or put them under the items of a v1 List"),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub(crate) struct Fault {
    pub(super) problem: Problem,
    pub(super) place: Span,
}

impl Fault {
    /// For a source that had to hold an object and holds none.
    pub(crate) fn empty() -> Self {
        Problem::Empty.at(Span::default())
    }

    /// For a call that answers about each document on its own.
    pub(crate) fn into_finding(self, locator: &Locator<'_>) -> Finding {
        let finding = Finding::new(Severity::Error, self.problem.code(), self.message(locator.source()));
        Finding { help: self.problem.help().map(str::to_owned), ..finding }.at(locator, self.place)
    }

    /// For a call that cannot go on without the document.
    pub(crate) fn into_error(self, source: &Source) -> InputError {
        InputError::new(self.problem.code(), self.message(source)).at(source, self.place)
    }

    /// Text pasted from a web page has no-break spaces, which look right and make the parser's complaint a riddle.
    fn message(&self, source: &Source) -> String {
        const NEARBY: usize = 200;
        let (text, at) = (&source.text, self.place.start as usize);
        let nearby =
            Span::new(text.floor_char_boundary(at.saturating_sub(NEARBY)), text.floor_char_boundary(at + NEARBY));
        let is_pasted = matches!(self.problem, Problem::Yaml(_) | Problem::NotAnObject(_))
            && [":\u{a0}", "\n\u{a0}", "-\u{a0}"].iter().any(|blank| nearby.of(text).contains(blank));
        format!(
            "{self}{}",
            if is_pasted {
                "; there is a no-break space (U+00A0) near here, which YAML does not take for a space"
            } else {
                ""
            }
        )
    }
}
