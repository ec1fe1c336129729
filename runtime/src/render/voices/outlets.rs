//! The last stage of a voice that does more than go straight to one bus: its direction, its sends, and a
//! change of bus. All of these move once a block.

use fearless_simd::dispatch;

use super::{ActiveVoice, Context};
use crate::Speakers;
use crate::link::MAX_SENDS;
use crate::render::space::Panner;
use crate::render::{CENTRE, FRAMES};

/// The share of its way that a send's gain makes up in a block, and the distance from which it is there.
const SEND_TRACKING: f32 = 0.35;
const ARRIVED: f32 = 1e-4;

#[derive(Clone, Copy, Default)]
struct Send {
    bus: usize,
    /// What it should be, before the volumes of the voice's own buses.
    target: f32,
    /// What it was at the end of the last block, after those.
    gain: f32,
}

impl Send {
    fn is_in_use(&self) -> bool {
        self.target > 0.0 || self.gain > 0.0
    }
}

#[derive(Clone, Copy)]
pub struct Outlets {
    pub panner: Panner,
    /// The game's, and then two for the mixer's send by distance, so that one can fade out as another comes in.
    sends: [Send; MAX_SENDS + 2],
    /// The bus that the next block crosses over from.
    pub last_bus: Option<usize>,
    /// The frame after the last block that it added. After a gap there is nothing to glide from.
    sounded_until: Option<u64>,
}

impl Outlets {
    pub fn new() -> Self {
        Self { panner: Panner::PLAIN, sends: Default::default(), last_bus: None, sounded_until: None }
    }

    pub fn set_send(&mut self, bus: usize, gain: f32) {
        aim_send(&mut self.sends[..MAX_SENDS], bus, gain);
    }

    /// The bus and gain of each of the game's sends.
    #[cfg(feature = "link")]
    pub fn sends(&self) -> [(usize, f32); MAX_SENDS] {
        std::array::from_fn(|at| (self.sends[at].bus, self.sends[at].target))
    }

    pub fn set_distance_send(&mut self, send: Option<(usize, f32)>) {
        let sends = &mut self.sends[MAX_SENDS..];
        sends.iter_mut().for_each(|send| send.target = 0.0);
        if let Some((bus, gain)) = send {
            aim_send(sends, bus, gain);
        }
    }
}

fn aim_send(sends: &mut [Send], bus: usize, target: f32) {
    if let Some(send) = sends.iter_mut().find(|send| send.bus == bus && send.is_in_use()) {
        send.target = target;
    } else if let Some(quietest) = sends.iter_mut().min_by_key(|send| send.target.max(send.gain).to_bits())
        && target > 0.0
    {
        *quietest = Send { bus, target, gain: 0.0 };
    }
}

impl ActiveVoice {
    pub(super) fn is_panned(&self, context: &Context) -> bool {
        self.play.emitter.is_some() && context.bus_inputs.speakers != Speakers::Stereo
    }

    /// Notes whether it needs this stage, after a change.
    pub(super) fn review_outlets(&mut self, context: &Context) {
        let outlets = &mut self.outlets;
        if !self.play.uses_outlets {
            outlets.sounded_until = self.play.has_begun.then_some(self.play.position);
        }
        let has_more_buses = outlets.last_bus.is_some() || outlets.sends.iter().any(Send::is_in_use);
        self.play.uses_outlets = has_more_buses || self.is_panned(context);
    }

    /// Adds the context's `levelled` block to all its buses.
    #[inline(never)]
    pub(super) fn distribute(&mut self, context: &mut Context) {
        let is_panned = self.is_panned(context);
        let Context { levelled, bus_inputs, .. } = context;
        let offset = self.play.position.saturating_sub(context.now).min(FRAMES) as usize;
        let bus = self.play.bus;
        let outlets = &mut self.outlets;
        let position = self.play.position;
        let sounded_until = outlets.sounded_until.replace(position + FRAMES);
        let has_sounded = sounded_until == Some(position);
        if sounded_until.is_some() && !has_sounded {
            outlets.panner.arrive();
        }
        let last_bus = outlets.last_bus.take();
        let direct = [(bus, [f32::from(last_bus.is_none()), 1.0])]
            .into_iter()
            .chain(last_bus.map(|last| (last, [1.0, 0.0])));
        outlets.panner.advance(position);
        dispatch!(context.level, simd => {
            for (bus, levels) in direct {
                if is_panned {
                    outlets.panner.add(simd, levelled, bus_inputs, (bus, offset), levels);
                    continue;
                }
                for (side, block) in levelled.iter().enumerate() {
                    bus_inputs.add(simd, block, [bus, 0, side, offset], levels);
                }
            }
            // A send has no direction, so it goes to all speakers but the centre.
            let pairs = bus_inputs.speakers.pairs();
            let share = ((pairs - 1).max(1) as f32).sqrt().recip();
            for send in outlets.sends.iter_mut().filter(|send| send.is_in_use()) {
                let target = send.target * bus_inputs.gain_short_of(bus, send.bus);
                let from = if has_sounded { send.gain } else { target };
                send.gain = if (target - from).abs() < ARRIVED { target } else { from + (target - from) * SEND_TRACKING };
                for pair in (0..pairs).filter(|&pair| pair != CENTRE) {
                    for (side, block) in levelled.iter().enumerate() {
                        bus_inputs.add(simd, block, [send.bus, pair, side, offset], [from * share, send.gain * share]);
                    }
                }
            }
        });
        if !is_panned {
            self.review_outlets(context);
        }
    }
}
