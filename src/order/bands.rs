//! Which kinds are deleted before which, kept as data.

use std::collections::BTreeMap;

use super::resources::{Resource, Resources};
use crate::object::{InputError, Node, RuleFile, RulePart, Source};

/// A set of kinds that go together. Bands are deleted in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Band {
    WorkloadControllers,
    Workloads,
    Default,
    Policies,
}

const NAMES: &[(&str, Band)] = &[
    ("workload-controllers", Band::WorkloadControllers),
    ("workloads", Band::Workloads),
    ("default", Band::Default),
    ("policies", Band::Policies),
];

impl Band {
    /// As rule files write it.
    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, band)| band == self).map_or("", |&(name, _)| name)
    }
}

/// The user's bands, in front of the bundled ones.
#[derive(Debug)]
pub(crate) struct Bands([Table; 2]);

impl Bands {
    /// Reads the `bands` section of each rule file.
    pub(crate) fn read(sources: &[Source]) -> Result<Self, InputError> {
        let bundled = Source::new("bands.yaml", include_str!("bands.yaml"));
        Ok(Self([Table::read(sources)?, Table::read(&[bundled])?]))
    }

    pub(crate) fn rank(&self, object: Node<'_>) -> Band {
        self.rank_kind(object.group(), object.kind())
    }

    /// For a resource of which no object is at hand, so that its kind has to be found among those that rules name.
    pub(crate) fn rank_resource(&self, resource: &Resource<'_>, resources: &Resources<'_>) -> Band {
        let named = self.0.iter().flat_map(|table| table.covering(resource.group)).flat_map(BTreeMap::keys);
        let mut kinds = named.map(String::as_str).chain(["Pod"]);
        let kind = kinds.find(|kind| resources.plural(resource.group, kind) == resource.plural);
        self.rank_kind(resource.group, kind.unwrap_or_default())
    }

    fn rank_kind(&self, group: &str, kind: &str) -> Band {
        if (group, kind) == ("", "Pod") {
            return Band::Workloads;
        }
        self.0.iter().find_map(|table| table.find(group, kind)).unwrap_or(Band::Default)
    }
}

/// Bands by group, then kind. A wildcard is filed without its star, and a whole group under the empty kind.
#[derive(Debug, Default)]
struct Table(BTreeMap<String, BTreeMap<String, Band>>);

impl Table {
    fn read(sources: &[Source]) -> Result<Self, InputError> {
        let mut table = Self::default();
        for source in sources {
            RuleFile::read(source)?.section("bands")?.try_for_each(|rule| table.add(rule))?;
        }
        Ok(table)
    }

    fn add(&mut self, rule: RulePart<'_>) -> Result<(), InputError> {
        rule.allow_keys(&["band", "group", "kind"])?;
        let band = rule.get("band").choice(NAMES)?;
        let kinds = rule.get("kind").optional(|kinds| kinds.one_or_more(RulePart::kind))?;
        let kinds = kinds.unwrap_or_else(|| vec![String::new()]);
        for group in rule.get("group").one_or_more(RulePart::group_pattern)? {
            if group.is_empty() && band != Band::Workloads && kinds.iter().any(|kind| kind == "Pod") {
                return Err(rule.get("kind").error("Pods are always in workloads: move the other kinds around them"));
            }
            let of_group = self.0.entry(group.trim_start_matches('*').to_owned()).or_default();
            for kind in &kinds {
                of_group.entry(kind.clone()).or_insert(band);
            }
        }
        Ok(())
    }

    fn find(&self, group: &str, kind: &str) -> Option<Band> {
        self.covering(group).find_map(|kinds| kinds.get(kind).or_else(|| kinds.get(""))).copied()
    }

    /// The rules for a group, from the most specific to the least.
    fn covering(&self, group: &str) -> impl Iterator<Item = &BTreeMap<String, Band>> {
        let wildcards = group.match_indices('.').filter_map(|(dot, _)| group.get(dot..));
        std::iter::once(group).chain(wildcards).filter_map(|group| self.0.get(group))
    }
}

#[cfg(test)]
mod tests {
    use super::Band::{Default, Policies, WorkloadControllers, Workloads};
    use super::*;
    use crate::object::testing::{source, tree};

    fn read(rules: &str) -> Result<Bands, InputError> {
        Bands::read(&[source(format!("formatVersion: 1\nbands: [{rules}]"))])
    }

    fn ranks<const N: usize>(rules: &str, types: [(&str, &str); N]) -> [Band; N] {
        let bands = read(rules).unwrap();
        types.map(|(version, kind)| bands.rank(tree(&format!("{{apiVersion: {version}, kind: {kind}}}")).root()))
    }

    #[test]
    fn bundled_bands_go_by_group_and_kind() {
        let types = [
            ("serving.knative.dev/v1", "Service"),
            ("v1", "Pod"),
            ("v1", "Service"),
            ("security.istio.io/v1", "AuthorizationPolicy"),
        ];
        assert_eq!(ranks("", types), [WorkloadControllers, Workloads, Default, Policies]);
    }

    #[test]
    fn the_users_most_specific_rule_wins() {
        let rules = "{band: policies, group: '*.example.com'}, {band: workloads, group: [a.example.com, apps]}, \
            {band: default, group: a.example.com, kind: Note}, {band: policies, group: a.example.com, kind: Note}";
        let types = [
            ("b.example.com/v1", "Note"),
            ("a.example.com/v1", "Oven"),
            ("a.example.com/v1", "Note"),
            ("apps/v1", "Deployment"),
        ];
        assert_eq!(ranks(rules, types), [Policies, Workloads, Default, Workloads]);
    }

    #[test]
    fn no_rule_moves_pods() {
        assert_eq!(ranks("{band: policies, group: ''}", [("v1", "Pod"), ("v1", "Secret")]), [Workloads, Policies]);
        assert!(read("{band: policies, group: '', kind: Pod}").unwrap_err().message.starts_with("Pods are always"));
    }

    #[test]
    fn a_misspelt_band_is_an_error() {
        assert!(read("{band: polices, group: a}").unwrap_err().message.ends_with("did you mean policies?"));
    }
}
