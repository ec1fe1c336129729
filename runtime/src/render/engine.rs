use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use fearless_simd::dispatch;
use rtrb::Consumer;

use super::agenda::{Agenda, Due};
use super::buses::Console;
use super::limiter::Limiter;
use super::notes::EVERYONE;
use super::outbox::Outbox;
use super::voices::{Context, Stage};
use super::{FRAMES, Feeds, Mixer, Stereo, Update};
use crate::link::{
    Amount, Board, Call, Cause, Ending, Garbage, Key, MAX_GLOBALS, Message, MixOp, Op, Retired,
};
use crate::{Level, Settings};

/// How often the agenda is swept, in frames.
const SWEEP_INTERVAL: u64 = 16 * FRAMES;

/// Takes the game's calls and renders one block after another.
pub struct Engine {
    level: Level,
    inbox: Consumer<Message>,
    agenda: Agenda,
    context: Context,
    stage: Stage,
    console: Console,
    limiter: Limiter,
    /// How many calls have been carried out.
    order: u64,
}

impl Engine {
    pub fn new(
        settings: &Settings,
        board: Arc<Board>,
        (inbox, outbox): (Consumer<Message>, Outbox),
        (feeds, mixer): (Feeds, Mixer),
    ) -> Self {
        // A change stays for two blocks, and each block brings at most a queue and the board's own.
        let changes = 2 * settings.queue + MAX_GLOBALS + 8;
        let context = Context::new(settings, board, outbox, feeds, changes);
        Self {
            level: settings.level,
            inbox,
            agenda: Agenda::new(settings.queue),
            stage: Stage::new(settings),
            console: Console::new(mixer, changes),
            limiter: Limiter::new(&context.timing),
            context,
            order: 0,
        }
    }

    /// The next block needs the calls for all frames before this one.
    pub fn horizon(&self) -> u64 {
        self.context.now + 2 * FRAMES
    }

    /// Renders a block. The first only fills the limiter, and gives `false`.
    pub fn render(&mut self, out: &mut Stereo) -> bool {
        let now = self.context.now;
        self.context.board.clock.store(now + FRAMES, Relaxed);
        self.read_inbox();
        self.stage.swap_versions(&mut self.context);
        if self.console.swap_mixers(&mut self.context, self.stage.is_empty()) {
            self.follow_pauses(now);
        }
        // After the inbox, so that what the game set before a play is in force for it.
        self.read_board();
        self.carry_out_calls();
        self.stage.review(&mut self.context);

        self.context.notes.sort();
        let Self { stage, console, limiter, context, .. } = self;
        dispatch!(self.level, simd => {
            stage.render(simd, context);
            console.render(simd, context, out);
            limiter.run(simd, out);
        });
        context.board.limiter_gain.set(limiter.gain);
        context.now += FRAMES;
        context.notes.pass(context.now);
        now > 0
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
                Ok(Message::Call(frame, call)) => self.agenda.add(frame.max(self.context.now), call),
                Ok(Message::Update(mut update)) => {
                    outbox.cancel();
                    self.update(&mut update);
                    self.context.outbox.retire(Retired::Update(update));
                }
                Ok(Message::Spare(mut spare)) => {
                    self.stage.add_spare(&mut spare);
                    if spare.voice.is_none() {
                        outbox.send(Garbage::Spare(spare));
                    } else {
                        outbox.cancel();
                        outbox.retire(Retired::Spare(spare));
                    }
                }
                Err(_) => outbox.cancel(),
            }
        }
    }

    fn update(&mut self, update: &mut Update) {
        if let Some(feeds) = &mut update.feeds {
            self.context.feeds.grow(feeds);
        }
        self.console.install(&mut update.mixer);
        self.stage.install(update, self.context.now);
    }

    fn read_board(&mut self) {
        let (board, now) = (Arc::clone(&self.context.board), self.context.now);
        if let Some(velocity) = board.listener_velocity.take() {
            self.change_mix(now, MixOp::ListenerVelocity(velocity));
        }
        if let Some(listener) = board.take_listener() {
            self.change_mix(now, MixOp::Listen { listener, jumps: board.has_listener_jumped.take() });
        }
        if board.has_snapshot.take() {
            self.change_mix(now, MixOp::Snapshot(Key(board.snapshot.load(Relaxed))));
        }
        for (key, amount, post) in board.globals.collect() {
            self.set_global(now, key, amount, Some(post));
        }
        if board.has_bus_news.take() {
            if self.context.feeds.read_controls(now, &self.context.timing) {
                self.follow_pauses(now);
            }
            self.console.spread_gains(&mut self.context);
        }
    }

    fn carry_out_calls(&mut self) {
        let mut credits = 0;
        while let Some(due) = self.agenda.take(self.horizon()) {
            credits += 1;
            self.order += 1;
            match due {
                Due::Call(frame, call) => self.carry_out(frame, call),
                Due::Excess(call) => self.context.discard(call, Ending::Refused(Cause::Cap)),
            }
        }
        let Self { agenda, context, .. } = self;
        if context.now.is_multiple_of(SWEEP_INTERVAL) {
            agenda.sweep(context.now, |call| {
                credits += 1;
                context.discard(call, Ending::Stopped);
            });
        }
        if credits > 0 {
            context.board.credits.fetch_add(credits, Release);
        }
    }

    fn carry_out(&mut self, frame: u64, call: Call) {
        match call {
            Call::Play(ticket) => self.stage.admit(ticket, frame, self.order, &mut self.context),
            Call::Voice(ticket, op, _) => {
                if self.stage.expect_note(&ticket) {
                    self.context.notes.add(ticket.serial, frame, self.order, op, None);
                }
                self.context.outbox.send(Garbage::Ticket(ticket));
            }
            Call::Mix(op) => {
                if let MixOp::Listen { listener, .. } = op {
                    self.context.board.expected_listener.post(listener.position);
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
                self.tell_everyone(frame, Op::Listen(self.context.listener, 0.0));
            }
            MixOp::Pause(bus, is_paused) => {
                context.feeds.pause(bus, is_paused);
                self.follow_pauses(frame);
            }
            MixOp::StopAll => {
                self.agenda.stop_overdue(frame);
                self.stage.stop_all(frame);
            }
            MixOp::BusGain(..) | MixOp::Mute(..) | MixOp::Snapshot(_) | MixOp::EndTails(_) => {
                self.order += 1;
                self.console.schedule(frame, self.order, op);
            }
        }
    }

    /// Holds or lets go of what is on each bus, after a pause, a resume or a new tree of buses.
    fn follow_pauses(&mut self, frame: u64) {
        self.console.spread_pauses(&mut self.context, frame);
        self.agenda.unpark(frame);
        self.tell_everyone(frame, Op::FollowBus);
    }

    fn set_global(&mut self, frame: u64, key: Key, amount: Amount, post: Option<u64>) {
        self.order += 1;
        self.context.set_global(key, amount);
        self.context.notes.add(EVERYONE, frame, self.order, Op::Set { key, amount, seconds: None }, post);
        self.console.schedule(frame, self.order, MixOp::Global(key, amount));
    }

    fn tell_everyone(&mut self, frame: u64, op: Op) {
        self.order += 1;
        self.context.notes.add(EVERYONE, frame, self.order, op, None);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.context.board.is_closed.store(true, Relaxed);
    }
}
