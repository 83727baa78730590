//! Finds objects by their labels, without trying each one.

use std::collections::BTreeMap;

use super::inventory::Object;
use crate::object::Node;

/// Labels that must all be there, sorted.
pub(super) type Labels<'a> = Vec<(&'a str, &'a str)>;

pub(super) fn selector(labels: Node<'_>) -> Labels<'_> {
    labels.sorted_members().into_iter().map(|label| (label.key(), label.text())).collect()
}

#[derive(Default)]
pub(super) struct LabelIndex<'a> {
    all: Vec<&'a Object<'a>>,
    /// Each list is sorted by id.
    by_label: BTreeMap<(&'a str, &'a str), Vec<&'a Object<'a>>>,
}

impl<'a> LabelIndex<'a> {
    /// Objects must come in the inventory's order.
    pub(super) fn insert(&mut self, object: &'a Object<'a>, labels: Node<'a>) {
        self.all.push(object);
        for label in labels.members() {
            self.by_label.entry((label.key(), label.text())).or_default().push(object);
        }
    }

    pub(super) fn matching(&self, selector: &Labels<'a>) -> Vec<&'a Object<'a>> {
        let lists =
            Vec::from_iter(selector.iter().map(|label| self.by_label.get(label).map_or(&[][..], Vec::as_slice)));
        let rarest = lists.iter().copied().min_by_key(|list| list.len()).unwrap_or(&self.all);
        let is_in_all = |id| lists.iter().all(|list| list.binary_search_by_key(&id, |listed| listed.id).is_ok());
        rarest.iter().copied().filter(|object| is_in_all(object.id)).collect()
    }
}
