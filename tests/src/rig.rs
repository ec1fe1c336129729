use std::collections::HashMap;
use std::sync::Arc;

use fearless_simd::Simd;
use patchcue_graph::{Action, Compiler, Event, Files, Plan, Report, Scratch, Voice};
use patchcue_nodes::{BLOCK, Clip, Level, Registry};

use crate::without_allocating;

/// Every SIMD level that this machine has, the best first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    return [
        best.as_avx512().map(Simd::level),
        best.as_avx2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_sse2().map(Simd::level),
    ]
    .into_iter()
    .flatten()
    .collect();
    #[cfg(not(target_arch = "x86_64"))]
    vec![fearless_simd::dispatch!(best, simd => simd.level())]
}

/// The text of a patch with these nodes, whose output is the node `out`.
pub fn patch(nodes: &str) -> String {
    format!("Patch(version: 1, nodes: {{{nodes}}}, output: \"out\", voices: (limit: 1))")
}

/// Plays patch text as one voice, under a guard against allocation. Besides the built-in kinds it
/// has `Moving(input: ..)`, which passes a steady value on as a block, and a trigger as one frame at every rate.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Rig {
    pub rate: u32,
    pub level: Level,
    pub seed: u64,
    pub pitch_ratio: f32,
    pub optimises: bool,
    texts: HashMap<String, String>,
    clips: HashMap<String, Arc<Clip>>,
    feed: Option<[Vec<f32>; 2]>,
    events: Vec<(f64, Action)>,
}

/// What a play rendered.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Take {
    pub left: Vec<f32>,
    pub right: Vec<f32>,
    /// When the voice finished, in seconds, to the block.
    pub ended: Option<f64>,
}

impl Files for Rig {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.texts.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, _: usize) -> Result<Arc<Clip>, String> {
        self.clips.get(path).cloned().ok_or_else(|| "no such file".into())
    }
}

impl Rig {
    /// A rig for the whole text of a patch, as `main.ron`.
    pub fn new(text: &str) -> Self {
        Self {
            rate: 48_000,
            level: Level::new(),
            seed: 0,
            pitch_ratio: 1.0,
            optimises: true,
            texts: HashMap::from([("main.ron".into(), text.into())]),
            clips: HashMap::new(),
            feed: None,
            events: Vec::new(),
        }
    }

    /// A rig for [`patch`].
    pub fn nodes(nodes: &str) -> Self {
        Self::new(&patch(nodes))
    }

    /// Sets the sample rate.
    pub fn rate(self, rate: u32) -> Self {
        Self { rate, ..self }
    }

    /// Sets the play's seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the play's pitch.
    pub fn pitch_ratio(self, pitch_ratio: f32) -> Self {
        Self { pitch_ratio, ..self }
    }

    /// Adds a patch file.
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.texts.insert(path.into(), text.into());
        self
    }

    /// Adds an audio file.
    pub fn clip(mut self, path: &str, clip: Clip) -> Self {
        self.clips.insert(path.into(), Arc::new(clip));
        self
    }

    /// Gives `Input` nodes a left and a right channel. They are finished once these run out.
    pub fn feed(self, left: &[f32], right: &[f32]) -> Self {
        Self { feed: Some([left.to_vec(), right.to_vec()]), ..self }
    }

    /// Adds an event. They are added in order of time.
    pub fn at(mut self, seconds: f64, action: Action) -> Self {
        self.events.push((seconds, action));
        self
    }

    /// Compiles the patch.
    pub fn try_plan(&self) -> Result<Plan, Report> {
        let mut registry = Registry::default();
        registry.add(&crate::moving::KIND);
        let compiler = Compiler::new(&registry, self, self.rate);
        let compiler = if self.feed.is_some() { compiler.with_input() } else { compiler };
        if self.optimises { compiler } else { compiler.unoptimised() }.load("main.ron")
    }

    /// A started voice and its scratch.
    pub fn voice(&self) -> (Voice, Scratch) {
        let plan = self.try_plan().unwrap_or_else(|report| panic!("{report}"));
        let scratch = Scratch::new(&plan, self.level);
        let mut voice = Voice::new(Arc::new(plan));
        without_allocating(|| voice.start(self.seed));
        (voice, scratch)
    }

    /// Renders exactly `seconds` of a new play.
    pub fn take(&self, seconds: f64) -> Take {
        let (mut voice, mut scratch) = self.voice();
        self.resume(&mut voice, &mut scratch, seconds)
    }

    /// The left channel of [`take`](Self::take).
    pub fn render(&self, seconds: f64) -> Vec<f32> {
        self.take(seconds).left
    }

    /// This rig at each of [`levels`].
    pub fn at_every_level(&self) -> impl Iterator<Item = Self> {
        levels().into_iter().map(|level| Self { level, ..self.clone() })
    }

    /// Renders more of a voice, counting times from now.
    pub fn resume(&self, voice: &mut Voice, scratch: &mut Scratch, seconds: f64) -> Take {
        let frame_of = |seconds: f64| (seconds * f64::from(self.rate)).round() as usize;
        let mut take = Take::default();
        for start in (0..frame_of(seconds)).step_by(BLOCK) {
            if voice.is_finished() {
                break;
            }
            let events = self.events.iter().filter_map(|&(at, action)| {
                Some(Event { frame: frame_of(at).checked_sub(start).filter(|&frame| frame < BLOCK)?, action })
            });
            let events: Vec<_> = events.collect();
            for (wire, samples) in scratch.input_mut().iter_mut().zip(self.feed.iter().flatten()) {
                if start >= samples.len() {
                    wire.set_settled(0.0);
                    continue;
                }
                for (frame, value) in wire.moving().frames_mut().iter_mut().enumerate() {
                    *value = samples.get(start + frame).copied().unwrap_or(0.0);
                }
            }
            let [left, right] = without_allocating(|| {
                voice.render(scratch, self.pitch_ratio, &events).map(|wire| wire.to_block())
            });
            take.left.extend_from_slice(left.frames());
            take.right.extend_from_slice(right.frames());
            take.ended = voice.is_finished().then(|| start as f64 / f64::from(self.rate));
        }
        take.left.resize(frame_of(seconds), 0.0);
        take.right.resize(frame_of(seconds), 0.0);
        take
    }
}
