//! What the annotations of Helm, Argo CD, cli-utils and kapp ask for.

mod depends_on;
pub(super) mod hooks;
mod kapp;
mod skips;
mod stages;

pub(super) use skips::skip;

use super::Tool;
use super::graph::Graph;
use super::notes::Notes;
use crate::object::{Node, Severity};

pub(super) fn add_edges<'a>(graph: &mut Graph<'a>, like: Option<Tool>, notes: &mut Notes<'a>) {
    // A faulty annotation stops only a tool that reads it.
    let error_if = |is_read| if is_read { Severity::Error } else { Severity::Warning };
    let is_cli_utils = like == Some(Tool::CliUtils);
    let severities = depends_on::Severities {
        malformed: error_if(like.is_none() || is_cli_utils),
        needless: error_if(is_cli_utils),
    };
    depends_on::add_edges(graph, severities, notes);
    kapp::add_edges(graph, error_if(like.is_none()), notes);
    stages::add_edges(graph, notes);
}

/// The items of an annotation that is a list with commas.
fn items(annotation: Node<'_>) -> impl Iterator<Item = &str> {
    annotation.str().into_iter().flat_map(|list| list.split(',')).map(str::trim)
}
