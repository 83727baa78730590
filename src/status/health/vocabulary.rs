//! What the words that controllers commonly use mean.

const FAILED: &str = "abort aborted backoff broken cannot canceled cancelled conflict conflicted crash crashed \
    crashloopbackoff critical degraded denied err error errored errors exceeded expired fail failed failing failure \
    failures fatal faulted forbidden invalid lost misconfigured missing noncompliant offline pressure red refused rejected \
    stalled timedout timeout unable unauthorized unhealthy unreachable unrecoverable unschedulable unsupported";

const PAUSED: &str = "halted hibernated pause paused stopped suspend suspended";

const BUSY: &str = "applying awaiting bootstrapping building configuring creating deleting deploying draining expanding \
    finalizing init initialising initializing inprogress installing issuing launching migrating modifying pausing \
    pending preparing processing progress progressing promoting provisioning queued reconciling recovering resizing \
    restarting restoring resuming rolling scaling scheduling starting stopping submitted syncing terminating updating \
    upgrading validating verifying wait waiting yellow";

const GOOD: &str = "accepted active admitted applied approved attached available bound complete completed compliant \
    configured connected created deployed done established exists finished green healthy installed issued ok online \
    operational programmed provisioned ready reconciled running stable succeed succeeded success successful \
    successfully synced synchronized valid";

const NEGATIONS: &str = "no non not without";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Failed,
    Paused,
    Busy,
    /// The denial of something good, such as `NotReady`.
    Lacking,
    Good,
    Neutral,
}

/// The tone of a phase, a reason or a condition's type. Whole words count, so `Failover` and `NoErrors` are no failures.
pub(super) fn tone(text: &str) -> Tone {
    let has = |list| {
        let preceding = std::iter::once("").chain(words(text));
        words(text).zip(preceding).any(|(word, before)| is_in(list, word) && !is_in(NEGATIONS, before))
    };
    let is_not_found =
        words(text).zip(words(text).skip(1)).any(|(not, found)| is_in("not", not) && is_in("found", found));
    if has(FAILED) || is_not_found {
        Tone::Failed
    } else if has(BUSY) {
        Tone::Busy
    } else if has(PAUSED) {
        Tone::Paused
    } else if !ends_well(text) {
        Tone::Neutral
    } else if words(text).any(|word| is_in(NEGATIONS, word) || is_in("partial partially", word)) {
        Tone::Lacking
    } else {
        Tone::Good
    }
}

/// The tone of a condition's type, whose last word tells its polarity: `ScalingActive` is good when True.
pub(super) fn polarity(name: &str) -> Tone {
    match tone(name) {
        Tone::Failed | Tone::Busy | Tone::Paused if ends_well(name) => Tone::Good,
        other => other,
    }
}

pub(super) fn ends_with_any(text: &str, list: &str) -> bool {
    words(text).last().is_some_and(|word| is_in(list, word))
}

fn ends_well(text: &str) -> bool {
    ends_with_any(text, GOOD)
}

/// Whether `word` is in a list separated by spaces, in any case.
pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A controller's word as a cause; none for text that may hold a name or a number.
pub(super) fn as_cause(word: &str) -> Option<String> {
    let is_word = word.len() <= 64 && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    Some(word).filter(|_| is_word).map(camel_case).filter(|cause| !cause.is_empty())
}

/// `HEALTH_ERR` and `health err` become `HealthErr`; `OOMKilled` stays. Digits are dropped.
pub(super) fn camel_case(text: &str) -> String {
    let is_shouted = !text.bytes().any(|byte| byte.is_ascii_lowercase());
    let mut camel = String::new();
    for word in words(text) {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters.map(|letter| if is_shouted { letter.to_ascii_lowercase() } else { letter }));
    }
    camel
}

/// The first words of `text`, which may be in camel case: `TLSNotReady` is `TLS`, `Not` and `Ready`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    const READ: usize = 12;
    let mut rest = text;
    let next = move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let small = rest.bytes().skip(capitals).take_while(u8::is_ascii_lowercase).count();
        let length = if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small };
        let (word, after) = rest.split_at_checked(length).filter(|_| length > 0)?;
        rest = after;
        Some(word)
    };
    std::iter::from_fn(next).take(READ)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_set_the_tone() {
        let tones = [
            (Tone::Failed, ["HEALTH_ERR", "TLSError", "ProvisioningFailed", "SecretNotFound"]),
            (Tone::Busy, ["InProgress", "waiting for pods", "PENDING_RERUN", "ScalingDown"]),
            (Tone::Lacking, ["NotReady", "NonCompliant", "PartiallyReady", "not yet synced"]),
            (Tone::Good, ["ClusterRunning", "SUCCESS", "app-ready", "FailoverComplete"]),
            (Tone::Neutral, ["NoErrors", "Unpaused", "Registered", "é"]),
        ];
        for (expected, texts) in tones {
            assert_eq!(texts.map(tone), [expected; 4], "{texts:?}");
        }
        assert_eq!(["ErrorBudgetAvailable", "ErrorOccurred"].map(polarity), [Tone::Good, Tone::Failed]);
    }

    #[test]
    fn a_cause_holds_no_name_or_number() {
        let causes = ["OOMKilled", "PENDING_RERUN", "ready", "pod web is down", "web-a", "Retry3", "_"].map(as_cause);
        assert_eq!(causes.map(Option::unwrap_or_default), ["OOMKilled", "PendingRerun", "Ready", "", "", "", ""]);
    }
}
