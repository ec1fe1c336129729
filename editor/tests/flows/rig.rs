//! An editor with no window, on files of its own.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use patchcue::graph::Patch;
use patchcue::{Audio, Renderer, Settings};
use patchcue_editor::{Editor, Error, Options};

pub const TONE: &str = r#"// A tone.
Patch(
    version: 1,
    nodes: {
        "tone": Oscillator(frequency: 1000, gain: 0.5), // The source.
        "soft": Biquad(input: "tone", frequency: 8000),
    },
    output: "soft",
)
"#;

/// A 16-bit mono file at 48 kHz, of a wave given by the second.
pub fn wav(seconds: f32, wave: impl Fn(f32) -> f32) -> Vec<u8> {
    let frames = 0..(seconds * 48_000.0) as u32;
    let data =
        Vec::from_iter(frames.flat_map(|n| ((wave(n as f32 / 48_000.0) * 32_767.0) as i16).to_le_bytes()));
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0data";
    let size = data.len() as u32;
    [b"RIFF", &(size + 36).to_le_bytes()[..], format, &size.to_le_bytes(), &data].concat()
}

/// The amplitude of a sine of this pitch in some samples.
pub fn amplitude(samples: &[f32], hertz: f64) -> f32 {
    let turns = |frame: usize| std::f64::consts::TAU * hertz * frame as f64 / 48_000.0;
    let [re, im] = [f64::cos, f64::sin].map(|wave| {
        samples.iter().enumerate().map(|(frame, &x)| f64::from(x) * wave(turns(frame))).sum::<f64>()
    });
    (2.0 * re.hypot(im) / samples.len() as f64) as f32
}

pub struct Rig {
    pub harness: Harness<'static, Option<Editor>>,
    pub audio: Audio,
    renderer: Renderer,
    pub folder: tempfile::TempDir,
}

impl Rig {
    /// Opens `text` as `cue.ron`.
    pub fn new(text: &str) -> Self {
        Self::with(&[("cue.ron", text.as_bytes())])
    }

    /// Writes the files, and opens `cue.ron`.
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        Self::opening(files, &["cue.ron"])
    }

    /// Writes the files, and opens these files and folders.
    pub fn opening(files: &[(&str, &[u8])], open: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Self::open(folder, open)
    }

    fn open(folder: tempfile::TempDir, names: &[&str]) -> Self {
        let open = Vec::from_iter(names.iter().map(|name| folder.path().join(name)));
        Self::start(folder, move |ctx, options, audio| {
            Editor::with_audio(ctx, Options { open: open.clone(), ..options }, audio)
        })
    }

    /// Opens `cue.ron` in the editor that `make` gives.
    pub fn start(
        folder: tempfile::TempDir,
        make: impl Fn(&egui::Context, Options, Audio) -> Result<Editor, Error> + 'static,
    ) -> Self {
        let (audio, renderer) = Audio::new(Settings::default()).unwrap();
        let open = folder.path().join("cue.ron");
        let home = folder.path().join("home");
        let its_audio = audio.clone();
        let show = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            let options =
                || Options { open: vec![open.clone()], home: Some(home.clone()), ..Options::default() };
            editor.get_or_insert_with(|| make(ui.ctx(), options(), its_audio.clone()).unwrap()).show(ui);
        };
        let harness =
            Harness::builder().with_size([1500.0, 900.0]).with_step_dt(0.05).build_ui_state(show, None);
        let mut rig = Self { harness, audio, renderer, folder };
        rig.settle();
        rig
    }

    /// Drops the editor with no chance to tidy up, and starts another.
    pub fn crash(self) -> Self {
        self.crash_and_open(&["cue.ron"])
    }

    pub fn crash_and_open(self, names: &[&str]) -> Self {
        drop(self.harness);
        Self::open(self.folder, names)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn text(&self) -> String {
        self.harness.state().as_ref().unwrap().text()
    }

    pub fn patch(&self) -> Patch {
        Patch::parse(&self.text(), "").unwrap()
    }

    #[track_caller]
    pub fn assert_has(&self, part: &str) {
        assert!(self.text().contains(part), "no {part} in\n{}", self.text());
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "still waiting, with\n{}", self.text());
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
    }

    /// Also lets enough time pass that the next click is no double click.
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.harness.run_steps(7);
            self.wait_for(|rig| !rig.harness.state().as_ref().unwrap().is_busy());
        }
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether a widget has just this label.
    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Where the first widget with this label is.
    #[track_caller]
    pub fn at(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> egui::Rect {
        let Some(widget) = self.harness.query_all_by_label(label).next() else { panic!("no {label}") };
        widget.rect()
    }

    /// The number that a control shows.
    #[track_caller]
    pub fn value(&self, label: &str) -> f32 {
        let Some(widget) = self.harness.query_all_by_label(label).next() else { panic!("no {label}") };
        widget.accesskit_node().numeric_value().unwrap() as f32
    }

    /// Every piece of text that is drawn, with its place and its size.
    pub fn drawn_texts(&self) -> Vec<(String, egui::Rect, f32)> {
        let text = |clipped: &egui::epaint::ClippedShape| {
            let egui::Shape::Text(shape) = &clipped.shape else { return None };
            let glyphs = shape.galley.rows.iter().flat_map(|row| &row.glyphs).map(|glyph| glyph.chr);
            Some((
                glyphs.collect(),
                shape.visual_bounding_rect(),
                shape.galley.job.sections.first()?.format.font_id.size,
            ))
        };
        self.harness.output().shapes.iter().filter_map(text).collect()
    }

    pub fn draws(&self, text: &str) -> bool {
        self.drawn_texts().iter().any(|(drawn, ..)| drawn == text)
    }

    /// Makes a gesture, which must change the patch as one step that undoes and redoes exactly.
    #[track_caller]
    pub fn step(&mut self, gesture: impl FnOnce(&mut Self)) {
        let before = self.text();
        gesture(self);
        let after = self.text();
        assert_ne!(before, after, "nothing changed");
        self.ctrl(Key::Z);
        assert_eq!(self.text(), before);
        self.ctrl(Key::Y);
        assert_eq!(self.text(), after);
    }

    pub fn point_at(&mut self, at: Pos2) {
        self.send(Event::PointerMoved(at));
    }

    pub fn turn_wheel(&mut self, modifiers: Modifiers, notches: f32) {
        let unit = egui::MouseWheelUnit::Line;
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.event(Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, notches),
            phase: egui::TouchPhase::Move,
            modifiers,
        });
        self.send(Event::ModifiersChanged(Modifiers::NONE));
    }

    /// Drags one widget onto another.
    #[track_caller]
    pub fn drag_onto(&mut self, from: &str, to: &str) {
        self.drag(self.at(from), self.at(to));
    }

    pub fn empty_spot(&self) -> Pos2 {
        self.at("Canvas") + egui::vec2(0.0, 200.0)
    }

    pub fn drag_with(&mut self, modifiers: Modifiers, from: Pos2, to: Pos2) {
        let button =
            |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let moves = (1..=4).map(|step| Event::PointerMoved(from.lerp(to, step as f32 / 4.0)));
        let held = [Event::ModifiersChanged(modifiers), Event::PointerMoved(from), button(from, true)];
        for event in
            held.into_iter().chain(moves).chain([button(to, false), Event::ModifiersChanged(Modifiers::NONE)])
        {
            self.harness.event(event);
        }
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(Modifiers::NONE, from, to);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.drag(self.at(label), self.at(label));
    }

    #[track_caller]
    pub fn drag_by(&mut self, label: &str, by: egui::Vec2) {
        self.drag(self.at(label), self.at(label) + by);
    }

    fn press(&mut self, button: PointerButton, pos: Pos2, times: usize) {
        self.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false].repeat(times) {
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    pub fn double_click(&mut self, at: Pos2) {
        self.press(PointerButton::Primary, at, 2);
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        self.press(PointerButton::Secondary, self.at(label), 1);
    }

    /// Picks an entry from the menu that a right click on `label` opens.
    #[track_caller]
    pub fn pick_from_menu(&mut self, label: &str, entry: &str) {
        self.right_click(label);
        self.click(entry);
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.drop_files([path]);
    }

    pub fn drop_files(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        #[derive(Debug)]
        struct Dropped(PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &std::path::Path {
                &self.0
            }
            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        for path in paths {
            self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        }
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn ctrl(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.key(Key::Enter);
    }

    #[track_caller]
    pub fn set(&mut self, label: &str, typed: &str) {
        self.click(label);
        self.enter(typed);
    }

    /// The left channel of the next quarter of a second.
    pub fn listen(&mut self) -> Vec<f32> {
        let [left, _] = self.listen_to_both();
        left
    }

    pub fn listen_to_both(&mut self) -> [Vec<f32>; 2] {
        let mut frames = vec![0.0; 24_000];
        self.renderer.fill(&mut frames, 2);
        [0, 1].map(|side| frames.iter().skip(side).step_by(2).copied().collect())
    }

    /// Renders until a recording, which another thread decodes, is heard.
    pub fn wait_for_sound(&mut self) {
        let started = Instant::now();
        let is_heard = |voice: &patchcue::Handle| voice.cue().recording().is_some() && voice.level() > 0.0;
        while !self.audio.voices().iter().any(is_heard) {
            assert!(started.elapsed() < Duration::from_secs(60), "no recording is heard");
            std::thread::sleep(Duration::from_millis(20));
            self.renderer.fill(&mut [0_f32; 512], 2);
        }
    }

    /// As [`Self::listen`] for some quarters of a second, with the frames that a window would draw meanwhile.
    pub fn listen_along(&mut self, quarters: usize) -> Vec<f32> {
        let quarter = |_| {
            let samples = self.listen();
            self.harness.run_steps(2);
            samples
        };
        (0..quarters).flat_map(quarter).collect()
    }

    /// The pitch and the peak that are heard once any change has passed.
    pub fn hear(&mut self) -> (usize, f32) {
        self.listen();
        let samples = self.listen();
        let cycles = samples.windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count();
        ((cycles * 4 + 10) / 20 * 20, samples.into_iter().fold(0.0, f32::max))
    }
}
