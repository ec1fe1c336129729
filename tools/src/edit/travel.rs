//! The span over which a value is dragged or varied, and how it is rounded on the way.

use patchcue_nodes::{Field, Form, Scale, Unit};

/// A slider's travel, from position 0 to 1.
#[derive(Clone, Copy)]
pub struct SliderTravel {
    low: f32,
    high: f32,
    is_log: bool,
    field: Field,
}

impl SliderTravel {
    /// The field's own slider, widened if `value` lies outside it.
    pub fn new(field: &Field, value: f32) -> Self {
        let (mut low, mut high) = field.slider;
        let is_log = field.scale == Scale::Logarithmic && low > 0.0 && value >= 0.0;
        if value > high {
            low = if is_log || low > -high { low } else { 0.0 };
            high = value * 2.0;
        } else if value < low && !(is_log && value == 0.0) {
            low = if value > 0.0 { value / 2.0 } else { (value * 2.0).min(-high.abs()) };
        }
        Self { low: low.max(field.min), high: high.min(field.max), is_log, field: *field }
    }

    /// The values at positions 0 and 1.
    pub fn ends(&self) -> (f32, f32) {
        (self.low, self.high)
    }

    /// Where a value lies on it.
    pub fn position(&self, value: f32) -> f32 {
        let position = match self.is_log {
            true => (value / self.low).ln() / (self.high / self.low).ln(),
            false => (value - self.low) / (self.high - self.low),
        };
        if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) }
    }

    /// The value at a position, rounded to what a person would type.
    pub fn value(&self, position: f32) -> f32 {
        self.value_within(position, 3)
    }

    /// As [`Self::value`], to that many digits.
    pub fn value_within(&self, position: f32, digits: i32) -> f32 {
        let position = position.clamp(0.0, 1.0);
        let value = match self.is_log {
            true if position == 0.0 && matches!(self.field.unit, Unit::Seconds | Unit::Gain) => 0.0,
            true => {
                let value = self.low * (self.high / self.low).powf(position);
                round_at(value, value, digits)
            }
            false => {
                round_at(self.low + (self.high - self.low) * position, (self.high - self.low) * 0.99, digits)
            }
        };
        fit(&self.field, value)
    }
}

/// The nearest value that the field allows.
pub fn fit(field: &Field, value: f32) -> f32 {
    // Adding zero makes -0 a plain 0.
    (if field.form == Form::Count { value.round() } else { value }).clamp(field.min, field.max) + 0.0
}

/// To three significant digits.
pub fn round(value: f32) -> f32 {
    round_at(value, value, 3)
}

/// Rounds `value` at the place where `magnitude` has `digits` significant digits.
pub fn round_at(value: f32, magnitude: f32, digits: i32) -> f32 {
    let scale = 10_f64.powf(f64::from(digits - 1) - f64::from(magnitude.abs()).log10().floor());
    if scale.is_finite() { ((f64::from(value) * scale).round() / scale) as f32 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn travel_is_logarithmic_and_widens_to_hold_the_value() {
        let hertz = SliderTravel::new(&Field::hertz("", 440.0), 440.0);
        assert_eq!(
            [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(|at| hertz.value(at)),
            [20.0, 200.0, 2000.0, 20_000.0]
        );
        assert_eq!(SliderTravel::new(&Field::signal("", 0.0), 660.0).ends(), (0.0, 1320.0));
    }
}
