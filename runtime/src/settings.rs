use std::time::Duration;

use patchcue_graph::limits::RATES;

use crate::{Error, Level, Registry, Speakers};

/// How much of real time rendering may take, before the least audible voices are made virtual.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Budget {
    /// 70% on a device. None where the host pulls the sound, since that may not be in real time.
    #[default]
    Auto,
    /// This share, from 0.01 to 1.
    Share(f32),
    /// Every voice is rendered, however long that takes.
    Unlimited,
}

/// What is fixed when an [`Audio`](crate::Audio) is made.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Frames a second, from 8,000 to 768,000. A device's own rate comes first, if that is from 44,100 to 96,000.
    pub rate: u32,
    /// How many voices are heard at once, not counting those that are fading out.
    pub max_voices: usize,
    /// How many more may run on unheard.
    pub max_virtual: usize,
    /// How many plays, triggers and scheduled calls may wait for their time.
    pub queue: usize,
    /// The most memory that the clips of one bank may take, each counted once, with one voice of each
    /// cue. All further voices together may take as much again.
    pub max_bank_bytes: usize,
    /// The node kinds that patches may use.
    pub registry: Registry,
    /// Makes the plays that have no seed of their own the same on every run.
    pub seed: Option<u64>,
    /// Whether the files of a folder are loaded again when they are saved.
    pub hot_reload: bool,
    /// How much audio the device holds at first. It doubles, up to 80 ms, if the device keeps running dry.
    pub buffer: Duration,
    /// The vector instructions to render with.
    pub level: Level,
    /// What the sound is heard on at first.
    pub speakers: Speakers,
    /// The time that rendering may take.
    pub budget: Budget,
    /// Seconds since any fixed moment, by which the budget is kept. On the web the host must give this.
    pub clock: fn() -> f64,
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let within = |name: &str, value: usize, min: usize, max: usize| match (min..=max).contains(&value) {
            true => Ok(()),
            false => Err(Error::Invalid(format!("`{name}` is {value}, and must be from {min} to {max}"))),
        };
        within("rate", self.rate as usize, *RATES.start() as usize, *RATES.end() as usize)?;
        within("max_voices", self.max_voices, 1, 1 << 16)?;
        within("max_virtual", self.max_virtual, 0, 1 << 16)?;
        if matches!(self.budget, Budget::Share(share) if !(0.01..=1.0).contains(&share)) {
            return Err(Error::Invalid("the budget must be a share from 0.01 to 1".into()));
        }
        within("queue", self.queue, 1, Self::MAX_QUEUE)
    }

    pub(crate) const DEFAULT_BUFFER: Duration = Duration::from_millis(10);
    pub(crate) const MAX_QUEUE: usize = 1 << 22;

    /// How many voices there can be, heard or not, apart from those that are fading out.
    pub(crate) fn all_voices(&self) -> usize {
        self.max_voices + self.max_virtual
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rate: 48_000,
            max_voices: 1024,
            max_virtual: 4096,
            queue: 4096,
            max_bank_bytes: 1 << 30,
            registry: Registry::default(),
            seed: None,
            hot_reload: true,
            buffer: Self::DEFAULT_BUFFER,
            level: Level::new(),
            speakers: Speakers::Stereo,
            budget: Budget::Auto,
            clock: system_clock,
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn system_clock() -> f64 {
    static BEGAN: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    BEGAN.get_or_init(std::time::Instant::now).elapsed().as_secs_f64()
}

#[cfg(target_family = "wasm")]
fn system_clock() -> f64 {
    0.0
}
