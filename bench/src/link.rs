//! What the live link costs a game, and how soon an edit is heard there. It runs on loopback.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use patchcue::graph::Compiler;
use patchcue::live::{Client, EditFiles, Link, STATUS_INTERVAL};
use patchcue::{Bank, Handle, Settings};

use crate::offline::{CALLBACK, OfflineRuntime, RATE, compile};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const CUES: usize = 20;
const VOICES_EACH: usize = 50;
/// So many of the voices are moved before each callback.
const MOVING: usize = 100;
const LOOKS: usize = 50;
const EDITS: usize = 100;
/// The link's cost goes by voices and their parameters. With little to render, it stands out from the noise.
const VOICE: &str = r#"Patch(version: 1, voices: (limit: 50), output: "noise", nodes: {"noise": Noise(gain: 0.0001)},
    params: {"size": (default: 0, min: 0, max: 1), "speed": (default: 0, min: 0, max: 1), "force": (default: 0, min: 0, max: 1),
    "ground": (choices: ["wood", "sand"])})"#;

#[derive(Clone, Copy, PartialEq)]
enum Editor {
    None,
    Watches,
    Captures,
}

fn busy_game(options: &Options) -> Result<(OfflineRuntime, Vec<Handle>)> {
    let runtime = OfflineRuntime::new(options.level()?)?;
    let cues = runtime.cues("voice", &compile(VOICE, &[])?, CUES * VOICES_EACH)?;
    let play = |cue| Ok(runtime.audio.sound(cue).position([3.0, 0.0, -4.0]).play()?);
    let voices = cues.iter().map(play).collect::<Result<_>>()?;
    Ok((runtime, voices))
}

fn connect(runtime: &OfflineRuntime) -> Result<(Link, Client)> {
    let link = Link::open_on(&runtime.audio, "127.0.0.1:0", None)?;
    let client = Client::connect(link.address(), None)?;
    Ok((link, client))
}

/// The percent of a core that all of a game's threads take. The client's own time is left out.
fn share(editor: Editor, options: &Options) -> Result<f64> {
    let (mut runtime, voices) = busy_game(options)?;
    runtime.run(10);
    let mut link = (editor != Editor::None).then(|| connect(&runtime)).transpose()?;
    let capturing = link.as_mut().filter(|_| editor == Editor::Captures);
    let mut capture = capturing.map(|(_, client)| client.start_capture()).transpose()?;
    let callbacks = (STATUS_INTERVAL.as_secs_f64() * f64::from(RATE)) as usize / CALLBACK;
    let began = ProcessTime::now();
    let mut in_client = Duration::ZERO;
    for look in 0..LOOKS {
        for callback in 0..callbacks {
            let metres = 3.0 + 0.01 * (look * callbacks + callback) as f32;
            voices
                .iter()
                .step_by(voices.len() / MOVING)
                .for_each(|voice| voice.set_position([metres, 0.0, -4.0]));
            runtime.run(1);
        }
        let asked = ThreadTime::now();
        if let Some((_, client)) = &mut link {
            capture.as_mut().map(|capture| client.continue_capture(capture)).transpose()?;
            if client.status()?.voices != voices.len() {
                return Err("the link has not seen every voice".into());
            }
        }
        in_client += asked.elapsed();
    }
    let seconds = began.elapsed().saturating_sub(in_client).as_secs_f64();
    Ok(100.0 * seconds * f64::from(RATE) / (LOOKS * callbacks * CALLBACK) as f64)
}

/// Renders in real time, and tells of each moment at which the output changes its sign. It ends with `until`.
fn listen(mut runtime: OfflineRuntime, until: Receiver<()>) -> Receiver<Instant> {
    let (changes, heard) = mpsc::channel();
    let period = Duration::from_secs_f64(CALLBACK as f64 / f64::from(RATE));
    std::thread::spawn(move || {
        let mut out = [0.0f32; 2 * CALLBACK];
        let mut is_positive = true;
        let mut due = Instant::now();
        while until.try_recv() != Err(TryRecvError::Disconnected) {
            runtime.fill(&mut out);
            let has_changed = |&sample: &f32| sample.abs() > 0.25 && (sample > 0.0) != is_positive;
            if let Some(sample) = out.iter().position(has_changed) {
                is_positive ^= true;
                _ = changes.send(Instant::now() + period.mul_f64(sample as f64 / out.len() as f64));
            }
            due += period;
            sleep(due.saturating_duration_since(Instant::now()));
        }
    });
    heard
}

/// The milliseconds from an edit's text to the middle of its crossfade in the output, and those for
/// each patch of the library to be compiled, sent and planned.
fn delays(options: &Options) -> Result<[Vec<f64>; 2]> {
    let steady = |level: f32| compile(&format!("Patch(version: 1, nodes: {{}}, output: {level})"), &[]);
    let (runtime, _voices) = busy_game(options)?;
    runtime.audio.play(runtime.audio.install("steady", steady(0.5)?)?)?;
    runtime.audio.install("any", steady(0.0)?)?;
    let (_link, mut client) = connect(&runtime)?;
    let (_running, until) = mpsc::channel();
    let heard = listen(runtime, until);
    let milliseconds = |time: Duration| 1000.0 * time.as_secs_f64();

    let mut to_output = Vec::new();
    for edit in 0..EDITS {
        client.status()?;
        // So that the edits fall all over a callback.
        sleep(Duration::from_micros(20_000 + 107 * edit as u64));
        let began = Instant::now();
        client.edit_cue("steady", &*steady(if edit % 2 == 0 { -0.5 } else { 0.5 })?, &HashMap::new())?;
        to_output.push(milliseconds(heard.recv_timeout(Duration::from_secs(10))? - began));
    }

    let library = EditFiles(Bank::folder(&options.patches));
    let registry = Settings::default().registry;
    let compiler = Compiler::new(&registry, &library, RATE).with_input();
    let mut to_game = Vec::new();
    for (_, path) in library.0.cues()? {
        sleep(Duration::from_millis(20));
        let began = Instant::now();
        client.edit_cue("any", &compiler.load(&path)?, &library)?;
        to_game.push(milliseconds(began.elapsed()));
    }
    Ok([to_output, to_game])
}

pub fn report(options: &Options) -> Result<()> {
    let cases = [Editor::None, Editor::Watches, Editor::Captures];
    let shares = timing::best_of(options.rounds, &cases, |&editor| share(editor, options))?;
    let mut table = Table::of_figures();
    table.figure("The game with no link, of a core", shares[0], "%", Target::None);
    table.figure("What a connected editor adds", shares[1] - shares[0], "%", Target::AtMost(1.0));
    table.figure("The same, while it captures", shares[2] - shares[0], "%", Target::None);
    let names = ["From an edit to the game's output", "Compiling and sending a library patch"];
    for (name, times) in names.iter().zip(delays(options)?) {
        table.figure(&format!("{name}, median"), timing::percentile(&times, 0.5), " ms", Target::None);
        table.figure(
            &format!("{name}, at worst"),
            timing::percentile(&times, 1.0),
            " ms",
            Target::AtMost(100.0),
        );
    }
    table.print("### The live link, in a game of 1,000 voices");
    Ok(())
}
