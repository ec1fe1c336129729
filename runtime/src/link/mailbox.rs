use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

/// Tells its one reader that there is something to look at.
#[derive(Default)]
pub struct Flag(AtomicBool);

impl Flag {
    pub fn raise(&self) {
        self.0.store(true, Release);
    }

    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn take(&self) -> bool {
        self.is_raised() && self.0.swap(false, AcqRel)
    }
}

/// A number that any thread can read.
#[derive(Default)]
pub struct Gauge(AtomicU32);

impl Gauge {
    #[inline(always)]
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// The latest numbers that were posted. A reader that meets a writer may get some old and some new,
/// and then gets all the new ones on its next look.
pub struct Mailbox<const N: usize> {
    numbers: [Gauge; N],
    has_post: Flag,
}

impl<const N: usize> Mailbox<N> {
    pub fn post(&self, numbers: [f32; N]) {
        self.numbers.iter().zip(numbers).for_each(|(gauge, number)| gauge.set(number));
        self.has_post.raise();
    }

    pub fn take(&self) -> Option<[f32; N]> {
        self.has_post.take().then(|| self.numbers.each_ref().map(Gauge::get))
    }
}

impl Mailbox<1> {
    pub fn post_switch(&self, is_on: bool) {
        self.post([is_on.into()]);
    }

    pub fn take_switch(&self) -> Option<bool> {
        self.take().map(|[number]| number != 0.0)
    }
}

impl<const N: usize> Default for Mailbox<N> {
    fn default() -> Self {
        Self { numbers: std::array::from_fn(|_| Gauge::default()), has_post: Flag::default() }
    }
}
