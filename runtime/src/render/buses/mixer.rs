use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::prelude::*;

use super::channel::Channel;
use super::layers::Layers;
use crate::bank::{BusDesign, Control, DistanceSend, MixerDesign, SnapshotDesign};
use crate::link::{Garbage, Key, KeyedValue};
use crate::render::voices::Context;
use crate::render::{FRAMES, Stereo};
use crate::{Level, Speakers};

/// 120 dB. A chain of gains could otherwise overflow.
const MOST_GAIN: f32 = 1e6;

/// A tree of buses, as one version of `mixer.ron` has it.
pub struct MixerGraph {
    /// Each comes before all that it feeds, so the master is last.
    channels: Vec<Channel>,
    /// The place of each bus among them.
    places: Vec<usize>,
    /// A bit for each channel that has something to do.
    awake: Vec<u64>,
    snapshots: Vec<SnapshotDesign>,
    /// The ducks that this block presses.
    pressed: Vec<(usize, usize)>,
}

impl MixerGraph {
    /// A mixer for all `buses`, by index. Those that `design` does not name feed the master.
    pub fn new<'a>(
        design: &MixerDesign,
        buses: impl Iterator<Item = &'a String>,
        speakers: Speakers,
        level: Level,
    ) -> Self {
        let named: Vec<_> = buses.map(|name| design.buses.get_index_of(name)).collect();
        let unnamed = named.iter().filter(|place| place.is_none()).count();
        let plain = BusDesign { parent: Some(design.buses.len() - 1), ..BusDesign::default() };
        let mut next_unnamed = 0..;
        let places: Vec<usize> = named
            .iter()
            .filter_map(|place| place.map(|at| at + unnamed).or_else(|| next_unnamed.next()))
            .collect();

        let mut by_place: Vec<usize> = (0..places.len()).collect();
        by_place.sort_unstable_by_key(|&bus| places[bus]);
        let channel = |bus: usize| {
            Channel::new(named[bus].map_or(&plain, |at| &design.buses[at]), bus, speakers.pairs(), level)
        };
        let mut channels: Vec<Channel> = by_place.into_iter().map(channel).collect();
        let mut ducks = 0;
        for at in 0..channels.len() {
            let Channel { parent, sends, distance_send, .. } = &mut channels[at];
            let sent_to =
                sends.iter_mut().map(|(to, _)| to).chain(distance_send.iter_mut().map(|send| &mut send.to));
            parent.iter_mut().chain(sent_to).for_each(|to| *to += unnamed);
            for duck in 0..channels[at].ducks.len() {
                let by = channels[at].ducks[duck].design.by + unnamed;
                channels[by].presses.push((at, duck));
                ducks += 1;
            }
        }
        let mut snapshots = design.snapshots.values().cloned().collect::<Vec<_>>();
        snapshots
            .iter_mut()
            .flat_map(|snapshot| &mut snapshot.settings)
            .for_each(|setting| setting.bus += unnamed);
        let awake = vec![0; channels.len().div_ceil(64)];
        Self { channels, places, awake, snapshots, pressed: Vec::with_capacity(ducks) }
    }

    #[inline(always)]
    fn wake(awake: &mut [u64], at: usize) {
        awake[at / 64] |= 1 << (at % 64);
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.awake.iter().all(|&bits| bits == 0)
    }

    /// Carries on from `old`, with the game's snapshots and globals in force.
    pub(super) fn adopt(&mut self, old: &mut Self, layers: &Layers, context: &Context) {
        for channel in &mut self.channels {
            for effect in &mut channel.effects {
                effect.take_globals(channel.bus, context);
            }
        }
        for key in layers.keys() {
            self.follow_snapshot(key, layers, None, context);
        }
        for (at, channel) in self.channels.iter_mut().enumerate() {
            if let Some(&place) = old.places.get(channel.bus) {
                channel.adopt(&mut old.channels[place]);
            }
            if !channel.effects.is_empty() || channel.meter > 0.0 {
                Self::wake(&mut self.awake, at);
            }
        }
    }

    /// The seconds that a snapshot takes to come and go.
    pub(super) fn time_of(&self, key: Key) -> Option<f32> {
        Some(self.snapshots.iter().find(|snapshot| snapshot.key == key)?.time)
    }

    /// Sends each control that a snapshot sets to where the layers now have it. A `glide` is a frame of this
    /// block and its seconds. With none, they jump.
    pub(super) fn follow_snapshot(
        &mut self,
        key: Key,
        layers: &Layers,
        glide: Option<(u64, f32)>,
        context: &Context,
    ) {
        let Some(snapshot) = self.snapshots.iter().find(|snapshot| snapshot.key == key) else { return };
        let now = context.now;
        let (frame, frames) =
            glide.map_or((now, 0), |(frame, seconds)| (frame, context.timing.smooth_frames(seconds)));
        for setting in &snapshot.settings {
            let channel = &mut self.channels[setting.bus];
            let value = |base, is_choice| {
                layers.value(&self.snapshots, (setting.bus, setting.control), base, is_choice)
            };
            match setting.control {
                Control::Gain => channel.gain.turn(now, frame, value(setting.otherwise, false), frames),
                Control::Send(send) => {
                    channel.sends[send].1.turn(now, frame, value(setting.otherwise, false), frames)
                }
                Control::Param(index) => {
                    for effect in &mut channel.effects {
                        let param = &effect.version.plan.params()[index];
                        let value = value(
                            effect.given(index).unwrap_or(setting.otherwise),
                            !param.choices.is_empty(),
                        );
                        match glide {
                            Some((_, seconds)) => {
                                effect.set(index, value, Some(seconds.max(param.smooth)), frame, context)
                            }
                            None => effect.set_at_once(index, value),
                        }
                    }
                    Self::wake(&mut self.awake, setting.bus);
                }
            }
        }
    }

    /// Sets the parameter that `key` names in each effect, under the snapshots that are in force.
    pub(super) fn set_global(
        &mut self,
        key: Key,
        amount: KeyedValue,
        frame: u64,
        layers: &Layers,
        context: &Context,
    ) {
        for (at, channel) in self.channels.iter_mut().enumerate() {
            for effect in &mut channel.effects {
                let Some((param, given)) = effect.take_global(key, amount, channel.bus, context) else {
                    continue;
                };
                let is_choice = !effect.version.plan.params()[param].choices.is_empty();
                let value = layers.value(&self.snapshots, (at, Control::Param(param)), given, is_choice);
                if frame == 0 {
                    effect.set_at_once(param, value);
                } else {
                    effect.set_unless_heading(param, value, frame, context);
                }
                Self::wake(&mut self.awake, at);
            }
        }
    }

    /// Tells the voices how the buses are joined, and what each sends by distance.
    pub(super) fn publish_routes(&self, Context { bus_inputs, .. }: &mut Context) {
        for channel in self.channels.iter().rev() {
            let parent = channel.parent.map(|parent| self.channels[parent].bus);
            let own =
                channel.distance_send.map(|send| DistanceSend { to: self.channels[send.to].bus, ..send });
            let send = own.or_else(|| bus_inputs.all[parent?].distance_send);
            let input = &mut bus_inputs.all[channel.bus];
            input.parent = parent;
            input.distance_send = send;
        }
    }

    /// Tells the voices each bus's gain, which their sends follow.
    pub(super) fn publish_levels(&self, Context { bus_inputs, now, .. }: &mut Context) {
        for channel in &self.channels {
            let input = &mut bus_inputs.all[channel.bus];
            input.level = channel.gain_at(*now + FRAMES) * input.fader.at(*now + FRAMES);
        }
    }

    /// Ends what rings in the effects of a bus, and of all that lie below it.
    pub(super) fn end_tails(&mut self, bus: usize, frame: u64, context: &Context) {
        for at in 0..self.channels.len() {
            let mut way_out = std::iter::successors(Some(at), |&at| self.channels[at].parent);
            let is_awake = self.awake[at / 64] & 1 << (at % 64) != 0;
            if is_awake && way_out.any(|at| self.channels[at].bus == bus) {
                self.channels[at].effects.iter_mut().for_each(|effect| effect.end_tail(frame, context));
            }
        }
    }

    /// Works out each bus's onward gain, and whether it can be heard.
    pub(super) fn spread_gains(&self, Context { bus_inputs, now, .. }: &mut Context) {
        for channel in self.channels.iter().rev() {
            let onward = |to: usize| bus_inputs.all[self.channels[to].bus].onward_gain;
            let sent: f32 = channel.sends.iter().map(|(to, fader)| fader.most(*now) * onward(*to)).sum();
            let routes = channel.parent.map_or(1.0, onward) + sent;
            let is_heard =
                |to: usize| !bus_inputs.all[self.channels[to].bus].control.is_silenced.load(Relaxed);
            let has_way_out = channel.parent.is_none_or(is_heard)
                || channel.sends.iter().any(|(to, fader)| fader.target() > 0.0 && is_heard(*to));
            let input = &mut bus_inputs.all[channel.bus];
            let is_silenced = !has_way_out || channel.gain.target() * input.fader.target() == 0.0;
            input.control.is_silenced.store(is_silenced, Relaxed);
            input.onward_gain = (channel.gain.most(*now) * input.fader.most(*now) * routes).min(MOST_GAIN);
        }
    }

    /// Holds every bus that is paused or lies below one that is.
    pub(super) fn spread_pauses(&self, Context { bus_inputs, outbox, .. }: &mut Context, frame: u64) {
        for channel in self.channels.iter().rev() {
            let is_parent_held =
                channel.parent.is_some_and(|parent| bus_inputs.all[self.channels[parent].bus].is_held);
            let input = &mut bus_inputs.all[channel.bus];
            if let Some(pause) = input.hold(input.is_paused || is_parent_held, frame) {
                outbox.tell(|| Garbage::Resumed(pause));
            }
        }
    }

    #[inline(always)]
    pub(super) fn render<S: Simd>(&mut self, simd: S, context: &Context, out: &mut [Stereo]) {
        out.fill(Stereo::default());
        for &at in context.bus_inputs.active.iter().filter_map(|&bus| self.places.get(bus)) {
            Self::wake(&mut self.awake, at);
        }
        for word in 0..self.awake.len() {
            let mut still_awake = 0;
            while self.awake[word] != 0 {
                let bit = self.awake[word].trailing_zeros();
                self.awake[word] &= !(1 << bit);
                still_awake |=
                    u64::from(self.render_channel(simd, word * 64 + bit as usize, context, out)) << bit;
            }
            self.awake[word] = still_awake;
        }
        // From the next block on, since the bus to be ducked may have had this one already.
        for (at, duck) in self.pressed.drain(..) {
            self.channels[at].ducks[duck].press(context.now + FRAMES, &context.timing);
        }
    }

    #[inline(always)]
    fn render_channel<S: Simd>(&mut self, simd: S, at: usize, context: &Context, out: &mut [Stereo]) -> bool {
        let (earlier, later) = self.channels.split_at_mut(at + 1);
        let channel = &mut earlier[at];
        let stays_awake = channel.render(simd, context);
        if channel.peak != 0.0 {
            let sends = channel.sends.iter().map(|(to, fader)| (*to, Some(fader)));
            for (to, fader) in channel.parent.map(|to| (to, None)).into_iter().chain(sends) {
                later[to - at - 1].receive(simd, &channel.sum, fader, context.now);
                Self::wake(&mut self.awake, to);
            }
            if channel.parent.is_none() {
                out.iter_mut().zip(&channel.sum).for_each(|(out, sum)| *out = *sum);
            }
        }
        channel.sum.fill(Stereo::default());
        channel.has_input = false;
        let unfaded_peak = channel.unfaded_peak.take();
        if let (Some(peak), Some(to)) = (unfaded_peak, channel.parent) {
            let parents = later[to - at - 1].unfaded_peak.get_or_insert(0.0);
            *parents = parents.max(peak);
            Self::wake(&mut self.awake, to);
        }
        let peak = unfaded_peak.unwrap_or(channel.peak);
        let presses = &self.channels[at].presses;
        let is_loud = |&&(at, duck): &&(usize, usize)| peak > self.channels[at].ducks[duck].design.threshold;
        self.pressed.extend(presses.iter().filter(is_loud));
        stays_awake
    }
}
