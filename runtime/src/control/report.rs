//! What the game can find out.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Audio, Ending, Handle, Report};

/// Something that happened, for a log or a debug overlay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A play was refused, stolen or silenced.
    Lost {
        /// The name of its cue.
        cue: Arc<str>,
        /// What happened, and why.
        ending: Ending,
        /// When, on the audio clock.
        time: f64,
    },
    /// A cue, or `mixer.ron`, was saved and has been loaded again.
    Reloaded(String),
    /// Files were saved with faults. What they last played goes on.
    Broken(Report),
    /// A global was set that no loaded patch can use. It says which.
    Unused(String),
    /// A recording came from the disk too slowly, so a play of it is silent for now.
    Starved {
        /// Its name.
        cue: Arc<str>,
        /// When, on the audio clock.
        time: f64,
    },
    /// A recording cannot be read, so a play of it is silent until it can.
    Unreadable {
        /// Its name.
        cue: Arc<str>,
        /// What is wrong.
        cause: String,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lost { cue, ending, time } => {
                let milliseconds = (time * 1000.0).round() as u64;
                write!(f, "{cue} at {}.{:03} s was {ending}", milliseconds / 1000, milliseconds % 1000)
            }
            Self::Starved { cue, .. } => write!(f, "{cue} is silent, since the disk is too slow"),
            Self::Unreadable { cue, cause } => write!(f, "{cue} is silent, since it cannot be read: {cause}"),
            Self::Reloaded(name) => write!(f, "{name} was reloaded"),
            Self::Broken(report) => report.fmt(f),
            Self::Unused(cause) => write!(f, "a global reaches nothing yet: {cause}"),
        }
    }
}

/// The renderer's counts and readings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Voices now, counting those that are virtual or fading out.
    pub voices: usize,
    /// Those that are virtual now.
    pub voices_virtual: usize,
    /// The most voices that there have been at once, not counting those that were fading out.
    pub voices_peak: usize,
    /// Plays that got a voice.
    pub voices_started: u64,
    /// Voices that gave their place to another.
    pub voices_stolen: u64,
    /// Plays that got none.
    pub voices_refused: u64,
    /// Times that a voice or a bus effect was silenced because its output was not finite.
    pub faults: u64,
    /// The master limiter's gain: 1 unless the mix is too loud.
    pub limiter_gain: f32,
    /// The share of the device's time that rendering has lately taken. 0 when the host pulls.
    pub load: f32,
    /// Times that the device ran out of sound.
    pub underruns: u64,
}

impl Audio {
    /// Every play that has not ended, oldest first.
    pub fn voices(&self) -> Vec<Handle> {
        let mut links = self.0.sender.links();
        links.sort_unstable_by_key(|link| link.serial);
        let handles = links.into_iter().map(|link| Handle { audio: self.clone(), link });
        handles.filter(|handle| !handle.has_ended()).collect()
    }

    /// Takes what has happened since the last call, oldest first. Only the latest 256 are kept.
    pub fn notices(&self) -> Vec<Notice> {
        self.tidy();
        let sender = &self.0.sender;
        std::iter::from_fn(|| sender.notices.pop()).take(sender.notices.capacity()).collect()
    }

    /// Frees unloaded banks and idle voices. With the `decode`, `device` or `watch` feature, a thread does
    /// that anyway. Without, it also reads recordings ahead, so call this or [`notices`](Self::notices) now and then.
    pub fn tidy(&self) {
        self.0.sender.pump();
        self.0.sender.reclaimer.sweep();
        self.0.feeder.tidy();
    }

    /// The last 8,192 frames of the left and right output, interleaved, for a meter or an analyser. They
    /// are kept only from the first call on.
    #[cfg(feature = "device")]
    pub fn recent_output(&self) -> Vec<f32> {
        self.0.controls.tap.read()
    }

    /// Counts and readings, as of the last block.
    pub fn stats(&self) -> Stats {
        let controls = &self.0.controls;
        Stats {
            voices: controls.voices.load(Relaxed),
            voices_virtual: controls.unheard.load(Relaxed),
            voices_peak: controls.peak_voices.load(Relaxed),
            voices_started: controls.started.load(Relaxed),
            voices_stolen: controls.stolen.load(Relaxed),
            voices_refused: controls.refused.load(Relaxed),
            faults: controls.faults.load(Relaxed),
            limiter_gain: controls.limiter_gain.get(),
            load: controls.load.get(),
            underruns: controls.underruns.load(Relaxed),
        }
    }
}
