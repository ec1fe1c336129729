//! Where a voice stands, for an editor that is connected. The renderer writes it only on request.

use std::sync::atomic::AtomicBool;

use super::{Gauge, MAX_SENDS, Mailbox};

/// In this order, what each look needs lies together. A reader that meets the writer may get some old numbers and some new.
#[derive(Default)]
#[repr(C)]
pub struct Reading {
    /// The play's parameters and the next two fields have been written.
    pub is_taken: AtomicBool,
    pub distance: Gauge,
    pub position: MaybePoint,
    /// The editor has been told that it is not heard.
    pub is_reported: AtomicBool,

    /// The rest have been written too, for a capture.
    pub is_full: AtomicBool,
    pub gain: Gauge,
    pub pan: Gauge,
    pub pitch: Gauge,
    pub occlusion: Gauge,
    pub velocity: MaybePoint,
    pub facing: MaybePoint,
    /// The index of a bus, and a gain.
    pub sends: [Mailbox<2>; MAX_SENDS],
    pub is_paused: AtomicBool,
    /// It goes on until the game ends it, or until its recording is over.
    pub is_held: AtomicBool,
    pub has_own_bus: AtomicBool,
    pub has_own_distance: AtomicBool,
}

/// A position or a direction, or none. No real one has a NaN.
#[derive(Default)]
pub struct MaybePoint(Mailbox<3>);

impl MaybePoint {
    pub fn set(&self, point: Option<[f32; 3]>) {
        self.0.post(point.unwrap_or([f32::NAN; 3]));
    }

    pub fn get(&self) -> Option<[f32; 3]> {
        Some(self.0.latest()).filter(|point| !point.iter().any(|part| part.is_nan()))
    }
}
