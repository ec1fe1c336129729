use fearless_simd::prelude::*;

use super::{BLOCK, Block, Life, Port, Signal, VECTORS, VectorSet};
use crate::dsp::{Random, Ticks, apart};
use crate::host::{Inputs, Lives, Moment, Pace, StepLayout, Wire};

/// A node's inputs and outputs for one block.
pub struct Io<'a> {
    inputs: Inputs<'a>,
    outputs: &'a mut [Wire],
    spares: &'a mut [Wire],
    memory: &'a mut [f32],
    moment: &'a Moment,
    layout: &'a StepLayout,
}

/// More would ask for tails below the level at which feedback is flushed to zero.
const MOST_LATER_GAIN: f32 = 1e6;

impl<'a> Io<'a> {
    #[inline(always)]
    pub(crate) fn new(
        inputs: Inputs<'a>,
        outputs: &'a mut [Wire],
        spares: &'a mut [Wire],
        memory: &'a mut [f32],
        moment: &'a Moment,
        layout: &'a StepLayout,
    ) -> Self {
        Self { inputs, outputs, spares, memory, moment, layout }
    }

    /// Renders a rare path [`apart`]. It gets a copy, so that this one can stay in registers.
    #[inline(always)]
    pub(crate) fn apart<S: Simd, R>(&mut self, simd: S, work: impl FnOnce(&mut Io) -> R) -> R {
        let mut io = Io { outputs: self.outputs, spares: self.spares, memory: self.memory, ..*self };
        apart(
            simd,
            #[inline(always)]
            || work(&mut io),
        )
    }

    /// One input.
    #[inline(always)]
    pub fn input(&self, port: impl Into<Port>) -> Signal<'a> {
        let Port { index, min, max, is_level } = port.into();
        self.inputs.signal(index, min, max, is_level)
    }

    /// Seconds from one frame to the next. It includes the play's pitch and Doppler shift, so it
    /// can change from block to block; while a voice is virtual it is many times longer.
    #[inline(always)]
    pub fn dt(&self) -> f64 {
        self.moment.dt
    }

    /// Seconds in this block.
    #[inline(always)]
    pub fn block_seconds(&self) -> f32 {
        (self.moment.dt * BLOCK as f64) as f32
    }

    /// Whether this is the node's first block.
    #[inline(always)]
    pub fn is_first_block(&self) -> bool {
        self.inputs.is_first_block
    }

    /// Whether anyone will hear what the node renders. If not, its [level](crate::Field::level) reads as zero.
    #[inline(always)]
    pub(crate) fn is_heard(&self) -> bool {
        !self.inputs.is_unheard
    }

    #[inline(always)]
    pub(crate) fn pace(&self) -> Pace {
        self.moment.pace
    }

    /// How many blocks this one stands for, if the voice is leaping.
    #[inline(always)]
    pub(crate) fn leap(&self) -> Option<usize> {
        if let Pace::Leap(blocks) = self.moment.pace { Some(blocks.into()) } else { None }
    }

    /// How much louder later nodes and the host may make this node's output; at least 1. A tail is
    /// over when its level times this is within [`SILENCE`](crate::SILENCE).
    #[inline(always)]
    pub fn later_gain(&self) -> f32 {
        self.later_gain_of(1.0)
    }

    /// [`later_gain`](Self::later_gain) of something that the node itself multiplies by `scale`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn later_gain_of(&self, scale: f32) -> f32 {
        (self.layout.later_gain * self.moment.host_gain * scale).clamp(1.0, MOST_LATER_GAIN)
    }

    /// The frame from which the voice is released: 0 in the blocks after the one it happened in.
    #[inline(always)]
    pub fn released_from(&self) -> Option<usize> {
        self.moment.released_from
    }

    /// This node's random values for this play.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn random(&self) -> Random {
        self.moment.random.fork(self.inputs.seed_key)
    }

    /// The play's first pick among one or more `choices`. Unseeded plays avoid that of the `avoid`
    /// plays before them. `draw` takes a value from 0 to 1 out of the node's random values.
    pub fn first_pick(&self, choices: usize, avoid: usize, draw: fn(Random) -> f32) -> usize {
        self.moment.seed.first_pick(self.inputs.seed_key, choices, avoid, draw)
    }

    /// The exact times of a trigger's firings in this block, if it comes straight from a clock.
    #[inline(always)]
    pub(crate) fn ticks(&self, trigger: impl Into<Port>) -> Option<&'a Ticks> {
        self.inputs.ticks(trigger.into())
    }

    /// Gives a trigger output the exact times of its firings. Call it after writing.
    #[inline(always)]
    pub(crate) fn set_ticks(&mut self, channel: usize, ticks: &Ticks) {
        self.outputs[channel].set_ticks(ticks);
    }

    /// Takes the voice's [`Kernel::memory`](crate::Kernel::memory), which is zero when a play
    /// starts. A second call in one block gives an empty slice.
    #[inline(always)]
    pub fn memory(&mut self) -> &'a mut [f32] {
        std::mem::take(&mut self.memory)
    }

    /// Blocks to work in, which hold anything. One on the stack would have to be cleared first.
    ///
    /// # Panics
    /// If the kernel takes more than its [`SPARE_BLOCKS`](crate::Kernel::SPARE_BLOCKS) in all.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn spares<const N: usize>(&mut self) -> [&'a mut Block; N] {
        let (taken, rest) = std::mem::take(&mut self.spares).split_at_mut(N);
        self.spares = rest;
        taken.as_chunks_mut::<N>().0[0].each_mut().map(Wire::as_spare)
    }

    /// The block of an output channel. The kernel must write every frame.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn output(&mut self, channel: usize) -> &mut Block {
        self.outputs[channel].moving()
    }

    /// The blocks of the first two output channels.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn stereo_output(&mut self) -> [&mut Block; 2] {
        let (left, right) = self.outputs.split_at_mut(1);
        [left[0].moving(), right[0].moving()]
    }

    /// Says that an output channel curves in these vectors alone, and is a straight line in each of the rest.
    /// Call it after writing.
    #[inline(always)]
    pub(crate) fn set_curves(&mut self, channel: usize, curves: VectorSet) {
        self.outputs[channel].set_curves(curves);
    }

    /// Gives an output channel one value for the whole block, which is cheaper for what reads it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn set_steady(&mut self, channel: usize, value: f32) {
        self.outputs[channel].set_steady(value);
    }

    /// Writes `block` times `gain` to an output channel, which is steady if `gain` is zero.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn set_scaled<S: Simd>(&mut self, simd: S, channel: usize, block: &Block, gain: Signal) {
        if gain.is_zero() {
            return self.set_steady(channel, 0.0);
        }
        let out = self.output(channel);
        for i in 0..VECTORS {
            out.set(i, block.vector(simd, i) * gain.vector(simd, i));
        }
    }

    /// Gives an output channel a value that will never change.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn set_settled(&mut self, channel: usize, value: f32) {
        self.outputs[channel].set_settled(value);
    }

    /// Says that an output channel will come to rest at a value other than zero. What maps that to zero
    /// is then a one-shot. Call it after writing.
    #[inline(always)]
    pub fn set_rest(&mut self, channel: usize, rest: f32) {
        self.outputs[channel].set_rest(rest);
    }

    /// Gives one output channel a shorter life than the kernel returns. Call it after writing.
    #[inline(always)]
    pub fn limit_life(&mut self, channel: usize, life: Life) {
        self.outputs[channel].limit_life(life);
    }

    /// Makes every output steady at zero.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn silence(&mut self) {
        for wire in self.outputs.iter_mut() {
            wire.set_steady(0.0);
        }
    }

    /// Writes the frames of a signal to an output channel.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn pass_on<S: Simd>(&mut self, simd: S, channel: usize, signal: Signal) {
        let out = self.output(channel);
        for i in 0..VECTORS {
            out.set(i, signal.vector(simd, i));
        }
        self.set_curves(channel, signal.curves);
    }

    /// Passes inputs on to the first output channels, each with its own life.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn forward<S: Simd, const N: usize>(&mut self, simd: S, ports: [Port; N]) -> Life {
        for (channel, port) in ports.into_iter().enumerate() {
            let input = self.input(port);
            match input.steady() {
                Some(value) if input.is_settled => self.set_settled(channel, value),
                Some(value) => self.set_steady(channel, value),
                None => self.pass_on(simd, channel, input),
            }
            self.limit_life(channel, input.life);
        }
        Life::Endless
    }

    #[inline(always)]
    pub(crate) fn conclude(&mut self, life: Life) -> Lives {
        Lives::conclude(self.outputs, life)
    }
}
