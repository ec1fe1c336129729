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
        self.has_post.take().then(|| self.latest())
    }

    /// The latest numbers, whether or not they have been taken.
    pub fn latest(&self) -> [f32; N] {
        self.numbers.each_ref().map(Gauge::get)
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

/// A mailbox for a value that can be set and then sent gliding on from there, so that both count.
/// It holds what was set or NaN, and the glide's target and seconds or NaN.
#[derive(Default)]
pub struct GlideBox(Mailbox<3>);

impl GlideBox {
    pub fn post(&self, value: f32, seconds: Option<f32>) {
        let unread = if self.0.has_post.is_raised() { self.0.latest()[0] } else { f32::NAN };
        self.0.post(match seconds {
            None => [value, value, f32::NAN],
            Some(seconds) => [unread, value, seconds],
        });
    }

    /// Each value in turn, and the seconds of a glide to it.
    pub fn take(&self) -> impl Iterator<Item = (f32, Option<f32>)> + use<> {
        let [set, target, seconds] = self.0.take().unwrap_or([f32::NAN; 3]);
        let set = (!set.is_nan()).then_some((set, None));
        set.into_iter().chain((!seconds.is_nan()).then_some((target, Some(seconds))))
    }
}
