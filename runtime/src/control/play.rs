//! Starting a play, with all that can be settled on the game's thread.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use patchcue_graph::Policy;
use patchcue_nodes::dsp::Random;

use super::audio::Shared;
use super::sound::PendingPlay;
use super::spares::top_up;
use crate::link::{Call, FAR_NEARER, PlayLink, Start, Timeline, When};
use crate::render::{distance_gain, nearness};
use crate::stream::StreamStart;
use crate::{Cause, Ending, Error, Handle, Sound};

impl Sound<'_> {
    /// Starts it. What can only be known when its time comes shows in the handle's
    /// [`state`](Handle::state), and among the [notices](Audio::notices).
    pub fn play(self) -> Result<Handle, Error> {
        let audio = self.audio;
        let mut pending = self.checked()?;
        if let Some(grid) = pending.grid {
            pending.start.when = audio.on_grid(pending.start.when.frame(), grid)?;
        }
        let Shared { sender, controls, plays, .. } = &*audio.0;
        let now = audio.clock();
        let serial = plays.fetch_add(1, Relaxed) + 1;
        let listener = controls.expected_listener.latest();
        let distance_gain = distance_gain(pending.start.position, listener, &pending.version.plan.rolloff());
        let nearness = nearness(pending.start.gain, distance_gain);
        let is_in_earshot = nearness > 0.0;
        let seeds = &audio.0.seeds[if distance_gain == 0.0 { 2 } else { usize::from(!is_in_earshot) }];
        let fresh_seed = pending.proposed_seed.unwrap_or(seeds.next());

        let PendingPlay { cue, version, start, seed, bus, params, input, stream, .. } = pending;
        let is_for_now = start.when == When::Now;
        let frame = start.when.frame().unwrap_or(now).max(now);
        let grid = start.when.grid();
        let timeline =
            Timeline::new(bus.clone().unwrap_or_else(|| version.bus.clone()), frame, grid.is_some());
        let is_bus_paused = timeline.bus().clock.paused_from().is_some();
        let is_scheduled = matches!(start.when, When::Scheduled(frame) if frame > now);
        let start = Start {
            bus: bus.map(|bus| bus.index),
            has_passed_cooldown: is_for_now && is_in_earshot,
            needs_lining_up: is_bus_paused || !is_scheduled,
            ..start
        };
        let mut link = PlayLink::new(serial, cue, start, timeline, params);
        let refuse = |cause| {
            link.count_in_earshot(false);
            controls.refused.fetch_add(1, Relaxed);
            sender.note_loss(&link.cue.name, Ending::Refused(cause), now);
            Error::Refused(cause)
        };
        let mut credits = sender.reserve(1).map_err(|_| refuse(Cause::Queue))?;
        if is_for_now {
            for cell in link.params.iter().filter(|cell| cell.first.is_some()) {
                cell.yields_to.store(controls.globals.next_post(), Relaxed);
            }
            let rules = version.plan.voices();
            let others = if is_in_earshot { link.count_in_earshot(true).unwrap_or(0) } else { 0 };
            let furthest = if others > 0 { link.cue.furthest.get() } else { 1.0 };
            if rules.policy == Policy::Refuse
                && others >= rules.limit as isize
                && nearness <= FAR_NEARER * furthest
            {
                return Err(refuse(Cause::Limit));
            }
            if !link.cue.pass_cooldown(now, version.cooldown_frames, nearness) {
                return Err(refuse(Cause::Cooldown));
            }
            if is_in_earshot {
                link.cue.furthest.set(furthest.min(nearness));
            }
        }
        // Only a play that is heard takes its turn among the picks, or the next could repeat the last.
        link.start.seed = seed.unwrap_or_else(|| match is_in_earshot {
            true => link.cue.picks.next_seed(&version.plan, fresh_seed),
            false => fresh_seed,
        });
        link.stream = input.and_then(|(cue, version)| {
            let start = StreamStart { waits: is_for_now, ..stream };
            let names = (cue.name.clone(), version.path.clone());
            Some(audio.0.feeder.start(version.recording.clone()?, names, start, &audio.0.settings))
        });
        let link = Arc::new(link);
        audio.record_play(&link, &version);
        link.count_unheard(!is_in_earshot);
        link.cue.demand.plays.fetch_add(1, SeqCst);
        top_up(&link.cue, sender);
        // One that is scheduled during a pause takes its place in that pause at once.
        let first_look = if is_for_now || is_scheduled && is_bus_paused { None } else { Some(frame) };
        credits.spend(first_look, grid, Call::Play(link.clone()));
        Ok(Handle { audio: audio.clone(), link })
    }

    /// The error that [`play`](Self::play) would give for its names.
    pub(crate) fn check(self) -> Result<(), Error> {
        self.checked().map(drop)
    }

    fn checked(self) -> Result<PendingPlay, Error> {
        let pending = self.pending?;
        if pending.input.is_none() && (pending.stream.is_looping || pending.stream.seconds > 0.0) {
            let name = &pending.cue.name;
            return Err(Error::Invalid(format!(
                "`from` and `looping` are for a recording, and `{name}` is a patch"
            )));
        }
        Ok(pending)
    }
}

/// The seeds of plays that are given none.
pub(super) struct Seeds {
    random: Random,
    drawn: AtomicU64,
}

impl Seeds {
    /// A run of them each for plays in earshot, at no gain, and too far away. So those that are not
    /// heard leave the others' seeds as they would be.
    pub fn runs(random: Random) -> [Self; 3] {
        [random, random.fork_named("silent"), random.fork_named("far")]
            .map(|random| Self { random, drawn: 0.into() })
    }

    fn next(&self) -> u64 {
        self.random.fork(self.drawn.fetch_add(1, Relaxed) + 1).bits()
    }
}
