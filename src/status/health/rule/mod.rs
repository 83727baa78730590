//! Health rules: what is known about custom kinds, kept as data.

mod clause;
mod path;
mod table;

use clause::Clause;
pub(super) use table::RuleTable;

use super::Health::{self, Degraded, Healthy, Missing, Progressing, Suspended, Unknown};
use super::reading::{Reading, shown};
use super::{Subject, generic};
use crate::object::{InputError, RulePart};

const WORDS: &[(&str, Health)] = &[
    ("Healthy", Healthy),
    ("Suspended", Suspended),
    ("Progressing", Progressing),
    ("Missing", Missing),
    ("Degraded", Degraded),
    ("Unknown", Unknown),
];

#[derive(Debug)]
struct Rule {
    /// Empty for every kind of the rule's groups.
    kinds: Vec<String>,
    checks: Vec<Check>,
    otherwise: Option<Health>,
}

impl Rule {
    /// Reads a rule, and the groups that it is for.
    fn read(rule: RulePart<'_>) -> Result<(Vec<String>, Self), InputError> {
        rule.allow_keys(&["group", "kind", "checks", "otherwise"])?;
        let groups = rule.get("group").one_or_more(RulePart::group_pattern)?;
        let kinds = rule.get("kind").optional(|kinds| kinds.one_or_more(RulePart::kind))?.unwrap_or_default();
        let checks: Vec<_> = rule.get("checks").items()?.map(Check::read).collect::<Result<_, _>>()?;
        let otherwise = rule.get("otherwise").optional(|word| word.choice(WORDS))?;
        if checks.is_empty() && otherwise.is_none() {
            return Err(rule.error("this rule decides nothing: give it checks, otherwise, or both"));
        }
        Ok((groups, Self { kinds, checks, otherwise }))
    }

    fn judge(&self, subject: Subject<'_>) -> Option<Reading> {
        let decided = self.checks.iter().find_map(|check| check.judge(subject));
        decided.or_else(|| self.otherwise.map(|health| by_default(health, subject)))
    }
}

/// The reading when no check holds. The generic reading has better evidence, where it agrees.
fn by_default(health: Health, subject: Subject<'_>) -> Reading {
    let generic = generic::judge(subject);
    let (cause, reason) = match health {
        _ if generic.health == health && generic.cause != generic::NO_SIGN => return generic,
        Healthy if subject.status.is_empty() => ("Exists", "only has to exist"),
        Healthy => ("NoSignOfTrouble", "shows no sign of trouble"),
        Progressing => ("NotReady", "does not show yet that it is ready"),
        _ if subject.status.is_empty() => return Reading { health, ..Reading::no_status() },
        _ => ("UnexpectedStatus", "has a status that no check of its rule expects"),
    };
    Reading::new(health, cause, format!("this {} {reason}", shown(subject.object.kind())))
}

/// Gives a word when all of its clauses hold.
#[derive(Debug)]
struct Check {
    when: Vec<Clause>,
    health: Health,
    cause: Option<String>,
}

impl Check {
    fn read(check: RulePart<'_>) -> Result<Self, InputError> {
        check.allow_keys(&["when", "health", "cause"])?;
        Ok(Self {
            when: check.get("when").one_or_more(Clause::read)?,
            health: check.get("health").choice(WORDS)?,
            cause: check.get("cause").optional(cause)?,
        })
    }

    fn judge(&self, subject: Subject<'_>) -> Option<Reading> {
        let found: Vec<_> = self.when.iter().map(|clause| clause.find(subject)).collect::<Option<_>>()?;
        if let Some(stale) = found.iter().find_map(|it| it.stale).filter(|_| self.health != Suspended) {
            return Some(stale.means(self.health));
        }
        let cause = self.cause.clone().or_else(|| found.first().map(|first| first.cause.clone()));
        let cause = cause.filter(|cause| !cause.is_empty()).unwrap_or_else(|| format!("{:?}", self.health));
        let facts: Vec<_> = found.iter().map(|it| it.fact.as_str()).collect();
        let message = found.iter().map(|it| it.message).find(|message| !message.is_empty());
        Some(Reading::new(self.health, cause, facts.join(", and ")).saying(message.unwrap_or_default()))
    }
}

fn cause(part: RulePart<'_>) -> Result<String, InputError> {
    let cause = part.str()?;
    if !cause.starts_with(|first: char| first.is_ascii_uppercase()) || !cause.bytes().all(|it| it.is_ascii_alphabetic())
    {
        return Err(part.error("a cause is one CamelCase word of letters, such as OutOfCapacity"));
    }
    Ok(cause.to_owned())
}
