use super::MAX_VALUE;

/// The values that a signal can take, as far as the compiler can tell. Kinds size their memory
/// from these.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// No value is lower.
    pub min: f32,
    /// No value is higher.
    pub max: f32,
    /// See [`usual_peak`](Self::usual_peak).
    usual: f32,
}

impl PartialEq for Bounds {
    fn eq(&self, other: &Self) -> bool {
        self.min == other.min && self.max == other.max
    }
}

impl Bounds {
    /// Nothing is known.
    pub const ANY: Self = Self::new(-MAX_VALUE, MAX_VALUE);
    /// Always zero.
    pub const ZERO: Self = Self::exactly(0.0);

    /// Between two values, given in either order.
    pub const fn new(a: f32, b: f32) -> Self {
        let peak = a.abs().max(b.abs());
        Self { min: a.min(b), max: a.max(b), usual: if peak < MAX_VALUE { peak } else { 1.0 } }
    }

    /// One value.
    pub const fn exactly(value: f32) -> Self {
        Self { min: value, max: value, usual: value.abs() }
    }

    /// The largest magnitude.
    pub fn peak(self) -> f32 {
        self.max.max(-self.min)
    }

    /// The largest magnitude to expect. Filtered noise has no bound, but it is about as loud as the
    /// noise was. This is what decides how much a product amplifies.
    pub fn usual_peak(self) -> f32 {
        self.usual
    }

    /// The lowest value to expect, of a signal that swings as far below its middle as above.
    pub fn usual_min(self) -> f32 {
        ((self.min + self.max).max(0.0) - self.usual).max(self.min).min(self.max)
    }

    /// The most to expect between its lowest value and its highest.
    pub fn usual_span(self) -> f32 {
        (self.max - self.min).min(2.0 * self.usual)
    }

    /// The same bounds, with another [`usual_peak`](Self::usual_peak).
    #[inline(never)]
    pub fn usually(self, peak: f32) -> Self {
        Self { usual: peak.max(self.least_magnitude()).min(self.peak()), ..self }
    }

    /// How near it comes to zero.
    pub fn least_magnitude(self) -> f32 {
        self.min.max(-self.max).max(0.0)
    }

    /// From the middle of these to the middle of the others.
    pub fn distance(self, other: Self) -> f32 {
        0.5 * ((self.min + self.max) - (other.min + other.max)).abs()
    }

    /// Covers both.
    #[inline(never)]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max)).usually(self.usual.max(other.usual))
    }

    /// Covers the sum of two signals.
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.min + other.min, self.max + other.max).usually(self.usual + other.usual)
    }

    /// Covers the product of two signals.
    #[inline(never)]
    pub fn times(self, other: Self) -> Self {
        let scaled = |factor: f32| Self::new(self.min * factor, self.max * factor);
        scaled(other.min).union(scaled(other.max)).usually(self.usual * other.usual)
    }

    /// Covers the signal once it is clamped to a range.
    pub fn clamp(self, min: f32, max: f32) -> Self {
        Self::new(self.min.clamp(min, max), self.max.clamp(min, max)).usually(self.usual)
    }
}
