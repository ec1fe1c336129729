use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use fearless_simd::dispatch;
use patchcue_nodes::Block;
use rtrb::Consumer;

use super::budget::CpuBudget;
use super::buses::MixerRunner;
use super::limiter::Limiter;
use super::outbox::Outbox;
use super::pending::EVERYONE;
use super::ramp::Line;
use super::schedule::{Due, Schedule};
use super::voices::{Context, Voices};
use super::{BusInputs, CENTRE, FRAMES, MixerGraph, PAIRS, Stereo, Update};
use crate::link::{
    Call, Cause, Ending, Garbage, Key, KeyedValue, MAX_BLENDS, MAX_GLOBALS, Message, MixOp, Op, Retired,
    SharedControls,
};
use crate::{Level, Settings};

/// How often the schedule is swept, in frames.
const SWEEP_INTERVAL: u64 = 16 * FRAMES;

/// How often the clock is read while calls are carried out.
const CALLS_BETWEEN_CHECKS: usize = 32;

/// Takes the game's calls and renders one block after another.
pub struct Engine {
    level: Level,
    inbox: Consumer<Message>,
    schedule: Schedule,
    context: Context,
    voices: Voices,
    mixers: MixerRunner,
    limiter: Limiter<PAIRS>,
    /// The pairs of channels in the block that the limiter holds.
    held_pairs: usize,
    /// The output fades in after a change of speakers.
    level_after_change: Line,
    /// How many calls have been carried out.
    order: u64,
}

impl Engine {
    pub fn new(
        settings: &Settings,
        controls: Arc<SharedControls>,
        (inbox, outbox): (Consumer<Message>, Outbox),
        (bus_inputs, mixer): (BusInputs, MixerGraph),
    ) -> Self {
        // A change stays for two blocks, and each block brings at most a queue and what the mailboxes hold.
        let changes = 2 * settings.queue + MAX_GLOBALS + 8;
        let mut context =
            Context::new((settings.rate, settings.level), controls, outbox, bus_inputs, changes);
        context.budget = CpuBudget::new(settings, &context.timing);
        context.share_wires(settings.max_voices);
        Self {
            level: settings.level,
            inbox,
            schedule: Schedule::new(settings.queue),
            voices: Voices::new(settings),
            mixers: MixerRunner::new(mixer, changes + MAX_BLENDS),
            limiter: Limiter::new(&context.timing),
            held_pairs: 0,
            level_after_change: Line::flat(1.0),
            context,
            order: 0,
        }
    }

    /// The next block needs the calls for all frames before this one.
    pub fn horizon(&self) -> u64 {
        self.context.now + 2 * FRAMES
    }

    /// Renders a block, and gives how many pairs of channels it has. The first only fills the limiter, and has none.
    pub fn render(&mut self, out: &mut [Stereo; PAIRS]) -> usize {
        let now = self.context.now;
        self.context.budget.begin_block();
        self.context.controls.clock.store(now + FRAMES, Relaxed);
        self.read_inbox();
        self.voices.swap_versions(&mut self.context);
        if self.mixers.swap_mixers(&mut self.context, self.voices.is_empty()) {
            self.follow_pauses(now);
            self.tell_everyone(now, Op::FollowMixer { has_new_speakers: false });
        }
        // After the inbox, so that what the game set before a play is in force for it.
        self.read_board();
        self.carry_out_calls();
        self.mixers.publish_levels(&mut self.context);
        self.voices.review(&mut self.context);

        self.context.pending.sort();
        let Self { voices, mixers, limiter, context, level_after_change, .. } = self;
        let pairs = context.bus_inputs.speakers.pairs();
        let out = &mut out[..pairs.max(self.held_pairs)];
        dispatch!(self.level, simd => {
            voices.render(simd, context);
            mixers.render(simd, context, out);
            finish_channels(out, level_after_change, now);
            limiter.run(simd, out);
        });
        context.controls.limiter_gain.set(limiter.gain);
        #[cfg(feature = "device")]
        context.controls.tap.write(&out[0][0], &out[0][1]);
        context.now += FRAMES;
        context.pending.pass(context.now);
        context.budget.end_block();
        std::mem::replace(&mut self.held_pairs, pairs)
    }

    fn read_inbox(&mut self) {
        // Only what is there now: a game that keeps sending must not keep the block from being made.
        for _ in 0..self.inbox.slots() {
            let outbox = &mut self.context.outbox;
            let needs_retiring = !matches!(self.inbox.peek(), Ok(Message::Call(..)));
            if needs_retiring && !outbox.can_retire() || !outbox.reserve() {
                break;
            }
            match self.inbox.pop() {
                Ok(Message::Call(frame, grid, call)) => {
                    self.schedule.add(frame.max(self.context.now), grid, call)
                }
                Ok(Message::Update(mut update)) => {
                    outbox.cancel();
                    self.update(&mut update);
                    self.context.outbox.retire(Retired::Update(update));
                }
                Ok(Message::NewVoice(mut spare)) => {
                    self.voices.add_spare(&mut spare);
                    if spare.voice.is_none() {
                        outbox.send(Garbage::NewVoice(spare));
                    } else {
                        outbox.cancel();
                        outbox.retire(Retired::NewVoice(spare));
                    }
                }
                Err(_) => outbox.cancel(),
            }
        }
    }

    fn update(&mut self, update: &mut Update) {
        if let Some(bus_inputs) = &mut update.bus_inputs {
            let now = self.context.now;
            if bus_inputs.speakers != self.context.bus_inputs.speakers && now > 0 {
                self.limiter.fade_out();
                // What voices had already added for the old speakers is past by then.
                self.level_after_change = Line::flat(0.0);
                self.level_after_change.turn(now + 2 * FRAMES, 1.0, self.context.timing.fade);
                self.tell_everyone(now, Op::FollowMixer { has_new_speakers: true });
            }
            self.context.bus_inputs.grow(bus_inputs);
        }
        self.mixers.install(&mut update.mixer);
        self.voices.install(update, self.context.now);
    }

    fn read_board(&mut self) {
        let controls = Arc::clone(&self.context.controls);
        let now = self.context.now;
        if let Some(velocity) = controls.listener_velocity.take() {
            self.change_mix(now, MixOp::ListenerVelocity(velocity));
        }
        if let Some(listener) = controls.take_listener() {
            self.change_mix(now, MixOp::Listen { listener, jumps: controls.has_listener_jumped.take() });
        }
        if controls.has_snapshot.take() {
            self.change_mix(now, MixOp::Snapshot(Key(controls.snapshot.load(Relaxed))));
        }
        let mut blends = [(0, Key::NONE, 0.0); MAX_BLENDS];
        let mut count = 0;
        for (blend, (key, weight, post)) in blends.iter_mut().zip(controls.blends.collect()) {
            *blend = (post, key, if let KeyedValue::Number(weight) = weight { weight } else { 0.0 });
            count += 1;
        }
        // The one that was blended last goes on top.
        while let Some(first) = (0..count).min_by_key(|&at| blends[at].0) {
            self.change_mix(now, MixOp::Blend(blends[first].1, blends[first].2));
            count -= 1;
            blends.swap(first, count);
        }
        for (key, amount, post) in controls.globals.collect() {
            self.set_global(now, key, amount, Some(post));
        }
        if controls.has_bus_news.take() {
            if self.context.bus_inputs.read_controls(now, &self.context.timing) {
                self.follow_pauses(now);
            }
            self.mixers.spread_gains(&mut self.context);
        }
    }

    fn carry_out_calls(&mut self) {
        let mut credits = 0;
        let now = self.context.now;
        let horizon = self.horizon();
        while credits % CALLS_BETWEEN_CHECKS != CALLS_BETWEEN_CHECKS - 1
            || !self.context.budget.is_late_for_calls()
        {
            let Some(due) = self.schedule.take(horizon) else {
                let Context { tempo, bus_inputs, .. } = &self.context;
                let line = |grid, from| Some(tempo.next_line(grid, from, horizon, bus_inputs)?.max(now));
                if self.schedule.release(line, bus_inputs) {
                    continue;
                }
                let Context { tempo, bus_inputs, outbox, controls, .. } = &mut self.context;
                tempo.pass([now, horizon], bus_inputs, outbox, controls);
                break;
            };
            credits += 1;
            self.order += 1;
            match due {
                Due::Call(frame, call) => self.carry_out(frame.max(now), call),
                Due::Excess(call) => self.context.discard(call, Ending::Refused(Cause::Cap)),
            }
        }
        let Self { schedule, context, .. } = self;
        if context.now.is_multiple_of(SWEEP_INTERVAL) {
            schedule.sweep(context.now, |call| {
                credits += 1;
                context.discard(call, Ending::Stopped);
            });
        }
        if credits > 0 {
            context.controls.credits.fetch_add(credits, Release);
        }
    }

    fn carry_out(&mut self, frame: u64, call: Call) {
        match call {
            Call::Play(link) => {
                let replaces = link.start.replaces;
                if self.voices.admit(link, frame, self.order, &mut self.context)
                    && let Some((_, serial)) = replaces
                {
                    self.schedule.stop_waiting(serial);
                }
            }
            Call::Voice(link, op, _) => {
                let is_playing = self.voices.expect_change(&link);
                if op == Op::Release {
                    // A voice that stands still takes it up from there when it can.
                    link.release_from(frame);
                } else if is_playing {
                    self.context.pending.add(link.serial, frame, self.order, op, None);
                    if let Op::Route(bus) = op {
                        link.timeline.move_to(bus, frame);
                        self.schedule.unpark(frame);
                    }
                }
                self.context.outbox.send(Garbage::PlayLink(link));
            }
            Call::Mix(op) => {
                if let MixOp::Listen { listener, .. } = op {
                    self.context.controls.expected_listener.post(listener.position);
                }
                self.context.outbox.cancel();
                self.change_mix(frame, op);
            }
        }
    }

    fn change_mix(&mut self, frame: u64, op: MixOp) {
        let context = &mut self.context;
        match op {
            MixOp::Global(key, amount) => self.set_global(frame, key, amount, None),
            MixOp::Listen { listener, jumps } => {
                context.listener = listener;
                let travelled =
                    context.listener_motion.follow(listener.position, jumps, frame, &context.timing);
                self.tell_everyone(frame, Op::Listen(listener, travelled));
            }
            MixOp::ListenerVelocity(velocity) => {
                context.listener_motion.velocity = Some(velocity);
                self.tell_everyone(frame, Op::ListenerVelocity(velocity));
            }
            MixOp::Pause(bus, is_paused) => {
                context.bus_inputs.pause(bus, is_paused);
                self.follow_pauses(frame);
            }
            MixOp::Tempo(bus, tempo) => context.tempo.start_alone(tempo, bus, frame, &context.bus_inputs),
            MixOp::StopAll => {
                self.schedule.stop_overdue(frame);
                self.voices.stop_all(frame);
            }
            MixOp::BusGain(..)
            | MixOp::Mute(..)
            | MixOp::Snapshot(_)
            | MixOp::Blend(..)
            | MixOp::Settle(_)
            | MixOp::EndTails(_) => {
                self.order += 1;
                self.mixers.schedule(frame, self.order, op);
            }
        }
    }

    /// Holds or lets go of what is on each bus, after a pause, a resume or a new tree of buses.
    fn follow_pauses(&mut self, frame: u64) {
        self.mixers.spread_pauses(&mut self.context, frame);
        self.schedule.unpark(frame);
        self.tell_everyone(frame, Op::FollowBus);
    }

    fn set_global(&mut self, frame: u64, key: Key, amount: KeyedValue, post: Option<u64>) {
        self.order += 1;
        self.context.set_global(key, amount);
        self.context.pending.add(EVERYONE, frame, self.order, Op::Set { key, amount, seconds: None }, post);
        self.mixers.schedule(frame, self.order, MixOp::Global(key, amount));
    }

    fn tell_everyone(&mut self, frame: u64, op: Op) {
        self.order += 1;
        self.context.pending.add(EVERYONE, frame, self.order, op, None);
    }
}

/// Makes one speaker of the centre's pair, and fades in after a change of speakers.
fn finish_channels(out: &mut [Stereo], level: &Line, now: u64) {
    if let Some([centre, low]) = out.get_mut(CENTRE) {
        for (centre, other) in centre.frames_mut().iter_mut().zip(low.frames()) {
            *centre = 0.5 * (*centre + other);
        }
        *low = Block::SILENT;
    }
    for block in out.as_flattened_mut().iter_mut().filter(|_| level.end > now) {
        for (frame, sample) in (now..).zip(block.frames_mut()) {
            *sample *= level.at(frame).max(0.0);
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.context.controls.is_closed.store(true, Relaxed);
    }
}
