//! The playbacks of one stream, which are used again and again.
//!
//! Godot asks for a playback with each play, and drops it afterwards. Making one costs more than all
//! else in a play. So a stream keeps those that it has made, and lends out one that only it still holds.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::prelude::*;

use crate::patch::Patch;
use crate::playback::AudioStreamPlaybackPatchcue;

/// A patch whose voice is no larger has a playback made when it is loaded.
const SMALL_VOICE_BYTES: usize = 128 << 10;
/// How many a play looks at, so that it costs the same however many are sounding.
const MAX_LOOKS: usize = 8;
/// Beyond this many, one that has not been needed for `IDLE_TIME` is freed.
const KEPT: usize = 4;
const IDLE_TIME: Duration = Duration::from_secs(10);

pub struct Playbacks {
    patch: Arc<Patch>,
    /// What they render at.
    rate: u32,
    /// The one that was lent or looked at longest ago comes first.
    queue: VecDeque<Lent>,
}

struct Lent {
    playback: Gd<AudioStreamPlaybackPatchcue>,
    at: Instant,
}

impl Lent {
    fn is_back(&self) -> bool {
        self.playback.get_reference_count() == 1
    }
}

impl Playbacks {
    pub fn new(patch: Arc<Patch>) -> Self {
        let plan = patch.plan();
        let mut playbacks = Self { patch, rate: plan.rate(), queue: VecDeque::new() };
        if plan.voice_bytes() <= SMALL_VOICE_BYTES {
            playbacks.lend();
        }
        playbacks
    }

    /// A playback that is as good as new.
    pub fn lend(&mut self) -> Gd<AudioStreamPlaybackPatchcue> {
        let plan = self.patch.plan_to_play();
        if plan.rate() != self.rate {
            self.rate = plan.rate();
            self.queue.clear();
        }
        let playback = self.reuse().unwrap_or_else(|| AudioStreamPlaybackPatchcue::of(&self.patch, plan));
        let now = Instant::now();
        if self.queue.len() >= KEPT {
            self.queue.pop_front_if(|lent| now - lent.at > IDLE_TIME && lent.is_back());
        }
        self.queue.push_back(Lent { playback: playback.clone(), at: now });
        playback
    }

    fn reuse(&mut self) -> Option<Gd<AudioStreamPlaybackPatchcue>> {
        for _ in 0..self.queue.len().min(MAX_LOOKS) {
            let mut lent = self.queue.pop_front()?;
            if lent.is_back() {
                lent.playback.bind_mut().reset();
                return Some(lent.playback);
            }
            self.queue.push_back(lent);
        }
        None
    }
}
