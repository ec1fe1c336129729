//! What a voice costs among a thousand, against among a hundred: the price of leaving the cache.
//!
//! A hundred voices cannot cover the library. So the scene's thousand are played together, and then as
//! ten scenes of a hundred, one after another: both sides play the same patches in the same places.

use std::hint::black_box;
use std::sync::mpsc::{self, TryRecvError};
use std::thread;

use super::scene::{GameScene, Placement, VOICES};
use crate::library::LibraryPatch;
use crate::offline::CALLBACK;
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const TICKS: usize = 300;
const CROWDS: [usize; 2] = [100, VOICES];
/// Several times any processor's last cache.
const STREAM_BYTES: usize = 512 << 20;

pub fn report(patches: &[LibraryPatch], options: &Options) -> Result<()> {
    let scene = GameScene { patches, placement: Placement::Game, level: options.level()?, ticks: TICKS };
    let measure = || timing::best_of(options.rounds.min(2), &CROWDS, |&crowd| cost(&scene, crowd));
    let mut table = Table::of_figures();
    for (name, costs) in [("Alone", measure()?), ("Another thread streams memory", while_streaming(measure)?)]
    {
        table.figure(&format!("{name}: a voice among 100"), costs[0], " ns", Target::None);
        table.figure(&format!("{name}: a voice among 1,000"), costs[1], " ns", Target::None);
        table.figure(&format!("{name}: 1,000 over 100"), costs[1] / costs[0], "×", Target::AtMost(1.2));
    }
    table.print("### A voice in a crowd\n\nThe game, for each voice that is heard and each frame.");
    Ok(())
}

/// Nanoseconds for each voice and frame, when so many play at a time.
fn cost(scene: &GameScene, crowd: usize) -> Result<f64> {
    let parts = VOICES / crowd;
    let mut seconds = 0.0;
    let mut heard = 0.0;
    for part in 0..parts {
        let callbacks = scene.run_part(|voice| voice % parts == part)?;
        seconds += callbacks.seconds.iter().sum::<f64>();
        heard += callbacks.heard;
    }
    Ok(seconds * 1e9 / (heard * (scene.ticks * CALLBACK) as f64))
}

/// Does `work` while another thread reads and writes memory as fast as it can, as the rest of a game might.
fn while_streaming<T>(work: impl FnOnce() -> T) -> T {
    let mut memory = vec![1u8; STREAM_BYTES];
    thread::scope(|scope| {
        // Dropping this stops the thread, even if `work` panics.
        let (_working, watcher) = mpsc::channel::<()>();
        scope.spawn(move || {
            while watcher.try_recv() == Err(TryRecvError::Empty) {
                // A plain copy this large would go round the cache, and so would leave the voices in it.
                for line in black_box(&mut memory).as_chunks_mut::<64>().0 {
                    line[0] = line[0].wrapping_add(1);
                }
            }
        });
        work()
    })
}
