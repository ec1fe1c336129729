//! Finds the lone steps of a control as it streams by. A control that keeps stepping, as a square wave
//! or noise does, is a sound in itself, and has none.

use patchcue_nodes::BLOCK;

use crate::analysis::peak;

/// About how many values a second are kept. A change within two of them is a step.
const CELLS_PER_SECOND: u32 = 3000;
/// How many values on each side must be calm: 25 ms, the period of the lowest tone.
const REACH: usize = 75;
/// How many times a step must exceed any change within reach.
const PROMINENCE: f32 = 4.0;
/// The least step, as a share of the larger value.
const LEAST: f32 = 0.02;
/// A level that quadruples within 3 ms is an attack, and so is one that rises and at once decays.
const ATTACK: f32 = 0.25;
const ATTACK_REACH: usize = 9;
const STRUCK: f32 = 0.9;
const MAX_KEPT: usize = 24;
const BATCH: usize = 2048;

#[derive(Clone, Copy)]
pub struct Step {
    pub frame: u64,
    pub from: f32,
    pub to: f32,
}

pub struct Steps {
    pub values: Vec<f32>,
    /// The frames that each value stands for.
    pub cell: usize,
    /// How many values went before those that are kept.
    dropped: usize,
    is_gain: bool,
    found: Vec<Step>,
}

impl Step {
    /// Its size, as a share of the larger value.
    pub fn share(&self) -> f32 {
        (self.to - self.from).abs() / self.to.abs().max(self.from.abs())
    }

    /// Whether a step in a gain is an attack, or the edge of a wave as in ring modulation, given the
    /// values just before it and the one at the end of its reach.
    fn is_meant(&self, earlier: &[f32], later: f32) -> bool {
        let (from, to) = (self.from.abs(), self.to.abs());
        let is_from_quiet = earlier.iter().any(|value| value.is_nan() || value.abs() < ATTACK * to);
        let is_strike = later.abs() < STRUCK * to;
        to > from && (is_from_quiet || is_strike) || self.from * self.to < 0.0 && self.share() > 1.2
    }
}

impl Steps {
    pub fn new(rate: u32, is_gain: bool) -> Self {
        let cell = ((rate / CELLS_PER_SECOND) as usize).next_power_of_two().min(BLOCK);
        Self { values: vec![f32::NAN; REACH], cell, dropped: 0, is_gain, found: Vec::new() }
    }

    /// Looks through the values so far, once there are enough to be worth it.
    pub fn catch_up(&mut self) {
        if self.values.len() >= BATCH {
            self.scan();
        }
    }

    pub fn finish(mut self) -> Vec<Step> {
        let last = self.values.last().copied().unwrap_or(f32::NAN);
        self.values.extend([last; REACH + 3]);
        self.scan();
        self.found
    }

    fn scan(&mut self) {
        let values = &self.values;
        // `max` turns NaN into 0.
        let changes: Vec<f32> =
            values.iter().zip(&values[2..]).map(|(a, b)| (b - a).abs().max(0.0)).collect();
        let end = changes.len().saturating_sub(REACH).max(REACH);
        for at in REACH..end {
            let change = changes[at];
            let is_lone = |others: &[f32]| PROMINENCE * peak(others) < change;
            if change <= PROMINENCE * changes[at - 3].max(changes[at + 3])
                || change < changes[at + 1]
                || change <= changes[at - 1]
            {
                continue;
            }
            let frame = ((self.dropped + at + 1 - REACH) * self.cell) as u64;
            let known = |index: usize, instead: usize| {
                if values[index].is_nan() { values[instead] } else { values[index] }
            };
            let step = Step { frame, from: known(at - 1, at), to: known(at + 3, at + 2) };
            if step.share() > LEAST
                && !(self.is_gain && step.is_meant(&values[at - ATTACK_REACH..at], values[at + REACH]))
                && is_lone(&changes[at - REACH..at - 2])
                && is_lone(&changes[at + 3..at + REACH])
                && self.found.len() < MAX_KEPT
            {
                self.found.push(step);
            }
        }
        self.values.drain(..end - REACH);
        self.dropped += end - REACH;
    }
}
