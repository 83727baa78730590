//! All the objects of several sources, for questions that look at them together.

use super::{Document, Fault, InputError, Node, Source, manifests};

/// An object, with the source that its positions are in.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Located<'a> {
    pub(crate) source: &'a Source,
    pub(crate) object: Node<'a>,
}

impl Located<'_> {
    /// An error that points at `node`, a part of this object.
    pub(crate) fn error(self, node: Node<'_>, code: &str, message: impl Into<String>) -> InputError {
        InputError::new(code, message).at(self.source, node.place())
    }
}

/// Objects that must all be readable: an answer drawn from the rest could be wrong without showing it.
#[derive(Debug)]
pub(crate) struct Snapshot<'a> {
    documents: Vec<(&'a Source, Document)>,
}

impl<'a> Snapshot<'a> {
    /// Sources that hold no object at all are an error. No sources are an empty snapshot.
    pub(crate) fn read(sources: &'a [Source]) -> Result<Self, InputError> {
        let mut documents = Vec::new();
        for source in sources {
            for manifest in manifests(&source.text) {
                documents.push((source, manifest.map_err(|fault| fault.into_error(source))?));
            }
        }
        if let ([source, ..], []) = (sources, documents.as_slice()) {
            return Err(Fault::empty().into_error(source));
        }
        Ok(Self { documents })
    }

    /// The one object of a source that `what` names in messages.
    pub(crate) fn only(&self, what: &str) -> Result<Located<'_>, InputError> {
        let mut objects = self.objects();
        match (objects.next(), objects.next()) {
            (Some(only), None) => Ok(only),
            (_, Some(second)) => {
                Err(second.error(second.object, "too-many-objects", format!("{what} must be one object")))
            }
            (None, None) => Err(InputError::new("empty", format!("{what} is missing"))),
        }
    }

    /// Every object, in the order of the input.
    pub(crate) fn objects(&self) -> impl Iterator<Item = Located<'_>> {
        self.documents.iter().map(|(source, document)| Located { source, object: document.tree.root() })
    }

    /// The text of each of [`objects`](Self::objects), if it is a YAML document of its own.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Option<&str>> {
        self.documents.iter().map(|(source, document)| document.written.map(|span| span.of(&source.text)))
    }
}
