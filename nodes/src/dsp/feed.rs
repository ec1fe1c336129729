//! Keeps a node with a long memory at the right level while its voice is virtual.
//!
//! Between leaps the node renders a block of its true input. Taking each such block to stand for the
//! leap after it tells the power that the node *should* hold. During a leap the node takes no input,
//! and lets what it does hold fade for just so much of the time as brings it to that power: all of
//! the time after a one-shot, and none under a steady sound. If it holds too little, it asks for more
//! blocks. So what it holds is always real sound.

use crate::prelude::*;

/// The longest leap while more input can come.
const LEAP_BLOCKS: f32 = 15.0;
/// How far the power that is held may be from what is wanted: 1.5 dB.
const TOLERANCE: f32 = 1.4;
/// A sound changes fastest as it begins, so a leap is at most this part of its age.
const PART_OF_AGE: f32 = 0.25;
/// Input this far under the echoes adds nothing to them: 30 dB.
const FAINT: f32 = 1e-3;
/// Input has stopped once it has been faint for so long; the longer it has run, the longer the wait.
const GAP_SECONDS: (f32, f32) = (0.03, 0.1);

/// A shorter line's power is averaged over this long, since it swings with every cycle of a low tone.
const SHORTEST_ECHO: f32 = 0.035;
/// Leaps put jumps in an input's phase, which would excite a resonance, so an onset is rendered whole.
const ONSET_SECONDS: f32 = 0.25;

/// How a node holds its input.
#[derive(Clone, Copy)]
pub enum Storage {
    /// At a few frequencies, with a power that falls by 1/e in so many seconds.
    Resonance(f32),
    /// Blurred over all frequencies.
    Room {
        /// The time in which its power falls by 1/e.
        seconds: f32,
        /// The time before input begins to fade.
        predelay: f32,
    },
    /// Frame by frame. A line that faded for part of a leap would have gaps, so it runs or it waits.
    Echo { lap_seconds: f32, feedback: f32 },
}

impl Storage {
    /// Whether it fills again so soon that nobody would miss what it held.
    fn is_brief(self) -> bool {
        self.seconds() <= SHORTEST_ECHO
    }

    #[inline(always)]
    fn seconds(self) -> f32 {
        match self {
            Self::Resonance(seconds) | Self::Room { seconds, .. } => seconds.max(1e-3),
            Self::Echo { lap_seconds, feedback } => {
                (lap_seconds / (1.0 - feedback * feedback)).max(SHORTEST_ECHO)
            }
        }
    }
}

/// What is known of a node's input. Powers are those of the steady input that would keep them up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feed {
    /// Of the last block that was rendered.
    latest: f32,
    wanted: f32,
    held: f32,
    /// Seconds since the input last leapt in level.
    age: f32,
    /// Rendered seconds since the input began, or zero if it has stopped.
    running: f32,
    /// Rendered seconds for which it has been faint.
    faint: f32,
    calm_seconds: f32,
}

impl Feed {
    /// See [`Kernel::calm_seconds`].
    pub fn calm_seconds(&self) -> f32 {
        self.calm_seconds
    }

    /// The power that the node should hold.
    pub fn wanted(&self) -> f32 {
        self.wanted
    }

    /// Whether nothing was arriving when it last looked.
    pub fn is_idle(&self) -> bool {
        self.latest == 0.0
    }

    /// Call it for every block. In a leap it gives the part of the time for which the node should fade.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn follow<S: Simd>(&mut self, simd: S, io: &Io, inputs: &[Signal], storage: Storage) -> Option<f32> {
        if io.leap().is_some() {
            return Some(self.leap(io.block_seconds(), storage));
        }
        let mut power = 0.0;
        let mut life = Life::Finished;
        for input in inputs {
            power += input.power(simd);
            life = life.or(input.life);
        }
        self.note(power, io.block_seconds(), storage);
        if io.pace() == crate::host::Pace::Sample {
            self.calm_seconds = self.plan(io, life, storage);
        }
        None
    }

    /// Notes that the node faded for `seconds` more than it was told to.
    pub fn lose(&mut self, seconds: f32, storage: Storage) {
        self.held = faded(self.held * libm::expf(-seconds / storage.seconds()));
    }

    #[inline(always)]
    fn note(&mut self, power: f32, seconds: f32, storage: Storage) {
        let part = seconds / (storage.seconds() + 0.5 * seconds).max(seconds);
        let is_onset = power > 4.0 * self.latest && power * (LEAP_BLOCKS * part).min(1.0) > 0.3 * self.wanted;
        self.age = if is_onset { 0.0 } else { self.age + seconds };
        self.faint = if power > FAINT * self.wanted { 0.0 } else { self.faint + seconds };
        let has_stopped = self.faint > (PART_OF_AGE * self.running).max(GAP_SECONDS.0).min(GAP_SECONDS.1);
        let is_running = self.faint == 0.0 || self.running > 0.0 && !has_stopped;
        self.running = if is_running { self.running + seconds } else { 0.0 };
        self.latest = power;
        self.wanted = faded(self.wanted + (power - self.wanted) * part);
        self.held = faded(self.held + (power - self.held) * part);
    }

    /// How long the next leap may be.
    #[inline(never)]
    fn plan(&self, io: &Io, life: Life, storage: Storage) -> f32 {
        let longest =
            if life == Life::Finished { f32::INFINITY } else { (LEAP_BLOCKS + 0.5) * io.block_seconds() };
        let predelay = match storage {
            Storage::Echo { .. } if storage.is_brief() && self.running > 0.0 => {
                return longest.min(PART_OF_AGE * self.age);
            }
            Storage::Echo { lap_seconds, feedback } => {
                return longest.min(self.plan_echo(io, life, lap_seconds, feedback));
            }
            _ if self.wanted == 0.0 => return longest,
            // A tone at its pitch builds up more slowly than noise does.
            Storage::Resonance(seconds)
                if self.faint == 0.0 && self.age < ONSET_SECONDS.max(4.0 * seconds) =>
            {
                return 0.0;
            }
            Storage::Resonance(_) => 0.0,
            Storage::Room { predelay, .. } => predelay,
        };
        // What is still on its way in counts as held, but is not heard yet.
        let is_in_transit = self.age < predelay || predelay > 0.0 && self.latest > 2.0 * self.wanted;
        if is_in_transit || self.is_short() && self.latest > self.held {
            0.0
        } else if life == Life::Finished {
            longest
        } else {
            longest.min(PART_OF_AGE * (self.age - predelay))
        }
    }

    fn plan_echo(&self, io: &Io, life: Life, lap_seconds: f32, feedback: f32) -> f32 {
        if self.running > 0.0 {
            // Waiting shifts the echoes in time, which is harmless only once they are a steady wash.
            let laps = (1.0 - feedback.abs()).recip().max(if life == Life::Endless { 1.0 } else { 4.0 });
            let is_full = self.running > (laps * lap_seconds).max(ONSET_SECONDS);
            let is_steady = (0.6 * self.wanted..3.0 * self.wanted).contains(&self.latest);
            let is_right = !self.is_short() && self.held <= TOLERANCE * self.wanted;
            return if is_full && is_steady && is_right { PART_OF_AGE * self.age } else { 0.0 };
        }
        if !io.is_heard() || self.wanted == 0.0 || lap_seconds < GAP_SECONDS.0 {
            return f32::INFINITY;
        }
        // A later node with a long memory must see the start of each echo.
        let since_echo = (self.age + io.block_seconds()) % lap_seconds;
        if since_echo < 3.0 * io.block_seconds() { 0.0 } else { lap_seconds - since_echo }
    }

    fn is_short(&self) -> bool {
        self.wanted > TOLERANCE * self.held
    }

    #[inline(never)]
    fn leap(&mut self, seconds: f32, storage: Storage) -> f32 {
        let nepers = seconds / storage.seconds();
        self.age += seconds;
        self.wanted = faded(self.latest + (self.wanted - self.latest) * libm::expf(-nepers));
        let part = match storage {
            Storage::Echo { .. } => {
                let is_too_loud = self.held > 2.0 * TOLERANCE * self.wanted;
                let is_dying = storage.is_brief() && self.latest < 0.25 * self.wanted;
                f32::from(self.running == 0.0 || is_too_loud || is_dying)
            }
            _ if self.held == 0.0 || self.wanted == 0.0 => 1.0,
            _ => (libm::logf(self.held / self.wanted) / nepers).clamp(0.0, 1.0),
        };
        self.lose(part * seconds, storage);
        part
    }
}

/// Zeroes a power far below silence, before it is subnormal.
#[inline(always)]
fn faded(power: f32) -> f32 {
    if power > 1e-26 { power } else { 0.0 }
}
