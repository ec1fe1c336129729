//! The library, as a game plays it.

mod crowding;
pub mod scene;
mod surfaces;

use crate::library::{self, LibraryPatch};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};
use scene::{GameScene, Placement, TICKS};

/// Plain sounds of about six kernels. The rest of the library is layered, and has about twenty.
const RECIPES: [&str; 5] = ["arcade/", "board/", "pickup/heal", "texture/", "tone/"];

pub fn report(options: &Options) -> Result<()> {
    let mut patches = library::patches(&options.patches, options)?;
    if patches.is_empty() {
        return Ok(());
    }
    report_on("patches of the whole library", &patches, options)?;
    crowding::report(&patches, options)?;
    surfaces::report(&patches, options)?;
    patches.retain(|patch| RECIPES.iter().any(|start| patch.name.starts_with(start)));
    if patches.is_empty() { Ok(()) } else { report_on("recipes and textures", &patches, options) }
}

fn report_on(what: &str, patches: &[LibraryPatch], options: &Options) -> Result<()> {
    let mut table = Table::of_figures();
    for (placement, name, most) in [(Placement::Mix, "Mix", 15.0), (Placement::Game, "Game", 10.0)] {
        let scene = GameScene { patches, placement, level: options.level()?, ticks: TICKS };
        let mut best = scene.run()?;
        if options.rounds > 1 {
            // Both rounds do the same work, so a callback that is slow in both is slow by itself.
            for (best, again) in best.seconds.iter_mut().zip(scene.run()?.seconds) {
                *best = best.min(again);
            }
        }
        let label = format!("{name}: share of a core, {:.0} voices heard", best.heard);
        table.figure(&label, best.percent_of_core(), "%", Target::AtMost(most));
        let spike = timing::percentile(&best.seconds, 0.999) / timing::percentile(&best.seconds, 0.5);
        let label = format!("{name}: 99.9th percentile callback over the median");
        table.figure(&label, spike, "×", Target::AtMost(3.0));
    }
    table.print(&format!("### 1,000 voices of {} {what}", patches.len()));
    Ok(())
}
