//! Makes sure that a new patch passes `check`, whose plays reach the ends of every parameter.

use patchcue_graph::Document;

use super::contour::Slopes;
use super::sound::Sound;
use super::studio::Studio;
use super::write;
use crate::analysis::peak;
use crate::check::{Checker, Fault};
use crate::{Error, Play, Setting};

/// How often the layers that click are softened before it gives up.
const ROUNDS: i32 = 4;

/// Adds a limiter if one is needed, and softens each layer that clicks.
pub fn mend(sound: &mut Sound, length: usize, studio: &Studio) -> Result<(), Error> {
    sound.is_limited = may_clip(sound, length, studio)?;
    let uncounted = studio.progress.uncounted();
    for round in 0..ROUNDS {
        let (patch, shapes) = write::patch_and_shapes(sound);
        let checker = Checker::new(studio.registry).with_files(studio.files);
        let findings =
            checker.check_document(&Document::Patch(Box::new(patch)), "matched.ron", &uncounted)?;
        if findings.is_empty() {
            break;
        }
        for finding in findings {
            let layer = shapes.iter().position(|id| Some(id.as_str()) == finding.diagnostic.place.node());
            match (finding.kind, layer) {
                (Fault::Clipping, _) => sound.is_limited = true,
                (Fault::Click, Some(layer)) => {
                    let decibels = 3.0 * 0.5_f32.powi(round);
                    let layer = &mut sound.layers[layer];
                    let contour = layer.motion.pulse.as_mut().unwrap_or(&mut layer.contour);
                    contour.soften(Slopes { rise: 3.0 * decibels, fall: decibels });
                }
                (Fault::DcOffset, _) => sound.tone.iter_mut().for_each(|tone| tone.low_cut.frequency *= 1.3),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether some play, with its parameters at their ends, comes within 6 dB of full scale.
fn may_clip(sound: &Sound, length: usize, studio: &Studio) -> Result<bool, Error> {
    let plan = studio.compile(&write::patch(sound))?;
    for seed in 0..8 {
        // Each bit of the seed picks an end, and `variation` is at its highest.
        let end = |(index, &(name, _, min, max)): (usize, &(&str, f32, f32, f32))| {
            (name.into(), Setting::Number(if (seed | 8) >> index & 1 == 1 { max } else { min }))
        };
        let params = write::PARAMS.iter().enumerate().map(end).collect();
        let play = Play { seed, params, hold: f64::INFINITY, ..Play::default() };
        if peak(&studio.render(&plan, &play, 3 * length)?) > 0.5 {
            return Ok(true);
        }
    }
    Ok(false)
}
