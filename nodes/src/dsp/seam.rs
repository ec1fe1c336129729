/// The samples on each side of the join that it is judged by.
const NEAR: usize = 128;

/// Whether `samples` are smooth around their ends, as noise is not, and run from the last to the first
/// as smoothly as anywhere there.
pub fn is_seamless_tone(samples: &[f32]) -> bool {
    let Some(end) = samples.len().checked_sub(NEAR) else { return false };
    let around = |index: usize| if index < NEAR { samples[end + index] } else { samples[index - NEAR] };
    let mut level = 0.0;
    let mut roughness = 0.0;
    let mut sharpest_beside = 0.0f32;
    let mut sharpest_across = 0.0f32;
    for index in 1..2 * NEAR - 1 {
        let bend = (around(index - 1) - 2.0 * around(index) + around(index + 1)).abs();
        level += around(index).abs();
        roughness += bend;
        let sharpest =
            if (NEAR - 1..=NEAR).contains(&index) { &mut sharpest_across } else { &mut sharpest_beside };
        *sharpest = sharpest.max(bend);
    }
    roughness < 0.25 * level && sharpest_across <= 1.5 * sharpest_beside
}
