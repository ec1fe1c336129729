//! What the game is told of as it happens.

use std::sync::Arc;

use crate::link::{PlayLink, Tidings};
use crate::{Audio, Ending};

/// Something in the sound that a game may act on. `voice` is the [`id`](crate::Handle::id) of a play,
/// and `time` is on the audio clock.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields that they share are described once")]
pub enum Event {
    /// A play of `cue` is over.
    Ended { voice: u64, cue: Arc<str>, ending: Ending, time: f64 },
    /// The tempo clock has reached a beat of a bar. Both count from 0.
    Beat { bar: i64, beat: u32, time: f64 },
    /// A recording has reached one of its markers.
    Marker { voice: u64, name: Arc<str>, time: f64 },
    /// A patch's `Notify` node of this name has fired.
    Trigger { voice: u64, name: Arc<str>, velocity: f32, time: f64 },
}

impl Event {
    pub(super) fn of_play(link: &PlayLink, tidings: Tidings, time: f64) -> Option<Self> {
        let voice = link.serial;
        match tidings {
            Tidings::Marker(index) => {
                let marker = link.stream.as_ref()?.recording.info().markers.get(index)?;
                Some(Self::Marker { voice, name: marker.name.as_str().into(), time })
            }
            Tidings::Trigger(index, velocity) => {
                let name = link.cue.version.load().as_ref()?.plan.notifiers().get(index)?.1.clone();
                Some(Self::Trigger { voice, name, velocity, time })
            }
            Tidings::Starved => None,
        }
    }
}

impl Audio {
    /// Takes the events since the last call, oldest first. About the latest 4,096 are kept.
    pub fn events(&self) -> Vec<Event> {
        let sender = &self.0.sender;
        sender.pump();
        std::iter::from_fn(|| sender.events.pop()).take(sender.events.capacity()).collect()
    }
}
