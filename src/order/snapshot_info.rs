//! A snapshot's note on how it was taken, which tells "there is none" from "it was not read".

use std::collections::BTreeMap;

use super::resources::Resource;
use crate::object::wording::{quoted, quoted_up_to};
use crate::object::{Finding, InputError, Located, Node, Severity, Snapshot, Timestamp};

const GROUP: &str = "kubeverdict";
const VERSION: &str = "v1";

/// What the `SnapshotInfo` objects of a snapshot say. Members that this build does not know are passed over.
#[derive(Debug, Default)]
pub(crate) struct SnapshotInfo<'a> {
    pub(crate) is_present: bool,
    pub(crate) taken_at: Option<Timestamp>,
    /// The error that reading each resource gave.
    pub(crate) unread: BTreeMap<Resource<'a>, &'a str>,
    /// The error that discovering each `GROUP/VERSION` gave.
    pub(crate) undiscovered: BTreeMap<&'a str, &'a str>,
    /// The plural of each group and kind that was read.
    pub(crate) listed: BTreeMap<(&'a str, &'a str), &'a str>,
}

impl<'a> SnapshotInfo<'a> {
    pub(crate) fn read(snapshot: &'a Snapshot<'_>) -> Result<Self, InputError> {
        let mut info = Self::default();
        snapshot.objects().filter(|note| note.object.is(GROUP, "SnapshotInfo")).try_for_each(|note| info.add(note))?;
        Ok(info)
    }

    /// Whether an object of this kind that the snapshot lacks does not exist.
    pub(crate) fn has_all(&self, group: &str, kind: &str) -> bool {
        let is_read = |plural: &&str| !self.unread.contains_key(&Resource { group, plural: (*plural).to_owned() });
        self.listed.get(&(group, kind)).is_some_and(is_read)
    }

    /// One `unchecked` finding for each resource and API that could not be read.
    pub(crate) fn gaps(&self) -> Vec<Finding> {
        let unread = self.unread.iter().map(|(resource, error)| (resource.to_string(), "read", error));
        let undiscovered = self.undiscovered.iter().map(|(api, error)| ((*api).to_owned(), "discovered", error));
        let finding = |(name, verb, error): (String, &str, &&str)| {
            let message = format!("unchecked: {} could not be {verb}: {}", quoted(&name), quoted_up_to(400, error));
            Finding::new(Severity::Warning, "unchecked", message)
                .with_help("objects may be there all the same: fix the error, or ask as a user who may list them")
        };
        unread.chain(undiscovered).map(finding).collect()
    }

    fn add(&mut self, note: Located<'a>) -> Result<(), InputError> {
        let object = note.object;
        if object.version() != VERSION {
            let message = format!("this kubeverdict reads only a SnapshotInfo of {GROUP}/{VERSION}: upgrade it");
            return Err(note.error(object.get("apiVersion"), "unsupported-version", message));
        }
        let require = |node: Node<'_>, holds: bool, wanted: &str| match holds {
            true => Ok(()),
            false => Err(note.error(node, "invalid-snapshot", format!("{} must be {wanted}", node.path()))),
        };
        let [taken_at, unread, undiscovered, listed] =
            ["takenAt", "unread", "undiscoveredGroups", "listed"].map(|key| object.get(key));
        require(taken_at, !taken_at.is_set() || taken_at.timestamp().is_some(), "an RFC 3339 time")?;
        for errors in [unread, undiscovered] {
            require(errors, !errors.is_set() || errors.is_map(), "a map from names to messages")?;
        }
        require(listed, !listed.is_set() || listed.is_list(), "a list")?;
        for entry in listed.items() {
            let [group, kind, plural] = ["group", "kind", "plural"].map(|key| entry.get(key).text());
            require(entry, !kind.is_empty() && !plural.is_empty(), "a map with a kind and a plural")?;
            self.listed.insert((group, kind), plural);
        }
        self.is_present = true;
        self.taken_at = self.taken_at.max(taken_at.timestamp());
        self.unread.extend(unread.members().map(|error| (Resource::parse(error.key()), error.text())));
        self.undiscovered.extend(undiscovered.members().map(|error| (error.key(), error.text())));
        Ok(())
    }
}
