//! Tails that a node gives up while later gain still makes them heard. Nothing steers such a cut, so it
//! is found by its mark: a faint node falls silent, and at once a loud one does too.

use patchcue_graph::Node;
use patchcue_nodes::{BLOCK, SILENCE};

use super::excerpt::Excerpt;
use super::{CUT, LEAST, MAX_FINDINGS};
use crate::Error;
use crate::analysis::decibels;
use crate::check::subject::Subject;
use crate::check::survey::Survey;
use crate::check::wiring::SoundPath;
use crate::check::{Fault, Finding};

/// Where a site stopped in the middle of a faint wave.
#[derive(Clone, Copy)]
pub struct Cut {
    site: usize,
    frame: u64,
}

#[derive(Clone, Copy, Default)]
struct History {
    /// Of the last block, and the one before.
    peaks: [f32; 2],
    is_mid_wave: bool,
}

/// Watches the sites of a play for cuts.
pub struct Cuts {
    sites: Vec<History>,
    /// Those of the last two blocks; a later node may pass a cut on a few frames late.
    recent: Vec<Cut>,
    has_fallen: bool,
    pub found: Vec<Cut>,
}

impl Cuts {
    pub fn new(sites: usize) -> Self {
        Self {
            sites: vec![History::default(); sites],
            recent: Vec::new(),
            has_fallen: false,
            found: Vec::new(),
        }
    }

    /// Notes the peak and the last value of a site's block, which starts at `frame`.
    pub fn note(&mut self, site: usize, frame: u64, peak: f32, last: f32) {
        let History { peaks, is_mid_wave } = self.sites[site];
        if peak == 0.0 && is_mid_wave && peaks[0] <= 2.0 * SILENCE {
            self.recent.push(Cut { site, frame });
        }
        self.has_fallen |= peaks.iter().any(|&before| before > LEAST && peak < CUT * before);
        self.sites[site] = History { peaks: [peak, peaks[0]], is_mid_wave: last != 0.0 };
    }

    /// Call it once every site has been noted.
    pub fn end_block(&mut self, frame: u64) {
        self.recent.retain(|cut| cut.frame + BLOCK as u64 >= frame);
        if std::mem::take(&mut self.has_fallen) {
            for cut in self.recent.drain(..) {
                if self.found.len() < MAX_FINDINGS && self.found.iter().all(|found| found.site != cut.site) {
                    self.found.push(cut);
                }
            }
        }
    }
}

/// Plays the patch without each node that was cut, to learn how much of it was heard.
pub fn find(subject: &Subject, survey: &Survey) -> Result<Vec<Finding>, Error> {
    let trial = survey.trial;
    let mut findings = Vec::new();
    for cut in &survey.cuts {
        // What only passes a cut on is not its cause.
        let site = subject.site(cut.site);
        let is_passed_on = survey
            .cuts
            .iter()
            .any(|other| other.frame == cut.frame && site.sources().any(|source| source == other.site));
        let Some(id) = site.place.node().filter(|_| !is_passed_on) else { continue };
        let Some(&(_, tap)) = subject.probes.heard.iter().find(|heard| heard.0 == cut.site) else { continue };
        let wanted = [(None, cut.frame), (Some(tap), cut.frame)];
        let played = Excerpt::take(subject, &subject.tapped(trial.rate)?, trial, &wanted)?;
        let (output, own) = (&played[0], &played[1]);
        if own.cut_level().is_none() {
            continue;
        }
        let silent = Node { kind: "Gain".into(), ..Node::default() };
        let muted =
            subject.compile(trial.rate, &[], cut.site, |patch| _ = patch.nodes.insert(id.into(), silent))?;
        let heard = output.without(&Excerpt::take(subject, &muted, trial, &wanted[..1])?[0]);
        if let Some(level) = heard.cut_level().filter(|&level| level > LEAST) {
            let seconds = cut.frame as f64 / f64::from(trial.rate);
            let message = format!(
                "its faint tail stops at {seconds:.3} s, where later gain has raised it to {:.0} dBFS",
                decibels(level)
            );
            let remedy = "raise the level before this node, and lower the gain after it";
            findings.extend(subject.finding(Fault::Click, cut.site, message, remedy, Some(trial)));
        }
    }
    Ok(findings)
}
