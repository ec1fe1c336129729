//! The audio thread's side. Nothing here allocates, frees, locks or waits, apart from the
//! constructors, which run on the thread that loads.
//!
//! The engine renders fixed blocks. A voice has blocks of its own, counted from its first frame, and
//! is mixed at an offset into a bus's input, which overhangs by a block. So calls are taken a block ahead.

mod budget;
mod buses;
mod engine;
mod interleave;
mod limiter;
mod meter;
mod outbox;
mod pending;
mod ramp;
mod renderer;
mod schedule;
mod space;
mod tempo_clock;
mod timing;
mod update;
mod voices;

pub(crate) use buses::{BusInputs, MixerGraph};
pub(crate) use engine::Engine;
pub(crate) use limiter::Limiter;
pub(crate) use outbox::Outbox;
pub(crate) use ramp::Line;
pub(crate) use renderer::BlockReader;
pub use renderer::{Renderer, Sample};
pub(crate) use space::{Bearing, Occlusion, distance_gain, nearness};
pub(crate) use timing::Timing;

pub(crate) use update::{NewVoice, Update};
pub(crate) use voices::{ActiveVoice, Context, CueTable, PlayState, Pool, PoolLists};

use patchcue_nodes::{BLOCK, Block};

/// The length of a block on the clock.
const FRAMES: u64 = BLOCK as u64;

/// One block of left and right.
pub(crate) type Stereo = [Block; 2];

/// The most pairs of channels that a bus has: the front, the centre, the back and the sides. The centre is
/// a pair until the output, so that one stereo effect serves for any.
const PAIRS: usize = 4;
const CENTRE: usize = 1;

/// Pushes, unless that would allocate.
fn push_within<T>(list: &mut Vec<T>, item: T) -> bool {
    let has_room = list.len() < list.capacity();
    if has_room {
        list.push(item);
    }
    has_room
}
