//! Which CRDs come from a Helm chart's `crds` folder.

use crate::object::{Located, Source};

/// What `helm template` writes before the documents of each file.
const MARK: &str = "# Source: ";

/// Follows those comments through the input in one pass. One may be several documents above its object.
#[derive(Default)]
pub(super) struct ChartPaths<'a> {
    /// The source that is being read, how far, and the path that holds there.
    last: Option<(&'a Source, usize, &'a str)>,
}

impl<'a> ChartPaths<'a> {
    /// Objects must come in the order of the input.
    pub(super) fn is_in_crds_folder(&mut self, Located { source, object }: Located<'a>) -> bool {
        let (_, from, path) =
            self.last.filter(|&(last, ..)| std::ptr::eq(last, source)).unwrap_or((source, 0, &source.name));
        let to = object.place().start as usize;
        let mut lines = source.text.get(from..to).unwrap_or_default().lines();
        let path = lines.rfind(|line| line.starts_with(MARK)).unwrap_or(path);
        self.last = Some((source, to, path));
        let has = |folder| path.split(['/', '\\']).any(|part| part == folder);
        has("crds") && !has("templates")
    }
}
