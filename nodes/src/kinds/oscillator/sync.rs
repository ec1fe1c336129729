//! An oscillator that a clock restarts at an audible rate.

use super::restart::{Break, Restart};
use super::{FADE_FROM, GAIN, Motion, Oscillator, PHASE, Shape, State, TRIGGER, WIDTH};
use crate::dsp::wave::REACH;
use crate::prelude::*;

/// Restarts a second from which they are heard as a pitch.
pub const SLOWEST_SYNC: f32 = 20.0;
/// Between these rates, a restart's jump goes from a click that is eased away to a part of the tone.
const EASED_SYNC: std::ops::Range<f32> = 50.0..100.0;
/// The frames by which a restart's patch can run over the end of the block.
pub const SPILL: usize = 2 * REACH as usize;

impl Oscillator {
    /// Restarts `motion` on each tick from the frame `next` on, and returns what is to be added to its wave.
    #[inline(always)]
    pub(super) fn sync<S: Simd>(
        &self,
        simd: S,
        state: &mut State,
        io: &Io,
        motion: &mut Motion,
        ticks: &Ticks,
        mut next: Option<usize>,
    ) -> [f32; BLOCK + LANES] {
        let eased =
            ((EASED_SYNC.end - ticks.per_second) / (EASED_SYNC.end - EASED_SYNC.start)).clamp(0.0, 1.0);
        let mut patches = [0.0; BLOCK + LANES];
        state.declick.apply(&mut patches[..next.unwrap_or(BLOCK)], io.dt());
        // How far the phase of each frame goes back.
        let mut rewinds = [0u32; BLOCK];
        while let Some(frame) = next {
            next = io.input(TRIGGER).next_trigger(frame + 1);
            let speed = motion.turns(simd, frame / LANES)[frame % LANES];
            let lateness = ticks.lateness(frame);
            let lead = (REACH - lateness) * speed;
            let phase = motion.phase(frame);
            let from =
                phase_half_turns(Bits::splat(simd, phase.wrapping_sub(rewinds[frame])))[0] * 0.5 + lead;
            let to = io.input(PHASE).frame(frame);
            rewinds[frame..].fill(phase.wrapping_sub(phase_bits(Vector::splat(simd, to - lead))[0]));

            let presence = ((0.5 - speed.abs()) / (0.5 - FADE_FROM)).min(1.0);
            if presence > 0.0 {
                let gain = io.input(GAIN).frame(frame) * presence;
                let jump = |phase, jump| Break { phase, jump, kink: 0.0 };
                let kink = |phase, kink| Break { phase, jump: 0.0, kink };
                let breaks: &[Break] = match self.shape {
                    Shape::Sine => &[],
                    Shape::Saw => &[jump(0.5, -2.0)],
                    Shape::Square => &[jump(0.0, 2.0), jump(io.input(WIDTH).frame(frame), -2.0)],
                    Shape::Triangle => &[kink(0.25, -8.0), kink(0.75, 8.0)],
                };
                let (patch, fall) = Restart { from, to, speed, lateness }.patch(simd, breaks, eased);
                let patched = &mut patches[frame..][..LANES];
                patch.mul_add(gain, Vector::from_slice(simd, patched)).store_slice(patched);
                if eased > 0.0 {
                    state.declick.jump(fall * eased * gain);
                    // The easing too begins between frames.
                    state.declick.apply(&mut [0.0], f64::from(lateness) * io.dt());
                }
            }
            state.declick.apply(&mut patches[frame..next.unwrap_or(BLOCK)], io.dt());
        }
        for (i, rewinds) in rewinds.as_chunks().0.iter().enumerate() {
            motion.rewind(i, Bits::load_array_ref(simd, rewinds));
        }
        motion.has_jumps = true;
        state.phase.rewind(rewinds[BLOCK - 1]);
        patches
    }
}
