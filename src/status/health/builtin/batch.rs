//! Jobs and CronJobs.

use crate::status::health::Health::{Degraded, Healthy, Progressing, Suspended};
use crate::status::health::Subject;
use crate::status::health::reading::Reading;

pub(super) fn job(subject: Subject<'_>) -> Reading {
    // FailureTarget comes first in time: the Job is lost, and only waits for its Pods to stop.
    let outcomes = [("Failed", Degraded), ("FailureTarget", Degraded), ("Suspended", Suspended), ("Complete", Healthy)];
    let outcome = outcomes.into_iter().find_map(|(name, health)| Some(subject.holding(name)?.means(health)));
    outcome.unwrap_or_else(|| {
        if subject.status.is_empty() {
            return Reading::no_status();
        }
        let [active, succeeded, failed] = ["active", "succeeded", "failed"].map(|key| subject.count(key));
        let reason =
            format!("it has not finished: Pods are {active} active, {succeeded} succeeded and {failed} failed");
        Reading::new(Progressing, "Running", reason)
    })
}

pub(super) fn cron_job(subject: Subject<'_>) -> Reading {
    if subject.spec().get("suspend").bool() == Some(true) {
        return Reading::new(Healthy, "Suspended", "it starts no Jobs, as spec.suspend asks");
    }
    if !subject.status.is_set() {
        return Reading::no_status();
    }
    if !subject.status.get("active").is_empty() {
        return Reading::new(Healthy, "Running", "a Job is running");
    }
    match ["lastScheduleTime", "lastSuccessfulTime"].map(|key| subject.status.get(key).timestamp()) {
        [Some(scheduled), Some(succeeded)] if succeeded < scheduled => {
            let reason = format!("the Job of {scheduled} did not succeed; the last success was at {succeeded}");
            Reading::new(Degraded, "LastRunFailed", reason)
        }
        [_, Some(succeeded)] => {
            Reading::new(Healthy, "LastRunSucceeded", format!("the last Job succeeded at {succeeded}"))
        }
        [Some(scheduled), None] => {
            Reading::new(Healthy, "Scheduled", format!("a Job started at {scheduled}, and none has succeeded yet"))
        }
        [None, None] => Reading::new(Healthy, "Scheduled", "it waits for its first run"),
    }
}
