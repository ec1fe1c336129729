//! Numbers in messages.

use std::fmt;

/// Shows a number with the fewest decimals that tell it from its neighbours.
///
/// The web player has this in place of the standard library's formatting, which is 5 kB to download.
#[derive(Clone, Copy, Debug)]
pub struct Decimal(pub f32);

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if cfg!(target_family = "wasm") { f.write_str(&self.by_search()) } else { self.0.fmt(f) }
    }
}

impl Decimal {
    fn by_search(self) -> String {
        let sign = if self.0 < 0.0 { "-" } else { "" };
        let size = self.0.abs();
        if !size.is_finite() {
            return if size.is_nan() { "NaN".into() } else { format!("{sign}inf") };
        }
        // The number is `digits` times ten to the power of `exponent`.
        let mut exponent = if size == 0.0 { 0 } else { f32::MAX_10_EXP };
        let digits = loop {
            let unit = 10f64.powi(exponent);
            let digits = (f64::from(size) / unit).round();
            if (digits * unit) as f32 == size {
                break digits as u64;
            }
            exponent -= 1;
        };
        let decimals = exponent.min(0).unsigned_abs() as usize;
        let mut text = format!("{digits:0width$}", width = decimals + 1);
        text.extend((0..exponent).map(|_| '0'));
        let (whole, fraction) = text.split_at(text.len() - decimals);
        format!("{sign}{whole}{}{fraction}", if decimals > 0 { "." } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn a_search_finds_the_number_that_the_standard_library_shows() {
        let numbers = [0.0, 1.0, -0.1, 440.0, 0.015, 1e-7, 3.25e30, f32::MAX, f32::NAN, f32::NEG_INFINITY];
        for number in numbers {
            assert_eq!(Decimal(number).by_search(), number.to_string());
        }
        for number in (0..f32::MAX.to_bits()).step_by(1_000_003).map(f32::from_bits) {
            assert_eq!(Decimal(number).by_search().parse(), Ok(number));
        }
    }
}
