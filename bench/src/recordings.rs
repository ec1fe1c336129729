//! What a game's songs and dialogue take to load and to play.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::offline::{CALLBACK, OfflineRuntime, RATE};
use crate::table::{Table, number};
use crate::{Options, Result, process};

const LINES: usize = 600;
const PLAYED_CALLBACKS: usize = 2000;

/// Vorbis, with as many bits a second as music has.
fn encode(seconds: f32, channels: usize, path: &Path) -> Result<()> {
    let source = format!("-v error -f lavfi -i anoisesrc=c=pink:r=44100:d={seconds} -ac {channels} -q:a 5");
    process::output(Command::new("ffmpeg").args(source.split(' ')).arg(path)).map(drop)
}

pub fn report(options: &Options) -> Result<()> {
    let root = tempfile::tempdir()?;
    let [game, minute, hour] = ["game", "minute", "hour"].map(|name| root.path().join(name));
    [&game, &minute, &hour].into_iter().try_for_each(std::fs::create_dir)?;
    encode(200.0, 2, &game.join("song1.ogg"))?;
    encode(420.0, 2, &game.join("song2.ogg"))?;
    encode(1.1, 1, &game.join("line0.ogg"))?;
    for line in 1..LINES {
        std::fs::copy(game.join("line0.ogg"), game.join(format!("line{line}.ogg")))?;
    }
    encode(60.0, 2, &minute.join("song.ogg"))?;
    let mut repeat = Command::new("ffmpeg");
    repeat.args(["-v", "error", "-stream_loop", "59", "-i"]).arg(minute.join("song.ogg"));
    process::output(repeat.args(["-c", "copy"]).arg(hour.join("song.ogg")))?;

    let mut table = Table::new(["Bank", "Loads in ms", "Peak MiB", "Decoding, % of a core"]);
    for (name, folder) in
        [("Two songs and 600 lines", game), ("A minute's song", minute), ("An hour's", hour)]
    {
        let mut best = [f64::INFINITY; 3];
        for _ in 0..options.rounds {
            // Only a process of its own has a peak of its own.
            let said = process::output(Command::new(std::env::current_exe()?).arg("--play").arg(&folder))?;
            for (best, figure) in best.iter_mut().zip(String::from_utf8(said)?.split_whitespace()) {
                *best = best.min(figure.parse()?);
            }
        }
        table.row([name.to_owned()].into_iter().chain(best.map(number)));
    }
    table.print("### Recordings");
    Ok(())
}

/// Plays a folder's songs together, under all its lines, and prints the figures for one row.
pub fn play(folder: &Path, options: &Options) -> Result<()> {
    let mut runtime = OfflineRuntime::new(options.level()?)?;
    let began = Instant::now();
    runtime.audio.load(folder)?;
    let loading = began.elapsed().as_secs_f64();
    let (songs, lines): (Vec<_>, _) =
        runtime.audio.cues().into_iter().partition(|cue| cue.name().contains("song"));
    for song in &songs {
        runtime.audio.sound(song).from(30.0).play()?;
    }
    let began = cpu_time::ProcessTime::now();
    let mut rendering = 0.0;
    for callback in 0..PLAYED_CALLBACKS {
        if let Some(line) = lines.get(callback / 3).filter(|_| callback % 3 == 0) {
            runtime.audio.play(line)?;
        }
        runtime.audio.read_ahead();
        rendering += runtime.run(1);
    }
    let share =
        (began.elapsed().as_secs_f64() - rendering) * f64::from(RATE) / (PLAYED_CALLBACKS * CALLBACK) as f64;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!(
        "{} {} {}",
        1e3 * loading,
        peak.ok_or("no peak is reported")?.parse::<f64>()? / 1024.0,
        100.0 * share
    );
    Ok(())
}
