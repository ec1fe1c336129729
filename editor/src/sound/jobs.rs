//! The jobs that keep a tab's plan and pictures up to date.

use std::path::PathBuf;
use std::sync::Arc;

use patchcue_graph::Document;

use super::{Monitor, RATE, Snapshot, pictures};
use crate::files::{self, PresetFile};
use crate::tab::{Tab, TabProblem};

/// All that decides which plan is heard.
#[derive(Clone, PartialEq)]
pub struct SoundVersion {
    tab: u64,
    cue: String,
    revision: u64,
    solo: Option<String>,
    muted_and_soloed: [Vec<String>; 2],
    hears_saved: bool,
    hears_reference: bool,
    candidate: Option<Arc<Document>>,
}

/// What a compile found out.
pub struct Built {
    tab: u64,
    errors: Vec<TabProblem>,
    uses: Vec<PathBuf>,
    presets: Option<Vec<PresetFile>>,
}

impl SoundVersion {
    fn of(tab: &Tab) -> Self {
        Self {
            tab: tab.id,
            revision: tab.revision,
            cue: tab.cue(),
            solo: tab.audition.solo.clone(),
            muted_and_soloed: [tab.audition.trial.muted.clone(), tab.audition.trial.soloed.clone()],
            hears_saved: tab.audition.hears_saved,
            hears_reference: tab.audition.hears_reference,
            candidate: tab.audition.candidate.clone(),
        }
    }
}

impl Monitor {
    /// Starts a compile if the sound has changed, and takes in the result of the last one.
    pub(super) fn compile(&mut self, tab: &mut Tab) {
        let version = SoundVersion::of(tab);
        if self.built.as_ref() != Some(&version) {
            self.build(tab, &version);
        }
        if let Some(built) = self.builder.take().filter(|built| built.tab == tab.id) {
            // The files of the last good sound still matter while a fault hides them.
            tab.uses.retain(|file| !built.errors.is_empty() && !built.uses.contains(file));
            tab.uses.extend(built.uses);
            tab.problems.errors = built.errors;
            if let Some(presets) = built.presets {
                tab.presets = presets;
            }
            self.ctx.request_repaint();
        }
    }

    fn build(&mut self, tab: &Tab, version: &SoundVersion) {
        let before = self.built.replace(version.clone());
        let is_same_tab = before.as_ref().is_some_and(|before| before.tab == tab.id);
        self.wants_replay = is_same_tab && self.modes.replay_on_edit;
        if before.is_none_or(|before| before.cue != version.cue) {
            self.player.leave();
        }
        let cue = version.cue.clone();
        let audio = self.audio.clone();
        let id = tab.id;
        let edited = Snapshot::edited(tab);
        let substitute = Snapshot::heard_instead(tab);
        let unheard = tab.diagram.unheard();
        let reference = tab.reference().map(|reference| reference.file);
        let lists_presets = !tab.is_edited() || !is_same_tab;
        self.builder.start(move || {
            let rate = audio.settings().rate;
            let own = edited.compile(rate, &[]);
            let errors = own.as_ref().err().map_or(Vec::new(), |report| edited.problems(report));
            let mut uses = own.as_ref().map_or_else(
                |report| edited.named_files(report),
                |plan| plan.files().iter().map(PathBuf::from).collect(),
            );
            uses.extend(edited.host.bank_around(&edited.path).map(|root| root.join("mixer.ron")));
            uses.extend(reference);
            let plan = substitute.as_ref().map_or(own, |other| other.compile(rate, &[]));
            // A node that is not wired in yet, such as one with no clip, must not hold back the other edits.
            let wired_part =
                |_| substitute.as_ref().unwrap_or(&edited).clone().without(&unheard).compile(rate, &[]);
            if let Ok(plan) = plan.or_else(wired_part) {
                // It fails only for a plan of another rate.
                let _ = audio.install(&cue, plan);
            }
            Built {
                tab: id,
                errors,
                uses,
                presets: lists_presets.then(|| files::presets_of(&edited.host, &edited.path)),
            }
        });
    }

    pub(super) fn draw(&mut self, tab: &mut Tab) {
        if let Some((_, Some(pictures))) = self.painter.take().filter(|(id, _)| *id == tab.id) {
            tab.pictures = pictures;
            self.ctx.request_repaint();
        }
        // The sound goes first, since pictures would compete with it for a core.
        let wanted = (SoundVersion::of(tab), tab.audition.clone());
        if !self.builder.is_busy() && self.drawn.as_ref() != Some(&wanted) {
            self.drawn = Some(wanted);
            let ctx = self.ctx.clone();
            let id = tab.id;
            let mut edited = Snapshot::edited(tab);
            let mut substitute = Snapshot::substitute(tab);
            let unheard = tab.diagram.unheard();
            // Within another patch, its parameters are wires like any other.
            let mut taps = super::thumbnails::Tap::all(tab);
            let reference = tab.reference();
            self.painter.start(move || {
                if !unheard.is_empty() && edited.compile(RATE, &[]).is_err() {
                    edited = edited.without(&unheard);
                    substitute = substitute.map(|other| other.without(&unheard));
                    taps.retain(|tap| !unheard.contains(&tap.id));
                }
                (id, pictures::draw(&ctx, &edited, substitute.as_ref(), reference.as_ref(), &taps))
            });
        }
    }
}
