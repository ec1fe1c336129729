use super::MAX_VALUE;

/// The values that a signal can take, as far as the compiler can tell. Kinds size their memory
/// from these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// No value is lower.
    pub min: f32,
    /// No value is higher.
    pub max: f32,
}

impl Bounds {
    /// Nothing is known.
    pub const ANY: Self = Self::new(-MAX_VALUE, MAX_VALUE);
    /// Always zero.
    pub const ZERO: Self = Self::exactly(0.0);

    /// Between two values, given in either order.
    pub const fn new(a: f32, b: f32) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// One value.
    pub const fn exactly(value: f32) -> Self {
        Self::new(value, value)
    }

    /// The largest magnitude.
    pub fn peak(self) -> f32 {
        self.max.max(-self.min)
    }

    /// Covers both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Covers the sum of two signals.
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.min + other.min, self.max + other.max)
    }

    /// Covers the product of two signals.
    pub fn times(self, other: Self) -> Self {
        let scaled = |factor: f32| Self::new(self.min * factor, self.max * factor);
        scaled(other.min).union(scaled(other.max))
    }

    /// Covers the signal once it is clamped to a range.
    pub fn clamp(self, min: f32, max: f32) -> Self {
        Self::new(self.min.clamp(min, max), self.max.clamp(min, max))
    }
}
