//! One play at a time of one patch, for a host that does its own mixing.
//!
//! A [`Player`] is the renderer without its cues, limits and buses: an `ActiveVoice` is steered through
//! its `PlayLink` and mixed into one bus input, which goes through the limiter. So its samples are the
//! renderer's. Where the renderer is sent a new link with each play, a player keeps its link and its
//! voice and clears them, and so a start needs no memory.
//!
//! A reload makes a new `Deck` on the game's thread. The player takes it at its next block, crossfades
//! to it, and hands the old one back to be freed.

mod deck;
mod handle;
mod seeds;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::atomic::AtomicCell;
use fearless_simd::dispatch;
use patchcue_graph::{PickHistory, Plan};
use patchcue_nodes::BLOCK;
use rtrb::{Consumer, RingBuffer};

use crate::link::{Op, SharedControls};
use crate::render::{BlockReader, BusInputs, Context, Limiter, Outbox, Stereo};
use crate::{Level, Sample, Speakers};
use deck::Deck;
pub use handle::PlayerHandle;
use seeds::Seeds;

/// How many triggers can wait for the next block.
const MAX_TRIGGERS: usize = 64;
/// After a voice's last block, the limiter holds one, and one more is being handed out.
const DRAIN_BLOCKS: u8 = 2;
/// The index of its one bus.
const BUS: usize = 0;

/// Plays one patch again and again, with the samples that a [`Renderer`](crate::Renderer) would give.
/// Once it is made it never allocates, frees, locks or waits, so the audio thread can also start it.
///
/// The patch's `voices`, `bus` and `rolloff` have no effect.
///
/// ```
/// # use std::sync::Arc;
/// # use patchcue::{Player, graph::Plan};
/// # fn play(plan: Arc<Plan>, samples: &mut [f32]) -> Result<(), patchcue::Error> {
/// let (mut player, handle) = Player::new(plan, Arc::default());
/// handle.set("rpm", 900)?;
/// player.start();
/// player.fill(samples, 2);
/// # Ok(()) }
/// ```
pub struct Player {
    source: Box<Source>,
    reader: BlockReader<1>,
}

/// Makes a player's blocks.
struct Source {
    shared: Arc<Shared>,
    triggers: Consumer<Op>,
    /// In semitones, until the voice has been told.
    new_pitch: Option<f32>,
    current: Box<Deck>,
    /// The one before a reload, while it fades out.
    outgoing: Option<Box<Deck>>,
    context: Context,
    limiter: Limiter<1>,
    level: Level,
    /// How many blocks have been made since anything sounded.
    quiet_blocks: u8,
}

/// What a player and its handle both hold.
struct Shared {
    controls: Arc<SharedControls>,
    seeds: Seeds,
    /// It has been started since it was made or reset.
    has_started: AtomicBool,
    // Each is a pointer, so these cells take no lock.
    incoming: AtomicCell<Option<Box<Deck>>>,
    retired: AtomicCell<Option<Box<Deck>>>,
}

impl Player {
    /// A player that has not started, and the game's side of it. Give all the players of one patch the
    /// same `picks`, so that no play without a seed repeats the pick of the one before.
    pub fn new(plan: Arc<Plan>, picks: Arc<PickHistory>) -> (Self, PlayerHandle) {
        let shared = Arc::new(Shared {
            controls: Arc::default(),
            seeds: Seeds::new(picks),
            has_started: false.into(),
            incoming: AtomicCell::new(None),
            retired: AtomicCell::new(None),
        });
        let bus_inputs =
            BusInputs::new([Arc::default()].iter(), Speakers::Stereo, (plan.rate(), Level::new()));
        let context = Context::new(
            (plan.rate(), Level::new()),
            shared.controls.clone(),
            Outbox::closed(),
            bus_inputs,
            MAX_TRIGGERS,
        );
        let current = Deck::new(plan);
        let (trigger_sender, triggers) = RingBuffer::new(MAX_TRIGGERS);
        let handle = PlayerHandle::new(shared.clone(), current.inputs.clone(), trigger_sender);
        let source = Source {
            shared,
            triggers,
            new_pitch: None,
            current,
            outgoing: None,
            limiter: Limiter::new(&context.timing),
            context,
            level: Level::new(),
            quiet_blocks: DRAIN_BLOCKS,
        };
        (Self { source: Box::new(source), reader: BlockReader::new() }, handle)
    }

    /// Plays from the beginning, in place of anything that it was playing.
    ///
    /// All calls that the handle has made count for the first start. A later start keeps only the
    /// parameters' latest values, and the seed if one was given.
    pub fn start(&mut self) {
        self.stop();
        self.source.start();
        self.reader.discard();
    }

    /// Falls silent at once. Any fade is the host's to make.
    pub fn stop(&mut self) {
        self.source.stop();
    }

    /// Stops, and forgets all the handle's calls, so that it is as good as a new player.
    pub fn reset(&mut self) {
        self.stop();
        self.source.reset();
    }

    /// Whether it has started, and has frames left to give.
    pub fn is_playing(&self) -> bool {
        self.source.quiet_blocks < DRAIN_BLOCKS
    }

    /// Changes the pitch of this play as [`Handle::set_pitch`](crate::Handle::set_pitch) does.
    pub fn set_pitch(&mut self, semitones: f32) {
        self.source.new_pitch = crate::control::change::pitch(semitones).or(self.source.new_pitch);
    }

    /// Writes the next frames as [`Renderer::fill`](crate::Renderer::fill) does, or silence if it is not playing.
    pub fn fill<T: Sample>(&mut self, out: &mut [T], channels: usize) {
        if self.is_playing() {
            self.reader.fill(out, channels, |block| self.source.render(block));
        } else {
            out.fill(T::from_unit(0.0));
        }
    }
}

impl Source {
    fn stop(&mut self) {
        self.current.silence();
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.silence();
        }
        self.follow_reload();
        self.quiet_blocks = DRAIN_BLOCKS;
    }

    fn reset(&mut self) {
        self.forget_play();
        self.current.inputs.forget_values();
        self.shared.seeds.give(None);
        self.shared.has_started.store(false, Relaxed);
    }

    fn start(&mut self) {
        if self.shared.has_started.swap(true, Relaxed) {
            self.forget_play();
            self.current.inputs.post_values(&self.shared.controls);
        }
        self.context.now = 0;
        self.context.bus_inputs.clear();
        self.limiter = Limiter::new(&self.context.timing);
        self.quiet_blocks = 0;
        let seed = self.shared.seeds.current(&self.current.inputs.version.plan);
        self.current.start(seed, &mut self.context);
    }

    /// Drops what was meant for the last play alone.
    fn forget_play(&mut self) {
        while self.triggers.pop().is_ok() {}
        self.new_pitch = None;
        self.current.inputs.link.forget_calls();
        self.shared.seeds.move_on();
    }

    /// Hands back a deck that has faded out, and then crosses over to one that is waiting.
    fn follow_reload(&mut self) {
        if self.outgoing.as_ref().is_some_and(|deck| !deck.is_sounding()) {
            // If the one before has not been freed yet, that comes back, and waits here.
            self.outgoing = self.shared.retired.swap(self.outgoing.take());
        }
        if self.outgoing.is_none()
            && let Some(mut incoming) = self.shared.incoming.take()
        {
            incoming.take_over(&mut self.current, &mut self.context);
            self.outgoing = Some(std::mem::replace(&mut self.current, incoming));
        }
    }

    /// Renders a block, and gives how many pairs of channels it has. The first only fills the limiter, and has none.
    fn render(&mut self, out: &mut [Stereo; 1]) -> usize {
        self.follow_reload();
        self.pass_on_calls();
        let Self { current, outgoing, context, limiter, .. } = self;
        let mut has_sounded = false;
        dispatch!(self.level, simd => {
            for deck in std::iter::once(current).chain(outgoing) {
                has_sounded |= deck.is_sounding();
                deck.render(simd, context);
            }
            context.bus_inputs.take_block(BUS, &mut out[0]);
            limiter.run(simd, out);
        });
        self.quiet_blocks = if has_sounded { 0 } else { self.quiet_blocks.saturating_add(1) };
        let is_first = context.now == 0;
        context.now += BLOCK as u64;
        context.pending.pass(context.now);
        usize::from(!is_first)
    }

    fn pass_on_calls(&mut self) {
        if let Some(semitones) = self.new_pitch.take() {
            self.current.inputs.post(Op::Pitch(semitones), &self.shared.controls);
        }
        // Only those that are there now: a game that keeps sending must not hold the block up.
        for order in 1..=self.triggers.slots() as u64 {
            if let Ok(trigger) = self.triggers.pop() {
                self.current.queue(trigger, order, &mut self.context);
            }
        }
    }
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Player").field("is_playing", &self.is_playing()).finish_non_exhaustive()
    }
}
