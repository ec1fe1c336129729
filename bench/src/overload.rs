//! Ten times the library voices that a core can render, under the default budget.

use patchcue::graph::VoiceRules;
use patchcue::{Budget, Cue, Handle, Settings};

use crate::library::{self, LibraryPatch};
use crate::offline::{CALLBACK, OfflineRuntime, RATE};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const CALLBACKS: usize = 500;
const LOUD: usize = 32;
const PERIOD: f64 = CALLBACK as f64 / RATE as f64;

/// The thread's own time, so that other programs do not count.
fn clock() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

/// Keeps so many voices playing. Gives each callback's share of its period, and how often a loud voice was unheard.
fn run(
    patches: &[LibraryPatch],
    voices: usize,
    budget: Budget,
    options: &Options,
) -> Result<(Vec<f64>, usize)> {
    let most = 1 << 16;
    let settings = Settings {
        level: options.level()?,
        budget,
        clock,
        max_voices: most,
        queue: most,
        ..Settings::default()
    };
    let mut runtime = OfflineRuntime::with(Settings { max_bank_bytes: 1 << 30, ..settings })?;
    let mut slots: Vec<(Cue, Option<Handle>)> = Vec::new();
    for patch in patches {
        let cues = runtime.cues(&patch.name, &patch.plan, voices.div_ceil(patches.len()))?;
        slots.extend(cues.into_iter().map(|cue| (cue, None)));
    }
    let spacing = slots.len() / LOUD;
    let mut shares = Vec::new();
    let mut unheard = 0;
    for _ in 0..CALLBACKS {
        for (index, (cue, handle)) in slots.iter_mut().enumerate() {
            let is_loud = index % spacing == 0;
            match handle.as_ref().filter(|handle| !handle.has_ended()) {
                Some(handle) => {
                    unheard +=
                        usize::from(is_loud && handle.why_unheard() == Some(patchcue::Unheard::Budget));
                }
                None => {
                    *handle = Some(runtime.audio.sound(&*cue).gain(if is_loud { 0.1 } else { 0.001 }).play()?)
                }
            }
        }
        let began = clock();
        runtime.run(1);
        shares.push((clock() - began) / PERIOD);
    }
    Ok((shares, unheard))
}

pub fn report(options: &Options) -> Result<()> {
    let mut patches = library::patches(&options.patches, options)?;
    // So many voices with delay lines would pass the limit on memory.
    patches.retain(|patch| patch.plan.voice_bytes() < 16 << 10);
    // With no limit or priority of a cue's own, only the budget decides.
    let rules = VoiceRules { limit: VoiceRules::MAX_LIMIT, ..VoiceRules::default() };
    let patches = patches.iter().map(|patch| patch.with_rules(&options.patches, rules));
    let patches = patches.collect::<Result<Vec<_>>>()?;
    let (shares, _) = run(&patches, 500, Budget::Unlimited, options)?;
    let capacity = 500.0 / timing::percentile(&shares, 0.5);
    let (shares, unheard) = run(&patches, 10 * capacity as usize, Budget::Share(0.7), options)?;
    let mut table = Table::of_figures();
    table.figure("Voices asked for at once", 10.0 * capacity, "", Target::None);
    table.figure("The median callback", 100.0 * timing::percentile(&shares, 0.5), "%", Target::None);
    table.figure("The longest", 100.0 * timing::percentile(&shares, 1.0), "%", Target::AtMost(100.0));
    table.figure("Times that one of the 32 loudest was held back", unheard as f64, "", Target::AtMost(0.0));
    table.print("### Overload, as a share of the callback's period");
    if options.verbose {
        println!("{shares:.2?}");
    }
    Ok(())
}
