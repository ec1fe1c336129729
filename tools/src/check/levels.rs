//! Output that clips or is not finite.

use super::subject::Subject;
use super::survey::{Survey, Trace};
use super::{Fault, Finding};
use crate::analysis::decibels;

/// A full-scale sine may pass 1 by its rounding.
const FULL_SCALE: f32 = 1.001;

pub fn find(subject: &Subject, survey: &Survey) -> Vec<Finding> {
    let Trace { peak, peak_at, .. } = survey.output;
    let finding = if !peak.is_finite() {
        let site = survey.trace_back(subject, |_, _, _, source| !source.peak.is_finite());
        let message =
            format!("its output is not finite at {peak_at:.2} s, so a game would silence the voice");
        subject.finding(
            Fault::NotFinite,
            site,
            message,
            "keep its inputs within what it can take",
            Some(survey.trial),
        )
    } else if peak > FULL_SCALE && !subject.is_effect() {
        // Levels over 1 are harmless on the way, so the search stops at a gain that explains the excess,
        // or the greater part of it.
        let site = survey.trace_back(subject, |_, own, _, source| {
            source.peak > FULL_SCALE && own.peak < source.peak * peak.min(source.peak)
        });
        let over = decibels(peak);
        let message = format!(
            "the output peaks {over:.1} dB over full scale at {peak_at:.2} s, and the limiter ducks the whole mix"
        );
        subject.finding(
            Fault::Clipping,
            site,
            message,
            &format!("lower the level here or after by {:.0} dB", over.ceil()),
            Some(survey.trial),
        )
    } else {
        None
    };
    Vec::from_iter(finding)
}
