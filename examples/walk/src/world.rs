//! The place and the walker, seen from above. Distances are in metres, and y runs down the screen.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

pub const SIZE: Vec2 = vec2(40.0, 24.0);
pub const CAVE: Rect = Rect { min: pos2(27.0, 3.0), max: pos2(39.0, 21.0) };
pub const WALKER_RADIUS: f32 = 0.4;

/// Metres from the cave's mouth to where its echo is whole.
const CAVE_BLEND: f32 = 5.0;
/// Metres a second.
const PACE: f32 = 4.0;
/// Radians a second.
const TURN_RATE: f32 = 2.5;
const STRIDE: f32 = 1.5;

/// Something that sounds from one place, and may face some way.
pub struct Source {
    pub name: &'static str,
    pub place: Pos2,
    pub facing: Option<Vec2>,
}

pub const RADIO: Source = Source { name: "radio", place: pos2(5.0, 12.0), facing: Some(Vec2::RIGHT) };
pub const GUIDE: Source = Source { name: "guide", place: pos2(19.0, 6.0), facing: Some(Vec2::DOWN) };
pub const FIRE: Source = Source { name: "fire", place: pos2(35.0, 16.0), facing: None };

pub struct Wall {
    pub area: Rect,
    /// How much of a sound it stops, from 0 to 1.
    pub thickness: f32,
}

const fn wall(min: Pos2, max: Pos2, thickness: f32) -> Wall {
    Wall { area: Rect { min, max }, thickness }
}

pub const WALLS: [Wall; 9] = [
    // The house, with its door to the south-east.
    wall(pos2(2.0, 7.0), pos2(11.0, 7.3), 0.7),
    wall(pos2(2.0, 7.0), pos2(2.3, 18.0), 0.7),
    wall(pos2(2.0, 17.7), pos2(11.0, 18.0), 0.7),
    wall(pos2(10.7, 7.0), pos2(11.0, 14.5), 0.7),
    // The cave, with its mouth to the west.
    wall(pos2(27.0, 2.0), pos2(40.0, 3.0), 1.0),
    wall(pos2(39.0, 2.0), pos2(40.0, 22.0), 1.0),
    wall(pos2(27.0, 21.0), pos2(40.0, 22.0), 1.0),
    wall(pos2(26.0, 2.0), pos2(27.0, 10.0), 1.0),
    wall(pos2(26.0, 14.0), pos2(27.0, 22.0), 1.0),
];

pub enum Happening {
    Stepped,
    Clapped,
    FoundGem,
}

/// What the player holds down. `forward` and `turn` run from -1 to 1.
#[derive(Default)]
pub struct Controls {
    pub forward: f32,
    pub turn: f32,
    pub claps: bool,
}

pub struct World {
    pub walker: Pos2,
    /// In radians, clockwise from the east.
    pub heading: f32,
    pub gems: Vec<Pos2>,
    pub is_paused: bool,
    /// Metres since the last footstep.
    stride: f32,
}

impl World {
    pub fn new() -> Self {
        let gems = vec![pos2(22.0, 12.0), pos2(14.0, 19.0), pos2(4.0, 9.0), pos2(36.0, 6.0)];
        Self { walker: pos2(19.0, 12.0), heading: 0.0, gems, is_paused: false, stride: 0.0 }
    }

    pub fn advance(&mut self, controls: &Controls, seconds: f32) -> Vec<Happening> {
        let mut happenings = Vec::new();
        if self.is_paused {
            return happenings;
        }
        self.heading += controls.turn * TURN_RATE * seconds;
        let step = Vec2::angled(self.heading) * controls.forward * PACE * seconds;
        // One axis at a time, so that the walker slides along a wall.
        let before = self.walker;
        self.try_step(vec2(step.x, 0.0));
        self.try_step(vec2(0.0, step.y));
        self.stride += before.distance(self.walker);
        if self.stride > STRIDE {
            self.stride = 0.0;
            happenings.push(Happening::Stepped);
        }
        if controls.claps {
            happenings.push(Happening::Clapped);
        }
        let found = self.gems.extract_if(.., |gem| gem.distance(self.walker) < 1.0);
        happenings.extend(found.map(|_| Happening::FoundGem));
        happenings
    }

    fn try_step(&mut self, step: Vec2) {
        let place = (self.walker + step).clamp(Pos2::ZERO, SIZE.to_pos2());
        if WALLS.iter().all(|wall| wall.area.distance_to_pos(place) > WALKER_RADIUS) {
            self.walker = place;
        }
    }

    /// From 0 outside the cave to 1 well within it.
    pub fn cave_depth(&self) -> f32 {
        match CAVE.contains(self.walker) {
            true => ((self.walker.x - CAVE.left()) / CAVE_BLEND).min(1.0),
            false => 0.0,
        }
    }

    /// How much stands between the walker and a place, from 0 to 1.
    pub fn occlusion(&self, place: Pos2) -> f32 {
        let crossed = WALLS.iter().filter(|wall| crosses(self.walker, place, wall.area));
        crossed.fold(0.0, |sum, wall| sum + wall.thickness).min(1.0)
    }
}

/// Whether the line between two places is ever within the area on both axes at once.
fn crosses(from: Pos2, to: Pos2, area: Rect) -> bool {
    let at_min = (area.min - from) / (to - from);
    let at_max = (area.max - from) / (to - from);
    let enters = at_min.min(at_max).max_elem().max(0.0);
    let leaves = at_min.max(at_max).min_elem().min(1.0);
    enters < leaves
}
