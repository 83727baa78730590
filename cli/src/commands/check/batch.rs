//! Checks many files on all cores, holding only the ones at hand.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use kubeverdict::{CheckOptions, CheckerSetup, Judgement, Source};
use rayon::prelude::*;

use super::Outcome;
use crate::engine::Engine;
use crate::input;
use crate::render::{self, Excerpts};

pub(super) struct Batch<'a> {
    pub(super) engine: &'a dyn Engine,
    pub(super) options: CheckOptions,
    /// Whether what is not a Kubernetes object is passed over in this file.
    pub(super) may_skip: &'a (dyn Fn(&PathBuf) -> bool + Sync),
    pub(super) renders: bool,
}

struct Checked {
    judgements: Vec<Judgement>,
    /// The findings, rendered while their file was at hand.
    text: String,
    /// Kept only if it cannot be read again, as from a pipe.
    source: Option<Source>,
    /// The API groups that it has CRDs for; none if it cannot serve as context.
    defines: BTreeSet<String>,
}

impl Batch<'_> {
    /// Files that use a CRD from another file are checked again with it. Most runs have none, and read each file once.
    pub(super) fn check(&self, files: &[PathBuf], mut setup: CheckerSetup) -> Result<Outcome> {
        let mut checked = self.check_each(setup.clone(), Vec::from_iter(files.iter().map(|file| (file, None))))?;
        let defined = BTreeSet::from_iter(checked.iter().flat_map(|file| file.defines.clone()));
        let again =
            Vec::from_iter((0..files.len()).filter(|&index| files.len() > 1 && checked[index].uses_any(&defined)));
        if !again.is_empty() {
            for (file, definitions) in files.iter().zip(&checked).filter(|(_, checked)| !checked.defines.is_empty()) {
                setup.context.push(definitions.source.clone().map_or_else(|| input::read(file), Ok)?);
            }
            let inputs = Vec::from_iter(again.iter().map(|&index| (&files[index], checked[index].source.take())));
            again.into_iter().zip(self.check_each(setup, inputs)?).for_each(|(index, second)| checked[index] = second);
        }

        let mut outcome = Outcome::default();
        for (file, Checked { judgements, text, .. }) in files.iter().zip(checked) {
            outcome.skipped.extend(judgements.is_empty().then(|| file.display().to_string()));
            outcome.results.extend(judgements);
            outcome.text.push_str(&text);
        }
        Ok(outcome)
    }

    fn check_each(&self, setup: CheckerSetup, files: Vec<(&PathBuf, Option<Source>)>) -> Result<Vec<Checked>> {
        let (check, progress) = (self.engine.checker(setup, &self.options)?, render::FileProgress::new(files.len()));
        let check_file = |(file, kept): (&PathBuf, Option<Source>)| {
            let source = kept.map_or_else(|| input::read(file), Ok)?;
            let mut judgements = check(&source)?;
            let defines = defined_groups(&judgements);
            judgements.retain(|judgement| judgement.is_manifest || !(self.may_skip)(file));
            let excerpts = Excerpts::new(&source);
            let text =
                judgements.iter().filter(|_| self.renders).map(|one| render::judgement(one, &excerpts)).collect();
            progress.advance();
            Ok(Checked { judgements, text, defines, source: (!file.is_file()).then_some(source) })
        };
        // Collected whole, so that of several errors it is always the first file's that is told.
        files.into_par_iter().map(check_file).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Checked {
    fn uses_any(&self, groups: &BTreeSet<String>) -> bool {
        let mut used = self.judgements.iter().filter_map(|judgement| judgement.api_version.as_deref()?.split_once('/'));
        used.any(|(group, _)| groups.contains(group))
    }
}

fn defined_groups(judgements: &[Judgement]) -> BTreeSet<String> {
    let is_readable = judgements.iter().all(|judgement| judgement.kind.is_some());
    let definitions =
        judgements.iter().filter(|one| is_readable && one.kind.as_deref() == Some("CustomResourceDefinition"));
    definitions.filter_map(|crd| Some(crd.name.as_deref()?.split_once('.')?.1.to_owned())).collect()
}
