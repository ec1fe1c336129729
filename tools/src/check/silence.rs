//! A patch or a layer that never sounds, and grains that cancel. Silence at one end of a parameter's
//! range is no fault.

use patchcue_graph::{Site, Value};
use patchcue_nodes::Life;

use super::subject::Subject;
use super::survey::{Survey, Trace};
use super::wiring::{OUTPUT, SoundPath};
use super::{Fault, Finding};

/// Grains cancel if this share of at least this many blocks is faint, though they started at full level.
const CANCELLED_SHARE: f32 = 0.8;
const CANCELLED_BLOCKS: u32 = 50;
const STARTED: f32 = 0.02;
const LONG_ENOUGH: f64 = 0.1;

pub fn find(subject: &Subject, surveys: &[Survey]) -> Vec<Finding> {
    // A voice that can never sound ends at once, before the nodes upstream of the cause have had time to.
    let had_time = surveys.iter().any(|survey| survey.seconds > LONG_ENOUGH);
    let is_mute = |trace: Trace| trace.is_silent() && (had_time || trace.life == Life::Finished);
    let never_sounds = |site: usize| surveys.iter().all(|survey| survey.traces[site].is_some_and(is_mute));
    let is_all_silent = never_sounds(OUTPUT);
    let mut findings = Vec::new();
    for (index, site) in subject.wiring.sites().iter().enumerate() {
        if let Some(survey) =
            surveys.iter().find(|survey| survey.traces[index].is_some_and(|trace| cancels(site, &trace)))
        {
            let remedy = "raise `scatter` or `jitter`, so that grains do not meet in opposite phase";
            findings.extend(subject.finding(
                Fault::Silence,
                index,
                "its grains cancel each other".into(),
                remedy,
                Some(survey.trial),
            ));
        }
        let begins_here = never_sounds(index)
            && !site.sources().any(|source| never_sounds(source) && subject.site(source).node().is_some());
        if !begins_here
            || !is_all_silent && may_be_meant(subject, index)
            || index != OUTPUT && site.node().is_none()
        {
            continue;
        }
        let what = if is_all_silent { "the patch is silent from here on" } else { "this layer is silent" };
        let remedy = match site.sources().count() {
            0 => "give it an input or a level, or remove it",
            1 => "its input sounds, so look at its level, its envelope or its frequency",
            _ => "its inputs sound, so they cancel, or its level is 0",
        };
        let message = format!("{what}, with every seed and parameter that was tried");
        findings.extend(subject.finding(Fault::Silence, index, message, remedy, Some(surveys[0].trial)));
    }
    findings
}

/// It is switched off, or steered by chance, or its subpatch is used in part.
fn may_be_meant(subject: &Subject, index: usize) -> bool {
    let site = subject.site(index);
    let is_steering =
        subject.wiring.upstream(index, |reader, inlet| !(std::ptr::eq(reader, site) && site.passes(inlet)));
    let is_chancy =
        |site: &Site| ["Bumps", "Chance", "Impulses", "Pick", "Random", "Wander"].contains(&site.kind_name());
    site.active_kind().is_none()
        || site.within.is_some()
        || subject
            .wiring
            .sites()
            .iter()
            .zip(is_steering)
            .any(|(site, is_steering)| is_steering && is_chancy(site))
}

fn cancels(site: &Site, trace: &Trace) -> bool {
    site.kind_name() == "Grains"
        && matches!(site.setting("gain"), None | Some(Value::Number(_)))
        && trace.peak > STARTED
        && trace.active_blocks >= CANCELLED_BLOCKS
        && trace.faint_blocks as f32 > CANCELLED_SHARE * trace.active_blocks as f32
}
