use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::{BusClock, Flag, Gauge, Key, KeyedValue, Mailbox};
use crate::Pose;

pub const MAX_GLOBALS: usize = 256;
/// The snapshots that a game can blend.
pub const MAX_BLENDS: usize = 64;

/// The controls and readings of the whole renderer.
#[derive(Default)]
pub struct SharedControls {
    /// The first frame that a call made now can reach.
    pub clock: AtomicU64,
    /// How many more calls the queue takes.
    pub credits: AtomicUsize,
    pub is_closed: AtomicBool,
    /// An editor is connected.
    #[cfg(feature = "link")]
    pub is_watched: AtomicBool,
    /// Its capture is about to begin, with each voice as it stands.
    #[cfg(feature = "link")]
    pub wants_full_readings: AtomicBool,

    pub listener: Mailbox<12>,
    pub has_listener_jumped: Flag,
    pub listener_velocity: Mailbox<3>,
    /// Where the listener is or is about to be, for a play to tell whether it will be heard.
    pub expected_listener: Mailbox<3>,
    pub globals: Globals,
    pub snapshot: AtomicU64,
    pub has_snapshot: Flag,
    pub blends: KeyedMailboxes<MAX_BLENDS>,
    /// The bits of the tempo clock's beat, once that runs.
    pub beat: AtomicU64,
    pub has_tempo: AtomicBool,
    pub has_bus_news: Flag,

    pub started: AtomicU64,
    pub stolen: AtomicU64,
    pub refused: AtomicU64,
    pub faults: AtomicU64,
    pub underruns: AtomicU64,
    pub voices: AtomicUsize,
    pub unheard: AtomicUsize,
    pub peak_voices: AtomicUsize,
    pub load: Gauge,
    pub limiter_gain: Gauge,
    #[cfg(feature = "device")]
    pub tap: super::tap::OutputTap,
}

impl SharedControls {
    pub fn post_listener(&self, pose: Pose) {
        let parts = [pose.position, pose.right, pose.forward, pose.up];
        self.listener.post(std::array::from_fn(|at| parts[at / 3][at % 3]));
    }

    pub fn take_listener(&self) -> Option<Pose> {
        let numbers = self.listener.take()?;
        let [position, right, forward, up] = *numbers.as_chunks().0.first_chunk()?;
        Some(Pose { position, right, forward, up })
    }
}

/// The game's controls of one bus, which outlast reloads of the mixer.
#[derive(Default)]
pub struct BusControl {
    pub name: String,
    pub index: usize,
    pub gain: Mailbox<1>,
    pub muted: Mailbox<1>,
    pub paused: Mailbox<1>,
    pub level: Gauge,
    /// No way from it to the output has any gain.
    pub is_silenced: AtomicBool,
    pub clock: BusClock,
}

/// For each global parameter, and each that is set on one bus.
pub type Globals = KeyedMailboxes<MAX_GLOBALS>;

/// A mailbox for each of some names. It is claimed on first use, and kept.
pub struct KeyedMailboxes<const N: usize> {
    /// A key, an amount with [`NUMBER`] or [`CHOICE`] set or 0 for none, and the number of its post.
    cells: [(AtomicU64, AtomicU64, AtomicU64); N],
    posts: AtomicU64,
    has_post: Flag,
}

const NUMBER: u64 = 1 << 32;
const CHOICE: u64 = 2 << 32;

impl<const N: usize> KeyedMailboxes<N> {
    /// The place of `key`, unless all are taken by others.
    pub fn claim(&self, key: Key) -> Option<usize> {
        self.cells.iter().position(|(owner, ..)| match owner.load(Acquire) {
            0 => owner.compare_exchange(0, key.0, AcqRel, Acquire).err().is_none_or(|won| won == key.0),
            taken => taken == key.0,
        })
    }

    pub fn post(&self, key: Key, amount: KeyedValue) {
        let Some(place) = self.claim(key) else { return };
        let bits = match amount {
            KeyedValue::Number(number) => NUMBER | u64::from(number.to_bits()),
            KeyedValue::Choice(choice) => CHOICE | u64::from(choice),
        };
        self.cells[place].2.store(self.posts.fetch_add(1, Relaxed) + 1, Relaxed);
        self.cells[place].1.store(bits, Release);
        self.has_post.raise();
    }

    /// The number that the next post will have, from 1.
    pub fn next_post(&self) -> u64 {
        self.posts.load(Relaxed) + 1
    }

    /// Takes what has been posted, with the number of each post.
    pub fn collect(&self) -> impl Iterator<Item = (Key, KeyedValue, u64)> {
        let cells = if self.has_post.take() { &self.cells[..] } else { &[] };
        let claimed = cells.iter().map(|(key, bits, post)| (Key(key.load(Relaxed)), bits, post));
        claimed.take_while(|&(key, ..)| key != Key::NONE).filter_map(|(key, bits, post)| {
            let amount = match bits.swap(0, Acquire) {
                0 => return None,
                bits if bits & CHOICE != 0 => KeyedValue::Choice(bits as u32),
                bits => KeyedValue::Number(f32::from_bits(bits as u32)),
            };
            Some((key, amount, post.load(Relaxed)))
        })
    }
}

impl<const N: usize> Default for KeyedMailboxes<N> {
    fn default() -> Self {
        Self {
            cells: std::array::from_fn(|_| Default::default()),
            posts: 0.into(),
            has_post: Flag::default(),
        }
    }
}
