//! The pass that deletes one band at a time, and moves on only when the snapshot shows the band gone.

use std::collections::BTreeMap;

use super::contents::Contents;
use super::pass::{NamespacePassOptions, Progress, resources_in_order};
use super::sweep::{Clock, Sweep, may_be_running};
use crate::object::wording::{a_few, quoted};
use crate::object::{Finding, Node, Severity, Timestamp};
use crate::order::bands::{Band, Bands};
use crate::order::resources::Resource;

/// The resources of one band, each with what the server says if it cannot be deleted or listed.
type Members<'a> = Vec<(Resource<'a>, Option<&'a str>)>;

pub(super) fn sweep<'a>(
    contents: &Contents<'a>,
    bands: &Bands,
    options: &'a NamespacePassOptions,
    clock: Clock,
) -> Progress<'a> {
    let mut progress = Progress::default();
    let mut opened = clock.namespace_deleted;
    for (band, members) in by_band(contents, bands, options) {
        if progress.held_by.is_some() {
            for (resource, failure) in members {
                progress.sweeps.push(Sweep::deferred(&contents.objects_of(&resource), resource, failure));
            }
            continue;
        }
        let hold = Hold::of(contents, &members, opened, clock.now);
        let deadline =
            options.band_timeout_seconds.zip(hold.as_ref()).map(|(wait, hold)| hold.since.after(wait.into()));
        match (hold, deadline) {
            (None, _) => {}
            // Nothing follows the last band, so there is nothing to time out for.
            (Some(_), _) if band == Band::Policies => {}
            (Some(hold), Some(deadline)) if hold.has_started && deadline <= clock.now => {
                opened = deadline;
                progress.findings.push(timed_out(band, &hold));
            }
            (Some(_), deadline) => {
                progress.held_by = Some(band);
                progress.timeout_in_seconds = deadline.map(|deadline| deadline.seconds_since(clock.now).unsigned_abs());
            }
        }
        for (resource, failure) in members {
            progress.sweeps.push(Sweep::run(&contents.objects_of(&resource), resource, failure, clock));
        }
    }
    // Any other object is gone once its delete returns, but only a later look shows that a Pod is.
    let is_last = progress.sweeps.iter().all(|sweep| sweep.waits.is_empty() && sweep.error.is_none());
    if is_last && !contents.pods().any(may_be_running) {
        progress.held_by = None;
    }
    progress
}

fn by_band<'a>(
    contents: &Contents<'a>,
    bands: &Bands,
    options: &'a NamespacePassOptions,
) -> BTreeMap<Band, Members<'a>> {
    let mut failures = contents.info.unread.clone();
    failures.retain(|resource, _| !resource.is_context());
    if contents.info.is_present && !contents.info.has_all("", "Pod") {
        failures.entry(Resource::parse("pods")).or_insert("Pods were not listed");
    }
    if options.discovery_error.is_some() || options.undiscovered_groups.contains_key("v1") {
        failures.entry(Resource::parse("pods")).or_insert("Pods were not discovered");
    }
    failures.extend(options.failures());
    let mut by_band = BTreeMap::<_, Members<'a>>::new();
    for resource in resources_in_order(contents, &failures) {
        let example = contents.by_resource.get(&resource).and_then(|objects| objects.values().next());
        let band = example.map_or_else(|| bands.rank_resource(&resource, &contents.resources), |&one| bands.rank(one));
        let failure = failures.get(&resource).copied();
        by_band.entry(band).or_default().push((resource, failure));
    }
    by_band
}

/// What keeps a band from being done.
struct Hold {
    /// When the last of its objects was asked to go, and no earlier than the band was opened.
    since: Timestamp,
    /// Whether every delete has been tried before this pass.
    has_started: bool,
    names: Vec<String>,
}

impl Hold {
    fn of(contents: &Contents<'_>, members: &Members<'_>, opened: Timestamp, now: Timestamp) -> Option<Self> {
        let mut hold = Self { since: opened, has_started: true, names: Vec::new() };
        for (resource, failure) in members {
            let mut objects = contents.objects_of(resource);
            objects.retain(|&object| !resource.is_pods() || may_be_running(object));
            if failure.is_some() || !objects.is_empty() {
                hold.names.push(quoted(&resource.to_string()));
            }
            for asked in objects.into_iter().map(Node::deletion_requested) {
                let is_new = asked.is_none() && failure.is_none();
                hold.has_started &= !is_new;
                hold.since = hold.since.max(if is_new { now } else { asked.unwrap_or(opened) });
            }
        }
        (!hold.names.is_empty()).then_some(hold)
    }
}

fn timed_out(band: Band, hold: &Hold) -> Finding {
    let loss = if band == Band::Workloads { ": a Pod may run on without its policies" } else { "" };
    let message = format!(
        "the band {} timed out on {}, so later bands are deleted around it{loss}",
        band.name(),
        a_few(&hold.names)
    );
    Finding::new(Severity::Warning, "band-timed-out", message)
        .with_help("whoever can delay a delete can outwait a timeout: leave it out to keep the order")
}
