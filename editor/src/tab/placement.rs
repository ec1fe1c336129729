//! Where a tab's sound is tried out, around a listener who stays in the middle and faces up the screen.

use egui::{Vec2, vec2};
use patchcue::Pose;
use patchcue_graph::Rolloff;

use super::Tab;

/// The longest that a fly-by takes, in seconds.
const LONGEST_PASS: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    /// Metres to the right and behind, as on the screen. A fly-by passes through here halfway.
    pub at: Vec2,
    /// Metres above the listener.
    pub height: f32,
    /// The way that it faces and flies, in degrees clockwise from ahead.
    pub heading: f32,
    /// It faces some way, so that its cone counts.
    pub is_directed: bool,
    pub occlusion: f32,
    pub flies: bool,
    /// In metres a second.
    pub speed: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            at: vec2(0.0, -5.0),
            height: 0.0,
            heading: 90.0,
            is_directed: false,
            occlusion: 0.0,
            flies: false,
            speed: 15.0,
        }
    }
}

impl Placement {
    /// Its heading on the screen, of unit length.
    pub fn way(&self) -> Vec2 {
        let (sine, cosine) = self.heading.to_radians().sin_cos();
        vec2(sine, -cosine)
    }

    /// As it is some seconds after the middle of its fly-by.
    pub fn after(mut self, seconds: f32) -> Self {
        if self.flies {
            self.at += self.way() * self.speed * seconds;
        }
        self
    }

    pub fn position(&self) -> [f32; 3] {
        [self.at.x, self.height, self.at.y]
    }

    pub fn distance(&self) -> f32 {
        self.at.length().hypot(self.height)
    }

    /// The same in the same direction, at another distance.
    pub fn at_distance(mut self, metres: f32) -> Self {
        match self.distance() {
            0.0 => self.at = vec2(0.0, -metres),
            now => {
                self.at *= metres / now;
                self.height *= metres / now;
            }
        }
        self
    }

    pub fn facing(&self) -> [f32; 3] {
        self.along(f32::from(self.is_directed))
    }

    /// One that is dragged has none, so that the mouse does not bend its pitch.
    pub fn velocity(&self) -> [f32; 3] {
        self.along(if self.flies { self.speed } else { 0.0 })
    }

    fn along(&self, length: f32) -> [f32; 3] {
        let way = self.way() * length;
        [way.x, 0.0, way.y]
    }

    /// What is left of its level, as the runtime works that out.
    pub fn gain(&self, rolloff: &Rolloff) -> f32 {
        Pose::default().gain_of(self.position(), self.facing(), self.occlusion, rolloff)
    }
}

impl Tab {
    /// Where its plays are, while the space page is in front.
    pub fn placement(&self) -> Option<Placement> {
        self.is_placed.then_some(self.history.aside().placement)
    }

    /// How long a fly-by takes. A one-shot is nearest when it is half over.
    pub fn pass_seconds(&self) -> f32 {
        let one_shot = self.pictures.scope.as_ref().filter(|scope| !scope.is_held);
        one_shot.map_or(LONGEST_PASS, |scope| scope.seconds.clamp(0.2, LONGEST_PASS))
    }

    /// That of what is played, which for a subpatch is the patch around it.
    pub fn rolloff(&self) -> Rolloff {
        match self.context.outer.as_ref().map(|outer| &*outer.file.document) {
            Some(patchcue_graph::Document::Patch(outer)) => outer.rolloff,
            _ => self.patch.rolloff,
        }
    }

    pub fn place(&mut self, label: &str, placement: Placement) {
        let trial = super::Trial { placement, ..self.history.aside().clone() };
        self.history.record_aside(label, trial);
        self.repaint();
    }
}
