//! What sets an object ringing: strikes from a trigger, and a sound that rubs it.

use crate::prelude::*;

/// Scales a sound so that white noise comes out at about the level of a strike.
const COUPLING: f32 = 700.0;
const WHITE_POWER: f32 = 1.0 / 3.0;

/// The strikes and the rubbing of one object. Its `ring_seconds` are the time in which it falls by 60 dB.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exciter {
    strikes: u64,
    feed: Feed,
    /// The power of the input that would ring as loud as the strikes still do.
    struck: f32,
}

impl Exciter {
    /// What a frame of rubbing is scaled by. An object that rings longer takes it up more slowly.
    #[inline(always)]
    pub fn coupling(ring_seconds: f32, dt: f32) -> f32 {
        COUPLING * (NEPERS_IN_60_DB / ring_seconds).sqrt() * dt
    }

    /// The gain of a sine at a mode of amplitude 1. It builds up until the mode loses what it is given.
    pub fn resonant_gain(ring_seconds: f32) -> f32 {
        0.5 * COUPLING * (ring_seconds / NEPERS_IN_60_DB).sqrt()
    }

    /// See [`Kernel::calm_seconds`].
    pub fn calm_seconds(&self) -> f32 {
        self.feed.calm_seconds()
    }

    /// In a leap, the part of the time for which the object rings on without its input.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        io: &Io,
        input: &Signal,
        trigger: &Signal,
        ring_seconds: f32,
    ) -> Option<f32> {
        let seconds = 0.5 * ring_seconds / NEPERS_IN_60_DB;
        let fading = self.feed.follow(simd, io, &[*input], Storage::Resonance(seconds));
        let is_struck = self.struck > 0.1 * self.feed.wanted() || !trigger.is_zero();
        self.struck = flush(self.struck * libm::expf(-io.block_seconds() / seconds));
        let part = fading.filter(|_| !io.is_heard())?;
        if !is_struck {
            return Some(part);
        }
        // A strike must die away on time, even if that takes the rubbing with it.
        self.feed.lose((1.0 - part) * io.block_seconds(), Storage::Resonance(seconds));
        Some(1.0)
    }

    /// Makes `drive` silent but for this block's strikes, and gives the frame of the last.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn strike(&mut self, trigger: &Signal, force: &Signal, drive: &mut Block) -> Option<usize> {
        *drive = Block::SILENT;
        let mut last = None;
        let mut next = trigger.next_trigger(0);
        while let Some(frame) = next {
            let impulse = trigger.frame(frame) * force.frame(frame);
            drive.frames_mut()[frame] = impulse;
            self.strikes += 1;
            self.struck += WHITE_POWER * impulse * impulse;
            last = next;
            next = trigger.next_trigger(frame + 1);
        }
        last
    }

    /// The random values of the spot where the last strike landed.
    #[inline(always)]
    pub fn spot(&self, io: &Io) -> Random {
        io.random().fork(self.strikes)
    }
}
