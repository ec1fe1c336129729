//! A play's seed, and the runs of seeds in which no pick repeats.
//!
//! A sound depends on its seed alone, so a play cannot ask what the play before it picked. Instead,
//! some seeds say where they stand in a run of plays: they hold the run's first seed and a turn.
//! Each node that picks has an endless order that never repeats too soon, and takes that turn's
//! item. This holds however many such nodes a patch has. All other values come from the whole seed.

use super::Random;

/// The bits of a seed in a run, from the top: this mark, the first seed, and the turn.
const MARK: u64 = 0x1BC17;
const FIRST_BITS: u32 = 20;
const TURN_BITS: u32 = 24;
/// The turns after which a deck is drawn from in the same places again, though other cards lie there.
const ROUND: usize = 64;

/// What all the random values of one play follow from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The first seed of its run, and its turn. Any seed without the mark begins a run of its own.
    fn place(self) -> (u64, u64) {
        if self.0 >> (FIRST_BITS + TURN_BITS) == MARK {
            ((self.0 >> TURN_BITS) % (1 << FIRST_BITS), self.0 % (1 << TURN_BITS))
        } else {
            (self.0, 0)
        }
    }

    /// The seed that comes `plays` later in its run. A seed too large to begin a run stands for a
    /// smaller one, even after no plays.
    pub fn after(self, plays: u64) -> Self {
        let (first, turn) = self.place();
        let first =
            if first >> FIRST_BITS == 0 { first } else { Random::new(first).bits() % (1 << FIRST_BITS) };
        match turn.wrapping_add(plays) % (1 << TURN_BITS) {
            0 => Self(first),
            turn => Self((MARK << FIRST_BITS | first) << TURN_BITS | turn),
        }
    }

    /// See [`Io::first_pick`](crate::Io::first_pick). `key` is the node's.
    pub(crate) fn first_pick(self, key: u64, choices: usize, avoid: usize, draw: fn(Random) -> f32) -> usize {
        let avoid = avoid.min(choices - 1);
        let (first, turn) = if avoid == 0 { (self.0, 0) } else { self.place() };
        let random = Random::new(first).fork(key);
        let drawn = (draw(random) * choices as f32) as usize;
        if turn == 0 {
            return drawn;
        }
        let item = |place| shuffled(random.fork_named("deck"), place, choices);
        let dealt = dealt(random.fork_named("draws"), turn, choices, avoid);
        (drawn + choices + item(dealt) - item(0)) % choices
    }
}

/// Each turn takes a card from a deck and puts it at the back, and never takes one of the last
/// `avoid`. This is where the card of `turn` lay at first, found by undoing the turns before it.
fn dealt(random: Random, turn: u64, choices: usize, avoid: usize) -> usize {
    let mut draws: [usize; ROUND] =
        std::array::from_fn(|turn| (random.unit(turn as u64) * (choices - avoid) as f32) as usize);
    // So that no card stays at the front for ever.
    draws[0] = 0;
    let undo = |place: usize, draws: &[usize]| {
        draws.iter().rev().fold(place, |place, &drawn| {
            if place == choices - 1 { drawn } else { place + usize::from(place >= drawn) }
        })
    };
    let in_round = turn as usize % ROUND;
    let start = undo(draws[in_round], &draws[..in_round]);
    // Every round moves the cards alike, so each is back in its place within `choices` rounds.
    let earlier = || std::iter::successors(Some(start), |&place| Some(undo(place, &draws)));
    let cycle = 1 + earlier().skip(1).take_while(|&place| place != start).count();
    earlier().nth(turn as usize / ROUND % cycle).unwrap_or(start)
}

/// Follows one card through the swaps of a Fisher-Yates shuffle.
fn shuffled(random: Random, mut place: usize, cards: usize) -> usize {
    for top in 1..cards {
        let other = (random.unit(top as u64) * (top + 1) as f32) as usize;
        if place == top {
            place = other;
        } else if place == other {
            place = top;
        }
    }
    place
}
