//! What calls cost the game's thread.

use patchcue::Handle;

use crate::offline::{OfflineRuntime, compile};
use crate::table::{Table, Target};
use crate::{Options, Result, in_repository, timing};

const PLAYS: usize = 256;

pub fn report(options: &Options) -> Result<()> {
    let mut best = [f64::INFINITY; 3];
    for _ in 0..options.rounds * 4 {
        let mut runtime = OfflineRuntime::new(options.level()?)?;
        runtime.audio.load(in_repository("bench/workloads"))?;
        let (first, _) = play(&runtime)?;
        runtime.run(1);
        runtime.audio.stop_all();
        runtime.run(8);
        let (again, handles) = play(&runtime)?;
        runtime.run(1);
        let moves =
            timing::seconds(|| handles.iter().for_each(|handle| handle.set_position([1.0, 2.0, 3.0])));
        best.iter_mut().zip([again, first, moves]).for_each(|(best, seconds)| *best = best.min(seconds));
    }
    let [again, first, moves] = best.map(|seconds| seconds * 1e9 / PLAYS as f64);
    let mut table = Table::of_figures();
    table.figure("Play a cue by name, with a gain and a pan", again, " ns", Target::AtMost(1000.0));
    table.figure("The same, when it needs a new voice", first, " ns", Target::AtMost(1000.0));
    table.figure("Move a voice", moves, " ns", Target::None);
    let bursts = (0..options.rounds).map(|_| burst(options)).collect::<Result<Vec<_>>>()?;
    let callback = bursts.into_iter().fold(f64::INFINITY, f64::min) * 1e3;
    table.figure(
        "The callback after 300 plays with a reverb and a delay",
        callback,
        " ms",
        Target::AtMost(2.0),
    );
    table.print("### Calls on the game's thread");
    Ok(())
}

/// The seconds of the callback that takes 300 plays of one cue, whose limit is 32.
fn burst(options: &Options) -> Result<f64> {
    const BOOM: &str = r#"Patch(version: 1, output: "echo", nodes: {"noise": Noise(gain: 0.2),
        "hit": Envelope(input: "noise", start: 1, segments: [Exp(to: 0, time: 0.3)]),
        "room": Reverb(input: "hit"), "echo": Delay(input: "room", time: 0.4)})"#;
    let mut runtime = OfflineRuntime::new(options.level()?)?;
    let cue = runtime.audio.install("boom", compile(BOOM, &[])?)?;
    (0..300).try_for_each(|_| runtime.audio.play(&cue).map(drop))?;
    Ok(runtime.run(1))
}

fn play(runtime: &OfflineRuntime) -> Result<(f64, Vec<Handle>)> {
    let mut plays = Vec::with_capacity(PLAYS);
    let play = |_| runtime.audio.sound("chime").gain(0.01).pan(0.3).play();
    let seconds = timing::seconds(|| plays.extend((0..PLAYS).map(play)));
    Ok((seconds, plays.into_iter().collect::<std::result::Result<_, _>>()?))
}
