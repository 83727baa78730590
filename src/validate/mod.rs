//! Will the cluster accept it, and will it then work?

pub(crate) mod builtin;
mod cel;
mod cluster;
pub(crate) mod custom;
mod durations;
pub(crate) mod intent;
mod judgement;
mod labels;
pub(crate) mod metadata;
mod meter;
pub(crate) mod misfit;
pub(crate) mod names;
mod pattern;
pub(crate) mod re2;
pub(crate) mod repeats;
mod request_uri;
mod rules;
mod sameness;
mod string_formats;

pub use judgement::{Judgement, Verdict};

pub(crate) use cluster::{Cluster, ObjectIndex, Wanted};

use crate::object::Node;

/// One create or update, as a rule sees it.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The object as submitted. It is the root of its tree.
    pub(crate) object: Node<'a>,
    /// The stored object, on an update. It may not have been defaulted, and its positions are in another source.
    pub(crate) old: Option<Node<'a>>,
    /// The namespace that the object goes to, if it or the caller names one.
    pub(crate) namespace: Option<&'a str>,
    pub(crate) cluster: &'a Cluster<'a>,
}
