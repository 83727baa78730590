//! Jobs, whose status a server lets move only in the way that its own controller moves it.

use serde_json::{Value as Json, json};

use crate::object::Node;
use crate::status::fold::conditions::TRANSITION_TIME;
use crate::status::fold::{Contribution, Fold, Map, message, put};

pub(super) fn has_finished(job: Node<'_>) -> bool {
    ["Complete", "Failed"]
        .into_iter()
        .filter_map(|name| job.condition(name))
        .any(|it| it.get("status").text() == "True")
}

pub(super) fn finish(fold: Fold<'_>, status: &mut Map) {
    // These may never fall, even when a member leaves.
    for key in ["succeeded", "failed"] {
        if let Some(stored) = fold.stored().get(key).int().filter(|&stored| stored > 0) {
            put(status, key, status.get(key).and_then(Json::as_i64).unwrap_or(0).max(stored));
        }
    }

    let times = |key| fold.members.iter().filter_map(move |member| member.status?.get(key).timestamp());
    let start = fold.stored().get("startTime").timestamp();
    let Some(Outcome { is_success, conditions }) = outcome(fold) else {
        let earliest = || times("startTime").min().filter(|_| times("startTime").count() == fold.members.len());
        status.extend(start.or_else(earliest).map(|start| ("startTime".to_owned(), start.to_string().into())));
        return;
    };

    // A finished Job must have started, and may have no active Pods.
    let end = times("completionTime").max().unwrap_or(fold.now);
    let start = start.or_else(|| times("startTime").min()).unwrap_or(end);
    put(status, "startTime", start.to_string());
    put(status, "conditions", conditions);
    status.remove("active");
    if is_success {
        put(status, "completionTime", end.max(start).to_string());
    }
}

struct Outcome {
    is_success: bool,
    /// The final condition, and the one that a server demands beside it.
    conditions: [Json; 2],
}

fn outcome(fold: Fold<'_>) -> Option<Outcome> {
    let condition = |name: &str, reason: &str, message: &str| {
        let now = fold.now.to_string();
        json!({
            "type": name, "status": "True", "reason": reason, "message": message,
            "lastProbeTime": now, TRANSITION_TIME: now,
        })
    };
    let has_failed =
        |member: &&Contribution<'_>| member.holding("Failed").or(member.holding("FailureTarget")).is_some();
    let failed = message::clusters(fold.members.iter().filter(has_failed), ",");
    if !failed.is_empty() {
        let message = format!("Job executed failed in member clusters {failed}");
        let conditions = ["Failed", "FailureTarget"].map(|name| condition(name, "JobFailed", &message));
        return Some(Outcome { is_success: false, conditions });
    }
    let is_complete = |member: &Contribution<'_>| !member.is_unknown() && member.holding("Complete").is_some();
    (!fold.members.is_empty() && fold.members.iter().all(is_complete)).then(|| Outcome {
        is_success: true,
        conditions: [
            condition("Complete", "Completed", "Job completed"),
            condition("SuccessCriteriaMet", "CompletionsReached", "All member clusters have met success criteria"),
        ],
    })
}
