//! A test suite for sounds: it plays a patch in many ways, and names the node where each fault begins.

mod budget;
mod clicks;
mod finding;
mod levels;
mod offset;
mod params;
mod probes;
mod silence;
mod spelling;
mod steps;
mod structure;
mod subject;
mod survey;
mod trials;
mod wiring;

use std::collections::HashSet;
use std::path::Path;

pub use budget::Budget;
pub use finding::{Fault, Finding};
use patchcue::{Disk, Project, Registry};
use patchcue_graph::{Document, Files, Overlay};
use rayon::prelude::*;

use crate::{Error, Progress, Source, refusals};
use subject::Subject;
use survey::Survey;

/// Checks patches, on all cores. A file that does not compile gives findings too, so the only error
/// is [`Error::Cancelled`].
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    registry: &'a Registry,
    files: &'a (dyn Files + Sync),
    budget: Budget,
}

impl<'a> Checker<'a> {
    /// A checker that knows the kinds of `registry`, reads the disk and has no budget.
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, files: &Disk, budget: Budget::default() }
    }

    /// Reads from `files` in place of the disk.
    pub fn with_files(self, files: &'a (dyn Files + Sync)) -> Self {
        Self { files, ..self }
    }

    /// Also reports what is past `budget`.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Checks that a game can load the file or folder at `path`, as a part of `bank` if that is given.
    /// See [`refusals`].
    pub fn check_loading(&self, path: &Path, bank: Option<&Path>) -> Result<Vec<Finding>, Error> {
        let mut faults = refusals(path, None, bank, self.registry)?.diagnostics;
        for fault in faults.iter_mut().filter(|fault| fault.message.ends_with("outside the bank")) {
            fault.help =
                Some("move it in; or if the game loads a folder further up, name that with `--bank`".into());
        }
        Ok(faults.into_iter().map(Finding::invalid).collect())
    }

    /// Checks files. A fault in a subpatch or parent that several of them share is given once.
    pub fn check_all(&self, sources: &[Source], progress: &Progress) -> Result<Vec<Finding>, Error> {
        let part = progress.part(sources.len());
        let project = Project::new(self.files);
        let checker = Checker { files: &project, ..*self };
        let each = sources.par_iter().with_max_len(1).map(|source| checker.check(&source.path, &part));
        Ok(distinct(each.collect::<Result<Vec<_>, _>>()?.concat()))
    }

    /// Checks a document as if it were saved at `path`.
    pub fn check_document(
        &self,
        document: &Document,
        path: &str,
        progress: &Progress,
    ) -> Result<Vec<Finding>, Error> {
        let files = Overlay::new(self.files, path, document.to_text(self.registry));
        Checker { files: &files, ..*self }.check(path, progress)
    }

    /// Checks the patch or preset at `path`.
    pub fn check(&self, path: &str, progress: &Progress) -> Result<Vec<Finding>, Error> {
        progress.advance(0.0)?;
        match self.examine(path, progress) {
            Err(Error::Files(report)) => {
                progress.advance(1.0)?;
                Ok(report.diagnostics.into_iter().map(Finding::invalid).collect())
            }
            other => other,
        }
    }

    fn examine(&self, path: &str, progress: &Progress) -> Result<Vec<Finding>, Error> {
        // A check compiles its patch many times.
        let project = Project::new(self.files);
        let subject = Subject::open(self.registry, &project, path, progress)?;
        let trials = trials::all(&subject)?;
        let part = progress.part(trials.len());
        let examine = |trial| {
            let survey = Survey::take(&subject, trial)?;
            let mut findings = levels::find(&subject, &survey);
            if survey.output.peak.is_finite() {
                findings.extend(clicks::find(&subject, &survey)?);
                findings.extend(offset::find(&subject, &survey)?);
                findings.extend(budget::of_play(&subject, &survey, self.budget)?);
            }
            part.advance(1.0)?;
            Ok((survey, findings))
        };
        let (surveys, findings): (Vec<_>, Vec<_>) =
            trials.par_iter().map(examine).collect::<Result<_, Error>>()?;
        let mut findings = findings.concat();
        findings.extend(structure::find(&subject));
        findings.extend(spelling::find(&subject));
        findings.extend(silence::find(&subject, &surveys));
        findings.extend(params::find(&subject, &surveys)?);
        findings.extend(budget::of_cost(&subject, &surveys, self.budget)?);
        let mut findings = distinct(findings);
        subject.wiring.locate(findings.iter_mut().map(|finding| &mut finding.diagnostic));
        findings.sort_by_key(|finding| {
            (finding.diagnostic.file != path, finding.diagnostic.file.clone(), finding.diagnostic.line)
        });
        Ok(findings)
    }
}

/// The findings of a check, and those of a game's `refusals` that say something more.
pub fn with_refusals(mut findings: Vec<Finding>, refusals: Vec<Finding>) -> Vec<Finding> {
    let place = |Finding { diagnostic, .. }: &Finding| {
        (patchcue_graph::path_beside("", &diagnostic.file), diagnostic.place.clone())
    };
    let invalid = findings.iter().filter(|finding| finding.kind == Fault::Invalid);
    let reported: HashSet<_> = invalid.map(place).collect();
    findings.extend(refusals.into_iter().filter(|refusal| !reported.contains(&place(refusal))));
    distinct(findings)
}

/// The first finding of each kind at each place.
pub fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    findings.retain(|Finding { kind, diagnostic, .. }| {
        let message = matches!(kind, Fault::Invalid | Fault::Spelling).then(|| diagnostic.message.clone());
        seen.insert((
            *kind,
            patchcue_graph::path_beside("", &diagnostic.file),
            diagnostic.place.clone(),
            message,
        ))
    });
    findings
}
