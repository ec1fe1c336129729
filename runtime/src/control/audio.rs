use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use arc_swap::ArcSwap;
use indexmap::IndexSet;
use patchcue_nodes::dsp::Random;

use super::catalog::{Catalog, Names};
use super::play::Seeds;
use super::record::Recorder;
use super::sender::CommandSender;
use crate::link::SharedControls;
use crate::render::{BusInputs, Engine, MixerGraph};
use crate::stream::Feeder;
use crate::{Error, Handle, Renderer, Settings, Sound, ToCue};

/// The game's one way in. Clone it freely and call it from any thread: playing and steering never
/// wait. The device is closed when the last clone, [`Handle`] and [`Bus`](crate::Bus) is dropped.
#[derive(Clone)]
pub struct Audio(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub settings: Settings,
    pub controls: Arc<SharedControls>,
    pub sender: CommandSender,
    pub(super) feeder: Feeder,
    /// Tells its cues from those of any other `Audio`.
    pub(super) id: u64,
    pub(super) names: ArcSwap<Names>,
    pub(super) catalog: Mutex<Catalog>,
    pub(super) recorder: Recorder,
    pub(super) plays: AtomicU64,
    pub(super) seeds: [Seeds; 3],
    /// The bytes that are left for voices which plays call for.
    pub(super) voice_budget: Arc<AtomicUsize>,
    pub(super) unused_globals: Mutex<IndexSet<String>>,
    #[cfg(feature = "device")]
    pub device: std::sync::OnceLock<Arc<crate::device::Remote>>,
}

impl Audio {
    /// An `Audio` with no device or thread, and the renderer from which the host pulls its sound.
    pub fn new(settings: Settings) -> Result<(Self, Renderer), Error> {
        settings.check()?;
        Ok(Self::with_valid(settings))
    }

    pub(crate) fn with_valid(settings: Settings) -> (Self, Renderer) {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let controls =
            Arc::new(SharedControls { credits: settings.queue.into(), ..SharedControls::default() });
        controls.limiter_gain.set(1.0);
        let (sender, rings) = CommandSender::new(&settings, controls.clone());
        let names = Names::new(settings.speakers);
        let buses = (
            BusInputs::new(names.buses.values(), settings.speakers, (settings.rate, settings.level)),
            MixerGraph::new(&names.mixer, names.buses.keys(), settings.speakers, settings.level),
        );
        let engine = Engine::new(&settings, controls.clone(), rings, buses);
        let id = MADE.fetch_add(1, Relaxed);
        let shared = Shared {
            seeds: Seeds::runs(Random::new(settings.seed.unwrap_or_else(|| RandomState::new().hash_one(id)))),
            voice_budget: Arc::new(settings.max_bank_bytes.into()),
            feeder: Feeder::new(sender.notices.clone()),
            settings,
            controls,
            sender,
            id,
            names: ArcSwap::from_pointee(names),
            catalog: Mutex::default(),
            recorder: Recorder::default(),
            plays: 0.into(),
            unused_globals: Mutex::default(),
            #[cfg(feature = "device")]
            device: Default::default(),
        };
        (Self(Arc::new(shared)), Renderer::new(engine))
    }

    /// Plays a cue as it is. The handle can be dropped: the voice plays on.
    pub fn play(&self, cue: impl ToCue) -> Result<Handle, Error> {
        self.sound(cue).play()
    }

    /// Prepares a play with parameters, a place, a start time and so on.
    pub fn sound(&self, cue: impl ToCue) -> Sound<'_> {
        Sound::new(self, cue.to_cue(self))
    }

    /// The audio clock, in seconds: the earliest time that a play made now can start. It moves in
    /// steps, as the device asks for sound.
    pub fn now(&self) -> f64 {
        self.seconds(self.clock())
    }

    /// What it was made with, and the rate that it renders at.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(super) fn clock(&self) -> u64 {
        self.0.controls.clock.load(Relaxed)
    }

    pub(crate) fn frame(&self, seconds: f64) -> u64 {
        // Far enough from the end of the range that adding a length to it cannot wrap.
        ((seconds * f64::from(self.0.settings.rate)).round() as u64).min(1 << 62)
    }

    pub(super) fn seconds(&self, frame: u64) -> f64 {
        frame as f64 / f64::from(self.0.settings.rate)
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Audio").field("now", &self.now()).finish_non_exhaustive()
    }
}
