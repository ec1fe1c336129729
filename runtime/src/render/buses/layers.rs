//! The snapshots that are in force, and the value that they give a control together.

use crate::bank::{Control, SnapshotDesign};
use crate::link::{Key, MAX_BLENDS};
use crate::render::push_within;

/// They outlast reloads of the mixer.
pub struct Layers {
    /// Each with its weight, from the bottom up.
    weights: Vec<(Key, f32)>,
    /// The one that was last set, and that the next to be set replaces.
    pub exclusive: Key,
}

impl Layers {
    pub fn new() -> Self {
        Self { weights: Vec::with_capacity(MAX_BLENDS + 1), exclusive: Key::NONE }
    }

    /// A snapshot goes on top as it comes into force, and then keeps its place. Gives whether anything changes.
    pub fn weigh(&mut self, key: Key, weight: f32) -> bool {
        match self.weights.iter().position(|&(own, _)| own == key) {
            Some(at) if weight == 0.0 => self.weights.remove(at).1 > 0.0,
            Some(at) => std::mem::replace(&mut self.weights[at].1, weight) != weight,
            None => weight > 0.0 && key != Key::NONE && push_within(&mut self.weights, (key, weight)),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.weights.iter().map(|&(key, _)| key)
    }

    /// What a control of a bus is under all layers, from its value with none. A choice cannot be in between.
    pub fn value(
        &self,
        snapshots: &[SnapshotDesign],
        control: (usize, Control),
        base: f32,
        is_choice: bool,
    ) -> f32 {
        let set_by = |key: Key| {
            let settings = &snapshots.iter().find(|snapshot| snapshot.key == key)?.settings;
            let at = settings.binary_search_by_key(&control, |own| (own.bus, own.control));
            Some(settings[at.ok()?].value)
        };
        self.weights.iter().fold(base, |below, &(key, weight)| {
            let weight = if is_choice { f32::from(weight >= 0.5) } else { weight };
            set_by(key).map_or(below, |value| below * (1.0 - weight) + value * weight)
        })
    }
}
