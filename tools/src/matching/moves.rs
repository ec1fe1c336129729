//! The ways in which the numbers of any patch may be moved, alone and together.

use std::collections::HashSet;

use indexmap::IndexMap;
use patchcue_graph::Patch;
use patchcue_nodes::{Flow, Form, Unit};

use super::number::Number;
use super::spans::Room;
use crate::edit::mutate::is_mutable;
use crate::edit::{NodeCatalog, NodeInput, Slot};

const FURTHEST_OCTAVES: f32 = 5.0;
/// No one level rises further, or a shaper that holds the output down would be driven ever harder.
const MOST_GAIN_OCTAVES: f32 = 2.0;
/// These place a sound or say where a control is read. A recording in mono tells nothing of them.
const LEFT_ALONE: [&str; 9] =
    ["pan", "spread", "width", "phase", "from_min", "from_max", "x", "variation", "sensitivity"];

/// The numbers of a patch that are free to move.
pub struct Numbers<'a> {
    patch: &'a Patch,
    catalog: &'a NodeCatalog,
    numbers: Vec<Number>,
    /// How many octaves each can move down and up.
    reaches: Vec<[f32; 2]>,
    rooms: Vec<Room>,
}

/// Some numbers that move by the same amount, by their indices.
pub struct Move {
    pub numbers: Vec<usize>,
    /// It may be a pitch, whose best value can lie in a narrow dip far away.
    pub is_pitch: bool,
    /// It may be a level.
    pub is_level: bool,
}

impl<'a> Numbers<'a> {
    pub fn new(patch: &'a Patch, catalog: &'a NodeCatalog, locks: &HashSet<Slot>) -> Self {
        let is_locked = |slot: &Slot| {
            locks.iter().any(|lock| {
                lock.node == slot.node && lock.field == slot.field && slot.steps.starts_with(&lock.steps)
            })
        };
        let all = catalog.all_inputs(patch);
        let is_numeric = |input: &&NodeInput| matches!(input.field.form, Form::Signal | Form::Number);
        let free = Vec::from_iter(all.iter().filter(is_numeric).filter(|input| {
            is_mutable(input) && !LEFT_ALONE.contains(&input.field.name) && !is_locked(&input.slot)
        }));
        let numbers = free.iter().filter_map(|input| Number::of(patch, input, &free, &all));
        let numbers = numbers.filter(|number| number.can_move(patch)).collect();
        let rooms = all.iter().filter(is_numeric).filter_map(|input| Room::of(patch, input)).collect();
        let mut this = Self { patch, catalog, numbers, reaches: Vec::new(), rooms };
        for index in 0..this.numbers.len() {
            let whole = [-1.0, 1.0].map(|way| this.reach(&this.numbers[index], way));
            this.reaches.push(this.numbers[index].reach_from(patch, whole));
        }
        this
    }

    /// How far a number can move one way by itself, before some input is out of room.
    fn reach(&self, number: &Number, way: f32) -> f32 {
        if number.is_plain(self.patch) {
            return way * FURTHEST_OCTAVES;
        }
        let mut moved = self.patch.clone();
        let mut reach = 0.0;
        for halvings in 1..=10 {
            let further = reach + way * FURTHEST_OCTAVES * 0.5_f32.powi(halvings);
            number.write(self.patch, further, &mut moved, &self.catalog.registry);
            if self.has_room(&moved) {
                reach = further;
            }
        }
        reach
    }

    /// Whether parameters and chance can still move each input of a patch that [`at`](Self::at) gave.
    pub fn has_room(&self, moved: &Patch) -> bool {
        self.rooms.iter().all(|room| room.is_kept_by(moved))
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// The id of the node that has a number.
    pub fn node(&self, number: usize) -> &str {
        &self.numbers[number].input.slot.node
    }

    /// `offsets` after a move of so many octaves, or of as many as each number can make.
    pub fn after(&self, offsets: &[f32], one: &Move, octaves: f32) -> Vec<f32> {
        let mut offsets = offsets.to_vec();
        for &number in &one.numbers {
            let [down, up] = self.reaches[number];
            let up = if one.is_level { up.min(MOST_GAIN_OCTAVES) } else { up };
            offsets[number] = (offsets[number] + octaves).clamp(down, up);
        }
        offsets
    }

    /// The patch with each number moved by its offset, in octaves.
    pub fn at(&self, offsets: &[f32]) -> Patch {
        let mut patch = self.patch.clone();
        for (number, &offset) in self.numbers.iter().zip(offsets).filter(|(_, offset)| **offset != 0.0) {
            number.write(self.patch, offset, &mut patch, &self.catalog.registry);
        }
        patch
    }

    /// The widest moves first: all pitches, times or levels, then a node's list, then each number.
    pub fn moves(&self) -> Vec<Move> {
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        let mut group = |name: &dyn Fn(&NodeInput) -> Option<String>| {
            for (index, number) in self.numbers.iter().enumerate() {
                if let Some(name) = name(&number.input) {
                    groups.entry(name).or_default().push(index);
                }
            }
        };
        group(&|input| {
            matches!(input.field.unit, Unit::Hertz | Unit::Seconds).then(|| format!("{:?}", input.field.unit))
        });
        group(&|input| (input.field.flow == Flow::Level).then(|| "levels".into()));
        group(&|input| {
            let name = match input.field.name {
                "start" | "to" => "ends",
                name if !input.slot.steps.is_empty() => name,
                _ => return None,
            };
            Some(format!("{}.{name}", input.slot.node))
        });
        group(&|input| input.slot.steps.is_empty().then(|| format!("{:?}", input.slot)));
        group(&|input| (!input.slot.steps.is_empty()).then(|| format!("{:?}", input.slot)));
        let mut seen = HashSet::new();
        let describe = |numbers: Vec<usize>| {
            let NodeInput { field, slot, .. } = &self.numbers[numbers[0]].input;
            let is_one_of_list = numbers.len() == 1 && !slot.steps.is_empty();
            Move {
                is_pitch: matches!(field.unit, Unit::Hertz | Unit::Semitones) || field.name == "to_min",
                is_level: (matches!(field.unit, Unit::Gain | Unit::Decibels)
                    && field.name != "boost"
                    && !is_one_of_list)
                    || (matches!(field.name, "start" | "to")
                        && field.unit == Unit::None
                        && (numbers.len() > 1 || !is_one_of_list)),
                numbers,
            }
        };
        groups.into_values().filter(|numbers| seen.insert(numbers.clone())).map(describe).collect()
    }
}
