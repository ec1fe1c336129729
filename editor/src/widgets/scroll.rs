//! Telling a wheel, which zooms, from a touchpad, which pans.
//!
//! macOS and Wayland give a touchpad's motion in points. Windows and X11 give it in a wheel's notches,
//! so there it shows only in not being a whole number of steps.

use egui::{Event, InputState, MouseWheelUnit, Vec2};

/// A fine wheel has this many steps to a notch.
const STEPS: f32 = 8.0;
/// A touchpad's stroke is over after a pause of this many seconds.
const PAUSE: f64 = 0.4;
const POINTS_A_NOTCH: f32 = 40.0;
const ZOOM_A_NOTCH: f32 = 1.15;

#[derive(Clone, Default)]
pub struct Scroll {
    /// Until then all scrolling is the touchpad's, even if it happens to be whole steps.
    stroke_ends: f64,
}

impl Scroll {
    /// This frame's factor of zoom, and its pan.
    pub fn read(&mut self, input: &InputState) -> (f32, Vec2) {
        let mut zoom = input.zoom_delta();
        let mut pan = Vec2::ZERO;
        for event in &input.events {
            match *event {
                // That is a pinch, and in `zoom_delta` already.
                Event::MouseWheel { modifiers, .. } if modifiers.command => {}
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => pan += delta,
                Event::MouseWheel { delta, .. } => {
                    if input.time < self.stroke_ends || !is_whole_steps(delta.x) || !is_whole_steps(delta.y) {
                        self.stroke_ends = input.time + PAUSE;
                        pan.y += delta.y * POINTS_A_NOTCH;
                    } else {
                        zoom *= ZOOM_A_NOTCH.powf(delta.y);
                    }
                    pan.x += delta.x * POINTS_A_NOTCH;
                }
                _ => {}
            }
        }
        (zoom, pan)
    }
}

fn is_whole_steps(notches: f32) -> bool {
    let steps = notches * STEPS;
    (steps - steps.round()).abs() < 0.001
}
