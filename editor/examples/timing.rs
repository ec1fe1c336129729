//! Measures the editor: `cargo run --release -p patchcue-editor --example timing`.
//!
//! With `window` as its argument it opens a real one, and measures its start and its idle load. With
//! `library`, `files`, `project` or a number of nodes, it measures only that.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use patchcue::{Audio, Renderer, Settings};
use patchcue_editor::{Editor, Options};

const SIZE: egui::Vec2 = vec2(1920.0, 1080.0);
/// Near enough the middle of the canvas.
const MIDDLE: Pos2 = pos2(900.0, 460.0);

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Fallible {
    let home = tempfile::tempdir()?;
    let mut cases = Vec::from_iter(std::env::args().skip(1));
    if cases.is_empty() {
        cases.extend(["library", "files", "project", "50", "500", "4000"].map(String::from));
    }
    for case in cases {
        match case.as_str() {
            "window" => window(home.path())?,
            "library" => library(home.path())?,
            "files" => audio_files(home.path())?,
            "project" => project(home.path())?,
            nodes => frames(home.path(), nodes.parse()?)?,
        }
    }
    Ok(())
}

struct Bench {
    ctx: egui::Context,
    editor: Editor,
    audio: Audio,
    renderer: Renderer,
}

impl Bench {
    fn new(home: &Path, file: &Path) -> Fallible<Self> {
        let ctx = egui::Context::default();
        let (audio, renderer) = Audio::new(Settings::default())?;
        let options = Options {
            open: vec![file.into()],
            home: Some(tempfile::tempdir_in(home)?.keep()),
            ..Options::default()
        };
        let mut bench =
            Self { editor: Editor::with_audio(&ctx, options, audio.clone())?, ctx, audio, renderer };
        bench.settle();
        Ok(bench)
    }

    /// The interface's work for one frame, up to the triangles.
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SIZE)),
            events,
            ..RawInput::default()
        };
        let started = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, 1.0));
        started.elapsed()
    }

    fn move_pointer(&mut self) -> Vec<Duration> {
        let moved = |step| vec![Event::PointerMoved(MIDDLE + vec2(step as f32 * 3.0, 0.0))];
        (0..60).map(|step| self.frame(moved(step))).collect()
    }

    fn settle(&mut self) {
        for _ in 0..3 {
            self.frame(Vec::new());
            while self.editor.is_busy() {
                std::thread::sleep(Duration::from_millis(2));
                self.frame(Vec::new());
            }
        }
    }
}

fn ctrl(key: Key) -> Vec<Event> {
    [true, false]
        .map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        })
        .into()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |share: usize| times[(times.len() - 1) * share / 100].as_secs_f64() * 1e3;
    println!("{what:<52} median {:6.2} ms, 95% {:6.2} ms", at(50), at(95));
}

/// From the key that makes an edit until the runtime has the new plan. A preset has no such edit.
fn edit_latency(bench: &mut Bench, rounds: usize) -> Fallible<Vec<Duration>> {
    let before = bench.editor.text();
    for key in [Key::A, Key::B] {
        bench.frame(ctrl(key));
    }
    let mut times = Vec::new();
    if bench.editor.text() == before {
        return Ok(times);
    }
    for _ in 0..rounds {
        bench.frame(ctrl(Key::Y));
        bench.settle();
        let playing = bench.audio.cues().into_iter().next().ok_or("no cue")?;
        let old = playing.plan().ok_or("no plan")?;
        let started = Instant::now();
        bench.frame(ctrl(Key::Z));
        while playing.plan().is_some_and(|plan| Arc::ptr_eq(&plan, &old)) {
            std::thread::sleep(Duration::from_micros(100));
        }
        bench.renderer.fill(&mut [0_f32; 512], 2);
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times)
}

fn library(home: &Path) -> Fallible {
    let mut all = Vec::new();
    let mut slowest = (Duration::ZERO, String::new());
    for cue in patchcue_tools::find_patches(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../patches"))? {
        let times = edit_latency(&mut Bench::new(home, Path::new(&cue.path))?, 3)?;
        slowest = slowest.max((times.get(1).copied().unwrap_or_default(), cue.name));
        all.extend(times);
    }
    report("an edit reaches the renderer", all);
    println!("  the slowest cue is {} at {:.2?}", slowest.1, slowest.0);
    Ok(())
}

/// A sampler of ten stereo recordings, each five seconds long.
fn audio_files(home: &Path) -> Fallible {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let ids = Vec::from_iter((1..=10).map(|take| format!("take{take}")));
    let mut lines = String::new();
    for (index, id) in ids.iter().enumerate() {
        let mut wav = hound::WavWriter::create(home.join(format!("{id}.wav")), spec)?;
        for sample in 0..2 * 5 * spec.sample_rate {
            wav.write_sample(((sample as f32 * 0.01 * (index + 1) as f32).sin() * 8000.0) as i16)?;
        }
        wav.finalize()?;
        writeln!(lines, r#""{id}": File(path: "{id}.wav"),"#)?;
    }
    writeln!(lines, r#""step": Sampler(sources: {ids:?}), "soft": Biquad(input: "step"),"#)?;
    let file = home.join("files.ron");
    std::fs::write(&file, format!(r#"Patch(version: 1, nodes: {{{lines}}}, output: "soft")"#))?;

    let mut bench = Bench::new(home, &file)?;
    report("ten audio files, a frame", bench.move_pointer());
    report("ten audio files, an edit reaches the renderer", edit_latency(&mut bench, 15)?);
    Ok(())
}

/// Copies of the library, to 2,000 cues in all.
fn project(home: &Path) -> Fallible {
    const CUES: usize = 2000;
    let root = home.join("project");
    let library = Vec::from_iter(patchcue_library::files());
    let (cues, mixer): (Vec<_>, Vec<_>) = library.into_iter().partition(|(file, _)| file.contains('/'));
    for (index, (file, text)) in cues.iter().cycle().take(CUES).enumerate() {
        let path = root.join(format!("level{}/{file}", index / cues.len()));
        std::fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        std::fs::write(path, text)?;
    }
    for (file, text) in mixer {
        std::fs::write(root.join(file), text.replace("bus/", "level0/bus/"))?;
    }

    let mut openings = Vec::new();
    let mut work = Vec::new();
    for _ in 0..5 {
        let mut bench = Bench::new(home, &home.join("new.ron"))?;
        let started = Instant::now();
        let worked = cpu_seconds();
        bench.frame(vec![Event::Paste(root.join("mixer.ron").to_string_lossy().into_owned())]);
        bench.settle();
        openings.push(started.elapsed());
        work.push(Duration::try_from_secs_f64(cpu_seconds() - worked).unwrap_or_default());
    }
    report(&format!("a project of {CUES} cues opens"), openings);
    report("  its processor time, on all threads", work);

    let mut bench = Bench::new(home, &root.join("mixer.ron"))?;
    report("its mixer and its browser, a frame", bench.move_pointer());
    bench.frame(ctrl(Key::F));
    bench.settle();
    let mut keys = Vec::new();
    let worked = cpu_seconds();
    for query in ["footstep gravel", "e", "metal", "level7/weapon", "nothing like it"].repeat(3) {
        bench.frame(ctrl(Key::A));
        keys.extend(query.chars().map(|letter| bench.frame(vec![Event::Text(letter.into())])));
    }
    let mean = (cpu_seconds() - worked) * 1e3 / keys.len() as f64;
    report("a letter of a search, with its frame", keys);
    println!("  its mean processor time is {mean:.2} ms");
    Ok(())
}

/// Chains of ten nodes, in a block that has the shape of the window.
fn frames(home: &Path, nodes: usize) -> Fallible {
    let mut lines = String::new();
    let mut layout = String::new();
    let columns = (nodes as f32).sqrt() as usize / 10 * 10 + 10;
    for index in 0..nodes {
        match index % 10 {
            0 => writeln!(
                lines,
                r#""n{index}": Oscillator(shape: Saw, frequency: {}, gain: 0.01),"#,
                100 + index
            )?,
            _ => writeln!(lines, r#""n{index}": Biquad(input: "n{}", frequency: 3000, q: 0.6),"#, index - 1)?,
        }
        writeln!(layout, r#""n{index}": ({}, {}),"#, index % columns * 190, index / columns * 140)?;
    }
    let ends = Vec::from_iter((9..nodes).step_by(10).map(|index| format!("n{index}")));
    let file = home.join(format!("{nodes}.ron"));
    std::fs::write(
        &file,
        format!(
            "Patch(version: 1, nodes: {{{lines}}}, output: {ends:?}, voices: (limit: 2), layout: {{{layout}}})"
        ),
    )?;

    let mut bench = Bench::new(home, &file)?;
    report(&format!("{nodes} nodes, all in view"), bench.move_pointer());
    // Fully in, and back out to where nodes just show their values: the most detail that can be in view.
    for factor in [1000.0, 0.27] {
        bench.frame(vec![Event::Zoom(factor)]);
    }
    report(&format!("{nodes} nodes, a window full of their values"), bench.move_pointer());
    bench.frame(ctrl(Key::A));
    let before = bench.editor.text();
    for offset in (0..20).map(|step| vec2(23.0, 11.0) * step as f32) {
        let button = |pressed| Event::PointerButton {
            pos: MIDDLE + offset,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        bench.frame(vec![Event::PointerMoved(MIDDLE + offset)]);
        bench.frame(vec![button(true)]);
        let times = bench.move_pointer();
        bench.frame(vec![button(false)]);
        if bench.editor.text() != before {
            report(&format!("{nodes} nodes, moved on every frame"), times);
            break;
        }
    }
    bench.frame(ctrl(Key::A));
    let bypasses = (0..60).map(|_| bench.frame(ctrl(Key::B))).collect();
    report(&format!("{nodes} nodes, a new sound on every frame"), bypasses);
    Ok(())
}

fn window(home: &Path) -> Fallible {
    let started = Instant::now();
    let options = Options { home: Some(home.into()), ..Options::default() };
    let native = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1500.0, 900.0]),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(move |creation| {
        let ctx = creation.egui_ctx.clone();
        std::thread::spawn(move || {
            while ctx.cumulative_frame_nr() < 2 {
                std::thread::sleep(Duration::from_millis(1));
            }
            println!("the first frame is on screen after {:.0?}", started.elapsed());
            std::thread::sleep(Duration::from_secs(12));
            let before = cpu_seconds();
            std::thread::sleep(Duration::from_secs(10));
            println!("idle, it takes {:.2}% of a core", (cpu_seconds() - before) * 10.0);
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        });
        Ok(Box::new(Editor::new(&creation.egui_ctx, options)?))
    });
    Ok(eframe::run_native("Patchcue", native, create)?)
}

/// Of all threads, on Linux. Elsewhere it is NaN.
fn cpu_seconds() -> f64 {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return f64::NAN };
    let nanoseconds = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    threads.flatten().filter_map(nanoseconds).sum::<f64>() / 1e9
}
