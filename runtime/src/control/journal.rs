//! What the game's threads note for a live link. None of them ever waits for it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crossbeam_queue::SegQueue;

use crate::link::PlayLink;
use crate::live::Loss;
use crate::{Command, MixChange, Unheard};

/// Between two looks. Any more are only counted.
const MAX_LOSSES: usize = 4096;

#[derive(Default)]
pub struct Journal {
    /// A link is open, whether or not an editor is connected.
    pub is_open: AtomicBool,
    /// Rises whenever the game loads, reloads or unloads anything.
    pub loads: AtomicU64,
    /// Each call on the mix, with its frame. The link's thread takes them several times a second.
    pub mix_calls: SegQueue<(u64, Command)>,
    losses: SegQueue<(Arc<str>, Unheard, f64)>,
    unlisted_losses: AtomicU64,
}

impl Journal {
    pub fn count_load(&self) {
        self.loads.fetch_add(1, Relaxed);
    }

    pub fn note_mix(&self, frame: u64, change: MixChange) {
        if self.is_open.load(Relaxed) {
            self.mix_calls.push((frame, Command::of_mix_change(Some(0.0), None, change)));
        }
    }

    pub fn note_loss(&self, cue: &Arc<str>, reason: Unheard, time: f64) {
        if self.losses.len() < MAX_LOSSES {
            self.losses.push((cue.clone(), reason, time));
        } else {
            self.unlisted_losses.fetch_add(1, Relaxed);
        }
    }

    /// Notes, once for each play, why it is not heard. A wait, a pause or a fade to nothing is the game's own wish.
    pub fn note_unheard(&self, link: &PlayLink, reason: Unheard, time: f64) {
        let is_wished = match reason {
            Unheard::Waiting | Unheard::Paused => true,
            Unheard::NoGain => link.start.gain > 0.0,
            _ => false,
        };
        if !is_wished && !link.reading.is_reported.swap(true, Relaxed) {
            self.note_loss(&link.cue.name, reason, time);
        }
    }

    /// A short play may begin and end between two looks.
    pub fn note_ended(&self, link: &PlayLink, time: f64) {
        let muted = link.timeline.bus().is_silenced.load(Relaxed).then_some(Unheard::MutedBus);
        if let Some(reason) = link.reason().or(muted) {
            self.note_unheard(link, reason, time);
        }
    }

    /// The losses since the last look, and how many more there were no room for.
    pub fn take_losses(&self) -> (Vec<Loss>, u64) {
        let losses = std::iter::from_fn(|| self.losses.pop()).take(MAX_LOSSES);
        let losses = losses.map(|(cue, reason, time)| Loss { cue: cue.to_string(), reason, time });
        (losses.collect(), self.unlisted_losses.swap(0, Relaxed))
    }
}
