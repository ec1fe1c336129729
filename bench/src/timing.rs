//! Times are the thread's own CPU time, and the best of several rounds, since noise only adds.

use cpu_time::ThreadTime;

use crate::Result;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = ThreadTime::now();
    work();
    began.elapsed().as_secs_f64()
}

/// The least that `measure` gives for each case. The cases take turns, so that a slow spell of the
/// machine falls on all of them.
pub fn best_of<T>(rounds: u16, cases: &[T], mut measure: impl FnMut(&T) -> Result<f64>) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; cases.len()];
    for _ in 0..rounds {
        for (best, case) in best.iter_mut().zip(cases) {
            *best = best.min(measure(case)?);
        }
    }
    Ok(best)
}

/// The least value that is at least as large as `part` of them all.
pub fn percentile(values: &[f64], part: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = (part * sorted.len() as f64).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::percentile;

    #[test]
    fn a_percentile_is_the_nearest_rank() {
        let values: Vec<f64> = (1..=2000).rev().map(f64::from).collect();
        assert_eq!(
            [0.0, 0.5, 0.999, 1.0].map(|part| percentile(&values, part)),
            [1.0, 1000.0, 1998.0, 2000.0]
        );
    }
}
