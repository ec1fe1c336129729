//! What a `Switch` costs: a step on any surface, against the patch of the one surface that it plays.

use crate::library::LibraryPatch;
use crate::offline::{self, OfflineRuntime};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const VOICES: usize = 64;
const PARAM: &str = "surface";

pub fn report(patches: &[LibraryPatch], options: &Options) -> Result<()> {
    let find = |name: &str| patches.iter().find(|patch| patch.name == format!("footstep/{name}"));
    let Some(any) = find("any") else { return Ok(()) };
    let surfaces = &any.plan.params().get(PARAM).ok_or("`footstep/any` has no `surface`")?.choices;
    let mut table = Table::of_figures();
    for surface in surfaces {
        let Some(single) = find(surface) else { continue };
        let cases = [(any, Some(surface.as_str())), (single, None)];
        let times =
            timing::best_of(options.rounds, &cases, |&(patch, surface)| seconds(patch, surface, options))?;
        let label = format!("`{}` over `{}`", any.name, single.name);
        table.figure(&label, times[0] / times[1], "×", Target::AtMost(1.2));
    }
    table.print("### One surface of seven\n\nThe time for a whole step.");
    Ok(())
}

/// From the start of many steps to the end of the last.
fn seconds(patch: &LibraryPatch, surface: Option<&str>, options: &Options) -> Result<f64> {
    let mut runtime = OfflineRuntime::new(options.level()?)?;
    for cue in runtime.cues(&patch.name, &patch.plan, VOICES)? {
        let mut sound = runtime.audio.sound(&cue).gain(offline::quiet_gain(VOICES));
        if let Some(surface) = surface {
            sound = sound.set(PARAM, surface);
        }
        sound.play()?;
    }
    Ok(runtime.run_out(VOICES).0)
}
