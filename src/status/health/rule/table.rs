//! Rules, indexed by group.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::Rule;
use crate::object::{InputError, RuleFile, Source};
use crate::status::health::Subject;
use crate::status::health::reading::Reading;

const BUNDLED: &[(&str, &str)] = &[
    ("cloud.yaml", include_str!("../rules/cloud.yaml")),
    ("clusters.yaml", include_str!("../rules/clusters.yaml")),
    ("data.yaml", include_str!("../rules/data.yaml")),
    ("delivery.yaml", include_str!("../rules/delivery.yaml")),
    ("network.yaml", include_str!("../rules/network.yaml")),
    ("observability.yaml", include_str!("../rules/observability.yaml")),
    ("security.yaml", include_str!("../rules/security.yaml")),
    ("storage.yaml", include_str!("../rules/storage.yaml")),
    ("workloads.yaml", include_str!("../rules/workloads.yaml")),
];

#[derive(Debug, Default)]
pub(in crate::status::health) struct RuleTable {
    rules: Vec<Rule>,
    /// Places in `rules`. A wildcard is filed without its star, as `.example.com`.
    by_group: BTreeMap<String, Vec<usize>>,
}

impl RuleTable {
    pub(in crate::status::health) fn read(sources: &[Source]) -> Result<Self, InputError> {
        let mut table = Self::default();
        for source in sources {
            for part in RuleFile::read(source)?.section("health")? {
                let (groups, rule) = Rule::read(part)?;
                for group in groups {
                    table.by_group.entry(group.trim_start_matches('*').to_owned()).or_default().push(table.rules.len());
                }
                table.rules.push(rule);
            }
        }
        Ok(table)
    }

    pub(in crate::status::health) fn bundled() -> &'static Self {
        static TABLE: OnceLock<RuleTable> = OnceLock::new();
        // A test proves that every file loads.
        TABLE.get_or_init(|| Self::read(&bundled_sources()).unwrap_or_default())
    }

    /// Asks the rules from the most specific to the least, until one decides.
    pub(in crate::status::health) fn judge(&self, subject: Subject<'_>) -> Option<Reading> {
        let (group, kind) = (subject.object.group(), subject.object.kind());
        let wildcards = group.match_indices('.').filter_map(|(dot, _)| group.get(dot..));
        std::iter::once(group).chain(wildcards).filter_map(|group| self.by_group.get(group)).find_map(|places| {
            let rules = places.iter().filter_map(|&place| self.rules.get(place));
            let of_kind = rules.clone().filter(|rule| rule.kinds.iter().any(|listed| listed == kind));
            of_kind.chain(rules.filter(|rule| rule.kinds.is_empty())).find_map(|rule| rule.judge(subject))
        })
    }
}

fn bundled_sources() -> Vec<Source> {
    BUNDLED.iter().map(|&(name, text)| Source::new(name, text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bundled_file_loads() {
        for source in bundled_sources() {
            assert!(!RuleTable::read(&[source]).unwrap().rules.is_empty());
        }
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/status/health/rules");
        assert_eq!(std::fs::read_dir(folder).unwrap().count(), BUNDLED.len());
    }
}
